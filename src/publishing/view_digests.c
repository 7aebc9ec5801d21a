#include "publishing/digests.h"

#include "base/parallel.h"

enum { HALF_BITS = 32 };

static status add_to_sums(void *context, size_t worker, const walked_product *product, error *err)
{
    share_sum *sum = (share_sum *)context + worker * SHARE_COUNT + document_share(product->key);

    (void)err;
    sum->high += product->digest >> HALF_BITS;
    sum->low += (uint32_t)product->digest;
    sum->offers += product->offer_count;
    sum->documents++;
    return STATUS_OK;
}

status view_digests_sum(share_sum sums[SHARE_COUNT], walk_totals *totals, const publication *of,
                        const share_set *shares, const atomic_bool *cancelled, error *err)
{
    size_t workers = parallel_cores();
    share_sum *of_workers = NEW_ARRAY(share_sum, workers * SHARE_COUNT);
    const product_walk walk = {of, false, workers, add_to_sums, of_workers, cancelled};
    status result = product_walk_shares(totals, &walk, shares, err);

    for (size_t i = 0; i < workers * SHARE_COUNT; i++) {
        share_sum *sum = &sums[i % SHARE_COUNT];

        sum->high += of_workers[i].high;
        sum->low += of_workers[i].low;
        sum->offers += of_workers[i].offers;
        sum->documents += of_workers[i].documents;
    }
    free(of_workers);
    return result;
}

static status add_to_list(void *context, size_t worker, const walked_product *product, error *err)
{
    digest_list *list = (digest_list *)context + worker;

    (void)err;
    VECTOR_PUSH(list, (product_digest){product->key, product->digest});
    return STATUS_OK;
}

status view_digests_list(digest_list *out, const publication *of, const share_set *shares,
                         const atomic_bool *cancelled, error *err)
{
    size_t workers = parallel_cores();
    digest_list *lists = NEW_ARRAY(digest_list, workers);
    const product_walk walk = {of, false, workers, add_to_list, lists, cancelled};
    walk_totals totals;
    status result = product_walk_shares(&totals, &walk, shares, err);

    digest_lists_join(out, lists, workers);
    return result;
}

void digest_lists_join(digest_list *out, digest_list *lists, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t at = 0; at < lists[i].count; at++)
            VECTOR_PUSH(out, lists[i].items[at]);
        free(lists[i].items);
    }
    free(lists);
}
