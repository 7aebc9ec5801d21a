/* The parts of an _msearch, and the checks of their answers. */
#include "opensearch/cluster_search.h"

#include "opensearch/query_dsl.h"
#include "opensearch/refusal.h"

size_t search_part_begin(cluster_search *self, bool is_cached)
{
    buffer *out = &self->request;

    dsl(out, "{'allow_partial_search_results':false");
    if (self->point_id.length == 0)
        dsl(out, "'index':$c", cluster_settings_of(self->link->destination)->alias);
    dsl(out, is_cached ? "'request_cache':true}\n{'size':0" : "}\n{");
    if (self->point_id.length > 0)
        dsl(out, "'pit':{'id':$s,'keep_alive':'" POINT_KEEP_ALIVE "'}", self->point_id);
    return self->part_count++;
}

void search_part_end(cluster_search *self)
{
    dsl(&self->request, "}\n");
}

void search_part_write_query(cluster_search *self, slice offers, bool is_scored, slice more)
{
    buffer *out = &self->request;

    buffer_clear(&self->scratch);
    layout_write_guard(&self->scratch, self->index.layout, self->index.owner);
    dsl(out,
        "'query':{'bool':{$c:{'nested':{'path':'" DOCUMENT_OFFERS "','score_mode':$c,'query':$r}},"
        "'must_not':[{'nested':{'path':$s,'query':" DSL_EVERYTHING "}}",
        is_scored ? "must" : "filter", is_scored ? "max" : "none", offers,
        buffer_slice(&self->scratch));
    if (more.length > 0)
        dsl(out, "$r", more);
    dsl(out, DSL_END);
}

static bool mentions(slice text, const char *words)
{
    return memmem(text.data, text.length, words, strlen(words)) != NULL;
}

static status explain(const reply *failure, error *err)
{
    json_object *parsed = NULL;
    buffer reason = {0};

    if (failure != NULL)
        (void)json_parse(&parsed, failure->json, err);
    cluster_write_reason(&reason, parsed);
    error_write(err, "the search cluster could not answer in full; try again shortly%s%s",
                reason.length > 0 ? ": " : "", buffer_string(&reason));
    buffer_free(&reason);
    json_object_put(parsed);
    return STATUS_UNAVAILABLE;
}

/* The search starts again, a few times. Another copy of a shard may answer for a node that died
 * meanwhile, and a new point in time or a new look at the index puts the rest right. */
static status try_again(const reply *failure, error *err)
{
    (void)explain(failure, err);
    return STATUS_CONFLICT;
}

static status refuse(cluster_search *self, const reply *failure, int64_t code, error *err)
{
    slice text = failure != NULL ? failure->json : SLICE("");

    if (code == CODE_TOO_MANY_REQUESTS || mentions(text, "rejected_execution_exception"))
        return cluster_link_push_back(self->link, err);
    if (mentions(text, "too_many_clauses") || mentions(text, "too_many_nested_clauses") ||
        mentions(text, "too_many_buckets") || mentions(text, "max_nested_depth") ||
        mentions(text, "too many clauses"))
        return error_set(err, STATUS_TOO_LARGE,
                         "the search is too large for the cluster; use fewer words, a simpler "
                         "filter or fewer facets");

    return try_again(failure, err);
}

static status check_part(cluster_search *self, const reply *part, error *err)
{
    const reply *failure = reply_at(part, "error");
    const reply *shards = reply_at(part, "_shards");

    if (failure != NULL)
        return refuse(self, failure, reply_integer(reply_at(part, "status")), err);
    if (reply_integer(reply_at(shards, "failed")) > 0)
        return refuse(self, reply_at(reply_first(reply_at(shards, "failures")), "reason"), 0, err);
    if (!reply_is(reply_at(part, "timed_out"), "false") || reply_at(part, "hits") == NULL)
        return explain(NULL, err);

    /* A shard that has no copy is not counted as failed. */
    if (reply_integer(reply_at(shards, "successful")) < reply_integer(reply_at(shards, "total")))
        return try_again(NULL, err);

    /* Whether a facet is exact depends on their number, which a new index may change. */
    if (reply_integer(reply_at(shards, "total")) != (int64_t)self->index.shards)
        return error_set(err, STATUS_CONFLICT, "the search cluster's index changed; try again");
    return STATUS_OK;
}

static status read_parts(const reply ***out, cluster_search *self, slice text, error *err)
{
    const reply *parts = reply_at(reply_parse(text, self->pool), "responses");
    status result = STATUS_OK;
    size_t count = 0;

    if (parts == NULL || parts->count != self->part_count)
        return explain(NULL, err);
    *out = ARENA_ARRAY(self->pool, const reply *, parts->count);
    for (const reply *part = parts->first; result == STATUS_OK && part != NULL; part = part->next) {
        (*out)[count++] = part;
        result = check_part(self, part, err);
    }
    return result;
}

status search_parts_send(const reply ***out, cluster_search *self, error *err)
{
    const cluster_request request = {.path = "/_msearch",
                                     .body = buffer_slice(&self->request),
                                     .is_lines = true,
                                     .deadline = self->query->deadline};
    buffer *shown = self->query->shown_requests;
    cluster_answer answer = {0};

    if (shown != NULL) {
        buffer_append(shown, shown->length > 0 ? SLICE("\n") : SLICE(""));
        buffer_append(shown, request.body);
    }

    status result = cluster_link_send(&answer, self->link, &request, err);

    if (result == STATUS_OK)
        result = read_parts(out, self, cluster_search_keep(self, &answer.body), err);
    buffer_free(&answer.body);
    buffer_clear(&self->request);
    self->part_count = 0;
    return result;
}
