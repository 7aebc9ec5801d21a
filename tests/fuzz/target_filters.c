/* A filter. The index has to find as many offers with it as testing each offer does. */
#include "base/utf8_text.h"
#include "model/offer_bytes.h"
#include "query/matcher.h"
#include "search/reading.h"
#include "shop.h"

typedef struct priced_offer {
    offer item;
    offer_prices prices;
} priced_offer;

static VECTOR(priced_offer) offers;
static arena offer_texts;

static status keep_offer(void *context, const shown_offer *shown, error *err)
{
    buffer packed = {0};
    offer item;

    (void)context;
    (void)err;
    offer_pack(&packed, &shown->item);
    ASSERT(offer_unpack(&item, arena_copy(&offer_texts, buffer_slice(&packed)), &offer_texts));
    item.source = arena_copy(&offer_texts, shown->item.source);
    item.id = arena_copy(&offer_texts, shown->item.id);
    VECTOR_PUSH(&offers, (priced_offer){.item = item});
    buffer_free(&packed);
    return STATUS_OK;
}

static status keep_as_sold(void *count, const shown_offer *shown, error *err)
{
    priced_offer *kept = &offers.items[(*(size_t *)count)++];

    (void)err;
    ASSERT(slice_equals(kept->item.id, shown->item.id));
    kept->prices = (offer_prices){shown->item.price, shown->regular_price};
    kept->item.popularity = arena_copy(&offer_texts, shown->item.popularity); /* with events */
    return STATUS_OK;
}

static void gather_offers(void)
{
    json_object *parameters = json_object_new_object();
    const read_request request = shop_request(parameters);
    size_t count = 0;
    error err;

    fuzz_require_ok(
        search_walk_offers(shop_service(), &request, &(offer_walk){.visit = keep_offer}, &err),
        &err);
    json_set_string(parameters, "channel", "default");
    fuzz_require_ok(search_walk_offers(shop_service(), &request,
                                       &(offer_walk){NULL, keep_as_sold, &count}, &err),
                    &err);
    ASSERT(count > 0 && count == offers.count);
    json_object_put(parameters);
}

static void compare_totals(reading *within, const filter *condition)
{
    const engine_query query = {.condition = filter_all_of(condition, 1, &within->desk->pool)};
    matcher tester = {0};
    engine_result found;
    uint64_t expected = 0;
    error err;

    for (size_t i = 0; i < offers.count; i++)
        expected +=
            matcher_takes(&tester, condition, &offers.items[i].item, offers.items[i].prices);
    fuzz_require_ok(reading_choose_channel(within, SLICE(""), &err), &err);
    fuzz_require_ok(reading_search(&found, within, &query, &err), &err);
    ASSERT(found.total == expected);
    matcher_free(&tester);
}

static void run(slice input, arena *pool)
{
    const read_request request = shop_request(NULL);
    const field_schema records = {true, "amount:money:currency,at:time", "Europe/Berlin"};
    reading within;
    filter condition;
    error err = {0};

    if (!utf8_is_text(input))
        return; /* as a request's parameters are refused */
    if (offers.count == 0)
        gather_offers();

    bool may_be_right = fuzz_accepts(filter_parse_in(&condition, input, NULL, pool, &err), &err);

    if (fuzz_accepts(filter_parse_in(&condition, input, &records, pool, &err), &err))
        ASSERT(may_be_right);
    fuzz_require_ok(reading_begin(&within, shop_service(), &request, &err), &err);
    if (fuzz_accepts(reading_parse_filter(&condition, &within, input, "filter", &err), &err)) {
        ASSERT(may_be_right);
        compare_totals(&within, &condition);
    }
    reading_end(&within);
}

const fuzz_target fuzz_filters = {"filters", .run = run};
