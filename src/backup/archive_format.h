/* What the writer and the reader of a backup agree on. It is a tar archive in zstd, of files only:
 *
 *   aisle-backup.json  {"format", "aisle", "created_at"}
 *   ...                the data folder's files, by their paths within it
 *   aisle-backup.sum   XXH3-128, in hexadecimal, of the name, size and bytes of each entry before
 *
 * Neither tar nor zstd shows a flipped bit or a cut between two entries, hence the last. */
#ifndef AISLE_BACKUP_ARCHIVE_FORMAT_H
#define AISLE_BACKUP_ARCHIVE_FORMAT_H

#include "base/buffer.h"

#include <inttypes.h>
#include <xxhash.h>

#define BACKUP_LABEL "aisle-backup.json"
#define BACKUP_SUM "aisle-backup.sum"

enum { BACKUP_FORMAT = 1, BACKUP_CHUNK_BYTES = 256 * KIB };

static inline XXH3_state_t *backup_sum_new(void)
{
    XXH3_state_t *sum = XXH3_createState();

    ASSERT(sum != NULL);
    XXH3_128bits_reset(sum);
    return sum;
}

static inline void backup_sum_start_entry(XXH3_state_t *sum, const char *path, int64_t size)
{
    XXH3_128bits_update(sum, path, strlen(path) + 1);
    XXH3_128bits_update(sum, &size, sizeof size);
}

/* The caller frees it. */
static inline char *backup_sum_text(const XXH3_state_t *sum)
{
    XXH128_hash_t hash = XXH3_128bits_digest(sum);

    return string_format("%016" PRIx64 "%016" PRIx64 "\n", hash.high64, hash.low64);
}

#endif
