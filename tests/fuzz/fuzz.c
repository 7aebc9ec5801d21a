#include "fuzz.h"

#include "store/files.h"

#include <stdio.h>

const fuzz_target *const fuzz_targets[] = {
    &fuzz_values,   &fuzz_formats,  &fuzz_dialects, &fuzz_filters,   &fuzz_messages,
    &fuzz_settings, &fuzz_requests, &fuzz_cursors,  &fuzz_snapshots, &fuzz_segments,
    &fuzz_ledgers,  &fuzz_patterns, NULL,
};

static VECTOR(char *) isolated;
static char *scratch_folder;

static noreturn void give_up(const char *what, const char *name)
{
    fprintf(stderr, "%s %s\n", what, name);
    exit(EXIT_FAILURE);
}

/* The linker sends the library's calls here. One thread gives the same coverage in every run. */
size_t one_core(void) __asm__("__wrap_parallel_cores");

size_t one_core(void)
{
    return 1;
}

const fuzz_target *fuzz_target_named(const char *name)
{
    for (const fuzz_target *const *each = fuzz_targets; *each != NULL; each++) {
        if (strcmp((*each)->name, name) == 0)
            return *each;
    }
    give_up("there is no fuzz target", name);
}

void fuzz_read_file(buffer *out, const char *path)
{
    FILE *file = fopen(path, "re");

    if (file == NULL)
        give_up("cannot read", path);
    while (!feof(file) && !ferror(file))
        out->length += fread(buffer_reserve(out, BUFSIZ), 1, BUFSIZ, file);
    ASSERT(!ferror(file) && fclose(file) == 0);
}

void fuzz_write_file(const char *path, slice bytes)
{
    FILE *file = fopen(path, "we");

    if (file == NULL || (bytes.length > 0 && fwrite(bytes.data, bytes.length, 1, file) != 1) ||
        fclose(file) != 0)
        give_up("cannot write", path);
}

void fuzz_run(const fuzz_target *target, slice input)
{
    arena pool = {0};

    target->run(fuzz_isolate(input), &pool);
    arena_free(&pool);
    while (isolated.count > 0)
        free(isolated.items[--isolated.count]);
}

slice fuzz_isolate(slice bytes)
{
    char *copy = memory_resize(NULL, MAXIMUM(bytes.length, 1), 1);

    VECTOR_PUSH(&isolated, copy);
    if (bytes.length == 0)
        return (slice){copy + 1, 0};
    return (slice){memcpy(copy, bytes.data, bytes.length), bytes.length};
}

slice fuzz_take_line(slice *rest)
{
    slice line = {0};

    slice_split(&line, rest, '\n');
    return fuzz_isolate(line);
}

static void remove_scratch(void)
{
    files_remove(scratch_folder);
}

char *fuzz_scratch_path(const char *name)
{
    if (scratch_folder == NULL) {
        const char *parent = getenv("TMPDIR");

        scratch_folder = string_format("%s/aisle-fuzz-XXXXXX", parent != NULL ? parent : "/tmp");
        if (mkdtemp(scratch_folder) == NULL)
            give_up("cannot make", scratch_folder);
        atexit(remove_scratch);
    }
    return string_format("%s/%s", scratch_folder, name);
}

bool fuzz_accepts(status result, const error *err)
{
    ASSERT(result == STATUS_OK || err->message[0] != '\0');
    return result == STATUS_OK;
}

void fuzz_complain(const char *message)
{
    fprintf(stderr, "%s\n", message);
}

void fuzz_require_ok(status result, const error *err)
{
    if (result == STATUS_OK)
        return;
    fprintf(stderr, "a call that has to succeed failed: %s\n", err->message);
    abort();
}

void fuzz_require_same(slice left, slice right, const char *what)
{
    if (slice_equals(left, right))
        return;
    fprintf(stderr, "%s:\n%.*s\n-- is not --\n%.*s\n", what, SLICE_ARGUMENTS(left),
            SLICE_ARGUMENTS(right));
    abort();
}

json_object *fuzz_json(slice text)
{
    json_object *value;
    error err;

    fuzz_require_ok(json_parse(&value, text, &err), &err);
    return value;
}
