#include "feed/job_output.h"

#include "base/json.h"
#include "feed/byte_scan.h"
#include "feed/whole_file.h"

#include <dirent.h>
#include <fnmatch.h>
#include <limits.h>
#include <sys/stat.h>

#define STARTED "_started_"
#define COMMITTED "_committed_"
#define FIVE_DIGITS "[0-9][0-9][0-9][0-9][0-9]"

enum { NANOSECONDS_A_SECOND = 1000000000, LARGEST_LIST_MEBIBYTES = 64 };

static const char *const scratch_names[] = {
    "_temporary", ".spark-staging-*", ".hive-staging*", "_tmp.*", "_task_tmp.*", "__magic*", NULL};
static const char *const mark_names[] = {"_started_*",       "_committed*", "_metadata",
                                         "_common_metadata", "*_$folder$",  NULL};
/* Only a log says which of such a table's files count. */
static const char *const table_names[] = {"_spark_metadata", "_delta_log", "base_" FIVE_DIGITS "*",
                                          "delta_" FIVE_DIGITS "*_" FIVE_DIGITS "*", NULL};

static bool is_named(slice name, const char *const *patterns)
{
    char terminated[NAME_MAX + 1] = {0};

    memcpy(terminated, name.data, MINIMUM(name.length, NAME_MAX));
    while (*patterns != NULL && fnmatch(*patterns, terminated, 0) != 0)
        patterns++;
    return *patterns != NULL;
}

job_writer job_writer_of(const char *path)
{
    static const char *const spark[] = {"part-" FIVE_DIGITS "*", "part-[mr]-" FIVE_DIGITS "*",
                                        NULL};
    static const char *const hive[] = {FIVE_DIGITS "[0-9]_[0-9]", FIVE_DIGITS "[0-9]_[0-9][._]*",
                                       NULL};
    const char *slash = strrchr(path, '/');
    slice name = slice_of(slash != NULL ? slash + 1 : path);

    if (is_named(name, spark))
        return WRITER_SPARK;
    return is_named(name, hive) ? WRITER_HIVE : WRITER_UNKNOWN;
}

bool job_is_branch(slice name)
{
    return slice_starts_with(name, SLICE("HIVE_UNION_SUBDIR_"));
}

/* False if it is not there. */
static bool look_at(struct stat *out, const char *folder, slice name)
{
    char *path = string_format("%s%.*s", folder, SLICE_ARGUMENTS(name));
    bool is_there = stat(path, out) == 0;

    free(path);
    return is_there;
}

static int64_t changed_at(const char *folder, slice name)
{
    struct stat facts;

    if (!look_at(&facts, folder, name))
        return 0;
    return MAXIMUM(facts.st_mtim.tv_sec * NANOSECONDS_A_SECOND + facts.st_mtim.tv_nsec, 1);
}

static bool has_name(const string_table *names, slice name)
{
    uint32_t unused;

    return string_table_find(&unused, names, name);
}

static void add_names(string_table *out, json_object *names)
{
    for (size_t i = 0; i < json_length(names); i++)
        string_table_add(out, json_slice(json_object_array_get_idx(names, i)));
}

static void read_commit(job_folder *out, const char *folder, slice name)
{
    char *path = string_format("%s%.*s", folder, SLICE_ARGUMENTS(name));
    json_object *commit = NULL;
    buffer text = {0};
    error unused;

    if (whole_file_read(&text, path, NULL, LARGEST_LIST_MEBIBYTES, &unused) == STATUS_OK &&
        json_parse(&commit, buffer_slice(&text), &unused) == STATUS_OK &&
        json_member(commit, "added") != NULL) {
        string_table_add(&out->listed_jobs, slice_after(name, strlen(COMMITTED)));
        add_names(&out->added, json_member(commit, "added"));
        add_names(&out->removed, json_member(commit, "removed"));
    }
    json_object_put(commit);
    buffer_free(&text);
    free(path);
}

static bool lacks_commit(const job_folder *self, slice name)
{
    if (!slice_starts_with(name, SLICE(STARTED)))
        return false;

    char *commit =
        string_format(COMMITTED "%.*s", SLICE_ARGUMENTS(slice_after(name, strlen(STARTED))));
    bool is_missing = !has_name(&self->names, slice_of(commit));

    free(commit);
    return is_missing;
}

static status read_name(job_folder *out, const char *folder, slice name, error *err)
{
    ASSERT(name.data != NULL);

    bool is_open = lacks_commit(out, name);
    struct stat facts;

    if (is_named(name, table_names) && look_at(&facts, folder, name) && S_ISDIR(facts.st_mode))
        return error_set(err, STATUS_INVALID,
                         "%s%.*s: this is a transactional table or a stream, whose files may "
                         "repeat or lack rows; write its rows to a folder as CSV or JSON",
                         folder, SLICE_ARGUMENTS(name));
    /* What is older than `_SUCCESS` was left by an earlier job. */
    if (slice_ends_with(name, SLICE("._COPYING_")) ||
        ((is_open || is_named(name, scratch_names)) && changed_at(folder, name) > out->finished_at))
        return error_set(err, STATUS_TRUNCATED,
                         "%s%.*s: a job is still writing this folder, or died while it was; import "
                         "it once the job has finished, or run the job again",
                         folder, SLICE_ARGUMENTS(name));
    if (is_open)
        string_table_add(&out->listed_jobs, slice_after(name, strlen(STARTED)));
    if (slice_starts_with(name, SLICE(COMMITTED)))
        read_commit(out, folder, name);
    return STATUS_OK;
}

/* Unlike files_list, with the hidden ones. */
static status list_names(string_table *out, const char *folder, error *err)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, NULL);

    if (count < 0)
        return error_system(err, "cannot list %s", folder);
    for (int i = 0; i < count; i++) {
        string_table_add(out, slice_of(entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return STATUS_OK;
}

status job_folder_read(job_folder *out, const char *folder, error *err)
{
    int64_t finished_at = changed_at(folder, SLICE("_SUCCESS"));
    status result = list_names(&out->names, folder, err);

    out->finished_at = MAXIMUM(out->finished_at, finished_at);
    for (size_t i = 0; result == STATUS_OK && i < string_table_count(&out->names); i++)
        result = read_name(out, folder, string_table_get(&out->names, i), err);
    return result;
}

void job_folder_free(job_folder *self)
{
    string_table_free(&self->names);
    string_table_free(&self->listed_jobs);
    string_table_free(&self->added);
    string_table_free(&self->removed);
}

bool job_folder_keeps(const job_folder *self, slice name)
{
    slice rest = slice_after(name, find_text(name, 0, SLICE("-tid-")) + strlen("-tid-"));
    slice job = slice_first(rest, find_byte(rest, 0, '-'));

    return !is_named(name, mark_names) && !is_named(name, scratch_names) &&
           !has_name(&self->removed, name) &&
           (job.length == 0 || !has_name(&self->listed_jobs, job) || has_name(&self->added, name));
}
