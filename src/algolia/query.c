#include "algolia/query.h"

#include "algolia/facets.h"
#include "algolia/hit_members.h"
#include "algolia/paging.h"
#include "algolia/query_parameters.h"
#include "algolia/translation.h"
#include "base/clock.h"
#include "base/json_writer.h"
#include "search/facet_search.h"
#include "search/field_warnings.h"
#include "search/result_json.h"
#include "search/score_json.h"
#include "search/search_run.h"
#include "search/steering.h"

enum { DEFAULT_FACET_HITS = 10, MOST_FACET_HITS = 100 };

static void write_flag(buffer *out, const char *name, bool value)
{
    json_write_key(out, slice_of(name));
    json_write_raw(out, value ? SLICE("true") : SLICE("false"));
}

static void write_exhaustiveness(buffer *out, const reading *within)
{
    write_flag(out, "exhaustiveNbHits", true);
    write_flag(out, "exhaustiveTypo", !within->is_degraded);
    JSON_WRITE_KEY(out, "exhaustive");
    json_write_open(out, '{');
    write_flag(out, "nbHits", true);
    write_flag(out, "facetsCount", !within->is_inexact);
    write_flag(out, "typo", !within->is_degraded);
    json_write_close(out, '}');
}

static void append_encoded(buffer *out, slice text)
{
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.data[i];

        if (ascii_is_letter(byte) || ascii_is_digit(byte) || byte == '_' || byte == '.')
            buffer_append_byte(out, byte);
        else
            buffer_printf(out, "%%%02X", (unsigned)(unsigned char)byte);
    }
}

static void write_echo(buffer *out, json_object *query, slice typed)
{
    const char *joint = "";

    JSON_WRITE_KEY(out, "query");
    json_write_string(out, typed);
    JSON_WRITE_KEY(out, "index");
    json_write_string(out, json_slice(json_member(query, "indexName")));
    JSON_WRITE_KEY(out, "params");
    json_write_open(out, '"');
    json_object_object_foreach (query, name, value) {
        if (value == NULL || strcmp(name, "indexName") == 0)
            continue;
        buffer_printf(out, "%s%s=", joint, name); /* a known name, which needs no escape */
        append_encoded(out, json_object_is_type(value, json_type_string) ? json_slice(value)
                                                                         : json_text(value));
        joint = "&";
    }
    json_write_close(out, '"');
}

static void write_rendering(buffer *out, const search_request *request,
                            const algolia_facets *facets)
{
    JSON_WRITE_KEY(out, "renderingContent");
    json_write_open(out, '{');
    algolia_facets_write_order(out, facets);
    if (request->notes.redirect.length > 0) {
        JSON_WRITE_KEY(out, "redirect");
        json_write_open(out, '{');
        JSON_WRITE_KEY(out, "url");
        json_write_string(out, request->notes.redirect);
        json_write_close(out, '}');
    }
    json_write_close(out, '}');
}

static status write_hits(buffer *out, reading *within, const search_request *request,
                         const engine_result *found, hit_members *members, error *err)
{
    search_request extended = *request;

    members->asked = &request->query.text;
    members->finder =
        match_finder_new(reading_analyzer(within), members->asked, &within->desk->pool);
    extended.extension = (hit_extension){hit_members_write, members};
    JSON_WRITE_KEY(out, "hits");

    status result = hits_write(out, within, &extended, found, true, err);

    match_finder_free(members->finder);
    return result;
}

static status answer_hits(buffer *out, reading *within, search_request *request, json_object *query,
                          error *err)
{
    algolia_facets facets;
    hit_members members;
    engine_result found;
    paging page;
    status result;

    if ((result = paging_read(&page, &request->query, query, err)) != STATUS_OK ||
        (result = algolia_facets_read(&facets, &request->query, within, query, err)) != STATUS_OK ||
        (result = hit_members_read(&members, within, query, err)) != STATUS_OK)
        return result;
    search_prefer_popular(&request->query, within->view);

    const search_request asked = *request;

    if ((result = steering_run(&found, within, request, err)) != STATUS_OK ||
        (result = algolia_facets_count(&facets, within, &asked, &found, err)) != STATUS_OK ||
        (result = write_hits(out, within, request, &found, &members, err)) != STATUS_OK)
        return result;
    paging_write(out, &page, found.total);
    algolia_facets_write(out, &facets, within);
    write_exhaustiveness(out, within);
    write_echo(out, query, asked.text);
    write_rendering(out, request, &facets);

    /* A warning must not name an attribute that only offers beyond the key's have. */
    if (facets.has_wildcard)
        request->query.facets.count = 0;
    return STATUS_OK;
}

static status read_searched_facet(algolia_attribute *out, const reading *within, json_object *query,
                                  error *err)
{
    slice name = {0};
    status result = parameter_text(&name, query, "facet", err);

    if (result != STATUS_OK)
        return result;
    if (name.length == 0)
        return error_set(err, STATUS_INVALID,
                         "a query of the type facet needs `facet`, such as brand");
    if ((result = algolia_attribute_read(out, within, name, err)) != STATUS_OK)
        return result;
    if (algolia_attribute_is_countable(out) && field_type_of(out->which.id) != FIELD_TYPE_PRICE)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "%.*s has no list of values to search; choose an attribute such as brand",
                     SLICE_ARGUMENTS(out->which.name));
}

static void write_facet_hits(buffer *out, facet_result listed, const name_query *sought,
                             const mark_style *style, arena *pool)
{
    JSON_WRITE_KEY(out, "facetHits");
    json_write_open(out, '[');
    for (const facet_value *each = listed.values; each < listed.values + listed.count; each++) {
        json_write_open(out, '{');
        JSON_WRITE_KEY(out, "value");
        json_write_string(out, each->value);
        JSON_WRITE_KEY(out, "highlighted");
        marked_text_write(out, style, each->value, each->value,
                          name_marks(sought, each->value, pool));
        JSON_WRITE_KEY(out, "count");
        json_write_integer(out, (int64_t)each->count);
        json_write_close(out, '}');
    }
    json_write_close(out, ']');
}

static status answer_values(buffer *out, reading *within, search_request *request,
                            json_object *query, error *err)
{
    arena *pool = &within->desk->pool;
    algolia_attribute *searched = ARENA_NEW(pool, algolia_attribute);
    value_listing listing = {.most = DEFAULT_FACET_HITS};
    slice typed = SLICE("");
    facet_answer found;
    mark_style style;
    status result;

    if ((result = read_searched_facet(searched, within, query, err)) != STATUS_OK ||
        (result = value_listing_read(&listing, query, "maxFacetHits", MOST_FACET_HITS, err)) !=
            STATUS_OK ||
        (result = mark_style_read(&style, query, err)) != STATUS_OK ||
        (result = parameter_text(&typed, query, "facetQuery", err)) != STATUS_OK ||
        (result = typed_text_check(within, "facetQuery", typed, err)) != STATUS_OK)
        return result;
    request->query.facet_limit = listing.is_alphabetical || searched->level != ANY_LEVEL
                                     ? MOST_COUNTED_VALUES
                                     : listing.most;
    if ((result = facet_search_run(&found, within, request, &searched->which, typed, err)) !=
        STATUS_OK)
        return result;
    *request = found.request;
    within->is_inexact |= found.values.count == MOST_COUNTED_VALUES;

    const facet_result counted = {.values = found.values.items, .count = found.values.count};

    write_facet_hits(out, facet_values_pick(counted, searched, listing, within->desk),
                     &found.values.query, &style, pool);
    return STATUS_OK;
}

static status answer(buffer *out, reading *within, json_object *query, error *err)
{
    int64_t start = clock_microseconds();
    bool is_of_values = false;
    search_request request;
    status result;

    if ((result = algolia_parameters_check(query, err)) != STATUS_OK ||
        (result = algolia_parameters_unpack(query, err)) != STATUS_OK ||
        (result = parameter_either(&is_of_values, query, "type", "default", "facet", err)) !=
            STATUS_OK ||
        (result = translation_read(&request, within, query, err)) != STATUS_OK)
        return result;
    json_write_open(out, '{');
    result = is_of_values ? answer_values(out, within, &request, query, err)
                          : answer_hits(out, within, &request, query, err);
    if (result != STATUS_OK)
        return result;
    write_flag(out, "exhaustiveFacetsCount", !within->is_inexact);
    JSON_WRITE_KEY(out, "release");
    json_write_integer(out, within->view->release.release);
    relaxation_write(out, &request.relaxed);
    field_warnings_write(out, within, &request);
    JSON_WRITE_KEY(out, "processingTimeMS");
    json_write_integer(out, (clock_microseconds() - start) / MICROSECONDS_PER_MILLISECOND);
    json_write_close(out, '}');
    return STATUS_OK;
}

status algolia_query_answer(buffer *out, const reading *shared, json_object *query, error *err)
{
    reading within;

    reading_fork(&within, shared);

    status result = answer(out, &within, query, err);

    reading_end(&within);
    return result;
}
