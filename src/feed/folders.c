#include "feed/folders.h"

#include "feed/input.h"
#include "feed/job_output.h"
#include "feed/partitions.h"

#include <sys/stat.h>

enum { MOST_LEVELS = 16 };

typedef struct folder_walk {
    feed_files *out;
    const char *root;
    arena *pool;
} folder_walk;

static bool is_folder(const char *path)
{
    struct stat found;

    return strcmp(path, "-") != 0 && stat(path, &found) == 0 && S_ISDIR(found.st_mode);
}

static int compare_paths(const void *left, const void *right)
{
    return strverscmp(((const feed_file *)left)->path, ((const feed_file *)right)->path);
}

static status add_file(const folder_walk *walk, feed_file added, error *err)
{
    struct stat facts = {0};

    if (walk->out->list.count >= FEED_MAX_PARTS)
        return error_set(err, STATUS_TOO_LARGE, "%s: a feed has at most %d parts; write fewer",
                         walk->root, FEED_MAX_PARTS);
    /* Opening it will say what is wrong. A pipe's time moves as it is read. */
    if (stat(added.path, &facts) == 0 && S_ISREG(facts.st_mode))
        walk->out->stamp += slice_hash(
            slice_of(arena_printf(walk->pool, "%s %jd %jd.%ld", added.path, (intmax_t)facts.st_size,
                                  (intmax_t)facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec)));
    VECTOR_PUSH(&walk->out->list, added);
    return STATUS_OK;
}

static status add_folder(const folder_walk *walk, const char *partition, size_t level,
                         int64_t finished_at, error *err)
{
    const char *folder = arena_printf(walk->pool, "%s/%s", walk->root, partition);
    job_folder listed = {.finished_at = finished_at};

    if (level > MOST_LEVELS)
        return error_set(err, STATUS_TOO_LARGE,
                         "%s: its partitions are over %d deep; look for a link that leads back",
                         walk->root, MOST_LEVELS);

    status result = job_folder_read(&listed, folder, err);

    for (size_t i = 0; result == STATUS_OK && i < string_table_count(&listed.names); i++) {
        slice name = string_table_get(&listed.names, i);
        const char *path = arena_printf(walk->pool, "%s%.*s", folder, SLICE_ARGUMENTS(name));
        bool is_from_job = listed.finished_at != 0 || job_writer_of(path) != WRITER_UNKNOWN;

        if (!is_folder(path)) {
            if (!input_is_clutter(path) && job_folder_keeps(&listed, name))
                result = add_file(walk, (feed_file){path, path, partition, is_from_job}, err);
        } else if (partition_is_folder(name) || job_is_branch(name)) {
            const char *below =
                arena_printf(walk->pool, "%s%.*s/", partition, SLICE_ARGUMENTS(name));

            result = add_folder(walk, below, level + 1, listed.finished_at, err);
        }
    }
    job_folder_free(&listed);
    return result;
}

/* A job that writes partitions leaves its marks in the folder above them. */
static status check_folders_above(const char *path, error *err)
{
    char *above = realpath(path, NULL);
    status result = STATUS_OK;

    for (char *slash; result == STATUS_OK && above != NULL &&
                      (slash = strrchr(above, '/')) != NULL &&
                      partition_is_folder(slice_of(slash + 1));) {
        job_folder listed = {0};

        slash[1] = '\0';
        result = job_folder_read(&listed, above, err);
        job_folder_free(&listed);
        slash[0] = '\0';
    }
    free(above);
    /* Whoever may read one partition need not be allowed to list the others. */
    return result == STATUS_TRUNCATED || result == STATUS_INVALID ? result : STATUS_OK;
}

status folders_expand(feed_files *out, const char *path, const char *name, arena *pool, error *err)
{
    folder_walk walk = {out, path, pool};
    size_t first = out->list.count;
    status result;

    if (!is_folder(path)) {
        VECTOR_PUSH(&out->list, (feed_file){path, name, "", job_writer_of(name) != WRITER_UNKNOWN});
        return STATUS_OK;
    }
    if ((result = check_folders_above(path, err)) != STATUS_OK ||
        (result = add_folder(&walk, "", 0, 0, err)) != STATUS_OK)
        return result;
    if (out->list.count == first)
        return error_set(err, STATUS_INVALID, "%s: the folder holds no feed; check the path", path);
    memory_sort(out->list.items + first, out->list.count - first, sizeof *out->list.items,
                compare_paths);
    return STATUS_OK;
}
