/* The part of event_input.h that asks the catalog. */
#include "events/event_input.h"

/* A product stands for its cheapest offer on the event's channel. */
static status find_cheapest(event *item, reading *trial, arena *kept, error *err)
{
    const sort_term cheapest_first = {.which = field_builtin(FIELD_PRICE)};
    engine_query query = {.sort = &cheapest_first, .sort_count = 1, .limit = 1};
    filter terms[] = {{.kind = FILTER_PRODUCT}, FILTER_EVERYTHING};
    arena *pool = &trial->desk->pool;
    engine_result found;
    status result = reading_choose_channel(trial, item->channel, err);

    product_key_parse(&terms[0].product, item->product);
    if (result == STATUS_OK && item->source.length > 0)
        result = filter_any_of(&terms[1], field_builtin(FIELD_SOURCE),
                               (slice_list){&item->source, 1}, pool, err);
    query.condition = filter_all_of(terms, COUNT_OF(terms), pool);
    if (result != STATUS_OK || (result = reading_search(&found, trial, &query, err)) != STATUS_OK)
        return result;
    if (found.hit_count == 0)
        return STATUS_NOT_FOUND;
    item->source = arena_copy(kept, found.hits[0].source);
    item->offer_id = arena_copy(kept, found.hits[0].id);
    return STATUS_OK;
}

static status copy_from_offer(event *item, reading *trial, arena *kept, error *err)
{
    product_grouping grouping;
    buffer *scratch = &trial->desk->scratch;
    offer found;
    status result;

    if ((result = reading_read_offer(&found, trial, item->source, item->offer_id, err)) !=
            STATUS_OK ||
        (result = product_grouping_parse(&grouping, slice_of(trial->view->release.products_by),
                                         err)) != STATUS_OK)
        return result;

    product_key product = product_key_of(&found, &grouping, scratch);

    buffer_clear(scratch);
    product_key_write(scratch, product);
    item->product = arena_copy(kept, buffer_slice(scratch));
    item->brand = arena_copy(kept, found.brand);
    if (found.categories.count > 0)
        item->category = arena_copy(kept, found.categories.items[0]);
    return STATUS_OK;
}

status event_fill_offer(event *item, const event_reader *reader, error *err)
{
    arena *kept = &reader->within->desk->pool;
    reading trial;

    /* A reading of its own, so that the memory of a batch's searches does not add up. */
    reading_fork(&trial, reader->within);

    status result = item->offer_id.length == 0 ? find_cheapest(item, &trial, kept, err) : STATUS_OK;

    if (result == STATUS_OK)
        result = copy_from_offer(item, &trial, kept, err);
    reading_end(&trial);
    if (result != STATUS_NOT_FOUND)
        return result;
    if (!reader->is_trusted) {
        item->source = (slice){0};
        item->offer_id = (slice){0};
        item->product = (slice){0};
    }
    return STATUS_OK;
}
