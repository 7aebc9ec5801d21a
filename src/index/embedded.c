#include "index/embedded.h"

#include "index/found_words.h"
#include "index/generation_advance.h"
#include "index/generation_edit.h"
#include "index/store_view.h"
#include "index/value_names.h"
#include "index/vocabulary.h"

typedef struct embedded {
    engine base;
    generation index;
    field_orders orders;
    vocabulary words;
    popularity_scores *scores;          /* or NULL */
    const change_node *last_change;     /* that it has of the log's tail, or NULL */
    _Atomic(delta_words *) spare_words; /* for the first to follow it, or NULL */
} embedded;

static status search_engine(engine_result *out, engine *base, const engine_query *query,
                            arena *pool, error *err)
{
    embedded *self = (embedded *)base;
    field_orders at_store;

    if (query->location.length == 0)
        return index_search(out, &self->index, &self->orders, query, pool, err);
    field_orders_open(&at_store, NULL);
    at_store.shared = &self->orders;
    at_store.store = store_view_open(&self->index, query->location, pool);

    status result = index_search(out, &self->index, &at_store, query, pool, err);

    field_orders_close(&at_store);
    store_view_close(at_store.store);
    return result;
}

static bool has_location(engine *base, slice name)
{
    return generation_has_store(&((embedded *)base)->index, name);
}

static uint64_t count_term(engine *base, slice term)
{
    return term_count_live(&((embedded *)base)->index, term);
}

static lexicon_list list_lexicons(engine *base)
{
    embedded *self = (embedded *)base;

    return vocabulary_get(&self->words, &self->index);
}

static lexicon_list list_value_lexicons(engine *base, field which, analyzer *reader, arena *pool)
{
    embedded *self = (embedded *)base;
    const field_order *order = field_order_get(&self->orders, &self->index, which, pool);
    const value_names *names = value_names_get(&self->orders, &self->index, order, reader);

    return names != NULL ? name_index_lexicons(names->index) : (lexicon_list){0};
}

static bool part_has_field(const generation_part *part, field which)
{
    column values = segment_column(part->segment, which);

    for (uint32_t value = 0; value < values.value_count; value++) {
        holders found = column_holders(&values, value);

        if (holders_count_among(found, part->live, part->segment->words) > 0)
            return true;
    }
    return false;
}

static bool has_field(engine *base, field which)
{
    const embedded *self = (embedded *)base;

    for (size_t i = 0; i < self->index.count; i++) {
        if (part_has_field(&self->index.parts[i], which))
            return true;
    }
    return false;
}

static slice_list attribute_names(engine *base, arena *pool)
{
    const embedded *self = (embedded *)base;
    string_table names = {0};

    for (size_t i = 0; i < self->index.count; i++) {
        const generation_part *part = &self->index.parts[i];

        for (uint32_t number = FIELD_ATTRIBUTE; number < part->segment->field_names.count;
             number++) {
            slice name = slice_after(dictionary_get(&part->segment->field_names, number), 1);

            if (part_has_field(part, (field){FIELD_ATTRIBUTE, name}))
                string_table_add(&names, name);
        }
    }

    size_t count = string_table_count(&names);
    uint32_t *order = string_table_order(&names);
    slice *sorted = ARENA_ARRAY(pool, slice, count);

    for (size_t i = 0; i < count; i++)
        sorted[i] = arena_copy(pool, string_table_get(&names, order[i]));
    free(order);
    string_table_free(&names);
    return (slice_list){sorted, count};
}

static source_counts count_sources(engine *base, arena *pool)
{
    embedded *self = (embedded *)base;
    const field_order *order =
        field_order_get(&self->orders, &self->index, field_builtin(FIELD_SOURCE), pool);
    source_count *found = ARENA_ZEROED(pool, source_count, order->count + 1);
    size_t count = 0;

    for (size_t i = 0; i < self->index.count; i++) {
        const generation_part *part = &self->index.parts[i];
        const ordered_column *of_part = &order->parts[i];

        for (uint32_t value = 0; value < of_part->values.value_count; value++)
            found[of_part->places[value + 1]].offers += holders_count_among(
                column_holders(&of_part->values, value), part->live, part->segment->words);
    }
    for (uint32_t place = 1; place <= order->count; place++) {
        if (found[place].offers > 0)
            found[count++] =
                (source_count){field_order_spelling(order, place), found[place].offers};
    }
    return (source_counts){found, count};
}

static bool has_source(engine *base, slice name)
{
    const generation *index = &((embedded *)base)->index;

    for (size_t i = 0; i < index->count; i++) {
        const segment *offers = index->parts[i].segment;
        size_t rank = segment_rank_of(offers, name, SLICE(""));

        if (rank < offers->count &&
            slice_equals(segment_source(offers, offers->by_rank[rank]), name))
            return true;
    }
    return false;
}

static batch_list list_batches(engine *base, arena *pool)
{
    return generation_batches(&((embedded *)base)->index, pool);
}

static bool locate(offer_place *place, engine *base, slice source, slice id)
{
    const generation *index = &((embedded *)base)->index;
    located_offer found = {.part = place->columns != NULL ? (uint32_t)place->batch : 0};

    *place =
        generation_locate(&found, index, source, id)
            ? (offer_place){&index->parts[found.part].segment->columns, found.part, found.number}
            : (offer_place){0};
    return place->columns != NULL;
}

static void close_engine(engine *base)
{
    embedded *self = (embedded *)base;

    field_orders_close(&self->orders);
    vocabulary_close(&self->words);
    delta_words_free(self->spare_words);
    generation_close(&self->index);
    popularity_scores_release(self->scores);
    free(self);
}

static const engine_functions functions = {
    .search = search_engine,
    .count_term = count_term,
    .lexicons = list_lexicons,
    .value_lexicons = list_value_lexicons,
    .has_field = has_field,
    .attribute_names = attribute_names,
    .sources = count_sources,
    .has_source = has_source,
    .has_location = has_location,
    .batches = list_batches,
    .locate = locate,
    .close = close_engine,
};

static status finish_opening(engine **out, embedded *self, status result)
{
    self->base = (engine){&functions, 1, self->index.totals.offers};
    *out = result == STATUS_OK ? &self->base : NULL;
    if (result != STATUS_OK)
        close_engine(&self->base);
    return result;
}

status embedded_open(engine **out, const char *folder, file_name generation_name,
                     const engine *earlier, error *err)
{
    const embedded *before = (const embedded *)earlier;
    embedded *self = NEW(embedded);

    field_orders_open(&self->orders, NULL);
    vocabulary_open(&self->words, before != NULL ? &before->words : NULL);

    const generation *known = before != NULL ? &before->index : NULL;
    status result = generation_open(&self->index, folder, generation_name, known, err);

    self->scores = popularity_scores_retain(before != NULL ? before->scores : NULL);
    if (result == STATUS_OK)
        generation_lay_scores(&self->index, self->scores, known);
    return finish_opening(out, self, result);
}

status embedded_advance(engine **out, const engine *earlier, const stored_offers *offers,
                        int64_t position, error *err)
{
    const embedded *before = (const embedded *)earlier;
    embedded *self = NEW(embedded);
    index_step step = {offers, before->last_change, position,
                       atomic_exchange(&((embedded *)earlier)->spare_words, NULL)};
    status result = generation_advance(&self->index, &before->index, &step, err);

    self->last_change = step.after;
    self->spare_words = step.words;
    self->scores = popularity_scores_retain(before->scores);
    if (self->scores != NULL)
        generation_lay_scores(&self->index, self->scores, NULL);
    field_orders_open(&self->orders, &before->orders);
    vocabulary_open(&self->words, &before->words);
    return finish_opening(out, self, result);
}

engine *embedded_adopt(generation index, const engine *earlier)
{
    const embedded *before = (const embedded *)earlier;
    embedded *self = NEW(embedded);
    engine *made;

    self->index = index;
    field_orders_open(&self->orders, before != NULL ? &before->orders : NULL);
    vocabulary_open(&self->words, before != NULL ? &before->words : NULL);
    (void)finish_opening(&made, self, STATUS_OK);
    return made;
}

void embedded_use_scores(engine **held, popularity_scores *scores)
{
    embedded *before = (embedded *)*held;

    if (before->scores == scores)
        return;

    embedded *self = NEW(embedded);

    generation_copy(&self->index, &before->index);
    generation_lay_scores(&self->index, scores, NULL);
    self->scores = popularity_scores_retain(scores);
    self->last_change = before->last_change;
    field_orders_open(&self->orders, NULL); /* a numbering never forgets the old scores */
    vocabulary_open(&self->words, &before->words);
    (void)finish_opening(held, self, STATUS_OK);
    engine_release(&before->base);
}

void embedded_prepare_scores(engine *base)
{
    embedded *self = (embedded *)base;
    arena pool = {0};

    if (self->scores != NULL)
        field_order_get(&self->orders, &self->index, field_builtin(FIELD_POPULARITY), &pool);
    arena_free(&pool);
}

bool embedded_find_spelling(slice *out, engine *base, field which, slice key, arena *pool)
{
    embedded *self = (embedded *)base;
    const field_order *order = field_order_get(&self->orders, &self->index, which, pool);
    uint32_t place = field_order_find(order, key);

    if (place > order->count || !slice_equals(value_entry_key(order->entries[place]), key))
        return false;
    *out = field_order_spelling(order, place);
    return true;
}

const generation *embedded_generation(const engine *self)
{
    return &((const embedded *)self)->index;
}
