/* The places to which a catalog's channels deliver, and what each was last planned to have. */
#ifndef AISLE_JOBS_DELIVERY_TARGET_H
#define AISLE_JOBS_DELIVERY_TARGET_H

#include "base/arena.h"
#include "jobs/job_store.h"
#include "jobs/price_scan.h"
#include "pricing/delivery_config.h"
#include "search/view.h"

#define DELIVERY_KIND "delivery"

typedef struct delivery_target {
    file_name key; /* a hash of the channel and the address as written; names its folder */
    delivery_kind kind;
    const char *channel;
    const char *label;    /* the address, without what may be secret */
    const char *settings; /* JSON as text, which threads can share */
} delivery_target;

/* What a channel's prices follow from, besides the time. */
status price_basis_read(view_name *out, catalog *owner, error *err);

static inline bool price_basis_equals(view_name left, view_name right)
{
    return left.release == right.release && left.pricing_version == right.pricing_version &&
           left.position == right.position;
}

/* Starts as {0}. */
typedef struct delivery_targets {
    VECTOR(delivery_target) list;
    arena strings;
} delivery_targets;

/* The caller frees *out whatever comes of it. */
status delivery_targets_read(delivery_targets *out, catalog *owner, error *err);
void delivery_targets_free(delivery_targets *self);

delivery_target delivery_target_copy(const delivery_target *original, arena *pool);

static inline job_subject delivery_subject(const delivery_target *target)
{
    return (job_subject){DELIVERY_KIND, target->key.text};
}

/* It holds a folder of ledgers for each target, and is locked by the process that delivers. */
const char *delivery_folder(const char *catalog_folder, arena *pool);

typedef struct share_state {
    file_name ledger; /* empty if the share never had a price */
    share_digest digest;
    int64_t queue_length;
    int64_t first; /* where in the queue the latest job's task starts */
} share_state;

/* All zero for a target that has had no plan. */
typedef struct delivery_state {
    view_name basis;
    int64_t priced_at;
    int64_t holds_until;
    int64_t sequence; /* of the latest job, and so of each price that it sends */
    uint64_t address; /* a hash of it, with its variables expanded */
    currency currency;
    int decimals;
    int64_t prices;
    int64_t too_large;
    share_state shares[LEDGER_SHARES];

    /* These are not part of the checkpoint. */
    int64_t restarts_asked;
    bool wants_resend;
    error trouble; /* why it could not be planned or opened, or empty */
} delivery_state;

status delivery_state_read(delivery_state *out, database *jobs, const delivery_target *target,
                           error *err);

/* The caller puts it. */
json_object *delivery_state_checkpoint(const delivery_state *self);

/* `new target`, `resend`, `pricing`, `release` or `clock`; NULL if its last plan still holds. */
const char *delivery_state_cause(const delivery_state *self, view_name live, int64_t now);

#endif
