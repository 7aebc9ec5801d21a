#include "search/search_request.h"

#include "query/filter_identity.h"
#include "search/highlight.h"
#include "search/parameter.h"
#include "search/plain_terms.h"
#include "search/reading_location.h"
#include "search/related.h"

enum {
    DEFAULT_FACET_LIMIT = 10,
    MOST_FACET_LIMIT = 1000,
    MOST_FACETS = 50,
    MOST_VARIANT_FIELDS = 10,
    MOST_SLICES = 1024,
};

const search_parameter search_parameters[] = {
    {"q", PARAMETER_TEXT, "TEXT", "The words to find."},
    {"match", PARAMETER_TEXT, "all|any", "Whether an offer needs all the words, or any of them."},
    {"relax", PARAMETER_BOOLEAN, NULL, "With false, never loosen a search that finds nothing."},
    {"prefix", PARAMETER_BOOLEAN, NULL, "The last word may be unfinished."},
    {"explain", PARAMETER_BOOLEAN, NULL, "Say how each hit came by its score."},
    {"filter", PARAMETER_TEXT, "CONDITION", "Such as 'brand = \"Sony\" AND price <= 500'."},
    {"near", PARAMETER_TEXT, "LAT,LON", "Nearest to this place first, with each hit's distance."},
    {"radius", PARAMETER_TEXT, "DISTANCE", "Only what is so near, such as 5km, 300m or 10mi."},
    {"near_field", PARAMETER_TEXT, "FIELD", "Which field of places, if there are several."},
    {"facets", PARAMETER_LIST, "FIELDS", "Count the hits by each of these fields."},
    {"facet_limit", PARAMETER_INTEGER, "N", "Values to list for each facet. Default: 10."},
    {"sort", PARAMETER_LIST, "FIELD:asc|desc", "The order of the hits. Default: relevance."},
    {"group", PARAMETER_TEXT, "product|none", "One hit for each product, or for each offer."},
    {"variants", PARAMETER_LIST, "FIELDS", "Add each product's values of these, for swatches."},
    {"limit", PARAMETER_INTEGER, "N", "Hits on a page, up to 1000. Default: 20."},
    {"offset", PARAMETER_INTEGER, "N", "Hits to skip, up to 10000."},
    {"cursor", PARAMETER_TEXT, "NEXT", "Go on from the `next` of the same search, to any depth."},
    {"slice", PARAMETER_TEXT, "I/N", "Only part I, from 0, of N parts of the hits."},
    {"channel", PARAMETER_TEXT, "NAME", "Whose prices to use."},
    LOCATION_PARAMETER,
    {"rules", PARAMETER_BOOLEAN, NULL, "With false, search without the rules and plugins."},
    {"view", PARAMETER_TEXT, "NAME", "How much of each hit: list, detail or a configured view."},
    {"fields", PARAMETER_LIST, "FIELDS", "Only these fields of each hit."},
    EXPAND_PARAMETER,
    {"highlight", PARAMETER_LIST, "true|FIELDS", "Add HTML with the matches in <mark>."},
    {0},
};

static status read_share(filter *out, slice typed, error *err)
{
    slice count_text = typed;
    slice number_text = {0};
    int64_t number;
    int64_t count;

    *out = FILTER_EVERYTHING;
    if (typed.length == 0)
        return STATUS_OK;
    slice_split(&number_text, &count_text, '/');
    if (!slice_to_integer(&number, number_text) || !slice_to_integer(&count, count_text) ||
        number < 0 || number >= count || count > MOST_SLICES)
        return parameter_error(err, "slice",
                               "slice is I/N, with I from 0 to N-1 and N at most %d, such as 0/4",
                               MOST_SLICES);
    *out = (filter){FILTER_SHARE, (size_t)count, .share = (size_t)number};
    return STATUS_OK;
}

static status read_condition(search_request *out, const reading *within, json_object *parameters,
                             error *err)
{
    arena *pool = &within->desk->pool;
    slice text = {0};
    slice share = {0};
    filter terms[3];
    status result;

    if ((result = parameter_text(&text, parameters, "filter", err)) != STATUS_OK ||
        (result = parameter_text(&share, parameters, "slice", err)) != STATUS_OK ||
        (result = nearness_read(&out->near, within, parameters, err)) != STATUS_OK ||
        (result = read_share(&terms[1], share, err)) != STATUS_OK ||
        (result = reading_parse_filter(&terms[0], within, text, "filter", err)) != STATUS_OK)
        return result;
    terms[2] = out->near.within;
    out->query.condition = filter_all_of(terms, COUNT_OF(terms), pool);
    return STATUS_OK;
}

static status read_sort_term(sort_term *out, slice typed, const nearness *near,
                             const reading *within, error *err)
{
    slice direction = typed;
    slice name = {0};

    slice_split(&name, &direction, ':');
    direction = slice_trim(direction);
    *out = (sort_term){.descending = slice_is_ignoring_case(direction, "desc")};
    if (slice_is_ignoring_case(slice_trim(name), "relevance") &&
        (direction.length == 0 || out->descending)) {
        out->by_relevance = true;
        return STATUS_OK;
    }
    if (slice_starts_with(name, SLICE("-")) ||
        (direction.length == 0 && memchr(name.data, ' ', name.length) != NULL) ||
        (direction.length > 0 && !out->descending && !slice_is_ignoring_case(direction, "asc")))
        return parameter_error(err, "sort",
                               "cannot sort by \"%.*s\"; write FIELD:asc or FIELD:desc",
                               SLICE_ARGUMENTS(slice_excerpt(typed)));

    status result = parameter_field_in(&out->which, "sort", name, reading_schema(within),
                                       &within->desk->pool, err);

    if (result == STATUS_OK && field_type_of(out->which.id) == FIELD_TYPE_PRESENCE)
        return parameter_error(err, "sort", "cannot sort by %.*s; choose a field such as price",
                               SLICE_ARGUMENTS(out->which.name));
    if (near->origin != NULL && (slice_is_ignoring_case(slice_trim(name), DISTANCE_NAME) ||
                                 slice_is_ignoring_case(slice_trim(name), "distance_km"))) {
        out->which = near->which;
        out->origin = near->origin;
    }
    out->which = reading_field(within, out->which);
    return result == STATUS_OK ? nearness_check_sort(near, within, out->which, err) : result;
}

static status read_sort(search_request *out, const reading *within, json_object *parameters,
                        error *err)
{
    static const sort_term by_relevance = {.by_relevance = true};
    const slice by_distance = SLICE(DISTANCE_NAME);
    arena *pool = &within->desk->pool;
    slice_list typed = {0};
    status result = parameter_list(&typed, parameters, "sort", SORT_MAX_TERMS, pool, err);

    if (typed.count == 0 && out->near.origin != NULL)
        typed = (slice_list){&by_distance, 1};

    sort_term *terms = ARENA_ARRAY(pool, sort_term, typed.count);

    out->query.sort = typed.count > 0 ? terms : &by_relevance;
    out->query.sort_count = typed.count > 0 ? typed.count : slice_trim(out->text).length > 0;
    for (size_t i = 0; result == STATUS_OK && i < typed.count; i++)
        result = read_sort_term(&terms[i], typed.items[i], &out->near, within, err);
    return result;
}

/* Fields whose values are listed. A field that is named twice counts once. */
static status read_listed(field_list *out, slice **names, const reading *within,
                          json_object *parameters, const char *name, size_t most, error *err)
{
    arena *pool = &within->desk->pool;
    slice_list typed = {0};
    status result = parameter_list(&typed, parameters, name, most, pool, err);
    field *fields = ARENA_ARRAY(pool, field, typed.count);

    *out = (field_list){fields, 0};
    *names = ARENA_ARRAY(pool, slice, typed.count);
    for (size_t i = 0; result == STATUS_OK && i < typed.count; i++) {
        size_t same = 0;
        field which;

        if ((result = parameter_field_in(&which, name, typed.items[i], reading_schema(within), pool,
                                         err)) != STATUS_OK)
            break;

        field_type type = field_type_of(which.id);

        if (type == FIELD_TYPE_PRESENCE || which.id == FIELD_TITLE ||
            (type == FIELD_TYPE_PRICE && strcmp(name, "facets") != 0))
            return parameter_error(err, name, "%s cannot list %.*s; choose a field such as color",
                                   name, SLICE_ARGUMENTS(which.name));
        fields[out->count] = reading_field(within, which);
        while (!field_equals(fields[same], fields[out->count]))
            same++;
        if (same == out->count)
            (*names)[out->count++] = typed.items[i];
    }
    return result;
}

static status read_plain(search_request *out, json_object *parameters, error *err)
{
    engine_query *query = &out->query;
    bool by_offer = false;
    status result;

    if ((result = parameter_text(&out->text, parameters, "q", err)) != STATUS_OK ||
        (result = parameter_either(&out->options.any, parameters, "match", "all", "any", err)) !=
            STATUS_OK ||
        (result = parameter_boolean(&out->options.may_relax, parameters, "relax", err)) !=
            STATUS_OK ||
        (result = parameter_boolean(&out->options.is_prefix, parameters, "prefix", err)) !=
            STATUS_OK ||
        (result = parameter_boolean(&query->explains, parameters, "explain", err)) != STATUS_OK ||
        (result = parameter_either(&by_offer, parameters, "group", "product", "none", err)) !=
            STATUS_OK ||
        (result = parameter_count(&query->limit, parameters, "limit", SEARCH_MOST_LIMIT, err)) !=
            STATUS_OK ||
        (result = parameter_count(&query->offset, parameters, "offset", SEARCH_MOST_OFFSET, err)) !=
            STATUS_OK ||
        (result = parameter_count(&query->facet_limit, parameters, "facet_limit", MOST_FACET_LIMIT,
                                  err)) != STATUS_OK ||
        (result = parameter_text(&out->channel, parameters, "channel", err)) != STATUS_OK ||
        (result = parameter_text(&out->cursor, parameters, "cursor", err)) != STATUS_OK)
        return result;
    query->by_product = !by_offer;
    if (out->text.length > QUERY_MAX_BYTES)
        return parameter_error(err, "q", "q is longer than %d bytes; shorten it", QUERY_MAX_BYTES);
    return STATUS_OK;
}

static status read_steering(search_request *out, const reading *within, json_object *parameters,
                            error *err)
{
    out->is_steered = true;

    status result = parameter_boolean(&out->is_steered, parameters, "rules", err);

    if (result != STATUS_OK || out->is_steered || within->is_operator)
        return result;
    error_write(err, "rules=false would show what rules hide; send it with an admin key");
    error_blame(err, "rules");
    return within->is_anonymous ? STATUS_DENIED : STATUS_FORBIDDEN;
}

/* By meaning and not by spelling, since a cached answer's cursor goes to every spelling. */
static void identify(search_request *out, const reading *within)
{
    const engine_query *query = &out->query;
    const bool choices[] = {out->options.any,  out->options.may_relax, out->options.is_prefix,
                            query->by_product, within->sees_private,   out->is_steered};
    slice sold_on = out->channel.length > 0 ? out->channel : reading_own_channel(within);
    buffer *made = &within->desk->scratch;

    buffer_clear(made);
    buffer_append_bytes(made, choices, sizeof choices);
    identity_add_number(made, within->scope_hash);
    identity_add_number(made, within->shape != NULL ? within->shape->flags_on : 0);
    identity_add_text(made, out->text);
    identity_add_text(made, sold_on.length > 0 ? sold_on : SLICE(CHANNEL_DEFAULT));
    identity_add_text(made, within->location);
    identity_add_filter(made, &query->condition, &within->desk->pool);
    for (const sort_term *term = query->sort; term < query->sort + query->sort_count; term++) {
        buffer_append_byte(made, (char)(term->by_relevance ? 'r' : 'a' + term->descending));
        identity_add_field(made, term->which);
        identity_add_text(made, term->origin != NULL
                                    ? (slice){(const char *)term->origin, sizeof *term->origin}
                                    : SLICE(""));
    }
    out->identity = identity_take(made, 0, &within->desk->pool);
    out->hash = slice_hash(out->identity);
}

status search_request_read(search_request *out, reading *within, json_object *parameters,
                           const search_parameter *known, error *err)
{
    engine_query *query = &out->query;
    status result;

    *out = (search_request){
        .options.may_relax = true,
        .query = {.limit = SEARCH_DEFAULT_LIMIT, .facet_limit = DEFAULT_FACET_LIMIT}};
    if ((result = parameters_check(parameters, known, err)) != STATUS_OK ||
        (result = reading_choose_location(within, parameters, err)) != STATUS_OK ||
        (result = read_plain(out, parameters, err)) != STATUS_OK ||
        (result = read_steering(out, within, parameters, err)) != STATUS_OK ||
        (result = read_condition(out, within, parameters, err)) != STATUS_OK ||
        (result = read_sort(out, within, parameters, err)) != STATUS_OK ||
        (result = read_listed(&query->facets, &out->facet_names, within, parameters, "facets",
                              MOST_FACETS, err)) != STATUS_OK ||
        (result = read_listed(&query->variants, &out->variant_names, within, parameters, "variants",
                              MOST_VARIANT_FIELDS, err)) != STATUS_OK ||
        (result = highlight_read(&out->highlighted, parameters, reading_schema(within),
                                 &within->desk->pool, err)) != STATUS_OK ||
        (result = field_choice_read(&out->fields, parameters, within->shape, reading_schema(within),
                                    &within->desk->pool, err)) != STATUS_OK ||
        (result = related_read(&out->fields, parameters, &within->desk->pool, err)) != STATUS_OK)
        return result;
    reading_choose_locations_shown(within, parameters, &out->fields, false);
    if (reading_schema(within)->is_records && query->variants.count > 0)
        return parameter_error(err, "variants", "records have no variants; use facets");
    query->by_product &= !reading_schema(within)->is_records;
    identify(out, within);
    out->shares_facets = known == search_parameters;
    return STATUS_OK;
}

void search_request_warn(search_request *request, const reading *within, const char *sentence)
{
    slice_list before = request->notes.warnings;
    slice *all = ARENA_ARRAY(&within->desk->pool, slice, before.count + 1);

    for (size_t i = 0; i < before.count; i++)
        all[i] = before.items[i];
    all[before.count] = slice_of(sentence);
    request->notes.warnings = (slice_list){all, before.count + 1};
}

bool search_text_fits(reading *within, slice text)
{
    return text.length <= QUERY_MAX_BYTES &&
           plain_terms_of(reading_analyzer(within), text, &within->desk->pool).count <=
               QUERY_MAX_WORDS;
}
