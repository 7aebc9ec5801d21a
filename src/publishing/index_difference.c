#include "publishing/index_difference.h"

enum { MOST_LISTED_DOCUMENTS = 4 * MIB };

static bool is_same(const share_sum *left, const share_sum *right)
{
    return left->high == right->high && left->low == right->low && left->offers == right->offers;
}

static status sum_held(index_difference *self, error *err)
{
    const comparison *of = &self->of;
    walk_totals unused;

    if (of->held != NULL)
        return view_digests_sum(self->held, &unused, of->held, of->shares, of->index->cancelled,
                                err);

    status result = index_refresh(of->index, err);

    return result == STATUS_OK ? index_digests_sum(self->held, of->index, of->shares, err) : result;
}

status index_difference_find(index_difference **out, const comparison *of, error *err)
{
    index_difference *self = *out = NEW(index_difference);

    self->of = *of;

    status result = sum_held(self, err);

    if (result == STATUS_OK)
        result = view_digests_sum(self->wanted, &self->totals, of->wanted, of->shares,
                                  of->index->cancelled, err);
    for (size_t share = 0; result == STATUS_OK && share < SHARE_COUNT; share++) {
        if (!is_same(&self->held[share], &self->wanted[share])) {
            bitset_add(self->unlisted.bits, share);
            self->differing_shares++;
        }
    }
    self->unlisted_count = self->differing_shares;
    return result;
}

static share_set take_shares(index_difference *self)
{
    share_set taken = {0};
    uint64_t documents = 0;

    FOR_EACH_BIT (share, self->unlisted.bits, COUNT_OF(taken.bits)) {
        if (documents >= MOST_LISTED_DOCUMENTS)
            break;
        documents += MAXIMUM(self->held[share].documents, self->wanted[share].documents);
        bitset_add(taken.bits, share);
        bitset_remove(self->unlisted.bits, share);
        self->unlisted_count--;
    }
    return taken;
}

/* Those that are gone come last. */
static void add_differing(product_keys *out, digest_list *held, const digest_list *wanted)
{
    bool *is_wanted = NEW_ARRAY(bool, held->count);

    /* A digest starts with its key. */
    memory_sort(held->items, held->count, sizeof(product_digest), product_key_order);
    for (size_t i = 0; i < wanted->count; i++) {
        const product_digest *found = held->count == 0
                                          ? NULL
                                          : bsearch(&wanted->items[i], held->items, held->count,
                                                    sizeof(product_digest), product_key_order);

        if (found != NULL)
            is_wanted[found - held->items] = true;
        if (found == NULL || found->digest != wanted->items[i].digest)
            VECTOR_PUSH(out, wanted->items[i].key);
    }
    for (size_t i = 0; i < held->count; i++) {
        if (!is_wanted[i])
            VECTOR_PUSH(out, held->items[i].key);
    }
    free(is_wanted);
}

static status list_some(product_keys *out, index_difference *self, error *err)
{
    const comparison *of = &self->of;
    const share_set shares = take_shares(self);
    digest_list held = {0};
    digest_list wanted = {0};
    status result = of->held != NULL
                        ? view_digests_list(&held, of->held, &shares, of->index->cancelled, err)
                        : index_digests_list(&held, of->index, self->held, &shares, err);

    if (result == STATUS_OK && (result = view_digests_list(&wanted, of->wanted, &shares,
                                                           of->index->cancelled, err)) == STATUS_OK)
        add_differing(out, &held, &wanted);
    free(held.items);
    free(wanted.items);
    return result;
}

status index_difference_list(product_keys *out, index_difference *self, error *err)
{
    size_t before = out->count;
    status result = STATUS_OK;

    while (result == STATUS_OK && self->unlisted_count > 0 && out->count < DIFFERENCE_ENOUGH_KEYS)
        result = list_some(out, self, err);
    self->listed_products += out->count - before;
    return result;
}

uint64_t index_difference_estimate(const index_difference *self)
{
    size_t listed_shares = self->differing_shares - self->unlisted_count;

    return listed_shares > 0 ? self->listed_products * self->differing_shares / listed_shares
                             : self->differing_shares;
}
