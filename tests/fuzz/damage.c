#include "damage.h"

#include "shop.h"
#include "shop_tour.h"
#include "store/catalog.h"
#include "store/container.h"

#include <sanitizer/asan_interface.h>
#include <zstd.h>

enum { GUARD_BYTES = 2 * KIB, MOST_SECTIONS = 128 };

typedef enum edit_kind {
    EDIT_BYTE,
    EDIT_U16,
    EDIT_U32,
    EDIT_U64, /* the rest of the kind's byte shifts the value */
    EDIT_ADD,
    EDIT_FILL,
    EDIT_CUT,
    EDIT_EXTEND,
    EDIT_KINDS,
} edit_kind;

typedef struct edit {
    uint8_t section;
    uint8_t kind;
    uint16_t offset;
    int32_t value;
} edit;

typedef struct stored_file {
    char *path;
    container_kind kind;
    size_t length;
    bool is_filled[MOST_SECTIONS];
} stored_file;

/* By damaged_part: what a tour of the sound shop opened. */
static VECTOR(stored_file) files[2];
static bool is_listing;

static const stored_file *victim;
static slice edits;
static bool edits_blocks;

static void apply(buffer *bytes, edit change)
{
    edit_kind kind = change.kind % EDIT_KINDS;
    size_t width = kind <= EDIT_U64 ? (size_t)1 << kind : 1;
    size_t count = bytes->length / width;
    uint64_t value = (uint64_t)(int64_t)change.value;

    if (kind == EDIT_EXTEND) {
        memset(buffer_reserve(bytes, change.offset % KIB), change.value, change.offset % KIB);
        bytes->length += change.offset % KIB;
    }
    if (kind == EDIT_EXTEND || count == 0)
        return;

    size_t at = change.offset % count * width;

    if (kind == EDIT_U64)
        value <<= change.kind / EDIT_KINDS * 2;
    if (kind == EDIT_ADD)
        value += (uint8_t)bytes->data[at];
    if (kind == EDIT_CUT)
        bytes->length = at;
    else if (kind == EDIT_FILL)
        memset(bytes->data + at, change.value, bytes->length - at);
    else
        memcpy(bytes->data + at, &value, width);
}

static void apply_all(buffer *bytes, size_t section, size_t section_count)
{
    for (slice rest = edits; rest.length >= sizeof(edit); rest = slice_after(rest, sizeof(edit))) {
        edit change;

        memcpy(&change, rest.data, sizeof change);
        if (change.section % section_count == section)
            apply(bytes, change);
    }
}

static void guard_sections(const container *file, size_t count)
{
    ASAN_POISON_MEMORY_REGION(file->bytes, (size_t)((const char *)file->table - file->bytes));
    for (size_t section = 0; section < count; section++) {
        slice bytes = container_section(file, section);

        ASAN_UNPOISON_MEMORY_REGION(bytes.data, bytes.length);
    }
}

/* The guards are sections too, after the real ones in the table and between them in the file. */
static void seal_again(container *file, const container_kind *kind)
{
    static const char guard[GUARD_BYTES];
    size_t count = kind->section_count;
    container_kind guarded = *kind;
    container_writer *writer;
    buffer bytes = {0};
    error err;

    guarded.section_count *= 2;
    fuzz_require_ok(container_writer_open(&writer, NULL, &guarded, &err), &err);
    for (size_t section = 0; section < count; section++) {
        buffer_clear(&bytes);
        buffer_append(&bytes, container_section(file, section));
        apply_all(&bytes, section, count + edits_blocks);
        container_write_section(writer, section, buffer_slice(&bytes).data, bytes.length);
        container_write_section(writer, count + section, guard, sizeof guard);
    }
    container_close(file);
    fuzz_require_ok(container_writer_finish(writer, &err), &err);
    fuzz_require_ok(container_take(file, writer, &guarded, &err), &err);
    guard_sections(file, count);
    container_writer_free(writer);
    buffer_free(&bytes);
}

static void list_file(const container *file, const container_kind *kind)
{
    damaged_part part = strstr(file->path, "/index/") != NULL ? DAMAGE_INDEX : DAMAGE_TRUTH;
    stored_file found = {.kind = *kind, .length = file->length};

    for (size_t i = 0; i < files[part].count; i++) {
        if (strcmp(files[part].items[i].path, file->path) == 0)
            return;
    }
    ASSERT(kind->section_count < MOST_SECTIONS);
    for (size_t section = 0; section < kind->section_count; section++)
        found.is_filled[section] = container_section(file, section).length > 0;
    found.path = memory_copy_string(file->path);
    VECTOR_PUSH(&files[part], found);
}

/* The linker sends the library's calls of these two functions to the `__wrap_` ones. */
status open_container(container *out, const char *path, const container_kind *kind,
                      error *err) __asm__("__real_container_open");
status open_damaged(container *out, const char *path, const container_kind *kind,
                    error *err) __asm__("__wrap_container_open");
size_t unpack_block(ZSTD_DCtx *state, void *out, size_t room, const void *frame, size_t length,
                    const ZSTD_DDict *trained) __asm__("__real_ZSTD_decompress_usingDDict");
size_t unpack_damaged(ZSTD_DCtx *state, void *out, size_t room, const void *frame, size_t length,
                      const ZSTD_DDict *trained) __asm__("__wrap_ZSTD_decompress_usingDDict");

static slice victim_bytes;

status open_damaged(container *out, const char *path, const container_kind *kind, error *err)
{
    status result = open_container(out, path, kind, err);

    if (result == STATUS_OK && is_listing)
        list_file(out, kind);
    if (result == STATUS_OK && victim != NULL && strcmp(path, victim->path) == 0) {
        seal_again(out, kind);
        victim_bytes = (slice){out->bytes, out->length};
    }
    return result;
}

size_t unpack_damaged(ZSTD_DCtx *state, void *out, size_t room, const void *frame, size_t length,
                      const ZSTD_DDict *trained)
{
    size_t unpacked = unpack_block(state, out, room, frame, length, trained);
    buffer bytes = {0};

    if (ZSTD_isError(unpacked) || victim == NULL || !edits_blocks ||
        (uintptr_t)frame - (uintptr_t)victim_bytes.data >= victim_bytes.length)
        return unpacked;
    buffer_append_bytes(&bytes, out, unpacked);
    apply_all(&bytes, victim->kind.section_count, victim->kind.section_count + 1);
    memcpy(out, buffer_slice(&bytes).data, MINIMUM(bytes.length, unpacked));
    buffer_free(&bytes);
    return unpacked;
}

/* The names are random, so they cannot give the order. */
static int compare_files(const void *left, const void *right)
{
    const stored_file *first = left;
    const stored_file *second = right;
    int order = strcmp(second->kind.magic, first->kind.magic);

    return order != 0 ? order : COMPARE(second->length, first->length);
}

static void list_files(void)
{
    if (files[DAMAGE_INDEX].count > 0)
        return;
    (void)shop_address();
    is_listing = true;
    shop_tour(true);
    is_listing = false;
    for (size_t part = 0; part < COUNT_OF(files); part++) {
        ASSERT(files[part].count > 1);
        memory_sort(files[part].items, files[part].count, sizeof(stored_file), compare_files);
    }
}

static status keep_row(void *out, const sql_value *cells, error *err)
{
    (void)err;
    buffer_append(out, cells[0].text);
    return STATUS_OK;
}

static void store_row(database *db, slice row)
{
    error err;

    fuzz_require_ok(
        database_execute(db,
                         SQL_WITH("UPDATE change_log SET checksum = ?, records = ?",
                                  sql_integer((int64_t)slice_hash(row)), sql_bytes(row)),
                         &err),
        &err);
}

static void tour_with_damaged_log(void)
{
    static catalog *shop;
    buffer sound = {0};
    buffer damaged = {0};
    error err;

    if (shop == NULL)
        fuzz_require_ok(
            catalog_open(&shop, shop_address()->data_folder, SLICE("main"), CATALOG_EXISTING, &err),
            &err);
    fuzz_require_ok(
        database_visit(shop->db, SQL("SELECT records FROM change_log"), keep_row, &sound, &err),
        &err);
    ASSERT(sound.length > 0);
    buffer_append(&damaged, buffer_slice(&sound));
    apply_all(&damaged, 0, 1);
    store_row(shop->db, buffer_slice(&damaged));
    shop_tour(false);
    store_row(shop->db, buffer_slice(&sound));
    buffer_free(&sound);
    buffer_free(&damaged);
}

void damage_run(damaged_part part, slice input)
{
    list_files();
    if (input.length <= sizeof(edit))
        return;

    size_t chosen = (uint8_t)input.data[0] % (files[part].count + (part == DAMAGE_TRUTH));

    edits = slice_after(input, 1);
    edits_blocks = part == DAMAGE_TRUTH;
    if (chosen == files[part].count) {
        tour_with_damaged_log();
        return;
    }
    victim = &files[part].items[chosen];
    shop_tour(false);
    victim = NULL;
}

void damage_run_on(const char *path, slice input, void (*read)(const char *path))
{
    stored_file file = {.path = memory_copy_string(path)};

    edits = input;
    edits_blocks = false;
    victim = &file;
    read(path);
    victim = NULL;
    free(file.path);
}

static void give_seed(size_t file, size_t section, seed_visitor visit, void *context)
{
    const edit change = {(uint8_t)section, EDIT_U16, 1, INT16_MAX};
    char input[1 + sizeof change] = {(char)file};

    memcpy(input + 1, &change, sizeof change);
    visit(context, (slice){input, sizeof input});
}

void damage_make_seeds(damaged_part part, seed_visitor visit, void *context)
{
    list_files();
    for (size_t i = 0; i < files[part].count; i++) {
        const stored_file *file = &files[part].items[i];

        if (i > 0 && strcmp(file->kind.magic, file[-1].kind.magic) == 0) {
            give_seed(i, 0, visit, context);
            continue;
        }
        for (size_t section = 0; section < file->kind.section_count; section++) {
            if (file->is_filled[section])
                give_seed(i, section, visit, context);
        }
        if (part == DAMAGE_TRUTH)
            give_seed(i, file->kind.section_count, visit, context);
    }
    if (part == DAMAGE_TRUTH)
        give_seed(files[part].count, 0, visit, context);
}
