#include "algolia/refinements.h"

#include "algolia/expression.h"
#include "search/parameter.h"

/* A parameter that is a list of conditions which must all hold. A list within it is of those of
 * which one must. */
typedef struct refinement_list {
    const char *name;
    status (*read_item)(filter *out, condition_maker *maker, slice item);
    bool splits_text; /* given as text, it has commas between its items */
    const char *example;
} refinement_list;

/* A minus sign negates, unless a backslash comes before it. */
static status read_signed(filter *out, condition_maker *maker, slice name, slice value)
{
    bool negates = slice_starts_with(value, SLICE("-"));
    bool is_escaped = slice_starts_with(value, SLICE("\\-"));
    status result = condition_of_value(out, maker, name, slice_after(value, negates || is_escaped));

    if (result == STATUS_OK && negates)
        *out = filter_not(*out, maker->pool);
    return result;
}

static status read_facet_filter(filter *out, condition_maker *maker, slice item)
{
    slice name = {0};

    if (memchr(item.data, ':', item.length) == NULL)
        return error_set(maker->err, STATUS_INVALID, "expected ATTRIBUTE:VALUE, as in brand:Sony");
    slice_split(&name, &item, ':');
    return read_signed(out, maker, name, item);
}

static status read_tag_filter(filter *out, condition_maker *maker, slice item)
{
    return read_signed(out, maker, TAGS_ATTRIBUTE, item);
}

/* The name comes without quotes, whatever it holds. */
static status read_numeric_filter(filter *out, condition_maker *maker, slice item)
{
    const slice range_word = SLICE(" TO ");
    size_t start = 0;

    while (start < item.length && strchr("<>=!:", item.data[start]) == NULL)
        start++;

    slice name = slice_first(item, start);
    slice rest = slice_after(item, start);
    const char *to = memmem(rest.data, rest.length, range_word.data, range_word.length);
    size_t sign_length = slice_starts_with(slice_after(rest, 1), SLICE("=")) ? 2 : 1;

    if (to == NULL || rest.data[0] != ':')
        return condition_of_number(out, maker, name, slice_first(rest, sign_length),
                                   slice_after(rest, sign_length));

    size_t before = (size_t)(to - rest.data);

    return condition_of_range(out, maker, name, slice_after(slice_first(rest, before), 1),
                              slice_after(rest, before + range_word.length));
}

static const refinement_list lists[] = {
    {"facetFilters", read_facet_filter, false, "[\"brand:Sony\", [\"color:Red\", \"color:Blue\"]]"},
    {"numericFilters", read_numeric_filter, true, "[\"price>=10\", \"price<=50\"]"},
    {"tagFilters", read_tag_filter, true, "[\"sale\", [\"new\", \"eco\"]]"},
};

typedef VECTOR(filter) filter_vector;

static status add_item(filter_vector *out, condition_maker *maker, const refinement_list *list,
                       slice item)
{
    filter made;

    if (slice_trim(item).length == 0)
        return STATUS_OK;

    status result = list->read_item(&made, maker, item);

    if (result == STATUS_OK)
        VECTOR_PUSH(out, made);
    else
        error_prefix(maker->err, "%s, in \"%.*s\": ", list->name,
                     SLICE_ARGUMENTS(slice_excerpt(item)));
    return result;
}

static status add_group(filter_vector *out, condition_maker *maker, const refinement_list *list,
                        json_object *group)
{
    filter_vector any = {0};
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < listed_count(group); i++) {
        json_object *item = listed_item(group, i);

        if (json_object_is_type(item, json_type_string))
            result = add_item(&any, maker, list, json_slice(item));
        else
            result = error_set(maker->err, STATUS_INVALID,
                               "%s is a list of texts, and of lists of texts, such as %s",
                               list->name, list->example);
    }
    if (any.count > 0)
        VECTOR_PUSH(out, conditions_join(FILTER_OR, any.items, any.count, maker->pool));
    free(any.items);
    return result;
}

static status add_list(filter_vector *out, condition_maker *maker, const refinement_list *list,
                       json_object *given)
{
    status result = STATUS_OK;

    if (list->splits_text && json_object_is_type(given, json_type_string)) {
        for (slice rest = json_slice(given), item;
             result == STATUS_OK && slice_split(&item, &rest, ',');)
            result = add_item(out, maker, list, slice_trim(item));
        return result;
    }
    for (size_t i = 0; result == STATUS_OK && i < listed_count(given); i++)
        result = add_group(out, maker, list, listed_item(given, i));
    return result;
}

static status add_expression(filter_vector *out, condition_maker *maker, json_object *query)
{
    slice text = {0};
    filter made;
    status result = parameter_text(&text, query, "filters", maker->err);

    if (result != STATUS_OK)
        return result;
    if ((result = expression_read(&made, maker, text)) == STATUS_OK)
        VECTOR_PUSH(out, made);
    else
        error_prefix(maker->err, "filters: ");
    return result;
}

/* Search rules see the category that is being browsed only in a top-level term. */
static filter add_terms(filter condition, filter all, arena *pool)
{
    filter *terms = ARENA_ARRAY(pool, filter, all.count + 1);
    size_t count = 0;

    terms[count++] = filter_and_fixed(condition, all, pool);
    for (size_t i = 0; i < all.count; i++) {
        if (filter_mentions_only(&all.operands[i], field_builtin(FIELD_CATEGORIES)))
            terms[count++] = all.operands[i];
    }
    return filter_all_of(terms, count, pool);
}

status refinements_add(filter *condition, const reading *within, json_object *query, error *err)
{
    condition_maker maker = {within, &within->desk->pool, .err = err};
    filter_vector terms = {0};
    status result = add_expression(&terms, &maker, query);

    for (size_t i = 0; result == STATUS_OK && i < COUNT_OF(lists); i++)
        result = add_list(&terms, &maker, &lists[i], json_member(query, lists[i].name));

    filter all = filter_all_of(terms.items, terms.count, maker.pool);

    if (all.count > 0)
        *condition = add_terms(*condition, all, maker.pool);
    free(terms.items);
    return result;
}
