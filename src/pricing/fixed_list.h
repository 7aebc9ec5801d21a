/* Fixed prices that were loaded in bulk, as one mapped file that never changes. Each counts as a
 * `price` rule of priority 0 that names its channel and matches on source and id. */
#ifndef AISLE_PRICING_FIXED_LIST_H
#define AISLE_PRICING_FIXED_LIST_H

#include "model/moment.h"
#include "model/money.h"
#include "store/container.h"
#include "store/workspace.h"

extern const container_kind fixed_list_kind;

typedef struct fixed_price {
    slice channel;
    slice source;
    slice id;
    currency currency; /* the channel's when it was loaded, and the same in all its rows */
    amount amount;
    moment starts;
    moment ends;
    bool is_discountable;
} fixed_price;

/* No two rows have the same channel, source and id. The file is not synced. */
status fixed_list_write(const char *path, const fixed_price *rows, size_t count, error *err);

/* Counted; any thread may read it. */
typedef struct fixed_list fixed_list;

/* The caller releases *out, which is NULL after a failure. */
status fixed_list_open(fixed_list **out, const char *path, error *err);
fixed_list *fixed_list_retain(fixed_list *list);
void fixed_list_release(fixed_list *list);

const char *fixed_list_path(const fixed_list *list);

/* `list` may be NULL, for none. Rows are numbered channel by channel. */
size_t fixed_list_count(const fixed_list *list);
fixed_price fixed_list_get(const fixed_list *list, size_t row);

/* One channel's rows. */
typedef struct fixed_range {
    size_t first;
    size_t count;
    currency currency;
    uint64_t hash;             /* of all that they say */
    const uint64_t *id_hashes; /* slice_hash of each one's id, rising */
} fixed_range;

fixed_range fixed_list_range(const fixed_list *list, slice channel_name);

#endif
