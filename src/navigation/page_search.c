#include "navigation/page_search.h"

#include "base/clock.h"
#include "base/json_writer.h"
#include "query/filter_identity.h"
#include "search/parameter.h"
#include "search/search_run.h"

const search_parameter page_parameters[] = {
    {.name = "q"},
    {.name = "filter"},
    {.name = "facets"},
    {.name = "facet_limit"},
    {.name = "sort"},
    {.name = "group"},
    {.name = "variants"},
    {.name = "limit"},
    {.name = "offset"},
    {.name = "cursor"},
    {.name = "channel"},
    {.name = "view"},
    {.name = "fields"},
    {.name = "highlight"},
    {.name = "location"},
    {.name = "expand"},
    {0},
};

static bool has_products(json_object *page)
{
    return json_member(page, "search") != NULL || json_member(page, "category") != NULL ||
           json_member(page, "brand") != NULL;
}

static bool is_blank(json_object *value)
{
    return slice_trim(slice_of(json_object_get_string(value))).length == 0;
}

static bool has_words(json_object *parameters)
{
    return !is_blank(json_member(parameters, "q"));
}

static void copy_parameters(json_object *out, json_object *given)
{
    if (given == NULL)
        return;
    json_object_object_foreach (given, name, value) {
        if (!is_blank(value))
            json_object_object_add(out, name, json_object_get(value));
    }
}

/* All but the stored filter. The caller puts the result. */
static json_object *merge_parameters(json_object *stored, json_object *callers)
{
    json_object *merged = json_object_new_object();

    copy_parameters(merged, stored);
    json_object_object_del(merged, "filter");
    copy_parameters(merged, callers);

    /* Or else a filter that leaves nothing would bring what only nearly matches. */
    if (has_words(stored))
        json_set_boolean(merged, "relax", false);
    return merged;
}

/* Whether a top-level term says which values the field has, and not only which it has not. */
static bool chooses_values(const filter *all, field which)
{
    for (size_t i = 0; i < all->count; i++) {
        if (all->operands[i].kind != FILTER_NOT && filter_mentions_only(&all->operands[i], which))
            return true;
    }
    return false;
}

static status add_attachment(filter *all, json_object *value, field_id id, arena *pool, error *err)
{
    slice text = json_slice(value);
    filter terms[2] = {*all};

    if (value == NULL || chooses_values(all, field_builtin(id)))
        return STATUS_OK;

    status result = filter_any_of(&terms[1], field_builtin(id), (slice_list){&text, 1}, pool, err);

    if (result == STATUS_OK)
        *all = filter_all_of(terms, COUNT_OF(terms), pool);
    return result;
}

static status read_bounds(filter *out, const reading *within, json_object *page, error *err)
{
    arena *pool = &within->desk->pool;
    slice text = {0};
    filter stored;
    status result;

    if ((result = parameter_text(&text, json_member(page, "search"), "filter", err)) != STATUS_OK ||
        (result = reading_parse_filter(&stored, within, text, "filter", err)) != STATUS_OK)
        return result;
    *out = filter_all_of(&stored, 1, pool);
    result = add_attachment(out, json_member(page, "category"), FIELD_CATEGORIES, pool, err);
    return result == STATUS_OK
               ? add_attachment(out, json_member(page, "brand"), FIELD_BRAND, pool, err)
               : result;
}

/* No facet may look past the bounds. Their categories are also plain terms, which set off rules and
 * say whose children the facet lists. */
static void keep_within(search_request *request, const reading *within, filter bounds)
{
    arena *pool = &within->desk->pool;
    buffer *identity = &within->desk->scratch;
    filter *terms = ARENA_ARRAY(pool, filter, bounds.count + 1);
    size_t count = 0;

    terms[count++] = filter_and_fixed(request->query.condition, bounds, pool);
    for (size_t i = 0; i < bounds.count; i++) {
        if (filter_mentions_only(&bounds.operands[i], field_builtin(FIELD_CATEGORIES)))
            terms[count++] = bounds.operands[i];
    }
    request->query.condition = filter_all_of(terms, count, pool);
    buffer_clear(identity);
    identity_add_text(identity, request->identity);
    identity_add_filter(identity, &bounds, pool);
    request->identity = identity_take(identity, 0, pool);
    request->hash = slice_hash(request->identity);
}

static status read_request_of(search_request *out, reading *within, json_object *page,
                              json_object *merged, error *err)
{
    filter bounds;
    status result;

    if ((result = read_bounds(&bounds, within, page, err)) == STATUS_OK &&
        (result = search_request_read(out, within, merged, search_parameters, err)) == STATUS_OK)
        keep_within(out, within, bounds);
    return result;
}

status page_search_write(buffer *out, reading *within, json_object *page, json_object *parameters,
                         error *err)
{
    int64_t start = clock_microseconds();
    json_object *stored = json_member(page, "search");

    if (!has_products(page)) {
        json_write_raw(out, SLICE("null"));
        return STATUS_OK;
    }
    if (has_words(stored) && has_words(parameters))
        return parameter_error(err, "q",
                               "this page's search has words of its own; narrow it with `filter`");

    json_object *merged = merge_parameters(stored, parameters);
    search_request request;
    status result = read_request_of(&request, within, page, merged, err);

    if (result == STATUS_OK)
        result = search_answer(out, within, &request, start, err);
    json_object_put(merged);
    return result;
}

static status check_field(const reading *shopper, field which, error *err)
{
    if (field_equals(reading_field(shopper, which), which))
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "%.*s is private, and a page shows its search to shoppers; use another field, "
                     "or a search rule",
                     SLICE_ARGUMENTS(which.name));
}

static status check_filter(const reading *shopper, const filter *node, error *err)
{
    status result = filter_has_field(node) ? check_field(shopper, node->which, err) : STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && filter_has_operands(node) && i < node->count; i++)
        result = check_filter(shopper, &node->operands[i], err);
    return result;
}

static status check_fields(const reading *shopper, const engine_query *query, error *err)
{
    status result = check_filter(shopper, &query->condition, err);

    for (size_t i = 0; result == STATUS_OK && i < query->sort_count; i++) {
        if (!query->sort[i].by_relevance)
            result = check_field(shopper, query->sort[i].which, err);
    }
    for (size_t i = 0; result == STATUS_OK && i < query->facets.count; i++)
        result = check_field(shopper, query->facets.items[i], err);
    for (size_t i = 0; result == STATUS_OK && i < query->variants.count; i++)
        result = check_field(shopper, query->variants.items[i], err);
    return result;
}

status page_search_check(reading *within, json_object *page, error *err)
{
    json_object *merged = merge_parameters(json_member(page, "search"), NULL);
    reading editor = *within;
    search_request request;

    editor.sees_private = true;

    status result = read_request_of(&request, &editor, page, merged, err);

    if (result == STATUS_OK && !search_text_fits(within, request.text))
        result = error_set(err, STATUS_INVALID, "q has over %d words; shorten it", QUERY_MAX_WORDS);
    if (result == STATUS_OK)
        result = check_fields(within, &request.query, err);
    if (result != STATUS_OK) {
        error_prefix(err, "search: ");
        error_blame(err, "search");
    }
    json_object_put(merged);
    return result;
}
