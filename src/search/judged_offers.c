#include "search/judged_offers.h"

typedef struct offer_finder {
    judged_offers *found;
    reading *within;
    const judgments *table;
    field which;
    bool *is_sought; /* beside the judgments' offers */
    buffer name;
} offer_finder;

static slice unit_key(judged_offers *self, const engine_hit *hit)
{
    buffer_clear(&self->key);
    if (self->by_product)
        product_key_write(&self->key, hit->product);
    else
        buffer_printf(&self->key, "%.*s/%.*s", SLICE_ARGUMENTS(hit->source),
                      SLICE_ARGUMENTS(hit->id));
    return buffer_slice(&self->key);
}

/* `source` is the hit's or, for the judgments that name none, empty. */
static status claim(offer_finder *finder, const engine_hit *hit, const offer *item, slice source,
                    error *err)
{
    judged_offers *found = finder->found;
    uint32_t number;

    buffer_clear(&finder->name);
    buffer_printf(&finder->name, "%.*s/", SLICE_ARGUMENTS(source));
    offer_write_values(&finder->name, item, finder->which, SLICE(""));
    if (!string_table_find(&number, &finder->table->offers, buffer_slice(&finder->name)) ||
        !finder->is_sought[number])
        return STATUS_OK;

    uint32_t unit = string_table_add(&found->units, unit_key(found, hit));

    if (found->unit_of[number] != JUDGED_MISSING && found->unit_of[number] != unit)
        return error_set(err, STATUS_INVALID,
                         "the judged id \"%.*s\" fits %.*s/%.*s and another offer too; use offers' "
                         "own ids, with a column `source` or --source",
                         SLICE_ARGUMENTS(slice_excerpt(judgments_offer(finder->table, number).id)),
                         SLICE_ARGUMENTS(hit->source), SLICE_ARGUMENTS(slice_excerpt(hit->id)));
    found->unit_of[number] = unit;
    return STATUS_OK;
}

static status search_for_sought(engine_result *out, offer_finder *finder, error *err)
{
    arena *pool = &finder->within->desk->pool;
    size_t all = string_table_count(&finder->table->offers);
    slice *ids = ARENA_ARRAY(pool, slice, all);
    engine_query query = {.prices = finder->within->prices};
    size_t count = 0;
    filter named;

    finder->is_sought = ARENA_ARRAY(pool, bool, all);
    for (size_t i = 0; i < all; i++) {
        finder->is_sought[i] = finder->found->unit_of[i] == JUDGED_MISSING;
        if (finder->is_sought[i])
            ids[count++] = judgments_offer(finder->table, i).id;
    }

    status result = filter_any_of(&named, finder->which, (slice_list){ids, count}, pool, err);

    query.condition = (filter){FILTER_AND, 1, .operands = &named};
    if (result != STATUS_OK ||
        (result = reading_search(out, finder->within, &query, err)) != STATUS_OK)
        return result;
    query.limit = out->total;
    return reading_search(out, finder->within, &query, err);
}

static status find_by_field(offer_finder *finder, error *err)
{
    reading *within = finder->within;
    engine_result all;
    status result = search_for_sought(&all, finder, err);

    for (size_t i = 0; result == STATUS_OK && i < all.hit_count; i++) {
        const engine_hit *hit = &all.hits[i];
        offer item;

        if ((result = view_read_hit(&item, within->view, within->desk->reader, hit, err)) ==
                STATUS_OK &&
            (result = claim(finder, hit, &item, hit->source, err)) == STATUS_OK)
            result = claim(finder, hit, &item, SLICE(""), err);
    }
    return result;
}

status judged_offers_find(judged_offers *out, reading *within, const judgments *table,
                          bool by_product, error *err)
{
    static const field_id fields[] = {FIELD_ID, FIELD_SKU, FIELD_GROUP_ID};
    size_t count = string_table_count(&table->offers);
    offer_finder finder = {out, within, .table = table};
    status result = STATUS_OK;

    *out = (judged_offers){by_product, .unit_of = NEW_ARRAY(uint32_t, count)};
    for (size_t i = 0; i < count; i++)
        out->unit_of[i] = JUDGED_MISSING;
    for (size_t i = 0; result == STATUS_OK && i < COUNT_OF(fields); i++) {
        finder.which = field_builtin(fields[i]);
        if (by_product || fields[i] != FIELD_GROUP_ID)
            result = find_by_field(&finder, err);
    }
    buffer_free(&finder.name);
    return result;
}

void judged_offers_free(judged_offers *self)
{
    string_table_free(&self->units);
    free(self->unit_of);
    buffer_free(&self->key);
}

bool judged_offers_unit(uint32_t *out, judged_offers *self, const engine_hit *hit)
{
    return string_table_find(out, &self->units, unit_key(self, hit));
}
