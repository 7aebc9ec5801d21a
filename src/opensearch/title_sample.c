#include "opensearch/title_sample.h"

#include "opensearch/found_product.h"
#include "opensearch/query_dsl.h"
#include "text/unicode.h"

/* Each is a document to fetch, for every key that a shopper presses. */
enum { MOST_PRODUCTS = 100, TEXTS_PER_OFFER = 3 };

size_t title_sample_ask(cluster_search *within)
{
    size_t part = search_part_begin(within, false);

    dsl(&within->request,
        FOUND_PRODUCTS_DSL ",'track_total_hits':false,'sort':['" DOCUMENT_PRODUCT "']",
        MINIMUM(within->query->survey->most_titles, (size_t)MOST_PRODUCTS));
    search_part_write_query(within, within->wanted, false, SLICE(""));
    search_part_end(within);
    return part;
}

/* Variants that share a title give it once. Returns how many there are now. */
static size_t add_texts(slice *all, size_t count, cluster_search *within, const offer *item,
                        const offer *before)
{
    const slice texts[TEXTS_PER_OFFER] = {item->title, item->mpn, item->sku};
    const slice earlier[TEXTS_PER_OFFER] = {before->title, before->mpn, before->sku};

    for (size_t i = 0; i < (within->query->survey->with_codes ? TEXTS_PER_OFFER : 1); i++) {
        if (texts[i].length == 0 || slice_equals(texts[i], earlier[i]))
            continue;
        buffer_clear(&within->scratch);
        unicode_fold_case(&within->scratch, texts[i]);
        all[count++] = cluster_search_keep(within, &within->scratch);
    }
    return count;
}

status title_sample_take(slice_list *out, cluster_search *within, const reply *part, error *err)
{
    const reply *hits = reply_at(part, "hits.hits");
    size_t products = hits != NULL ? hits->count : 0;
    size_t each = MAXIMUM(within->query->survey->most_titles / MAXIMUM(products, 1), 1);
    slice *all = ARENA_ARRAY(within->pool, slice, products * each * TEXTS_PER_OFFER);

    *out = (slice_list){all, 0};
    FOR_EACH_REPLY(hit, hits)
    {
        const offer *before = &OFFER_EMPTY;
        found_product *product;
        status result = found_product_read(&product, within, hit, err);

        if (result != STATUS_OK)
            return result;
        found_product_judge(product, within, NULL);
        for (size_t i = 0, taken = 0; i < product->count && taken < each; i++) {
            if (!product->offers[i].matches)
                continue;
            out->count = add_texts(all, out->count, within, &product->offers[i].seen, before);
            before = &product->offers[i].seen;
            taken++;
        }
    }
    return STATUS_OK;
}
