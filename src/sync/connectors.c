#include "sync/connectors.h"

#include "base/quantity.h"
#include "base/variables.h"
#include "feed/stage.h"
#include "release/guards.h"
#include "release/source_config.h"
#include "sync/database_connectors.h"
#include "sync/queue_connectors.h"

/* A line for each, in order of type. */
static const connector *const connectors[] = {
    &kafka_connector,
    &mariadb_connector,
    &mysql_connector,
    &postgres_connector,
    &rabbitmq_connector,
    &redis_connector,
    NULL,
};

enum {
    USUAL_BATCH_SIZE = 2000,
    LARGEST_BATCH_SIZE = 100000,
    USUAL_BATCH_WAIT = 50,
    LONGEST_BATCH_WAIT = 60000,
    USUAL_DEAD_LETTERS = 10000,
    MOST_DEAD_LETTERS = 1000000,
    MILLISECONDS_PER_SECOND = 1000,
};

status connector_find(const connector **out, slice type, error *err)
{
    buffer known = {0};

    for (size_t i = 0; (*out = connectors[i]) != NULL && !slice_is(type, (*out)->type); i++)
        buffer_printf(&known, "%s%s", i > 0 ? ", " : "", (*out)->type);
    if (*out == NULL)
        error_write(err,
                    "\"%.*s\" is not a type of source; leave it out for a feed, or use one of %s",
                    SLICE_ARGUMENTS(slice_excerpt(type)), buffer_string(&known));
    else if ((*out)->missing != NULL)
        error_write(err, "%s", (*out)->missing);
    buffer_free(&known);
    return *out != NULL && (*out)->missing == NULL ? STATUS_OK : STATUS_INVALID;
}

/* `50ms` or `2s`. A bare number counts milliseconds. */
static bool parse_wait(int64_t *out, slice text)
{
    slice number = slice_ends_with(text, SLICE("ms")) ? slice_first(text, text.length - 2) : text;

    if (!slice_to_integer(out, slice_trim(number))) {
        if (!duration_parse(out, text))
            return false;
        *out *= MILLISECONDS_PER_SECOND;
    }
    return *out >= 0 && *out <= LONGEST_BATCH_WAIT;
}

static status check_wait(json_object *value, error *err)
{
    int64_t wait;

    if (parse_wait(&wait, json_slice(value)))
        return STATUS_OK;
    return error_set(err, STATUS_INVALID, "write a time of up to a minute, such as 50ms or 2s");
}

live_limits live_limits_read(json_object *settings)
{
    int64_t size = json_member_integer(settings, "batch_size");
    int64_t letters = json_member_integer(settings, "max_dead_letters");
    live_limits limits = {size > 0 ? (size_t)size : USUAL_BATCH_SIZE, 0,
                          letters > 0 ? letters : USUAL_DEAD_LETTERS};

    if (!parse_wait(&limits.batch_wait, json_slice(json_member(settings, "batch_wait"))))
        limits.batch_wait = USUAL_BATCH_WAIT;
    return limits;
}

static status check_members(json_object *settings, const connector *kind, const char *path,
                            error *err)
{
    static const json_rule common[] = {
        {"type", .kind = RULE_TEXT},
        {"batch_size", RULE_INTEGER, .least = 1, .most = LARGEST_BATCH_SIZE},
        {"batch_wait", RULE_TEXT, .check = check_wait},
        {"max_dead_letters", RULE_INTEGER, .least = 1, .most = MOST_DEAD_LETTERS},
        {"guards", RULE_OBJECT, .members = guard_rules},
        /* feed/stage.h checks these. */
        {.name = "currency"},
        {.name = "locale"},
        {.name = "map"},
        {.name = "rules"},
        {.name = "allow_free"},
        {.name = "category_separator"},
        {0},
    };
    VECTOR(json_rule) members = {0};

    for (const json_rule *own = kind->members; own != NULL && own->name != NULL; own++)
        VECTOR_PUSH(&members, *own);
    for (size_t i = 0; i < COUNT_OF(common); i++)
        VECTOR_PUSH(&members, common[i]);

    status result = json_check_members(settings, members.items, path, err);

    free(members.items);
    return result;
}

static status check_variables(json_object *settings, error *err)
{
    json_object_object_foreach (settings, name, value) {
        if (json_object_is_type(value, json_type_string) &&
            variables_check(json_slice(value), err) != STATUS_OK) {
            error_prefix(err, "%s: ", name);
            return STATUS_INVALID;
        }
    }
    return STATUS_OK;
}

status connector_check_source(json_object *settings, const char *path, error *err)
{
    const connector *kind;
    status result = connector_find(&kind, json_slice(json_member(settings, "type")), err);

    if (result != STATUS_OK)
        error_prefix(err, "%s.type: ", path);
    if (result != STATUS_OK || (result = check_members(settings, kind, path, err)) != STATUS_OK)
        return result;

    json_object *for_records = source_config_for_records(settings);

    if ((result = check_variables(settings, err)) != STATUS_OK ||
        (result = stage_check_settings(for_records, NULL, err)) != STATUS_OK ||
        (kind->check != NULL && (result = kind->check(settings, err)) != STATUS_OK))
        error_prefix(err, "%s: ", path);
    json_object_put(for_records);
    return result;
}
