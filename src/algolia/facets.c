#include "algolia/facets.h"

#include "search/parameter.h"
#include "search/steering.h"
#include "text/value_key.h"

enum {
    MOST_NAMED = 100,
    MOST_OF_WILDCARD = 200, /* attributes */
    DEFAULT_VALUES = 100,
    MOST_VALUES = 1000,
    FEWEST_COUNTED = 32, /* which shows whether a field has numbers */
};

static status add_facet(algolia_facets *self, const reading *within, slice name, error *err)
{
    asked_facet *added = &self->items[self->count];

    for (size_t i = 0; i < self->count; i++) {
        if (slice_equals(self->items[i].of.name, name))
            return STATUS_OK;
    }

    status result = algolia_attribute_read(&added->of, within, name, err);

    if (result != STATUS_OK)
        return result;
    if (!algolia_attribute_is_countable(&added->of))
        return error_set(err, STATUS_INVALID,
                         "facets cannot list %.*s; choose an attribute such as brand",
                         SLICE_ARGUMENTS(added->of.which.name));
    self->count++;
    if (added->of.which.id == FIELD_CATEGORIES)
        return STATUS_OK;
    self->fields[self->field_count] = added->of.which;
    while (!field_equals(self->fields[added->place], added->of.which))
        added->place++;
    self->field_count += added->place == self->field_count;
    return STATUS_OK;
}

static status add_builtins(algolia_facets *self, const reading *within, error *err)
{
    static const field_id usual[] = {FIELD_BRAND, FIELD_PRICE, FIELD_AVAILABILITY};
    status result = STATUS_OK;

    for (int level = 0; result == STATUS_OK && level < CATEGORY_MAX_DEPTH; level++)
        result =
            add_facet(self, within,
                      slice_of(arena_printf(&within->desk->pool, "categories.lvl%d", level)), err);
    for (size_t i = 0; result == STATUS_OK && i < COUNT_OF(usual); i++)
        result = add_facet(self, within, field_builtin(usual[i]).name, err);
    return result;
}

static status add_all(algolia_facets *self, const reading *within, error *err)
{
    const field_schema *schema = reading_schema(within);
    slice_list names = reading_attribute_names(within);
    status result = schema->is_records ? STATUS_OK : add_builtins(self, within, err);

    self->has_wildcard = true;
    if (names.count > MOST_OF_WILDCARD)
        return error_set(err, STATUS_INVALID,
                         "facets has *, and the catalog has over %d attributes; name those that "
                         "the page shows",
                         MOST_OF_WILDCARD);
    for (size_t i = 0; result == STATUS_OK && i < names.count; i++) {
        slice name = names.items[i];

        if (field_schema_resolve(schema, name).id != FIELD_ATTRIBUTE)
            name = slice_of(
                arena_printf(&within->desk->pool, "attributes.%.*s", SLICE_ARGUMENTS(name)));
        result = add_facet(self, within, name, err);
    }
    return result;
}

status algolia_facets_read(algolia_facets *out, engine_query *search, const reading *within,
                           json_object *query, error *err)
{
    arena *pool = &within->desk->pool;
    slice_list names = {0};
    status result;

    *out = (algolia_facets){.listing.most = DEFAULT_VALUES};
    if ((result = parameter_list(&names, query, "facets", MOST_NAMED, pool, err)) != STATUS_OK ||
        (result = value_listing_read(&out->listing, query, "maxValuesPerFacet", MOST_VALUES,
                                     err)) != STATUS_OK)
        return result;

    bool has_wildcard = slice_list_has(names, SLICE("*"));
    size_t room =
        names.count + (has_wildcard ? CATEGORY_MAX_DEPTH + FIELD_ATTRIBUTE + MOST_OF_WILDCARD : 0);

    out->items = ARENA_ZEROED(pool, asked_facet, room);
    out->fields = ARENA_ARRAY(pool, field, room);
    for (size_t i = 0; result == STATUS_OK && i < names.count; i++)
        result = slice_is(names.items[i], "*") ? add_all(out, within, err)
                                               : add_facet(out, within, names.items[i], err);
    search->facets = (field_list){out->fields, out->field_count};
    search->facet_limit = MAXIMUM(out->listing.most + 1, FEWEST_COUNTED);
    return result;
}

bool asked_facet_has_numbers(const asked_facet *self)
{
    if (field_type_of(self->of.which.id) != FIELD_TYPE_TEXT)
        return false;
    for (size_t i = 0; i < self->counted.count; i++) {
        if (value_is_number(self->counted.values[i].value))
            return true;
    }
    return false;
}

/* The same search again, through the same rules and pins, for these fields' values alone. */
static status count_fully(facet_result **out, reading *within, const search_request *asked,
                          field_list fields, error *err)
{
    const name_query every_depth = {.reader = reading_analyzer(within)};
    search_request again = *asked;
    engine_result found;

    again.query.offset = 0;
    again.query.limit = 0;
    again.query.facets = fields;
    again.query.facet_limit = MOST_COUNTED_VALUES;
    again.query.facet_values = fields.items[0].id == FIELD_CATEGORIES ? &every_depth : NULL;

    status result = steering_run(&found, within, &again, err);

    if (result != STATUS_OK)
        return result;
    for (size_t i = 0; i < fields.count; i++)
        within->is_inexact |= found.facets[i].count == MOST_COUNTED_VALUES;
    *out = found.facets;
    return STATUS_OK;
}

static status count_categories(algolia_facets *self, reading *within, const search_request *asked,
                               error *err)
{
    facet_result *all = NULL;

    for (asked_facet *each = self->items; each < self->items + self->count; each++) {
        if (each->of.which.id != FIELD_CATEGORIES)
            continue;
        if (all == NULL) {
            status result = count_fully(&all, within, asked, (field_list){&each->of.which, 1}, err);

            if (result != STATUS_OK)
                return result;
            facet_values_align_paths(all, within->desk);
        }
        each->counted = *all;
    }
    return STATUS_OK;
}

static status complete_cut_lists(algolia_facets *self, reading *within, const search_request *asked,
                                 error *err)
{
    field *cut = ARENA_ARRAY(&within->desk->pool, field, self->field_count);
    size_t count = 0;
    facet_result *whole;

    for (size_t place = 0; place < self->field_count; place++) {
        const asked_facet *first = self->items;

        while (!field_equals(first->of.which, self->fields[place]))
            first++;
        if (first->counted.count == asked->query.facet_limit &&
            (self->listing.is_alphabetical || asked_facet_has_numbers(first)))
            cut[count++] = first->of.which;
    }
    if (count == 0)
        return STATUS_OK;

    status result = count_fully(&whole, within, asked, (field_list){cut, count}, err);

    for (size_t i = 0; result == STATUS_OK && i < self->count; i++) {
        for (size_t at = 0; at < count; at++) {
            if (field_equals(self->items[i].of.which, cut[at]))
                self->items[i].counted = whole[at];
        }
    }
    return result;
}

status algolia_facets_count(algolia_facets *self, reading *within, const search_request *asked,
                            const engine_result *found, error *err)
{
    for (asked_facet *each = self->items; each < self->items + self->count; each++) {
        if (each->of.which.id != FIELD_CATEGORIES)
            each->counted = found->facets[each->place];
    }

    status result = complete_cut_lists(self, within, asked, err);

    return result == STATUS_OK ? count_categories(self, within, asked, err) : result;
}
