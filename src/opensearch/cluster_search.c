#include "opensearch/cluster_search.h"

#include "opensearch/category_counts.h"
#include "opensearch/hit_details.h"
#include "opensearch/query_dsl.h"
#include "opensearch/score_plan.h"
#include "opensearch/search_counts.h"
#include "opensearch/title_sample.h"
#include "opensearch/words_json.h"

slice cluster_search_keep(cluster_search *self, buffer *text)
{
    slice kept = arena_copy(self->pool, buffer_slice(text));

    buffer_clear(text);
    return kept;
}

void cluster_search_prepare(cluster_search *self)
{
    const engine_query *query = self->query;
    buffer text = {0};

    dsl(&text, DSL_ALL_OF);
    words_json_write(&text, self);
    if (self->channel_number != ANY_CHANNEL)
        dsl(&text, "],'must_not':[{'term':{'" OFFER_PATH(OFFER_UNSOLD) "':'$z'}}",
            self->channel_number);
    dsl(&text, DSL_END);
    self->eligible = cluster_search_keep(self, &text);
    dsl(&text, DSL_ALL_OF "$r", self->eligible);
    filter_json_write(&text, self, &query->condition);
    dsl(&text, DSL_END);
    self->wanted = cluster_search_keep(self, &text);
    buffer_free(&text);
    for (size_t i = 0; query->limit > 0 && self->scores == NULL && i < query->sort_count; i++)
        self->scores = query->sort[i].by_relevance ? score_plan_new(self) : NULL;
}

void cluster_search_free(cluster_search *self)
{
    cluster_link_return_words(self->link, self->words);
    layout_release(self->index.layout);
    matcher_free(&self->tester);
    buffer_free(&self->request);
    buffer_free(&self->scratch);
}

/* Sends one _msearch, with a part for whatever is still to be learned. */
static status run_round(engine_result *out, hit_stream *hits, search_counts *counts, error *err)
{
    cluster_search *self = counts->within;
    const survey_request *survey = self->query->survey;
    bool samples = !counts->has_total && survey != NULL && survey->most_titles > 0;
    const reply **parts;

    if (!hits->is_done)
        hit_stream_ask(hits);
    if (!counts->is_done)
        search_counts_ask(counts);

    size_t sample = samples ? title_sample_ask(self) : 0;
    status result = search_parts_send(&parts, self, err);

    if (result != STATUS_OK)
        return result;
    if (!counts->is_done)
        search_counts_take(out, counts, parts);
    if (samples)
        result = title_sample_take(&out->survey.titles, self, parts[sample], err);
    return result == STATUS_OK && !hits->is_done ? hit_stream_take(hits, parts, err) : result;
}

status cluster_search_run(engine_result *out, cluster_search *self, error *err)
{
    if (self->query->census != NULL)
        return category_counts_run(self, err);

    cluster_link *link = self->link;
    search_counts counts;
    hit_stream hits;
    status result = hit_stream_start(&hits, self, err);

    *out = (engine_result){0};
    if (result == STATUS_OK && hits.after != NULL)
        self->point_id = points_in_time_get(&hits.began_at, &link->points, link->destination,
                                            self->query->deadline, self->pool);
    search_counts_start(&counts, self);
    while (result == STATUS_OK && !(hits.is_done && counts.is_done))
        result = run_round(out, &hits, &counts, err);
    if (result == STATUS_OK && (result = search_counts_finish(out, &counts, err)) == STATUS_OK)
        result = cluster_hits_describe(out, &hits, err);
    if (result == STATUS_CONFLICT && self->point_id.length > 0)
        points_in_time_drop(&link->points, link->destination, self->point_id);
    hit_stream_free(&hits);
    return result;
}
