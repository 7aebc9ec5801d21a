#include "api/key_routes.h"

#include "release/key_warnings.h"
#include "search/parameter.h"
#include "store/key_reach.h"

enum { MOST_NAMES = 1000, LONGEST_NAME = 200, LONGEST_TERM = 65536 };

static const search_parameter no_parameters[] = {{0}};

static json_object *find_key(json_object *keys, slice id)
{
    for (size_t i = 0; i < json_length(keys); i++) {
        json_object *key = json_object_array_get_idx(keys, i);

        if (slice_equals(json_slice(json_member(key, "id")), id))
            return key;
    }
    return NULL;
}

/* The keys within the caller's reach, which has its own. The caller puts *out. */
static status list_within_reach(json_object **out, const route_call *call, error *err)
{
    json_object *all;
    status result = keys_list(&all, call->address.data_folder, err);
    json_object *own = find_key(all, slice_of(call->key.id));
    error unused;

    *out = json_object_new_array();
    if (result == STATUS_OK && own == NULL)
        result = error_set(err, STATUS_DENIED, "the key has just been revoked; use another");
    for (size_t i = 0; result == STATUS_OK && i < json_length(all); i++) {
        json_object *key = json_object_array_get_idx(all, i);

        if (key_reach_check(key_reach_of(own), key_reach_of(key), &unused) == STATUS_OK)
            json_object_array_add(*out, json_object_get(key));
    }
    json_object_put(all);
    return result;
}

status answer_keys(http_reply *reply, const route_call *call, error *err)
{
    json_object *report = json_object_new_object();
    json_object *keys = NULL;
    status result = parameters_check(call->request.parameters, no_parameters, err);

    if (result == STATUS_OK)
        result = list_within_reach(&keys, call, err);
    json_set_string(report, "current", call->key.id);
    json_object_object_add(report, "keys", keys);
    return http_reply_json(reply, result, report);
}

/* *out stays NULL if the text is absent or empty. */
static status read_text(const char **out, json_object *parameters, const char *name, size_t longest,
                        arena *pool, error *err)
{
    slice text = {0};
    status result = parameter_text(&text, parameters, name, err);

    if (result != STATUS_OK || text.length == 0)
        return result;
    if (text.length > longest || memchr(text.data, '\0', text.length) != NULL)
        return parameter_error(err, name, "%s is text of at most %zu bytes, none of them zero",
                               name, longest);
    *out = arena_printf(pool, "%.*s", SLICE_ARGUMENTS(text));
    return STATUS_OK;
}

/* An empty list must not quietly mean all. */
static status read_names(json_object **out, json_object *parameters, const char *name, arena *pool,
                         error *err)
{
    slice_list names = {0};
    status result = parameter_list(&names, parameters, name, MOST_NAMES, pool, err);

    if (result != STATUS_OK || json_member(parameters, name) == NULL)
        return result;
    if (names.count == 0)
        return parameter_error(err, name, "%s names none; give some, or leave it out", name);
    *out = json_object_new_array();
    for (size_t i = 0; i < names.count; i++)
        json_object_array_add(*out, json_new_slice(names.items[i]));
    return STATUS_OK;
}

static status read_role(key_role *out, json_object *parameters, error *err)
{
    slice typed = {0};
    status result = parameter_text(&typed, parameters, "role", err);

    if (result == STATUS_OK && typed.length == 0)
        return parameter_error(err, "role", "a key needs a role: search, write or admin");
    return result == STATUS_OK ? key_role_parse(out, typed, err) : result;
}

static status read_request_terms(key_request *out, json_object *given, arena *pool, error *err)
{
    static const search_parameter known[] = {
        {.name = "role"},     {.name = "name"},       {.name = "catalogs"},
        {.name = "channels"}, {.name = "sources"},    {.name = "filter"},
        {.name = "expires"},  {.name = "rate_limit"}, {0},
    };
    const char *expires = NULL;
    status result;

    if ((result = parameters_check(given, known, err)) != STATUS_OK ||
        (result = read_role(&out->role, given, err)) != STATUS_OK ||
        (result = read_text(&out->name, given, "name", LONGEST_NAME, pool, err)) != STATUS_OK ||
        (result = read_names(&out->catalogs, given, "catalogs", pool, err)) != STATUS_OK ||
        (result = read_names(&out->channels, given, "channels", pool, err)) != STATUS_OK ||
        (result = read_names(&out->sources, given, "sources", pool, err)) != STATUS_OK ||
        (result = read_text(&out->filter, given, "filter", LONGEST_TERM, pool, err)) != STATUS_OK ||
        (result = read_text(&expires, given, "expires", LONGEST_NAME, pool, err)) != STATUS_OK ||
        (result = key_expiry_parse(&out->expires_at, expires, err)) != STATUS_OK)
        return result;
    return read_text(&out->rate_limit, given, "rate_limit", LONGEST_NAME, pool, err);
}

static status check_within_reach(const key_request *wanted, const route_call *call, error *err)
{
    json_object *keys;
    status result = list_within_reach(&keys, call, err);

    if (result == STATUS_OK)
        result = key_reach_check(
            key_reach_of(find_key(keys, slice_of(call->key.id))),
            (key_reach){wanted->catalogs, wanted->expires_at, wanted->rate_limit}, err);
    json_object_put(keys);
    return result;
}

status answer_create_key(http_reply *reply, const route_call *call, error *err)
{
    const catalog_address usual = {call->address.data_folder, DEFAULT_CATALOG};
    key_request wanted = {0};
    json_object *made = NULL;
    arena pool = {0};
    status result;

    if ((result = read_request_terms(&wanted, call->request.parameters, &pool, err)) == STATUS_OK &&
        (result = check_within_reach(&wanted, call, err)) == STATUS_OK &&
        (result = keys_create(&made, usual.data_folder, &wanted, err)) == STATUS_OK) {
        json_object_object_add(made, "warnings", key_warnings_find(&usual, &wanted));
        memcpy(call->http->record->made_key_id, json_member_string(made, "id"), KEY_ID_LENGTH);
        reply->code = HTTP_CREATED;
    }
    json_object_put(wanted.catalogs);
    json_object_put(wanted.channels);
    json_object_put(wanted.sources);
    arena_free(&pool);
    return http_reply_json(reply, result, made);
}

/* It takes only an id, since a whole key would end up in the audit log. */
status answer_revoke_key(http_reply *reply, const route_call *call, error *err)
{
    slice id = call->placeholders[0];
    json_object *keys = NULL;
    json_object *report = NULL;
    status result;

    if ((result = parameters_check(call->request.parameters, no_parameters, err)) == STATUS_OK &&
        (result = list_within_reach(&keys, call, err)) == STATUS_OK && find_key(keys, id) == NULL)
        result = error_set(err, STATUS_NOT_FOUND,
                           "there is no key with that id; GET /v1/keys lists the ids");
    if (result == STATUS_OK &&
        (result = keys_revoke(&report, call->address.data_folder, id, err)) == STATUS_OK)
        result = gate_refresh(call->backend->gate, err);
    json_object_put(keys);
    return http_reply_json(reply, result, report);
}
