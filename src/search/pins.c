#include "search/pins.h"

#include "search/pin_counts.h"
#include "search/text_search.h"

/* The query's words and prices alone, for the offers that pass, in no order. */
static engine_query probe_for(const engine_query *query, filter condition, size_t limit,
                              arena *pool)
{
    engine_query probe = *query;

    probe.condition = filter_all_of(&condition, 1, pool);
    probe.boosts.count = 0;
    probe.facets.count = 0;
    probe.variants.count = 0;
    probe.sort_count = 0;
    probe.by_product = false;
    probe.limit = limit;
    return probe;
}

/* Room for `extra` more follows the hits' names. */
static offer_name *names_of(const engine_result *found, size_t extra, arena *pool)
{
    offer_name *names = ARENA_ARRAY(pool, offer_name, found->hit_count + extra);

    for (size_t i = 0; i < found->hit_count; i++)
        names[i] = (offer_name){found->hits[i].source, found->hits[i].id};
    return names;
}

static filter products_of(const engine_result *found, arena *pool)
{
    filter any = {FILTER_OR, found->hit_count,
                  .operands = ARENA_ARRAY(pool, filter, found->hit_count)};

    for (size_t i = 0; i < any.count; i++)
        any.operands[i] = (filter){FILTER_PRODUCT, .product = found->hits[i].product};
    return any;
}

static status find_available(engine_result *out, reading *within, const engine_query *query,
                             pin_list pins, error *err)
{
    arena *pool = &within->desk->pool;
    offer_name *names = ARENA_ARRAY(pool, offer_name, pins.count);
    slice gone = availability_name(AVAILABILITY_OUT_OF_STOCK);
    filter sold_out;
    status result = filter_any_of(&sold_out, field_builtin(FIELD_AVAILABILITY),
                                  (slice_list){&gone, 1}, pool, err);

    if (result != STATUS_OK)
        return result;
    for (size_t i = 0; i < pins.count; i++)
        names[i] = pins.items[i].offer;

    const filter terms[] = {offer_names_filter(names, pins.count, pool),
                            filter_not(sold_out, pool)};
    engine_query probe =
        probe_for(query, filter_all_of(terms, COUNT_OF(terms), pool), pins.count, pool);

    probe.text = (text_query){0};
    return reading_search(out, within, &probe, err);
}

/* The offers of the products that match the words, and the pinned ones, by name. */
static status name_matches(filter *out, reading *within, const engine_query *query,
                           const engine_result *available, error *err)
{
    arena *pool = &within->desk->pool;
    engine_query probe = probe_for(query, products_of(available, pool), 0, pool);
    engine_result matches;
    status result = reading_search(&matches, within, &probe, err);

    if (result != STATUS_OK)
        return result;
    probe.limit = matches.total;
    if (matches.total > 0 && (result = reading_search(&matches, within, &probe, err)) != STATUS_OK)
        return result;

    offer_name *names = names_of(&matches, available->hit_count, pool);

    memcpy(names + matches.hit_count, names_of(available, 0, pool),
           available->hit_count * sizeof *names);
    *out = offer_names_filter(names, matches.hit_count + available->hit_count, pool);
    return STATUS_OK;
}

/* Only the pins' own products can count differently for the pins, so only they are searched again:
 * once as the words match them, and once with the pins. */
static status count_products(pinning *out, engine_result *counts, reading *within,
                             const engine_query *query, const engine_result *available, error *err)
{
    arena *pool = &within->desk->pool;
    filter named = offer_names_filter(names_of(available, 0, pool), available->hit_count, pool);
    engine_query probe = probe_for(query, named, 0, pool);
    engine_query without = *query;
    engine_result matching;
    status result = reading_search(&matching, within, &probe, err);

    without.condition = filter_and_fixed(query->condition, products_of(available, pool), pool);

    engine_query with = without;

    if (result == STATUS_OK && matching.total < available->hit_count &&
        (result = name_matches(&named, within, query, available, err)) == STATUS_OK) {
        with.text = (text_query){0};
        with.condition = filter_and_fixed(query->condition, named, pool);
        result = pin_counts_add(counts, within, &(count_change){query, &without, &with}, err);
    }
    probe = probe_for(&with, with.condition, available->hit_count, pool);
    probe.by_product = true;
    return result == STATUS_OK ? reading_search(&out->products, within, &probe, err) : result;
}

static void complete_hit(engine_hit *hit, const engine_result *products)
{
    for (size_t i = 0; i < products->hit_count; i++) {
        if (product_key_equals(products->hits[i].product, hit->product)) {
            hit->offers = products->hits[i].offers;
            hit->price_range = products->hits[i].price_range;
        }
    }
}

static bool is_named(const engine_hit *hit, offer_name name)
{
    return slice_equals(hit->id, name.id) && slice_equals(hit->source, name.source);
}

/* NULL if the offer did not pass, or an earlier pin stands for it. */
static const engine_hit *hit_to_pin(const engine_result *passed, const engine_result *taken,
                                    offer_name name, bool by_product)
{
    const engine_hit *found = NULL;

    for (size_t i = 0; found == NULL && i < passed->hit_count; i++)
        found = is_named(&passed->hits[i], name) ? &passed->hits[i] : NULL;
    for (size_t i = 0; found != NULL && i < taken->hit_count; i++) {
        if (by_product ? product_key_equals(taken->hits[i].product, found->product)
                       : is_named(&taken->hits[i], name))
            return NULL;
    }
    return found;
}

static int compare_places(const void *left, const void *right)
{
    return COMPARE(((const placed_pin *)left)->place, ((const placed_pin *)right)->place);
}

/* Pins with a position choose first, and each takes the first free place from there. */
static void give_places(pinning *self, const size_t *positions)
{
    bool is_taken[DEEPEST_PIN + MOST_PINS] = {false};

    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < self->count; i++) {
            size_t place = MAXIMUM(positions[i], 1) - 1;

            if ((positions[i] > 0) != (round == 0))
                continue;
            while (is_taken[place])
                place++;
            is_taken[place] = true;
            self->items[i].place = place;
        }
    }
    memory_sort(self->items, self->count, sizeof(placed_pin), compare_places);
}

static void place_pins(pinning *out, const engine_result *passed, pin_list pins, bool by_product,
                       arena *pool)
{
    engine_result taken = {.hits = ARENA_ARRAY(pool, engine_hit, pins.count)};
    size_t positions[MOST_PINS];

    out->items = ARENA_ARRAY(pool, placed_pin, pins.count);
    out->count = 0;
    for (size_t i = 0; i < pins.count; i++) {
        const engine_hit *hit = hit_to_pin(passed, &taken, pins.items[i].offer, by_product);

        if (hit == NULL)
            continue;
        taken.hits[taken.hit_count++] = *hit;
        positions[out->count] = pins.items[i].position;
        out->items[out->count].hit = *hit;
        complete_hit(&out->items[out->count++].hit, &out->products);
    }
    give_places(out, positions);
    out->unpinned = filter_not(
        by_product ? products_of(&taken, pool)
                   : offer_names_filter(names_of(&taken, 0, pool), taken.hit_count, pool),
        pool);
}

status pins_search(pinning *out, engine_result *counts, reading *within, search_request *request,
                   pin_list pins, error *err)
{
    engine_query *query = &request->query;
    arena *pool = &within->desk->pool;
    engine_result available;
    engine_result passed;
    status result = find_available(&available, within, query, pins, err);

    *out = (pinning){0};
    if (result != STATUS_OK || available.hit_count == 0)
        return result;
    out->has_counted = true;
    query->limit = 0;
    if ((result = text_search_run(counts, within, request, err)) != STATUS_OK ||
        (result = count_products(out, counts, within, query, &available, err)) != STATUS_OK)
        return result;

    filter named = offer_names_filter(names_of(&available, 0, pool), available.hit_count, pool);
    engine_query probe =
        probe_for(query, filter_and_fixed(query->condition, named, pool), pins.count, pool);

    probe.text = (text_query){0};
    probe.variants = query->variants;
    if ((result = reading_search(&passed, within, &probe, err)) == STATUS_OK)
        place_pins(out, &passed, pins, query->by_product, pool);
    return result;
}

status pins_fetch_others(engine_result *out, const pinning *pinned, reading *within,
                         const engine_query *query, error *err)
{
    engine_query others = *query;
    engine_result found = {0};
    status result = STATUS_OK;

    others.condition = filter_and_fixed(query->condition, pinned->unpinned, &within->desk->pool);
    others.facets.count = 0;
    if (query->limit > 0 && (result = reading_search(&found, within, &others, err)) != STATUS_OK)
        return result;
    for (size_t i = 0; i < found.hit_count; i++)
        complete_hit(&found.hits[i], &pinned->products);
    out->hits = found.hits;
    out->hit_count = found.hit_count;
    out->position = found.position;
    return result;
}
