#include "store/page_checksums.h"

#include "base/status.h"

#include <endian.h>
#include <pthread.h>
#include <string.h>
#include <xxhash.h>

#define LAYER_NAME "aisle-checksums"

enum {
    PAGE_BYTES = 4096,
    HEADER_BYTES = 100,      /* of the first page */
    RESERVED_COUNT_AT = 20,  /* in that header */
    USER_VERSION_AT = 60,    /* likewise */
    VERSION_WITHOUT_MAP = 2, /* of a file's methods; a mapped page would go unchecked */
};

typedef struct page {
    unsigned char content[PAGE_BYTES - sizeof(uint64_t)];
    uint64_t checksum;
} page;

/* It lies behind the system's own file, whose methods it replaces. */
typedef struct checked_file {
    sqlite3_io_methods methods; /* first, so that a pointer to it is a pointer to this */
    const sqlite3_io_methods *plain;
    int64_t failed_page;
    bool blanks_failures;
} checked_file;

static sqlite3_vfs *plain_layer;

static checked_file *checks_of(const sqlite3_file *file)
{
    return (checked_file *)file->pMethods;
}

/* With its place, so that a page which was written to another fails too. */
static uint64_t checksum_of(const page *summed, int64_t start)
{
    return XXH3_64bits_withSeed(summed->content, sizeof summed->content, (uint64_t)start);
}

/* SQLite reads zeros past the end of a file, which must not complete a page that was cut. */
static bool is_sound(const page *found, int64_t start, bool is_short)
{
    static const page empty;

    if (is_short)
        return memcmp(found, &empty, sizeof empty) == 0;
    if (start == 0 && found->content[RESERVED_COUNT_AT] != sizeof found->checksum)
        return false;
    return found->checksum == 0 || found->checksum == checksum_of(found, start);
}

static int read_checked(sqlite3_file *file, void *out, int length, sqlite3_int64 offset)
{
    checked_file *self = checks_of(file);
    int64_t start = offset - offset % PAGE_BYTES;
    page found;

    /* SQLite looks at the header without a lock, and then reads the whole page under one. */
    if (offset + length <= HEADER_BYTES)
        return self->plain->xRead(file, out, length, offset);

    int code = self->plain->xRead(file, &found, PAGE_BYTES, start);
    bool is_within_page = offset + length <= start + PAGE_BYTES;

    if (code != SQLITE_OK && code != SQLITE_IOERR_SHORT_READ)
        return code;
    if (is_within_page && is_sound(&found, start, code != SQLITE_OK)) {
        found.checksum = 0;
        memcpy(out, (const char *)&found + (offset - start), (size_t)length);
        return code;
    }
    memset(out, 0, (size_t)length);
    if (self->blanks_failures)
        return SQLITE_OK;
    if (self->failed_page == 0)
        self->failed_page = start / PAGE_BYTES + 1;
    return SQLITE_IOERR_DATA;
}

static int write_checked(sqlite3_file *file, const void *bytes, int length, sqlite3_int64 offset)
{
    page summed;

    if (length != PAGE_BYTES || offset % PAGE_BYTES != 0)
        return SQLITE_IOERR_WRITE;
    memcpy(summed.content, bytes, sizeof summed.content);
    summed.checksum = checksum_of(&summed, offset);
    return checks_of(file)->plain->xWrite(file, &summed, length, offset);
}

static int open_file(sqlite3_vfs *layer, const char *path, sqlite3_file *file, int flags,
                     int *out_flags)
{
    int code = plain_layer->xOpen(plain_layer, path, file, flags, out_flags);

    (void)layer;
    if (code != SQLITE_OK || (flags & SQLITE_OPEN_MAIN_DB) == 0)
        return code;

    checked_file *self = (checked_file *)((char *)file + plain_layer->szOsFile);

    *self = (checked_file){*file->pMethods, .plain = file->pMethods};
    if (self->methods.iVersion > VERSION_WITHOUT_MAP)
        self->methods.iVersion = VERSION_WITHOUT_MAP;
    self->methods.xRead = read_checked;
    self->methods.xWrite = write_checked;
    file->pMethods = &self->methods;
    return SQLITE_OK;
}

static void register_layer(void)
{
    static sqlite3_vfs layer;

    plain_layer = sqlite3_vfs_find(NULL);
    ASSERT(plain_layer != NULL && plain_layer->szOsFile % _Alignof(checked_file) == 0);
    layer = *plain_layer;
    layer.zName = LAYER_NAME;
    layer.szOsFile += sizeof(checked_file);
    layer.xOpen = open_file;
    ASSERT(sqlite3_vfs_register(&layer, false) == SQLITE_OK);
}

int page_checksums_open(sqlite3 **out, const char *path, int flags)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int reserved = sizeof(uint64_t);

    pthread_once(&once, register_layer);

    /* Neither setting reads the file, and both bear only on a new one. */
    int code = sqlite3_open_v2(path, out, flags, LAYER_NAME);

    if (code == SQLITE_OK)
        code = sqlite3_exec(*out, "PRAGMA page_size = 4096", NULL, NULL, NULL);
    if (code == SQLITE_OK)
        code = sqlite3_file_control(*out, NULL, SQLITE_FCNTL_RESERVE_BYTES, &reserved);
    return code;
}

/* NULL if it could not be opened. */
static sqlite3_file *file_of(sqlite3 *connection)
{
    sqlite3_file *file = NULL;

    if (connection != NULL && sqlite3_db_filename(connection, "main") != NULL)
        (void)sqlite3_file_control(connection, NULL, SQLITE_FCNTL_FILE_POINTER, (void *)&file);
    return file;
}

int64_t page_checksums_take_failure(sqlite3 *connection)
{
    sqlite3_file *file = file_of(connection);
    checked_file *self = file != NULL ? checks_of(file) : NULL;
    int64_t number = self != NULL ? self->failed_page : 0;

    if (self != NULL)
        self->failed_page = 0;
    return number;
}

int64_t page_checksums_unchecked_version(sqlite3 *connection)
{
    static const char magic[] = "SQLite format 3";
    sqlite3_file *file = file_of(connection);
    char header[HEADER_BYTES];
    uint32_t version;

    if (file == NULL || read_checked(file, header, sizeof header, 0) != SQLITE_OK ||
        memcmp(header, magic, sizeof magic) != 0)
        return 0;
    memcpy(&version, header + USER_VERSION_AT, sizeof version);
    return (int32_t)be32toh(version);
}

void page_checksums_blank_failures(sqlite3 *connection, bool blanks)
{
    checks_of(file_of(connection))->blanks_failures = blanks;
}
