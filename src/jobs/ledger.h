/* What one target is to have, for one share of the offers, and what had yet to reach it when that
 * was written. A ledger is durable before anything in it is sent, and never changes.
 *
 *   prices  (price:i64  regular:i64) for each entry; both AMOUNT_NONE for a withdrawal
 *   ends    u32 for each entry: where its key ends
 *   keys    `source/id`, in order of ledger_hash and then of bytes
 *   queue   u32: the entries to send, those that have waited longest first */
#ifndef AISLE_JOBS_LEDGER_H
#define AISLE_JOBS_LEDGER_H

#include "query/prices.h"
#include "store/container.h"

enum { LEDGER_SHARES = 16 };

extern const container_kind ledger_kind;

/* Starts as {0}, which is an empty one. */
typedef struct ledger {
    container file;
    size_t count;
    const offer_prices *prices;
    const uint32_t *ends;
    const char *keys;
    const uint32_t *queue;
    size_t queue_length;
} ledger;

/* Checks every byte. The caller closes *out, which is empty after a failure. */
status ledger_open(ledger *out, const char *path, error *err);
void ledger_close(ledger *self);

typedef struct ledger_entry {
    slice key;
    slice source;
    slice id;
    offer_prices prices;
} ledger_entry;

ledger_entry ledger_get(const ledger *self, size_t number);

uint64_t ledger_hash(slice source, slice id);

static inline size_t ledger_share_of(uint64_t hash)
{
    return hash % LEDGER_SHARES;
}

typedef struct priced_offer {
    uint64_t hash;
    offer_prices prices;
    const offer_columns *columns;
    size_t number;
} priced_offer;

typedef VECTOR(priced_offer) priced_offers;

typedef struct ledger_update {
    const ledger *before;
    size_t confirmed;       /* how much of its queue the target is known to have */
    priced_offers *current; /* all of the share, in any order; they are sorted */
    bool queues_all;        /* and not only what differs */
} ledger_update;

/* Writes and syncs the next ledger. What was queued and not confirmed may or may not have arrived,
 * so it is queued again with its current price, even if that is an earlier one once more. */
status ledger_write(size_t *queue_length, const char *path, const ledger_update *update,
                    error *err);

#endif
