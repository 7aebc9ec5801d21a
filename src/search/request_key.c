#include "search/request_key.h"

#include "query/filter_identity.h"
#include "search/parameter.h"

enum { MOST_LISTED = 200 };

/* The key has these as search_request_read understood them. Any other goes in as it was given, so
 * that a new parameter can cost hits, but never give a wrong one. */
static const char *const compiled[] = {
    "q",       "limit",    "facets", "filter", "sort",        "offset",
    "channel", "fields",   "group",  "relax",  "prefix",      "match",
    "explain", "variants", "slice",  "rules",  "facet_limit", "highlight",
};

static bool is_compiled(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(compiled); i++) {
        if (strcmp(compiled[i], name) == 0)
            return true;
    }
    return false;
}

static void add_caller(buffer *out, const reading *within)
{
    const bool traits[] = {within->sees_private, within->is_anonymous, within->is_operator};

    identity_add_text(out, slice_of(within->catalog->store->name));
    buffer_append_bytes(out, traits, sizeof traits);
    identity_add_number(out, within->scope_hash);
}

static void add_texts(buffer *out, slice_list texts)
{
    identity_add_number(out, texts.count);
    for (size_t i = 0; i < texts.count; i++)
        identity_add_text(out, texts.items[i]);
}

static void add_fields(buffer *out, field_list fields)
{
    identity_add_number(out, fields.count);
    for (size_t i = 0; i < fields.count; i++)
        identity_add_field(out, fields.items[i]);
}

static const search_parameter *find_known(const char *name)
{
    for (const search_parameter *known = search_parameters; known->name != NULL; known++) {
        if (strcmp(known->name, name) == 0)
            return known;
    }
    return NULL;
}

/* A parameter that searches have means the same on every route. */
static bool add_value(buffer *out, json_object *parameters, const char *name, const reading *within)
{
    arena *pool = &within->desk->pool;
    const search_parameter *known = find_known(name);
    slice_list listed = {0};
    slice text = {0};
    filter condition;
    error unused;

    if (known == NULL) {
        identity_add_text(out, json_text(json_member(parameters, name)));
    } else if (known->kind == PARAMETER_LIST) {
        if (parameter_list(&listed, parameters, name, MOST_LISTED, pool, &unused) != STATUS_OK)
            return false;
        add_texts(out, listed);
    } else if (parameter_text(&text, parameters, name, &unused) != STATUS_OK) {
        return false;
    } else if (strcmp(name, "filter") == 0) {
        if (filter_parse_in(&condition, text, reading_schema(within), pool, &unused) != STATUS_OK)
            return false;
        identity_add_filter(out, &condition, pool);
    } else {
        identity_add_text(out, text);
    }
    return strcmp(name, "cursor") != 0 || text.length == 0;
}

static bool add_parameters(buffer *out, json_object *parameters, bool skips_compiled,
                           const reading *within)
{
    arena *pool = &within->desk->pool;
    size_t start = out->length;
    size_t count = 0;

    if (!json_object_is_type(parameters, json_type_object))
        return false;

    slice *pairs = ARENA_ARRAY(pool, slice, (size_t)json_object_object_length(parameters));

    json_object_object_foreach (parameters, name, value) {
        if (skips_compiled && (value == NULL || is_compiled(name)))
            continue;
        identity_add_text(out, slice_of(name));
        if (!add_value(out, parameters, name, within))
            return false;
        pairs[count++] = identity_take(out, start, pool);
    }
    identity_add_set(out, pairs, count);
    return true;
}

static void add_counted(buffer *out, const search_request *request)
{
    identity_add_text(out, request->identity);
    add_fields(out, request->query.facets);
    identity_add_number(out, request->query.facet_limit);
}

static bool add_search(buffer *out, reading *within, json_object *parameters)
{
    search_request request;
    const engine_query *query = &request.query;
    error unused;

    if (search_request_read(&request, within, parameters, search_parameters, &unused) != STATUS_OK)
        return false;
    add_counted(out, &request);
    add_texts(out, (slice_list){request.facet_names, query->facets.count});
    add_texts(out, (slice_list){request.variant_names, query->variants.count});
    add_texts(out, request.fields.attributes);
    add_fields(out, request.highlighted);
    identity_add_number(out, request.fields.omitted);
    identity_add_number(out, request.fields.is_view);
    identity_add_number(out, query->offset);
    identity_add_number(out, query->limit);
    identity_add_number(out, query->explains);
    return add_parameters(out, parameters, true, within);
}

static bool add_searches(buffer *out, reading *within, json_object *parameters)
{
    json_object *searches = json_member(parameters, "searches");
    bool is_keyed = json_object_is_type(searches, json_type_array) &&
                    json_object_object_length(parameters) == 1 &&
                    json_length(searches) <= MOST_SEARCHES;

    for (size_t i = 0; is_keyed && i < json_length(searches); i++)
        is_keyed = add_search(out, within, json_object_array_get_idx(searches, i));
    return is_keyed;
}

bool request_key_write(buffer *out, uint64_t *view_stamp, search_service *service,
                       const read_request *request, read_kind kind)
{
    reading within;
    error unused;
    bool is_keyed = reading_begin(&within, service, request, &unused) == STATUS_OK;

    if (is_keyed) {
        *view_stamp = view_stamp_of(within.view);
        add_caller(out, &within);
        identity_add_number(out, request->shape_hash);
        if (kind == READ_SEARCH)
            is_keyed = add_search(out, &within, request->parameters);
        else if (kind == READ_SEARCHES)
            is_keyed = add_searches(out, &within, request->parameters);
        else
            is_keyed = add_parameters(out, request->parameters, false, &within);
    }
    reading_end(&within);
    return is_keyed;
}

void request_key_write_facets(buffer *out, const reading *within, const search_request *request)
{
    add_caller(out, within);
    identity_add_number(out, within->shape_hash); /* a flag may hide a field or a rule */
    add_counted(out, request);
}
