#include "index/hit_details.h"

#include "base/prefetch.h"
#include "index/segment_patch.h"
#include "index/store_view.h"

/* A variant's place in the field's order, then how readily it can be had, then its availability. */
typedef VECTOR(uint64_t) variant_codes;

enum { READINESS_SHIFT = 8 };

static void add_matches(engine_hit *out, const search *self, located_run found)
{
    const uint16_t *starts = self->index->parts[found.part].segment->run_starts;
    const searched_part *part = &self->parts[found.part];

    for (size_t i = starts[found.run]; part->matches != NULL && i < starts[found.run + 1]; i++) {
        if (bitset_has(part->matches, i)) {
            out->offers++;
            price_range_add(&out->price_range, price_table_price(part->prices, i));
        }
    }
}

static uint64_t readiness_of(const search *self, size_t part, size_t offer_number)
{
    int64_t state = self->orders->store != NULL
                        ? store_view_availability(self->orders->store, part, offer_number)
                        : segment_quick_value(self->index->parts[part].segment, offer_number,
                                              QUICK_AVAILABILITY);

    return availability_readiness((availability)state) << READINESS_SHIFT | (uint64_t)state;
}

static void add_codes(variant_codes *codes, const ordered_column *of_part, size_t offer_number,
                      uint64_t readiness)
{
    const column *values = &of_part->values;

    if (values->dense != NULL && values->dense[offer_number] != 0)
        VECTOR_PUSH(codes,
                    (uint64_t)of_part->places[values->dense[offer_number]] << 32 | readiness);
    for (size_t at = column_seek(values, 0, offer_number);
         at < values->sparse_count && values->sparse_offers[at] == offer_number; at++)
        VECTOR_PUSH(codes,
                    (uint64_t)of_part->places[values->sparse_values[at] + 1] << 32 | readiness);
}

static int compare_codes(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* Of all the product's offers on sale, matching or not: a red shirt still shows its blue swatch. */
static void list_variants(variant_list *out, search *self, field which, const located_run *runs,
                          size_t run_count)
{
    const field_order *order = field_order_get(self->orders, self->index, which, self->pool);
    variant_codes codes = {0};

    for (size_t at = 0; at < run_count; at++) {
        const generation_part *part = &self->index->parts[runs[at].part];
        const uint16_t *starts = part->segment->run_starts + runs[at].run;
        const price_table *prices = search_prices(self, runs[at].part);

        for (size_t i = starts[0]; i < starts[1]; i++) {
            if (part_is_live(part, i) && price_table_sells(prices, i) &&
                search_is_among(self, runs[at].part, i))
                add_codes(&codes, &order->parts[runs[at].part], i,
                          readiness_of(self, runs[at].part, i));
        }
    }
    memory_sort(codes.items, codes.count, sizeof(uint64_t), compare_codes);
    *out = (variant_list){ARENA_ARRAY(self->pool, variant_value, codes.count), 0};
    for (size_t i = 0; i < codes.count; i++) {
        if (i == 0 || codes.items[i] >> 32 != codes.items[i - 1] >> 32)
            out->items[out->count++] =
                (variant_value){field_order_spelling(order, (uint32_t)(codes.items[i] >> 32)),
                                (availability)(uint8_t)codes.items[i]};
    }
    free(codes.items);
}

static void describe_hit(engine_hit *out, search *self, const candidate *hit)
{
    const generation_part *part = &self->index->parts[hit->part];
    const segment *offers = part->segment;
    field_list fields = self->query->variants;
    located_run own = {hit->part, offers->run_of[hit->offer]};
    run_list split = {0};

    *out = (engine_hit){
        .source = segment_source(offers, hit->offer),
        .id = segment_id(offers, hit->offer),
        .product = offers->run_keys[own.run],
        .prices = price_table_get(self->parts[hit->part].prices, hit->offer),
        .price_range = PRICE_RANGE_EMPTY,
        .score = hit->score,
        .variants = ARENA_ARRAY(self->pool, variant_list, fields.count),
    };
    if (part->splits != NULL && part->splits[own.run] != 0)
        generation_find_runs(&split, self->index, out->product);

    const located_run *runs = split.count > 0 ? split.items : &own;
    size_t run_count = MAXIMUM(split.count, 1);

    for (size_t i = 0; i < run_count; i++)
        add_matches(out, self, runs[i]);
    for (size_t i = 0; i < fields.count; i++)
        list_variants(&out->variants[i], self, fields.items[i], runs, run_count);
    free(split.items);
}

void hits_describe(engine_hit *out, search *self, const candidate *hits, size_t count)
{
    /* What each hit reads first, and then what that leads to, is asked for for all at once. */
    for (size_t i = 0; i < count; i++) {
        const segment *offers = self->index->parts[hits[i].part].segment;

        prefetch(&offers->run_of[hits[i].offer]);
        prefetch(&offers->builtins[FIELD_ID].dense[hits[i].offer]);
        prefetch(&offers->builtins[FIELD_SOURCE].dense[hits[i].offer]);
        prefetch(&self->parts[hits[i].part].prices->price[hits[i].offer / PRICE_BLOCK_OFFERS]
                                                         [hits[i].offer % PRICE_BLOCK_OFFERS]);
    }
    for (size_t i = 0; i < count; i++) {
        const segment *offers = self->index->parts[hits[i].part].segment;
        const column *ids = &offers->builtins[FIELD_ID];

        prefetch(&offers->run_keys[offers->run_of[hits[i].offer]]);
        prefetch(&offers->run_starts[offers->run_of[hits[i].offer]]);
        prefetch(&offers->values.offsets[ids->first_value + ids->dense[hits[i].offer]]);
        prefetch(&offers->values.offsets[offers->builtins[FIELD_SOURCE].first_value]);
    }
    for (size_t i = 0; i < count; i++)
        describe_hit(&out[i], self, &hits[i]);
}
