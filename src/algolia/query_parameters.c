#include "algolia/query_parameters.h"

#include "base/spelling.h"

static const char *const lists[] = {
    "attributesToHighlight",
    "attributesToRetrieve",
    "attributesToSnippet",
    "expand",
    "facetFilters",
    "facets",
    "numericFilters",
    "tagFilters",
    "variants",
    NULL,
};

static const char *const others[] = {
    "aroundLatLng",
    "aroundRadius",
    "distinct",
    "enableRules",
    "facet",
    "facetName",
    "facetQuery",
    "filters",
    "highlightPostTag",
    "highlightPreTag",
    "hitsPerPage",
    "indexName",
    "length",
    "location",
    "maxFacetHits",
    "maxValuesPerFacet",
    "offset",
    "page",
    "query",
    "queryType",
    "removeWordsIfNoResults",
    "restrictHighlightAndSnippetArrays",
    "snippetEllipsisText",
    "sortFacetValuesBy",
    "type",
    "typoTolerance",
    "view",
    NULL,
};

/* These are for Algolia's own reports and services, or tune what the catalog's settings decide. */
static const char *const ignored[] = {
    "allowTyposOnNumericTokens",
    "alternativesAsExact",
    "analytics",
    "analyticsTags",
    "aroundPrecision",
    "attributeCriteriaComputedByMinProximity",
    "clickAnalytics",
    "decompoundQuery",
    "enableABTest",
    "enablePersonalization",
    "enableReRanking",
    "exactOnSingleWordQuery",
    "extensions",
    "facetingAfterDistinct",
    "getRankingInfo",
    "ignorePlurals",
    "minProximity",
    "minWordSizefor1Typo",
    "minWordSizefor2Typos",
    "minimumAroundRadius",
    "naturalLanguages",
    "percentileComputation",
    "personalizationImpact",
    "queryLanguages",
    "reRankingApplyFilter",
    "relevancyStrictness",
    "removeStopWords",
    "replaceSynonymsInHighlight",
    "responseFields",
    "ruleContexts",
    "sumOrFiltersScores",
    "userToken",
    NULL,
};

typedef struct unsupported_parameter {
    const char *name;
    const char *harmless; /* the value that asks for nothing, besides an empty one */
    const char *way_out;
} unsupported_parameter;

#define SORT_BY_INDEX "name the sort in the index, as in main:price:asc"
#define USE_A_CIRCLE "give aroundLatLng and aroundRadius"
#define WEIGH_FIELDS "set the fields' weights in the catalog's search settings"

static const unsupported_parameter unsupported[] = {
    {"advancedSyntax", "false", "leave it out"},
    {"advancedSyntaxFeatures", "", "leave it out"},
    {"aroundLatLngViaIP", "false", "give aroundLatLng"},
    {"customRanking", "", SORT_BY_INDEX},
    {"disableExactOnAttributes", "", WEIGH_FIELDS},
    {"disableTypoToleranceOnAttributes", "", "set typoTolerance for the whole query"},
    {"insideBoundingBox", "", USE_A_CIRCLE},
    {"insidePolygon", "", USE_A_CIRCLE},
    {"mode", "keywordSearch", "leave it out"},
    {"optionalFilters", "", "boost offers with a search rule"},
    {"optionalWords", "", "leave it out: words are dropped when too little matches"},
    {"ranking", "", SORT_BY_INDEX},
    {"renderingContent", "", "leave it out"},
    {"restrictSearchableAttributes", "", WEIGH_FIELDS},
    {"semanticSearch", "", "leave it out"},
    {"similarQuery", "", "give query"},
    {"synonyms", "true", "leave it out: the catalog's synonyms always apply"},
    {0},
};

static bool is_among(const char *const *names, const char *name)
{
    while (*names != NULL && strcmp(*names, name) != 0)
        names++;
    return *names != NULL;
}

static status check_harmless(const unsupported_parameter *known, json_object *value, error *err)
{
    slice text =
        json_object_is_type(value, json_type_string) ? json_slice(value) : json_text(value);

    if (value == NULL || text.length == 0 || slice_is(text, "[]") || slice_is(text, "{}") ||
        slice_is(text, known->harmless))
        return STATUS_OK;
    return error_set(err, STATUS_INVALID, "Aisle does not support %s=%.*s; %s", known->name,
                     SLICE_ARGUMENTS(slice_excerpt(text)), known->way_out);
}

static status refuse_name(const char *name, error *err)
{
    const char *const *const tables[] = {lists, others, ignored};
    spelling_guess guess = {.typed = slice_of(name)};

    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const char *const *known = tables[i]; *known != NULL; known++)
            spelling_consider(&guess, slice_of(*known));
    }
    if (guess.best.length > 0)
        return error_set(err, STATUS_INVALID, "there is no parameter \"%.*s\"; did you mean %.*s?",
                         SLICE_ARGUMENTS(slice_excerpt(guess.typed)), SLICE_ARGUMENTS(guess.best));
    return error_set(err, STATUS_INVALID, "there is no parameter \"%.*s\"; leave it out",
                     SLICE_ARGUMENTS(slice_excerpt(guess.typed)));
}

status algolia_parameters_check(json_object *query, error *err)
{
    json_object_object_foreach (query, name, value) {
        const unsupported_parameter *known = unsupported;

        if (is_among(lists, name) || is_among(others, name) || is_among(ignored, name))
            continue;
        while (known->name != NULL && strcmp(known->name, name) != 0)
            known++;

        status result =
            known->name != NULL ? check_harmless(known, value, err) : refuse_name(name, err);

        if (result != STATUS_OK)
            return result;
    }
    return STATUS_OK;
}

status algolia_parameters_unpack(json_object *query, error *err)
{
    for (const char *const *name = lists; *name != NULL; name++) {
        json_object *given = json_member(query, *name);
        json_object *list;

        if (!json_object_is_type(given, json_type_string) ||
            !slice_starts_with(slice_trim(json_slice(given)), SLICE("[")))
            continue;
        if (json_parse(&list, json_slice(given), err) != STATUS_OK) {
            error_prefix(err, "%s starts like a list in JSON, but is none: ", *name);
            return STATUS_INVALID;
        }
        json_object_object_add(query, *name, list);
    }
    return STATUS_OK;
}
