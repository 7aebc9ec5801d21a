#include "search/view_popularity.h"

#include "model/popularity.h"
#include "store/change_state.h"

#include <pthread.h>

struct view_popularity {
    atomic_size_t holders;
    popularity_scores *scores; /* NULL on a replica */
    bool has_offers;
    char *language_code;
    pthread_mutex_t indexing;
    _Atomic(popular_queries *) queries;
};

view_popularity *view_popularity_without_scores(popular_queries *queries, bool has_offers)
{
    view_popularity *self = NEW(view_popularity);

    self->holders = 1;
    self->has_offers = has_offers;
    self->queries = queries;
    pthread_mutex_init(&self->indexing, NULL);
    return self;
}

status view_popularity_open(view_popularity **out, catalog *target, int64_t version,
                            const char *language_code, error *err)
{
    popularity_scores *scores;
    status result = popularity_scores_open(&scores, target, version, err);

    *out = NULL;
    if (scores == NULL)
        return result;
    *out = view_popularity_without_scores(NULL, scores->lists[SCORED_OFFERS].texts.count > 0);
    (*out)->scores = scores;
    (*out)->language_code = memory_copy_string(language_code);
    return STATUS_OK;
}

view_popularity *view_popularity_retain(view_popularity *self)
{
    if (self != NULL)
        self->holders++;
    return self;
}

void view_popularity_release(view_popularity *self)
{
    if (self == NULL || --self->holders > 0)
        return;
    popular_queries_free(self->queries);
    popularity_scores_release(self->scores);
    pthread_mutex_destroy(&self->indexing);
    free(self->language_code);
    free(self);
}

popularity_scores *view_popularity_scores(const view_popularity *self)
{
    return self != NULL ? self->scores : NULL;
}

bool view_popularity_has_offers(const view_popularity *self)
{
    return self != NULL && self->has_offers;
}

void view_popularity_add(offer *item, const view_popularity *self, arena *pool)
{
    buffer text = {0};

    if (view_popularity_scores(self) == NULL)
        return;
    change_key_write(&text, item->source, item->id);

    amount score = popularity_scores_find(self->scores, buffer_slice(&text));

    if (score != 0) {
        buffer_clear(&text);
        popularity_write_sum(&text, item->popularity, score);
        item->popularity = arena_copy(pool, buffer_slice(&text));
    }
    buffer_free(&text);
}

static popular_queries *index_queries(const view_popularity *self)
{
    const score_list *learned = &self->scores->lists[SCORED_QUERIES];
    popular_query *items = NEW_ARRAY(popular_query, learned->texts.count);

    for (uint32_t i = 0; i < learned->texts.count; i++)
        items[i] = (popular_query){dictionary_get(&learned->texts, i), (double)learned->scores[i]};

    popular_queries *made = popular_queries_new(items, learned->texts.count, self->language_code);

    free(items);
    return made;
}

const popular_queries *view_popularity_queries(view_popularity *self)
{
    if (self == NULL)
        return NULL;
    if (self->queries == NULL && self->scores != NULL &&
        self->scores->lists[SCORED_QUERIES].texts.count > 0) {
        pthread_mutex_lock(&self->indexing);
        if (self->queries == NULL)
            self->queries = index_queries(self);
        pthread_mutex_unlock(&self->indexing);
    }
    return self->queries;
}
