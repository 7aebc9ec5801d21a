#include "publishing/index_admin.h"

#include "base/clock.h"
#include "opensearch/offer_fields.h"
#include "store/catalog_identity.h"

enum {
    OFFERS_PER_SHARD = 10000000,
    TIMEOUTS_TO_FLUSH = 20,
    LONGEST_RECOVERY_HOURS = 12,
    USUAL_COPIES = 2,
    WARM_UPS_PER_COPY = 6,
    LONGEST_POLLING_STEP = 4, /* doublings of the pause */
};

/* It puts the body, which may be NULL. */
static status ask(json_object **out, const index_address *index, cluster_request request,
                  json_object *body, error *err)
{
    request.body = body != NULL ? json_text(body) : request.body;
    request.retries = CLUSTER_PATIENT_RETRIES;
    request.cancelled = index->cancelled;

    status result = cluster_call(out, index->destination, &request, err);

    json_object_put(body);
    return result;
}

/* The request's path is what follows the index's name. */
static status ask_index(json_object **out, const index_address *index, cluster_request request,
                        json_object *body, error *err)
{
    char *path = string_format("/%s%s", index->name, request.path);

    request.path = path;

    status result = ask(out, index, request, body, err);

    free(path);
    return result;
}

/* For work whose time grows with the index. */
static cluster_request slow_post(const index_address *index, const char *path)
{
    int64_t timeout_ms = cluster_settings_of(index->destination)->timeout_ms;

    return (cluster_request){"POST", path, .timeout_ms = timeout_ms * TIMEOUTS_TO_FLUSH};
}

status index_create(const index_address *index, const index_layout *layout, const catalog *owner,
                    uint64_t offer_count, error *err)
{
    int64_t shards = cluster_settings_of(index->destination)->shards;
    char mark[INDEX_OWNER_SIZE];

    catalog_index_owner(mark, owner);

    json_object *body = layout_index_body(layout, mark);
    json_object *settings = json_member(body, "settings");
    char *loading = string_format("%s" INDEX_LOADING, index->name);

    json_add_object(json_add_object(body, "aliases"), loading);
    json_set_integer(settings, "index.number_of_shards",
                     shards > 0 ? shards : (int64_t)(offer_count / OFFERS_PER_SHARD) + 1);
    json_set_integer(settings, "index.number_of_replicas", 0);
    json_set_string(settings, "index.auto_expand_replicas", "false");
    json_set_string(settings, "index.refresh_interval", "-1");
    /* What a crash loses of this is found by the comparison that ends a build. */
    json_set_string(settings, "index.translog.durability", "async");
    free(loading);
    return ask_index(NULL, index, (cluster_request){.method = "PUT", .path = ""}, body, err);
}

static status read_health(json_object **out, const index_address *index, error *err)
{
    char *path = string_format("/_cluster/health/%s", index->name);
    status result = ask(out, index, (cluster_request){.path = path}, NULL, err);

    free(path);
    return result;
}

static bool is_coloured(json_object *health, const char *colour)
{
    return slice_is(json_slice(json_member(health, "status")), colour);
}

static bool is_recovering(json_object *health)
{
    return !is_coloured(health, "green") &&
           (json_member_integer(health, "initializing_shards") > 0 ||
            json_member_integer(health, "number_of_in_flight_fetch") > 0);
}

status index_is_broken(bool *out, const index_address *index, error *err)
{
    json_object *health;
    status result = read_health(&health, index, err);

    *out = is_coloured(health, "red") && !is_recovering(health);
    json_object_put(health);
    return result;
}

static status ask_whole(json_object **out, const index_address *index, const char *path,
                        const char *body, error *err)
{
    cluster_request request = slow_post(index, path);
    json_object *answer;

    request.body = slice_of(body);

    status result = ask_index(&answer, index, request, NULL, err);

    if (result == STATUS_OK)
        result = cluster_check_whole(answer, err);
    if (out != NULL)
        *out = answer;
    else
        json_object_put(answer);
    return result;
}

status index_count(index_census *out, const index_address *index, size_t first, size_t end,
                   error *err)
{
    char *body =
        string_format("{\"size\":0,\"track_total_hits\":true,\"query\":{\"bool\":{\"filter\":["
                      "{\"range\":{\"" DOCUMENT_SHARE "\":{\"gte\":%zu,\"lt\":%zu}}},"
                      "{\"range\":{\"" DOCUMENT_OFFER_COUNT "\":{\"gt\":0}}}]}},"
                      "\"aggs\":{\"offers\":{\"sum\":{\"field\":\"" DOCUMENT_OFFER_COUNT "\"}}}}",
                      first, end);
    json_object *answer = NULL;
    status result = ask_whole(NULL, index, "/_refresh", NULL, err);

    if (result == STATUS_OK)
        result = ask_whole(&answer, index, "/_search", body, err);

    json_object *total = json_member(json_member(answer, "hits"), "total");
    json_object *sum = json_member(json_member(answer, "aggregations"), "offers");

    *out = (index_census){(uint64_t)json_member_integer(total, "value"),
                          (uint64_t)json_member_integer(sum, "value")};
    json_object_put(answer);
    free(body);
    return result;
}

static void add_action(json_object *actions, const char *verb, const char *index, const char *alias)
{
    json_object *action = json_add_object(json_append_object(actions), verb);

    json_set_string(action, "index", index);
    json_set_string(action, "alias", alias);
}

/* It puts the body. */
static status change_aliases(const index_address *index, json_object *body, error *err)
{
    return ask(NULL, index, (cluster_request){.path = "/_aliases"}, body, err);
}

status index_add_alias(const index_address *index, const char *alias, error *err)
{
    json_object *body = json_object_new_object();

    add_action(json_add_array(body, "actions"), "add", index->name, alias);
    return change_aliases(index, body, err);
}

/* The cluster places replicas in steps: it asks the nodes, queues a task, and then copies. Between
 * two steps it looks as if it had no room for them, so that has to be seen twice in a row. */
static status wait_for_replicas(const index_address *index, error *err)
{
    const cluster_request polling = {.cancelled = index->cancelled,
                                     .deadline = clock_microseconds() +
                                                 (int64_t)LONGEST_RECOVERY_HOURS *
                                                     SECONDS_PER_HOUR * MICROSECONDS_PER_SECOND};
    bool was_idle = false;

    for (int step = 1;; step = MINIMUM(step + 1, LONGEST_POLLING_STEP)) {
        json_object *health;
        status result = read_health(&health, index, err);
        bool is_green = is_coloured(health, "green");
        bool is_idle =
            !is_recovering(health) && json_member_integer(health, "number_of_pending_tasks") == 0;

        json_object_put(health);
        if (result != STATUS_OK || is_green || (is_idle && was_idle))
            return result;
        was_idle = is_idle;
        if (!cluster_wait_to_retry(index->destination, &polling, &(cluster_answer){0}, step))
            return error_set(err, STATUS_LATE, "the replicas of %s are still being made",
                             index->name);
    }
}

status index_end_loading(const index_address *index, error *err)
{
    int64_t replicas = cluster_settings_of(index->destination)->replicas;
    status result = ask_whole(NULL, index, "/_flush", NULL, err);

    if (result != STATUS_OK)
        return result;

    json_object *settings = json_object_new_object();

    json_set_string(settings, "index.refresh_interval", NULL);
    json_set_string(settings, "index.translog.durability", NULL);
    json_set_string(settings, "index.auto_expand_replicas",
                    replicas == REPLICAS_IF_POSSIBLE ? "0-1" : "false");
    if (replicas != REPLICAS_IF_POSSIBLE)
        json_set_integer(settings, "index.number_of_replicas", replicas);
    result = ask_index(NULL, index, (cluster_request){.method = "PUT", .path = "/_settings"},
                       settings, err);
    return result == STATUS_OK ? wait_for_replicas(index, err) : result;
}

status index_warm(const index_address *index, error *err)
{
    static const char body[] =
        "{\"size\":0,\"aggs\":{\"offers\":{\"nested\":{\"path\":\"" DOCUMENT_OFFERS "\"},\"aggs\":{"
        "\"tree\":{\"terms\":{\"field\":\"" OFFER_PATH(
            OFFER_TREE) "\"}},"
                        "\"brand\":{\"terms\":{\"field\":\"" OFFER_PATH("brand") "\"}}}}}}";
    int64_t replicas = cluster_settings_of(index->destination)->replicas;
    int64_t copies = replicas == REPLICAS_IF_POSSIBLE ? USUAL_COPIES : replicas + 1;
    status result = STATUS_OK;

    /* A preference is hashed to a copy, so it takes several for each to reach them all: the first
     * five pick the same one of two. A copy that is asked again answers from its request cache. */
    for (int64_t i = 0; result == STATUS_OK && i < copies * WARM_UPS_PER_COPY; i++) {
        char *path = string_format("/_search?preference=warm%d", (int)i);

        result = ask_whole(NULL, index, path, body, err);
        free(path);
    }
    return result;
}

status index_go_live(const index_address *index, const index_list *before, error *err)
{
    const char *alias = cluster_settings_of(index->destination)->alias;
    char *loading = string_format("%s" INDEX_LOADING, index->name);
    json_object *body = json_object_new_object();
    json_object *actions = json_add_array(body, "actions");

    for (size_t i = 0; i < before->count; i++) {
        if (before->items[i].is_live)
            add_action(actions, "remove", before->items[i].name, alias);
    }
    add_action(actions, "remove", index->name, loading);
    add_action(actions, "add", index->name, alias);
    free(loading);
    return change_aliases(index, body, err);
}

status index_delete(const index_address *index, error *err)
{
    status result =
        ask_index(NULL, index, (cluster_request){.method = "DELETE", .path = ""}, NULL, err);

    return result == STATUS_NOT_FOUND ? STATUS_OK : result;
}
