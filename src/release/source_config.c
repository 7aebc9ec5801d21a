#include "release/source_config.h"

#include "base/quantity.h"
#include "base/schedule_settings.h"
#include "base/variables.h"
#include "feed/fetch.h"
#include "feed/stage.h"
#include "release/guards.h"
#include "store/catalog.h"

static const char *const staging_names[] = {
    "format",     "encoding", "locale", "currency", "record_path", "category_separator",
    "allow_free", "map",      "rules",  "role",     "join",        "columns",
    "escape",
};

const char *const source_reading_names[] = {
    "format",  "encoding", "locale", "currency", "allow_free", "record_path", "category_separator",
    "columns", "escape",   "map",    NULL};

static status check_path(json_object *value, error *err)
{
    if (fetch_is_url(json_object_get_string(value)))
        return error_set(err, STATUS_INVALID, "this is a URL; give it as `url`");
    if (slice_is(json_slice(value), "-") || json_slice(value).length == 0)
        return error_set(err, STATUS_INVALID, "name a file or a folder");
    return variables_check(json_slice(value), err);
}

static status check_url(json_object *value, error *err)
{
    if (!fetch_is_url(json_object_get_string(value)) && !variables_occur(json_slice(value)))
        return error_set(err, STATUS_INVALID, "start it with https://, or give a file as `path`");
    return variables_check(json_slice(value), err);
}

static status check_lifetime(json_object *value, error *err)
{
    int64_t seconds;

    if (duration_parse(&seconds, json_slice(value)) && seconds > 0)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID, "write a length of time, such as 36h or 7d");
}

static status check_source_name(json_object *value, error *err)
{
    return name_check("source", json_slice(value), err);
}

static status check_members(json_object *settings, const char *path, error *err)
{
    static const json_rule one_path = {.kind = RULE_TEXT, .check = check_path};
    static const json_rule one_url = {.kind = RULE_TEXT, .check = check_url};
    static const json_rule one_source = {.kind = RULE_TEXT, .check = check_source_name};
    static const json_rule own[] = {
        {"path", RULE_LIST, .each = &one_path, .takes_one = true},
        {"url", RULE_LIST, .each = &one_url, .takes_one = true},
        {"schedule", RULE_TEXT, .check = schedule_check_setting},
        {"time_zone", RULE_TEXT, .check = schedule_check_zone},
        {"expire_after", RULE_TEXT, .check = check_lifetime},
        {"guards", RULE_OBJECT, .members = guard_rules},
        {"applies_to", RULE_LIST, .each = &one_source, .takes_one = true},
        /* feed/fetch.h checks these. */
        {.name = "auth"},
        {.name = "headers"},
        {.name = "timeout"},
        {.name = "retries"},
        {.name = "max_size"},
        {.name = "ca_file"},
    };
    json_rule members[COUNT_OF(own) + COUNT_OF(staging_names) + 1] = {0};

    memcpy(members, own, sizeof own);
    for (size_t i = 0; i < COUNT_OF(staging_names); i++)
        members[COUNT_OF(own) + i].name = staging_names[i];
    return json_check_members(settings, members, path, err);
}

static status check_together(json_object *settings, error *err)
{
    bool has_path = json_member(settings, "path") != NULL;
    bool has_url = json_member(settings, "url") != NULL;

    if (has_path && has_url)
        return error_set(err, STATUS_INVALID, "give a path or a url, not both");
    if (!has_path && !has_url && json_member(settings, "schedule") != NULL)
        return error_set(err, STATUS_INVALID, "a schedule needs a path or a url to read");
    if (json_member(settings, "applies_to") != NULL && !source_config_is_supplement(settings))
        return error_set(err, STATUS_INVALID,
                         "only a supplement has applies_to; add role: supplement");
    return STATUS_OK;
}

status source_config_check(json_object *settings, const char *path, error *err)
{
    status result = check_members(settings, path, err);

    if (result != STATUS_OK)
        return result;

    json_object *for_staging = source_config_for_staging(settings);

    if ((result = check_together(settings, err)) != STATUS_OK ||
        (result = fetch_check_settings(settings, err)) != STATUS_OK ||
        (result = stage_check_settings(for_staging, NULL, err)) != STATUS_OK)
        error_prefix(err, "%s: ", path);
    json_object_put(for_staging);
    return result;
}

status source_config_check_given(json_object *given, error *err)
{
    json_object *kept = json_object_new_object();

    source_config_merge(kept, given);

    status result = stage_check_settings(kept, NULL, err);

    json_object_put(kept);
    return result;
}

/* Sources are staged on several threads, and json-c's counts of references are not atomic. */
static json_object *copy_of(json_object *value)
{
    json_object *copy = NULL;

    if (value != NULL)
        ASSERT(json_object_deep_copy(value, &copy, NULL) == 0);
    return copy;
}

json_object *source_config_locations(json_object *settings)
{
    json_object *given =
        json_member(settings, json_member(settings, "url") != NULL ? "url" : "path");

    if (json_object_is_type(given, json_type_array))
        return copy_of(given);

    json_object *list = json_object_new_array();

    if (given != NULL)
        json_object_array_add(list, copy_of(given));
    return list;
}

/* A variable may stand for the host or the port, and then the URL cannot be parsed. */
static char *without_secrets(const char *url)
{
    const char *place = strstr(url, "://") + strlen("://");
    const char *end = place + strcspn(place, "?#");
    const char *at_sign = memrchr(place, '@', (size_t)(end - place));
    const char *host = at_sign != NULL ? at_sign + 1 : place;

    return string_format("%.*s%.*s%s", (int)(place - url), url, (int)(end - host), host,
                         *end == '?' ? "?..." : "");
}

char *source_location_printable(const char *location)
{
    if (fetch_is_url(location) && variables_occur(slice_of(location)))
        return without_secrets(location);
    if (fetch_is_url(location))
        return url_printable(location);
    return url_has_scheme(location) ? without_secrets(location) : memory_copy_string(location);
}

json_object *source_config_for_staging(json_object *settings)
{
    json_object *chosen = json_object_new_object();

    for (size_t i = 0; i < COUNT_OF(staging_names); i++) {
        json_object *value = json_member(settings, staging_names[i]);

        if (value != NULL)
            json_object_object_add(chosen, staging_names[i], copy_of(value));
    }
    return chosen;
}

static status expand_in_place(json_object *value, arena *pool, error *err)
{
    status result = STATUS_OK;
    const char *expanded;

    if (json_object_is_type(value, json_type_string) &&
        (result = variables_expand(&expanded, json_object_get_string(value), pool, err)) ==
            STATUS_OK)
        json_object_set_string(value, expanded);
    for (size_t i = 0; json_object_is_type(value, json_type_array) && result == STATUS_OK &&
                       i < json_length(value);
         i++)
        result = expand_in_place(json_object_array_get_idx(value, i), pool, err);
    if (!json_object_is_type(value, json_type_object))
        return result;
    json_object_object_foreach (value, name, member) {
        if (result == STATUS_OK && strcmp(name, "rules") != 0)
            result = expand_in_place(member, pool, err);
    }
    return result;
}

status source_config_expand(json_object **out, json_object *value, error *err)
{
    arena pool = {0};

    *out = copy_of(value);

    status result = expand_in_place(*out, &pool, err);

    arena_free(&pool);
    return result;
}

void source_config_merge(json_object *settings, json_object *given)
{
    if (given == NULL)
        return;
    json_object_object_foreach (given, name, value) {
        json_object *inner = json_member(settings, name);

        if (value == NULL) {
            json_object_object_del(settings, name);
        } else if (json_object_is_type(value, json_type_object)) {
            if (!json_object_is_type(inner, json_type_object))
                inner = json_add_object(settings, name);
            source_config_merge(inner, value);
        } else {
            json_object_object_add(settings, name, copy_of(value));
        }
    }
}

bool source_config_is_live(json_object *settings)
{
    return json_member(settings, "type") != NULL;
}

json_object *source_config_for_records(json_object *settings)
{
    json_object *chosen = source_config_for_staging(settings);

    json_object_object_del(chosen, "format"); /* a connector's own */
    return chosen;
}

bool source_config_is_supplement(json_object *settings)
{
    return slice_is(json_slice(json_member(settings, "role")), "supplement");
}

bool source_config_applies_to(json_object *supplement_settings, const char *source)
{
    json_object *names = json_member(supplement_settings, "applies_to");

    if (!json_object_is_type(names, json_type_array))
        return names == NULL || slice_is(json_slice(names), source);
    for (size_t i = 0; i < json_length(names); i++) {
        if (slice_is(json_slice(json_object_array_get_idx(names, i)), source))
            return true;
    }
    return false;
}

int64_t source_config_lifetime(json_object *settings)
{
    int64_t seconds;

    return duration_parse(&seconds, json_slice(json_member(settings, "expire_after"))) ? seconds
                                                                                       : 0;
}
