#include "opensearch/cluster_engine.h"

#include "base/clock.h"
#include "opensearch/hit_stream.h"
#include "query/name_index.h"

enum { MOST_TRIES = 3, MOST_NAMED_VALUES = 5000, COUNTING_SECONDS = 2 };

/* The words of one field's commonest values. */
typedef struct named_field {
    char *name;
    name_index *names;
    struct named_field *next;
} named_field;

typedef struct cluster_engine {
    engine base;
    engine *inner;
    cluster_link *link;
    const manifest *release; /* or NULL */
    const char *owner;       /* with the release */
    text_memo term_counts;
    _Atomic(named_field *) named;
} cluster_engine;

static engine *inner_of(engine *base)
{
    return ((cluster_engine *)base)->inner;
}

static engine *embedded_of(const cluster_engine *self)
{
    return self->inner->functions->batches != NULL ? self->inner : NULL;
}

/* Another data folder's index, such as that of a restored one's original, has other offers. */
static bool is_expected(const served_index *index, const cluster_engine *self)
{
    return self->release == NULL || (strcmp(index->owner, self->owner) == 0 &&
                                     layout_reads_as(index->layout, self->release));
}

/* Whether the index can answer it. */
static bool choose_channel(cluster_search *search, const cluster_engine *self)
{
    const index_layout *layout = search->index.layout;
    slice name = search->query->channel;

    search->channel_number = ANY_CHANNEL;
    return layout != NULL && is_expected(&search->index, self) &&
           (name.length == 0 || layout_find_channel(&search->channel_number, layout, name));
}

/* STATUS_NOT_FOUND: the index is not there, or not yet made for this catalog or channel. */
static status find_index(cluster_search *search, cluster_engine *self, int64_t since, error *err)
{
    int64_t deadline = search->query->deadline;
    int64_t now = clock_microseconds();
    status result = cluster_link_index(&search->index, self->link, since, deadline, err);

    if (result != STATUS_OK || choose_channel(search, self))
        return result;

    /* Channels that an index has no room for stay without, so it is asked about them less. */
    const index_layout *known = search->index.layout;
    bool is_full = known != NULL && known->channels.count == LAYOUT_MOST_CHANNELS;

    layout_release(search->index.layout);
    result = cluster_link_index(&search->index, self->link,
                                is_full ? now - MICROSECONDS_PER_SECOND : now - 1, deadline, err);
    if (result != STATUS_OK || choose_channel(search, self))
        return result;
    if (search->index.layout == NULL)
        return error_set(err, STATUS_NOT_FOUND,
                         "the search cluster has no index of this catalog yet; run `aisle publish` "
                         "on the primary");
    return error_set(err, STATUS_NOT_FOUND,
                     "the search cluster has no prices of this channel; ask the primary");
}

static status search_cluster(engine_result *out, cluster_engine *self, const engine_query *query,
                             arena *pool, error *err)
{
    status result = STATUS_CONFLICT;

    for (int tries = 0; result == STATUS_CONFLICT && tries < MOST_TRIES; tries++) {
        cluster_search search = {query, pool, self->link, .embedded = embedded_of(self)};

        result = find_index(&search, self, tries > 0 ? clock_microseconds() : 0, err);
        if (result == STATUS_OK) {
            cluster_search_prepare(&search);
            result = cluster_search_run(out, &search, err);
        }
        cluster_search_free(&search);
    }
    return result == STATUS_CONFLICT ? STATUS_UNAVAILABLE : result;
}

static status search_engine(engine_result *out, engine *base, const engine_query *query,
                            arena *pool, error *err)
{
    cluster_engine *self = (cluster_engine *)base;
    engine *inner = self->inner;
    bool has_embedded = embedded_of(self) != NULL;

    if (query->aggregation != NULL || query->census != NULL ||
        (has_embedded && query->after.length > 0 && !hit_stream_made(query->after))) {
        status own = inner->functions->search(out, inner, query, pool, err);

        if (has_embedded || own != STATUS_NOT_FOUND)
            return own;
    }

    status result = search_cluster(out, self, query, pool, err);

    if (result != STATUS_NOT_FOUND && result != STATUS_TOO_LARGE)
        return result;
    if (has_embedded && (result == STATUS_NOT_FOUND || query->after.length == 0))
        return inner->functions->search(out, inner, query, pool, err);
    return result == STATUS_NOT_FOUND ? STATUS_UNAVAILABLE : STATUS_INVALID;
}

/* Of all offers, on any channel, for a caller that cannot be told of a failure. */
static bool count_all(engine_result *out, cluster_engine *self, engine_query query, arena *pool)
{
    error unused;

    query.condition = FILTER_EVERYTHING;
    query.deadline = clock_microseconds() + (int64_t)COUNTING_SECONDS * MICROSECONDS_PER_SECOND;
    return search_cluster(out, self, &query, pool, &unused) == STATUS_OK;
}

static uint64_t count_term(engine *base, slice term)
{
    cluster_engine *self = (cluster_engine *)base;
    text_choice choice = {CHOICE_ALL, .terms = {&term, 1}};
    text_word word = {term, &choice, 1, .need = NEED_REQUIRED};
    engine_result found = {0};
    arena pool = {0};
    slice known;

    if (self->inner->functions->count_term != NULL)
        return self->inner->functions->count_term(self->inner, term);
    if (text_memo_find(&known, &self->term_counts, term, &pool))
        memcpy(&found.total, known.data, sizeof found.total);
    else if (count_all(&found, self, (engine_query){.text = {&word, .count = 1}}, &pool))
        text_memo_add(&self->term_counts, term, (slice){(char *)&found.total, sizeof found.total});
    else
        found.total = 1; /* none would have the word corrected, where the search should fail */
    arena_free(&pool);
    return found.total;
}

static slice facet_value_at(const void *facet, uint32_t number)
{
    return ((const facet_result *)facet)->values[number].value;
}

static lexicon_list list_value_lexicons(engine *base, field which, analyzer *reader, arena *pool)
{
    cluster_engine *self = (cluster_engine *)base;
    const char *name = arena_printf(pool, "%d %.*s", (int)which.id, SLICE_ARGUMENTS(which.name));
    const name_query any = {.reader = reader};
    const engine_query query = {.facets = {&which, 1},
                                .facet_limit = MOST_NAMED_VALUES,
                                .facet_values = &any,
                                .spares_spellings = true};
    engine_result found = {0};

    if (self->inner->functions->value_lexicons != NULL)
        return self->inner->functions->value_lexicons(self->inner, which, reader, pool);
    for (const named_field *each = self->named; each != NULL; each = each->next) {
        if (strcmp(each->name, name) == 0)
            return name_index_lexicons(each->names);
    }
    if (!count_all(&found, self, query, pool) || found.facets == NULL || found.facets->count == 0)
        return (lexicon_list){0};

    named_field *made = NEW(named_field);

    *made = (named_field){memory_copy_string(name),
                          name_index_new(reader, found.facets->count, facet_value_at, found.facets),
                          self->named};
    while (!atomic_compare_exchange_weak(&self->named, &made->next, made))
        continue;
    return name_index_lexicons(made->names);
}

static lexicon_list list_lexicons(engine *base)
{
    return inner_of(base)->functions->lexicons(inner_of(base));
}

static bool has_field(engine *base, field which)
{
    return inner_of(base)->functions->has_field(inner_of(base), which);
}

static slice_list attribute_names(engine *base, arena *pool)
{
    return inner_of(base)->functions->attribute_names(inner_of(base), pool);
}

static source_counts count_sources(engine *base, arena *pool)
{
    return inner_of(base)->functions->sources(inner_of(base), pool);
}

static bool has_source(engine *base, slice name)
{
    return inner_of(base)->functions->has_source(inner_of(base), name);
}

static bool has_location(engine *base, slice name)
{
    return inner_of(base)->functions->has_location(inner_of(base), name);
}

static batch_list list_batches(engine *base, arena *pool)
{
    engine *embedded = embedded_of((cluster_engine *)base);

    return embedded != NULL ? embedded->functions->batches(embedded, pool) : (batch_list){0};
}

static bool locate(offer_place *place, engine *base, slice source, slice id)
{
    engine *embedded = embedded_of((cluster_engine *)base);

    return embedded != NULL && embedded->functions->locate(place, embedded, source, id);
}

static void close_engine(engine *base)
{
    cluster_engine *self = (cluster_engine *)base;

    for (named_field *each = self->named, *next; each != NULL; each = next) {
        next = each->next;
        name_index_free(each->names);
        free(each->name);
        free(each);
    }
    text_memo_free(&self->term_counts);
    cluster_link_release(self->link);
    engine_release(self->inner);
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

engine *cluster_engine_new(cluster *destination, engine *inner)
{
    cluster_engine *self = NEW(cluster_engine);

    self->base = (engine){&functions, 1, inner->offer_count};
    self->inner = engine_retain(inner);
    self->link = cluster_link_open(destination);
    text_memo_start(&self->term_counts);
    return &self->base;
}

void cluster_engine_expect(engine *self, const manifest *release, const char *owner)
{
    ((cluster_engine *)self)->owner = owner;
    ((cluster_engine *)self)->release = release;
}

status cluster_engine_read(offer *out, channel_price *prices, engine *self, slice source, slice id,
                           slice channel_name, arena *pool, error *err)
{
    filter terms[2];
    engine_query query = {.condition = {FILTER_AND, COUNT_OF(terms), .operands = terms},
                          .limit = 1,
                          .channel = channel_name};
    engine_result found = {0};
    status result;

    if ((result = filter_any_of(&terms[0], field_builtin(FIELD_SOURCE), (slice_list){&source, 1},
                                pool, err)) == STATUS_OK &&
        (result = filter_any_of(&terms[1], field_builtin(FIELD_ID), (slice_list){&id, 1}, pool,
                                err)) == STATUS_OK)
        result = search_engine(&found, self, &query, pool, err);
    if (result == STATUS_OK && prices != NULL)
        *prices = found.hit_count > 0 ? (channel_price){found.hits->prices, channel_name.length > 0}
                                      : (channel_price){0};
    if (result == STATUS_OK && found.hit_count == 0 && channel_name.length > 0) {
        query.channel = SLICE("");
        result = search_engine(&found, self, &query, pool, err);
    }
    if (result != STATUS_OK)
        return result;
    if (found.hit_count == 0 || found.hits->item == NULL || !slice_equals(found.hits->id, id))
        return error_set(err, STATUS_NOT_FOUND, "the source %.*s has no offer \"%.*s\"",
                         SLICE_ARGUMENTS(slice_excerpt(source)),
                         SLICE_ARGUMENTS(slice_excerpt(id)));
    *out = *found.hits->item;
    return STATUS_OK;
}
