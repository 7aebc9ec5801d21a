#include "search/field_warnings.h"

#include "base/json_writer.h"
#include "base/spelling.h"
#include "model/gtin.h"
#include "model/item_noun.h"
#include "text/value_key.h"

enum { MOST_WARNINGS = 10 };

typedef struct missing_fields {
    const reading *within;
    field items[MOST_WARNINGS];
    size_t count;
    bool has_bad_gtin;
    bool has_bad_availability;
} missing_fields;

static void check_field(missing_fields *missing, field which)
{
    if (field_type_of(which.id) == FIELD_TYPE_PRICE || missing->count == MOST_WARNINGS)
        return;
    for (size_t i = 0; i < missing->count; i++) {
        if (field_equals(missing->items[i], which))
            return;
    }
    if (!reading_has_field(missing->within, which))
        missing->items[missing->count++] = which;
}

/* Values that no offer can have. */
static void check_values(missing_fields *missing, const filter *node)
{
    for (size_t i = 0; node->kind == FILTER_VALUES && i < node->count; i++) {
        slice value = slice_after(node->keys[i].low, VALUE_KEY_TEXTS.length);
        bool is_known = node->keys[i].low.length == 0; /* as for EXISTS */
        gtin unused;

        if (node->which.id == FIELD_GTIN)
            missing->has_bad_gtin |= !is_known && !gtin_parse(&unused, value);
        if (node->which.id != FIELD_AVAILABILITY)
            continue;
        for (availability state = 0; state <= AVAILABILITY_BACKORDER; state++)
            is_known |= slice_equals(value, availability_name(state));
        missing->has_bad_availability |= !is_known;
    }
}

/* A hit has some members that are no fields of an offer. */
static void check_chosen(missing_fields *missing, const reading *within, slice_list attributes)
{
    for (size_t i = 0; i < attributes.count; i++) {
        slice name = attributes.items[i];

        if (!offer_member_is_added(name) && !slice_is(name, "distance_km"))
            check_field(missing, reading_field(within, (field){FIELD_ATTRIBUTE, name}));
    }
}

static void check_filter(missing_fields *missing, const filter *node)
{
    if (filter_has_field(node))
        check_field(missing, node->which);
    check_values(missing, node);
    for (size_t i = 0; filter_has_operands(node) && i < node->count; i++)
        check_filter(missing, &node->operands[i]);
}

/* The check may cost a search, so only a better guess gets it. */
static void consider_attribute(spelling_guess *guess, slice name, const reading *within)
{
    spelling_guess better = *guess;

    spelling_consider(&better, name);
    if (better.best.data != guess->best.data &&
        (!reading_is_narrowed(within) || reading_has_field(within, (field){FIELD_ATTRIBUTE, name})))
        *guess = better;
}

static const char *warning_for(field which, slice_list attribute_names, const reading *within)
{
    spelling_guess guess = {.typed = slice_trim(which.name)};
    bool is_records = reading_schema(within)->is_records;

    if (which.id == FIELD_CATEGORIES)
        return "no offer has a category";
    if (which.id == FIELD_ATTRIBUTE) {
        if (!is_records)
            spelling_consider(&guess, SLICE("category"));
        for (field_id id = 0; id < FIELD_ATTRIBUTE; id++) {
            if (reading_field(within, field_builtin(id)).id == id)
                spelling_consider(&guess, field_builtin(id).name);
        }
        for (size_t i = 0; i < attribute_names.count; i++)
            consider_attribute(&guess, attribute_names.items[i], within);
    }
    return arena_printf(&within->desk->pool, "no %s has the field \"%.*s\"%s%.*s%s",
                        item_noun_of(is_records).one, SLICE_ARGUMENTS(slice_excerpt(guess.typed)),
                        guess.best.length > 0 ? "; did you mean " : "", SLICE_ARGUMENTS(guess.best),
                        guess.best.length > 0 ? "?" : "");
}

void field_warnings_write(buffer *out, const reading *within, const search_request *request)
{
    const engine_query *query = &request->query;
    missing_fields missing = {.within = within};

    check_filter(&missing, &query->condition);
    for (size_t i = 0; i < query->facets.count; i++)
        check_field(&missing, query->facets.items[i]);
    for (size_t i = 0; i < query->variants.count; i++)
        check_field(&missing, query->variants.items[i]);
    for (size_t i = 0; i < query->sort_count; i++) {
        if (!query->sort[i].by_relevance)
            check_field(&missing, query->sort[i].which);
    }
    if (!request->fields.is_view)
        check_chosen(&missing, within, request->fields.attributes);
    for (size_t i = 0; i < request->highlighted.count; i++) {
        field which = request->highlighted.items[i];

        if (which.id == FIELD_ATTRIBUTE && !slice_is(which.name, "attributes"))
            check_field(&missing, reading_field(within, which));
    }
    if (missing.count == 0 && !missing.has_bad_gtin && !missing.has_bad_availability &&
        request->notes.warnings.count == 0)
        return;

    slice_list names = missing.count > 0 ? reading_attribute_names(within) : (slice_list){0};

    JSON_WRITE_KEY(out, "warnings");
    json_write_open(out, '[');
    for (size_t i = 0; i < request->notes.warnings.count; i++)
        json_write_string(out, request->notes.warnings.items[i]);
    for (size_t i = 0; i < missing.count; i++)
        json_write_string(out, slice_of(warning_for(missing.items[i], names, within)));
    if (missing.has_bad_gtin)
        json_write_string(out, SLICE("the filter has a gtin that is none: a GTIN has 8, 12, 13 or "
                                     "14 digits, of which the last is a check digit"));
    if (missing.has_bad_availability)
        json_write_string(out, SLICE("the filter has an availability that is none of in_stock, "
                                     "out_of_stock, preorder and backorder"));
    json_write_close(out, ']');
}
