#include "publishing/index_repair.h"

#include "publishing/index_difference.h"
#include "publishing/index_list.h"

/* Rewriting a product costs the cluster several times what loading it does. */
enum { LARGE_ONE_IN = 4, FEW_PRODUCTS = 100 };

static status write_all(repair_report *out, index_difference *found, product_keys *keys, error *err)
{
    const comparison *of = &found->of;
    index_writes done = INDEX_WRITES_NONE;
    status result = STATUS_OK;

    while (result == STATUS_OK && keys->count > 0) {
        result = index_write(&done, of->index, of->wanted, keys->items, keys->count, err);
        keys->count = 0;
        if (result == STATUS_OK)
            result = index_difference_list(keys, found, err);
    }
    out->sent = done.sent;
    return result == STATUS_OK && done.sent.written > 0 ? index_refresh(of->index, err) : result;
}

static status compare(repair_report *out, const repair_order *order, bool writes, error *err)
{
    const index_link index = {order->destination, order->index,
                              slice_ends_with(slice_of(order->index), SLICE(INDEX_LOADING)),
                              .cancelled = order->cancelled};
    const comparison of = {&index, NULL, order->wanted, order->shares};
    index_difference *found;
    product_keys keys = {0};
    status result = index_difference_find(&found, &of, err);

    *out = (repair_report){found->totals, .differing_shares = found->differing_shares};
    if (result == STATUS_OK && (result = index_difference_list(&keys, found, err)) == STATUS_OK &&
        writes)
        result = write_all(out, found, &keys, err);
    out->differing_products = index_difference_estimate(found);
    free(keys.items);
    free(found);
    return result;
}

status index_compare(repair_report *out, const repair_order *order, error *err)
{
    return compare(out, order, false, err);
}

status index_repair(repair_report *out, const repair_order *order, error *err)
{
    return compare(out, order, true, err);
}

bool repair_is_large(const repair_report *compared)
{
    return compared->differing_products >
           MAXIMUM(compared->wanted.products / LARGE_ONE_IN, FEW_PRODUCTS);
}
