#include "events/event_files.h"

#include "index/index_check.h"

#define EVENT_FILES_FOLDER "events-index"
#define TIMES_ENDING ".times"

enum { SECTION_SPAN, SECTION_TIMES, TIMES_SECTION_COUNT };

/* The version also rises when event_record_make gives other fields. */
static const container_kind times_kind = {"AISLEEVT", 1, TIMES_SECTION_COUNT, NULL};

static char *path_of(const event_files *self, file_name name, const char *ending)
{
    return string_format("%s/%s%s", self->folder, name.text, ending);
}

static status open_times(container *out, const event_files *self, file_name name, error *err)
{
    char *path = path_of(self, name, TIMES_ENDING);
    status result = container_open(out, path, &times_kind, err);

    free(path);
    return result;
}

static bool read_span(event_span *out, const event_files *self, file_name name)
{
    const event_span *stored = NULL;
    container beside = {0};
    error ignored;

    if (open_times(&beside, self, name, &ignored) == STATUS_OK &&
        container_section_is_intact(&beside, SECTION_SPAN))
        stored = container_array(&beside, SECTION_SPAN, 1, sizeof *stored);
    if (stored != NULL)
        *out = *stored;
    container_close(&beside);
    return stored != NULL;
}

/* Half a pair is what a writer that was killed has left. */
static void list_or_remove(event_files *self, slice entry)
{
    bool is_times = slice_ends_with(entry, SLICE(TIMES_ENDING));
    slice stem = slice_first(entry, entry.length - (is_times ? strlen(TIMES_ENDING) : 0));
    listed_span found;

    if (!file_name_parse(&found.name, stem))
        return;
    if (!event_files_have(self, found.name) || !read_span(&found.span, self, found.name))
        event_files_remove(self, found.name);
    else if (is_times)
        VECTOR_PUSH(&self->listed, found);
}

static int compare_spans(const void *left, const void *right)
{
    int64_t first = ((const listed_span *)left)->span.after;
    int64_t second = ((const listed_span *)right)->span.after;

    return (first > second) - (first < second);
}

status event_files_take(event_files *out, const char *catalog_folder, error *err)
{
    string_table names = {0};
    status result;

    *out = (event_files){.folder = string_format("%s/" EVENT_FILES_FOLDER, catalog_folder)};
    if ((result = files_make_folder(out->folder, err)) == STATUS_OK &&
        (result = folder_lock_take(&out->lock, out->folder, LOCK_EXCLUSIVE, err)) == STATUS_OK)
        result = files_list(&names, out->folder, err);
    for (size_t i = 0; i < string_table_count(&names); i++)
        list_or_remove(out, string_table_get(&names, i));
    if (out->listed.count > 0)
        qsort(out->listed.items, out->listed.count, sizeof(listed_span), compare_spans);
    string_table_free(&names);
    return result;
}

void event_files_release(event_files *self)
{
    folder_lock_release(&self->lock);
    free(self->listed.items);
    free(self->folder);
}

bool event_files_have(const event_files *self, file_name name)
{
    char *path = path_of(self, name, "");
    bool is_there = files_exist(path);

    free(path);
    return is_there;
}

void event_files_remove(const event_files *self, file_name name)
{
    char *paths[] = {path_of(self, name, ""), path_of(self, name, TIMES_ENDING)};

    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        files_remove(paths[i]);
        free(paths[i]);
    }
}

status event_files_remove_before(const event_files *self, int64_t time, error *err)
{
    bool has_removed = false;

    for (size_t i = 0; i < self->listed.count; i++) {
        const listed_span *file = &self->listed.items[i];

        if (file->span.earliest >= time)
            continue;
        event_files_remove(self, file->name);
        if (event_files_have(self, file->name))
            return error_set(err, STATUS_SYSTEM, "cannot remove %s/%s; check who owns the folder",
                             self->folder, file->name.text);
        has_removed = true;
    }
    return has_removed ? files_sync(self->folder, err) : STATUS_OK;
}

/* Completes a file whose segment is open if `result` is STATUS_OK, or else discards it. */
static status finish_opening(event_file *file, const event_files *self, status result, error *err)
{
    if (result == STATUS_OK &&
        (result = open_times(&file->beside, self, file->name, err)) == STATUS_OK &&
        (result = container_check_sections(&file->beside, &times_kind, err)) == STATUS_OK) {
        file->times =
            container_array(&file->beside, SECTION_TIMES, file->events->count, sizeof(int64_t));
        if (file->times != NULL)
            return STATUS_OK;
        result = container_damaged(&file->beside, err, "it is of another segment");
    }
    segment_release(file->events);
    container_close(&file->beside);
    event_files_remove(self, file->name);
    return result;
}

bool event_files_open(event_file *out, const event_files *self, file_name name)
{
    char *path = path_of(self, name, "");
    error ignored;
    status result = index_check_file(path, &ignored);

    *out = (event_file){.name = name};
    if (result == STATUS_OK)
        result = segment_open(&out->events, path, &ignored);
    free(path);
    return finish_opening(out, self, result, &ignored) == STATUS_OK;
}

static status write_times(const event_file *file, const event_files *self, const event_span *span,
                          const int64_t *times, error *err)
{
    char *path = path_of(self, file->name, TIMES_ENDING);
    container_writer *writer;
    status result = container_writer_open(&writer, path, &times_kind, err);

    if (result == STATUS_OK) {
        container_write_section(writer, SECTION_SPAN, span, sizeof *span);
        container_write_section(writer, SECTION_TIMES, times, file->events->count * sizeof *times);
        result = container_writer_finish(writer, err);
        container_writer_free(writer);
    }
    free(path);
    return result;
}

status event_files_write(event_file *out, const event_files *self, segment_writer *writer,
                         const event_span *span, const int64_t *times, error *err)
{
    *out = (event_file){.name = file_name_random(".segment")};

    char *path = path_of(self, out->name, "");
    status result = segment_writer_finish(&out->events, writer, path, err);

    free(path);
    if (result == STATUS_OK)
        result = write_times(out, self, span, times, err);
    return finish_opening(out, self, result, err);
}
