#include "search/remote_offers.h"

static int compare_hits(const void *left_item, const void *right_item)
{
    const engine_hit *left = left_item;
    const engine_hit *right = right_item;
    int order = slice_compare(left->source, right->source);

    return order != 0 ? order : slice_compare(left->id, right->id);
}

status remote_offers_fetch(remote_offers *out, reading *within, offer_name *names, size_t count,
                           error *err)
{
    arena *pool = &within->desk->pool;
    const filter named = offer_names_filter(names, count, pool);
    const engine_query query = {.condition = filter_all_of(&named, 1, pool), .limit = count};
    engine_result found = {0};
    reading asking = *within;
    status result = STATUS_OK;

    /* As on the primary, a key's scope is always tested on a channel. */
    asking.location = SLICE("");
    if (asking.sold_on == NULL && reading_is_narrowed(within))
        result = reading_find_channel(&asking.sold_on, within, SLICE(""), err);
    if (result == STATUS_OK && count > 0)
        result = reading_search(&found, &asking, &query, err);
    *out = (remote_offers){found.hits, result == STATUS_OK ? found.hit_count : 0};
    memory_sort(out->hits, out->count, sizeof(engine_hit), compare_hits);
    return result;
}

bool remote_offers_show(shown_offer *out, const remote_offers *self, reading *within,
                        offer_name name)
{
    const engine_hit wanted = {.source = name.source, .id = name.id};
    const engine_hit *found =
        self->count > 0 ? bsearch(&wanted, self->hits, self->count, sizeof wanted, compare_hits)
                        : NULL;

    if (found == NULL)
        return false;

    offer item = *found->item;

    if (within->prices == NULL)
        item.popularity = found->own_popularity;
    reading_show(out, within, &item, within->prices != NULL ? &found->prices : NULL);
    return true;
}
