/* Preloaded by power_loss.py. A sync copies what it covers into $SYNCED_FOLDER: a file's bytes, or
 * a folder's names. That is all that a power cut has to leave. With $SYNCS_DO_NOTHING, it is not.
 */
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct identity {
    char text[64];
} identity;

static void require(int is_so, const char *what)
{
    if (!is_so) {
        perror(what);
        abort();
    }
}

/* It survives a rename. The time of birth tells a reused inode from its earlier file. */
static int identify(identity *out, int folder, const char *name)
{
    struct statx facts = {0};

    if (statx(folder, name, AT_EMPTY_PATH, STATX_TYPE | STATX_INO | STATX_BTIME, &facts) != 0)
        return 0;
    snprintf(out->text, sizeof out->text, "%s-%llu-%lld.%u",
             S_ISDIR(facts.stx_mode) ? "folder" : "file", facts.stx_ino, facts.stx_btime.tv_sec,
             facts.stx_btime.tv_nsec);
    return 1;
}

static DIR *open_listing(int folder)
{
    DIR *listing = fdopendir(openat(folder, ".", O_RDONLY));

    require(listing != NULL, "list a folder");
    return listing;
}

static void copy_names(int copy, int folder)
{
    DIR *listing = open_listing(folder);
    identity found;

    for (const struct dirent *item; (item = readdir(listing)) != NULL;) {
        if (item->d_name[0] != '.' && identify(&found, folder, item->d_name))
            dprintf(copy, "%s %s\n", found.text, item->d_name);
    }
    closedir(listing);
}

/* Through the caller's own descriptor: closing another would drop SQLite's locks. */
static void copy_bytes(int copy, int file)
{
    ssize_t count;

    for (off_t at = 0; (count = sendfile(copy, file, &at, 1 << 30)) > 0;)
        ;
    require(count == 0, "copy a file");
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved */
int fsync(int descriptor)
{
    const char *folder = getenv("SYNCED_FOLDER");
    identity synced;

    if (getenv("SYNCS_DO_NOTHING") != NULL)
        return 0;
    require(folder != NULL, "find $SYNCED_FOLDER");

    int kept = open(folder, O_RDONLY | O_DIRECTORY);

    require(kept >= 0 && flock(kept, LOCK_EX) == 0 && identify(&synced, descriptor, ""), "sync");

    int copy = openat(kept, "partial", O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);

    if (strncmp(synced.text, "folder", strlen("folder")) == 0)
        copy_names(copy, descriptor);
    else
        copy_bytes(copy, descriptor);
    close(copy);

    /* An exchange, since a file system may write a file out when it is renamed over another. */
    require(renameat2(kept, "partial", kept, synced.text, RENAME_EXCHANGE) == 0 ||
                renameat(kept, "partial", kept, synced.text) == 0,
            "keep a copy");
    unlinkat(kept, "partial", 0);
    close(kept);
    return 0;
}

int fdatasync(int descriptor)
{
    return fsync(descriptor);
}

/* Less than the real one promises, and all that the program asks of it. */
int syncfs(int folder)
{
    DIR *listing = open_listing(folder);

    for (const struct dirent *item; (item = readdir(listing)) != NULL;) {
        int file = item->d_name[0] != '.' ? openat(folder, item->d_name, O_RDONLY) : -1;

        if (file >= 0) {
            fsync(file);
            close(file);
        }
    }
    closedir(listing);
    return fsync(folder);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
