#include "index/embedded.h"

#include "index/found_words.h"
#include "index/value_names.h"
#include "index/vocabulary.h"

typedef struct embedded {
    engine base;
    generation index;
    field_orders orders;
    vocabulary words;
} embedded;

static status search_engine(engine_result *out, engine *base, const engine_query *query,
                            arena *pool, error *err)
{
    embedded *self = (embedded *)base;

    return index_search(out, &self->index, &self->orders, query, pool, err);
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
        holders found = postings_get(&part->segment->value_postings, values.first_value + value);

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

static batch_list list_batches(engine *base, arena *pool)
{
    return generation_batches(&((embedded *)base)->index, pool);
}

typedef struct offer_search {
    const generation_part *part;
    slice source;
    slice id;
    offer_place *place;
} offer_search;

static slice sought_id(const void *context, uint32_t number)
{
    (void)number;
    return ((const offer_search *)context)->id;
}

static void take_if_sought(void *context, uint32_t id_number, size_t offer_number)
{
    offer_search *sought = context;

    (void)id_number;
    if (part_is_live(sought->part, offer_number) &&
        slice_equals(segment_source(sought->part->segment, offer_number), sought->source)) {
        sought->place->columns = &sought->part->segment->columns;
        sought->place->number = offer_number;
    }
}

static bool locate(offer_place *place, engine *base, slice source, slice id)
{
    const generation *index = &((embedded *)base)->index;
    size_t first = place->columns != NULL ? place->batch : 0;
    offer_search sought = {NULL, source, id, place};
    uint64_t hash = slice_hash(id);

    place->columns = NULL;
    for (size_t i = 0; place->columns == NULL && i < index->count; i++) {
        place->batch = (first + i) % index->count;
        sought.part = &index->parts[place->batch];

        const offer_columns *columns = &sought.part->segment->columns;

        columns->find_ids(columns, &(id_search){&hash, 1, sought_id, take_if_sought, &sought});
    }
    return place->columns != NULL;
}

static void close_engine(engine *base)
{
    embedded *self = (embedded *)base;

    field_orders_free(&self->orders);
    vocabulary_close(&self->words);
    generation_close(&self->index);
    free(self);
}

static const engine_functions functions = {
    .search = search_engine,
    .count_term = count_term,
    .lexicons = list_lexicons,
    .value_lexicons = list_value_lexicons,
    .has_field = has_field,
    .attribute_names = attribute_names,
    .batches = list_batches,
    .locate = locate,
    .close = close_engine,
};

status embedded_open(engine **out, const char *folder, file_name generation_name,
                     const engine *earlier, error *err)
{
    embedded *self = NEW(embedded);
    const generation *shared = earlier != NULL ? &((const embedded *)earlier)->index : NULL;
    status result = generation_open(&self->index, folder, generation_name, shared, err);

    self->base = (engine){&functions, 1, self->index.totals.offers};
    pthread_mutex_init(&self->orders.making, NULL);
    vocabulary_open(&self->words, earlier != NULL ? &((embedded *)earlier)->words : NULL);
    *out = result == STATUS_OK ? &self->base : NULL;
    if (result != STATUS_OK)
        close_engine(&self->base);
    return result;
}
