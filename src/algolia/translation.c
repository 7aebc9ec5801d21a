#include "algolia/translation.h"

#include "algolia/attribute.h"
#include "algolia/index_name.h"
#include "algolia/refinements.h"
#include "search/parameter.h"

/* A parameter that is one of a few words, and which of them sets a search's own parameter. */
typedef struct switch_parameter {
    const char *name;
    const char *usual; /* with commas; the first is the default */
    const char *other;
    const char *sets;
    const char *when_usual;
    const char *when_other;
} switch_parameter;

static const switch_parameter switches[] = {
    {"queryType", "prefixLast", "prefixNone", "prefix", "true", "false"},
    {"typoTolerance", "true,min,strict", "false", "relax", "true", "false"},
    {"distinct", "true,1", "false,0", "group", "product", "none"},
    {"enableRules", "true", "false", "rules", "true", "false"},
};

static const switch_parameter word_dropping = {
    "removeWordsIfNoResults", "allOptional,firstWords,lastWords", "none", .sets = NULL};

static bool is_among(const char *words, slice typed)
{
    for (slice rest = slice_of(words), word; slice_split(&word, &rest, ',');) {
        if (slice_equals(word, typed))
            return true;
    }
    return false;
}

static status read_switch(bool *is_other, const switch_parameter *known, json_object *query,
                          error *err)
{
    slice typed = {0};
    status result = parameter_text(&typed, query, known->name, err);

    *is_other = is_among(known->other, typed);
    if (result != STATUS_OK || typed.length == 0 || *is_other || is_among(known->usual, typed))
        return result;
    return error_set(err, STATUS_INVALID, "Aisle does not support %s=%.*s; give one of %s,%s",
                     known->name, SLICE_ARGUMENTS(slice_excerpt(typed)), known->usual,
                     known->other);
}

static status add_switches(json_object *parameters, json_object *query, error *err)
{
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < COUNT_OF(switches); i++) {
        const switch_parameter *known = &switches[i];
        bool is_other;

        result = read_switch(&is_other, known, query, err);
        json_set_string(parameters, known->sets, is_other ? known->when_other : known->when_usual);
    }
    return result;
}

static void add_renamed(json_object *parameters, json_object *query)
{
    static const char *const names[][2] = {
        {"aroundLatLng", "near"}, {"location", "location"}, {"variants", "variants"},
        {"view", "view"},         {"expand", "expand"},
    };

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        json_object *given = json_member(query, names[i][0]);

        if (given != NULL)
            json_object_object_add(parameters, names[i][1], json_object_get(given));
    }
}

static status add_radius(json_object *parameters, json_object *query, arena *pool, error *err)
{
    size_t metres = 0;

    if (slice_is(json_slice(json_member(query, "aroundRadius")), "all") ||
        json_slice(json_member(query, "aroundLatLng")).length == 0)
        return STATUS_OK;

    status result = parameter_between(&metres, query, "aroundRadius", 1, INT32_MAX, err);

    if (metres > 0)
        json_set_string(parameters, "radius", arena_printf(pool, "%zum", metres));
    return result;
}

/* An offer always has its id, so that asks for nothing more. */
static void add_retrieved(json_object *parameters, slice_list names)
{
    json_object *fields = json_add_array(parameters, "fields");

    if (slice_list_has(names, SLICE("*")))
        return;
    json_object_array_add(fields, json_object_new_string("id"));
    for (size_t i = 0; i < names.count; i++) {
        if (names.items[i].data[0] != '-' && !slice_is(names.items[i], "objectID"))
            json_object_array_add(fields, json_new_slice(names.items[i]));
    }
}

static void leave_out_attribute(field_choice *fields, const reading *within, slice name)
{
    slice_list before =
        fields->attributes.count > 0 ? fields->attributes : reading_attribute_names(within);
    slice *kept = ARENA_ARRAY(&within->desk->pool, slice, before.count);
    size_t count = 0;

    for (size_t i = 0; i < before.count && !slice_is(name, "attributes"); i++) {
        if (!slice_equals(before.items[i], name))
            kept[count++] = before.items[i];
    }
    fields->attributes = (slice_list){kept, count};
    fields->is_view = true; /* the caller named none of these, and needs no warning of them */
    if (count == 0)
        fields->omitted |= 1U << FIELD_ATTRIBUTE;
}

/* The names with a minus sign before them. */
static status leave_out(field_choice *fields, const reading *within, slice_list names, error *err)
{
    for (const slice *name = names.items; name < names.items + names.count; name++) {
        algolia_attribute named;

        if (name->data[0] != '-')
            continue;
        if (algolia_attribute_read(&named, within, slice_after(*name, 1), err) != STATUS_OK)
            return STATUS_INVALID;

        /* Which is written only where some fields are chosen. */
        if (fields->omitted == 0)
            fields->omitted = 1U << FIELD_DISCOUNT_PERCENT;
        if (named.which.id == FIELD_ATTRIBUTE)
            leave_out_attribute(fields, within, named.which.name);
        else if (named.which.id > FIELD_ID)
            fields->omitted |= 1U << named.which.id;
    }
    return STATUS_OK;
}

static status read_search(search_request *out, reading *within, json_object *query,
                          json_object *parameters, error *err)
{
    arena *pool = &within->desk->pool;
    slice_list retrieved = {&SLICE("*"), 1};
    slice text = SLICE("");
    index_choice index;
    status result;

    if ((result = index_name_read(&index, within, json_slice(json_member(query, "indexName")),
                                  err)) != STATUS_OK ||
        (result = parameter_text(&text, query, "query", err)) != STATUS_OK ||
        (result = parameter_list(&retrieved, query, "attributesToRetrieve", MOST_CHOSEN_FIELDS - 1,
                                 pool, err)) != STATUS_OK ||
        (result = add_switches(parameters, query, err)) != STATUS_OK ||
        (result = add_radius(parameters, query, pool, err)) != STATUS_OK)
        return result;
    json_set_slice(parameters, "q", text);
    if (index.sort.length > 0)
        json_set_slice(parameters, "sort", index.sort);
    add_renamed(parameters, query);
    add_retrieved(parameters, retrieved);
    if ((result = search_request_read(out, within, parameters, search_parameters, err)) !=
        STATUS_OK)
        return result;
    out->text = text;
    out->channel = index.channel;
    out->shares_facets = false; /* its identity lacks the refinements */
    return leave_out(&out->fields, within, retrieved, err);
}

status translation_read(search_request *out, reading *within, json_object *query, error *err)
{
    json_object *parameters = json_object_new_object();
    status result = read_search(out, within, query, parameters, err);

    json_object_put(parameters);
    if (result != STATUS_OK ||
        (result = read_switch(&out->options.keeps_words, &word_dropping, query, err)) !=
            STATUS_OK ||
        (result = refinements_add(&out->query.condition, within, query, err)) != STATUS_OK)
        return result;
    return reading_choose_channel(within, out->channel, err);
}
