/* A checksum at the end of each page of a database's file, in bytes that SQLite keeps free for
 * such a use. It is made as the page is written, and checked each time that the page is read.
 *
 * The write-ahead log is left alone. SQLite sums each frame before it is written, so a page that
 * was changed on its way there would be dropped by the recovery after a crash. Pages in the log
 * have zeros instead, and get their checksums when they move to the file. Another program that
 * merely reads the database may do that move, so zeros have to pass. */
#ifndef AISLE_STORE_PAGE_CHECKSUMS_H
#define AISLE_STORE_PAGE_CHECKSUMS_H

#include <sqlite3.h>
#include <stdbool.h>
#include <stdint.h>

/* As sqlite3_open_v2. A page that fails is SQLITE_IOERR_DATA. */
int page_checksums_open(sqlite3 **out, const char *path, int flags);

/* The number of the first page that has failed since the last call, or zero. */
int64_t page_checksums_take_failure(sqlite3 *connection);

/* The `user_version` in the file's header, or zero if it has no such header. */
int64_t page_checksums_unchecked_version(sqlite3 *connection);

/* While this is set, a page that fails reads as an empty one. */
void page_checksums_blank_failures(sqlite3 *connection, bool blanks);

#endif
