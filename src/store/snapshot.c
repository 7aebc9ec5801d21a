#include "store/snapshot.h"

#include "base/prefetch.h"
#include "store/dictionary.h"
#include "store/snapshot_format.h"

#include <stdatomic.h>
#include <zstd.h>

struct snapshot {
    container file;
    uint64_t serial; /* tells it from an earlier snapshot at the same address */
    snapshot_labels labels;
    dictionary ids;
    const snapshot_entry *entries;
    size_t entry_count; /* with the spare records */
    slice blocks;
    const uint64_t *block_offsets;
    size_t block_count;
    ZSTD_DDict *zstd_dictionary;
};

struct snapshot_reader {
    ZSTD_DCtx *zstd;
    uint64_t serial; /* of the snapshot whose block is unpacked, or zero */
    uint32_t block;
    buffer unpacked;
    VECTOR(record_field) fields;
};

static bool open_labels(snapshot *self)
{
    dictionary names;

    if (!dictionary_open(&names, container_section(&self->file, SNAPSHOT_NAMES)))
        return false;

    slice *items = NEW_ARRAY(slice, names.count);

    for (uint32_t i = 0; i < names.count; i++)
        items[i] = dictionary_get(&names, i);
    self->labels = (snapshot_labels){
        .source = container_section(&self->file, SNAPSHOT_SOURCE),
        .grouping = container_section(&self->file, SNAPSHOT_GROUPING),
        .recipe = container_section(&self->file, SNAPSHOT_RECIPE),
        .notes = container_section(&self->file, SNAPSHOT_NOTES),
        .names = {items, names.count},
    };
    return true;
}

static bool open_records(snapshot *self)
{
    slice offsets = container_section(&self->file, SNAPSHOT_BLOCK_OFFSETS);
    slice trained = container_section(&self->file, SNAPSHOT_ZSTD_DICTIONARY);

    if (offsets.length < sizeof(uint64_t) ||
        !dictionary_open(&self->ids, container_section(&self->file, SNAPSHOT_IDS)))
        return false;
    self->blocks = container_section(&self->file, SNAPSHOT_BLOCKS);
    self->block_offsets = (const uint64_t *)offsets.data;
    self->block_count = offsets.length / sizeof(uint64_t) - 1;
    self->entry_count =
        container_section(&self->file, SNAPSHOT_ENTRIES).length / sizeof(snapshot_entry);
    self->entries =
        container_array(&self->file, SNAPSHOT_ENTRIES, self->entry_count, sizeof(snapshot_entry));
    if (trained.length > 0)
        self->zstd_dictionary = ZSTD_createDDict(trained.data, trained.length);
    return self->entries != NULL && self->entry_count >= self->ids.count &&
           (trained.length == 0 || self->zstd_dictionary != NULL);
}

status snapshot_open(snapshot **out, const char *path, error *err)
{
    static atomic_uint_fast64_t opened;
    snapshot *self = NEW(snapshot);
    status result = container_open(&self->file, path, SNAPSHOT_KIND, err);

    self->serial = ++opened;
    if (result == STATUS_OK)
        result = container_check_once(&self->file, SNAPSHOT_KIND, SNAPSHOT_BLOCKS + 1, err);
    if (result == STATUS_OK && !(open_labels(self) && open_records(self)))
        result =
            container_damaged(&self->file, err, "its labels or its list of ids are unreadable");
    if (result != STATUS_OK) {
        snapshot_close(self);
        self = NULL;
    }
    *out = self;
    return result;
}

void snapshot_close(snapshot *file)
{
    if (file == NULL)
        return;
    ZSTD_freeDDict(file->zstd_dictionary);
    free((void *)file->labels.names.items);
    container_close(&file->file);
    free(file);
}

const snapshot_labels *snapshot_labels_of(const snapshot *file)
{
    return &file->labels;
}

size_t snapshot_count(const snapshot *file)
{
    return file->ids.count;
}

const snapshot_entry *snapshot_entries(const snapshot *file)
{
    return file->entries;
}

slice snapshot_id(const snapshot *file, uint32_t entry)
{
    return dictionary_get(&file->ids, entry);
}

size_t snapshot_spare_count(const snapshot *file)
{
    return file->entry_count - file->ids.count;
}

size_t snapshot_bytes(const snapshot *file)
{
    return file->file.length;
}

bool snapshot_is_intact(const snapshot *file)
{
    error ignored;

    return container_check_sections(&file->file, SNAPSHOT_KIND, &ignored) == STATUS_OK;
}

bool snapshot_find(uint32_t *out, const snapshot *file, slice id)
{
    return dictionary_find(out, &file->ids, id);
}

uint32_t snapshot_lower_bound(const snapshot *file, slice id)
{
    return dictionary_lower_bound(&file->ids, 0, file->ids.count, id);
}

/* A damaged entry goes last, and fails when it is read. */
static size_t block_of(const snapshot *file, uint32_t entry)
{
    return MINIMUM(file->entries[entry].block, file->block_count);
}

bool snapshot_prefetch_id(uint32_t *guess, const snapshot *file, uint64_t hash, int step)
{
    dictionary_prefetch(&file->ids, hash, step);
    return step > 0 && dictionary_guess(guess, &file->ids, hash);
}

void snapshot_prefetch_entry(const snapshot *file, uint32_t entry, int step)
{
    enum { ENTRY, BLOCK_PLACE, MOST_BYTES = 2 * KIB };

    if (step == ENTRY) {
        prefetch(&file->entries[entry]);
    } else if (step == BLOCK_PLACE) {
        prefetch(&file->block_offsets[block_of(file, entry)]);
    } else if (block_of(file, entry) < file->block_count) {
        const uint64_t *place = &file->block_offsets[block_of(file, entry)];
        slice frame = slice_first(slice_after(file->blocks, place[0]), place[1] - place[0]);

        prefetch_bytes(frame.data, MINIMUM(frame.length, MOST_BYTES));
    }
}

uint32_t *snapshot_storage_order(const snapshot *file)
{
    uint32_t *starts = NEW_ARRAY(uint32_t, file->block_count + 2);
    uint32_t *order = NEW_ARRAY(uint32_t, file->ids.count);

    for (uint32_t entry = 0; entry < file->ids.count; entry++)
        starts[block_of(file, entry) + 1]++;
    for (size_t block = 0; block < file->block_count; block++)
        starts[block + 1] += starts[block];
    for (uint32_t entry = 0; entry < file->ids.count; entry++)
        order[starts[block_of(file, entry)]++] = entry;
    free(starts);
    return order;
}

snapshot_reader *snapshot_reader_new(void)
{
    snapshot_reader *reader = NEW(snapshot_reader);

    reader->zstd = ZSTD_createDCtx();
    ASSERT(reader->zstd != NULL);
    return reader;
}

void snapshot_reader_free(snapshot_reader *reader)
{
    if (reader == NULL)
        return;
    ZSTD_freeDCtx(reader->zstd);
    buffer_free(&reader->unpacked);
    free(reader->fields.items);
    free(reader);
}

static bool unpack_block(snapshot_reader *reader, const snapshot *file, uint32_t block)
{
    if (reader->serial == file->serial && reader->block == block)
        return true;
    reader->serial = 0;
    if (block >= file->block_count)
        return false;

    uint64_t start = file->block_offsets[block];
    slice frame =
        slice_first(slice_after(file->blocks, start), file->block_offsets[block + 1] - start);
    unsigned long long length = ZSTD_getFrameContentSize(frame.data, frame.length);

    if (length > SNAPSHOT_LARGEST_BLOCK)
        return false;
    buffer_clear(&reader->unpacked);

    /* zstd is faster with room to spare, since it then decodes literals in place. */
    char *target = buffer_reserve(&reader->unpacked, length * 2 + KIB);

    if (ZSTD_decompress_usingDDict(reader->zstd, target, reader->unpacked.capacity, frame.data,
                                   frame.length, file->zstd_dictionary) != length)
        return false;
    reader->unpacked.length = length;
    reader->serial = file->serial;
    reader->block = block;
    return true;
}

static inline bool take_varint(uint32_t *out, slice block, size_t *at)
{
    *out = 0;
    for (int shift = 0; shift < VARINT_MAX_LENGTH * VARINT_BITS && *at < block.length;
         shift += VARINT_BITS) {
        uint32_t byte = (unsigned char)block.data[(*at)++];

        *out |= (byte % VARINT_MORE) << shift;
        if (byte < VARINT_MORE)
            return true;
    }
    return false;
}

static bool take_field(record_field *out, slice block, size_t *at)
{
    uint32_t tagged_length;

    if (!take_varint(&out->name, block, at) || !take_varint(&tagged_length, block, at))
        return false;

    size_t length = tagged_length / 2;
    uint32_t start = (uint32_t)*at;

    if (tagged_length % 2 == 0)
        *at += length;
    else if (!take_varint(&start, block, at))
        return false;
    if (start + length > block.length)
        return false;
    out->value = (slice){block.data + start, length};
    return true;
}

static bool take_record(record *out, snapshot_reader *reader, const snapshot *file, size_t at)
{
    slice block = buffer_slice(&reader->unpacked);
    uint32_t count;

    if (!take_varint(&count, block, &at) || count > block.length)
        return false;
    VECTOR_RESERVE(&reader->fields, count);
    for (uint32_t i = 0; i < count; i++) {
        record_field *item = &reader->fields.items[i];

        if (!take_field(item, block, &at) || item->name >= file->labels.names.count)
            return false;
    }
    *out = (record){reader->fields.items, count};
    return true;
}

status snapshot_read(record *out, snapshot_reader *reader, const snapshot *file, uint32_t entry,
                     error *err)
{
    ASSERT(entry < file->entry_count);
    if (!unpack_block(reader, file, file->entries[entry].block) ||
        !take_record(out, reader, file, file->entries[entry].offset))
        return container_damaged(&file->file, err,
                                 "a block of offers fails its checksum; import the source again");
    return STATUS_OK;
}
