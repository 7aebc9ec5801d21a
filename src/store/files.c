#include "store/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

/* Past this many files, one sync of the file system beats one for each. */
enum { MOST_SINGLE_SYNCS = 64 };

file_name file_name_random(const char *ending)
{
    file_name name = {{0}};
    uint64_t bits;

    ASSERT(getrandom(&bits, sizeof bits, 0) == sizeof bits);
    snprintf(name.text, sizeof name.text, "%016" PRIx64 "%s", bits, ending);
    return name;
}

bool file_name_parse(file_name *out, slice text)
{
    *out = (file_name){{0}};
    if (text.length == 0 || text.length >= FILE_NAME_SIZE || text.data[0] == '.')
        return false;
    for (size_t i = 0; i < text.length; i++) {
        if (!ascii_is_letter(text.data[i]) && !ascii_is_digit(text.data[i]) && text.data[i] != '.')
            return false;
        out->text[i] = text.data[i];
    }
    return true;
}

bool files_exist(const char *path)
{
    return access(path, F_OK) == 0 || errno != ENOENT;
}

bool files_is_blank(const char *path)
{
    struct stat facts;

    return stat(path, &facts) == 0 ? facts.st_size == 0 : errno == ENOENT;
}

status files_make_folder(const char *path, error *err)
{
    struct stat facts;

    if (stat(path, &facts) == 0) {
        if (!S_ISDIR(facts.st_mode))
            return error_set(err, STATUS_INVALID, "%s is a file; name a folder", path);
        return STATUS_OK;
    }
    if (errno != ENOENT || path[0] == '\0')
        return error_system(err, "cannot make the folder \"%s\"", path);

    char *copy = memory_copy_string(path);
    const char *parent = dirname(copy);
    status result = files_make_folder(parent, err);

    if (result == STATUS_OK && mkdir(path, S_IRWXU | S_IRWXG | S_IRWXO) != 0 && errno != EEXIST)
        result = error_system(err, "cannot make the folder %s", path);
    if (result == STATUS_OK)
        result = files_sync(parent, err);
    free(copy);
    return result;
}

status files_list(string_table *out, const char *folder, error *err)
{
    DIR *listing = opendir(folder);

    if (listing == NULL)
        return error_system(err, "cannot list %s", folder);
    for (const struct dirent *item; (item = readdir(listing)) != NULL;) {
        if (item->d_name[0] != '.')
            string_table_add(out, slice_of(item->d_name));
    }
    closedir(listing);
    return STATUS_OK;
}

static status sync_with(int (*sync)(int), const char *path, error *err)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    status result = STATUS_OK;

    if (descriptor < 0 || sync(descriptor) != 0)
        result = error_system(err, "cannot sync %s", path);
    if (descriptor >= 0)
        close(descriptor);
    return result;
}

status files_sync(const char *path, error *err)
{
    return sync_with(fsync, path, err);
}

status files_sync_all(const char *folder, error *err)
{
    string_table names = {0};
    status result = files_list(&names, folder, err);
    size_t count = string_table_count(&names);

    if (result == STATUS_OK && count > MOST_SINGLE_SYNCS) {
        result = sync_with(syncfs, folder, err);
        count = 0;
    }
    for (size_t i = 0; result == STATUS_OK && i < count; i++) {
        char *path = string_format("%s/%.*s", folder, SLICE_ARGUMENTS(string_table_get(&names, i)));

        result = files_sync(path, err);
        free(path);
    }
    string_table_free(&names);
    return result;
}

static void walk(const char *root, void (*visit)(const FTSENT *, void *), void *context)
{
    char *roots[] = {memory_copy_string(root), NULL};
    FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, NULL);

    if (tree != NULL) {
        for (const FTSENT *item; (item = fts_read(tree)) != NULL;)
            visit(item, context);
        fts_close(tree);
    }
    free(roots[0]);
}

static void remove_item(const FTSENT *item, void *unused)
{
    (void)unused;
    if (item->fts_info != FTS_D) /* a folder is visited again once it is empty */
        (void)remove(item->fts_path);
}

void files_remove(const char *path)
{
    walk(path, remove_item, NULL);
}

static void add_size(const FTSENT *item, void *total)
{
    if (item->fts_info == FTS_F)
        *(uint64_t *)total += (uint64_t)item->fts_statp->st_size;
}

uint64_t files_size(const char *folder)
{
    uint64_t total = 0;

    walk(folder, add_size, &total);
    return total;
}

uint64_t files_stamp(const struct stat *facts)
{
    const uint64_t parts[] = {facts->st_dev, facts->st_ino, (uint64_t)facts->st_size,
                              (uint64_t)facts->st_mtim.tv_sec, (uint64_t)facts->st_mtim.tv_nsec};

    return slice_hash((slice){(const char *)parts, sizeof parts});
}

static void add_stamp(const FTSENT *item, void *total)
{
    if (item->fts_info == FTS_F)
        *(uint64_t *)total += files_stamp(item->fts_statp);
}

uint64_t files_stamp_all(const char *folder)
{
    uint64_t total = 0;

    walk(folder, add_stamp, &total);
    return total;
}

status folder_lock_take(folder_lock *out, const char *folder, lock_mode mode, error *err)
{
    static const int operations[] = {
        [LOCK_SHARED] = LOCK_SH,
        [LOCK_EXCLUSIVE] = LOCK_EX,
        [LOCK_SHARED_IF_FREE] = LOCK_SH | LOCK_NB,
        [LOCK_EXCLUSIVE_IF_FREE] = LOCK_EX | LOCK_NB,
    };
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

    *out = (folder_lock){0};
    if (descriptor < 0)
        return error_system(err, "cannot open %s", folder);
    while (flock(descriptor, operations[mode]) != 0) {
        if (errno == EINTR)
            continue;

        status result = errno == EWOULDBLOCK ? error_set(err, STATUS_CONFLICT, "%s is busy", folder)
                                             : error_system(err, "cannot lock %s", folder);

        close(descriptor);
        return result;
    }
    *out = (folder_lock){true, descriptor};
    return STATUS_OK;
}

void folder_lock_release(folder_lock *lock)
{
    if (lock->held)
        close(lock->descriptor);
    *lock = (folder_lock){0};
}
