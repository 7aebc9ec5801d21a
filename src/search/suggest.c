/* Answers /suggest. Typos are tolerated only once nothing of any kind is found as typed. */
#include "base/clock.h"
#include "base/json_writer.h"
#include "search/completions.h"
#include "search/field_warnings.h"
#include "search/parameter.h"
#include "search/reading_location.h"
#include "search/search_run.h"
#include "text/unicode.h"

enum { DEFAULT_LIMIT = 5, MOST_LIMIT = 50 };

const search_parameter suggest_parameters[] = {
    {"q", PARAMETER_TEXT, "TEXT", "What has been typed so far."},
    {"limit", PARAMETER_INTEGER, "N", "Suggestions of each kind, from 1 to 50. Default: 5."},
    {"filter", PARAMETER_TEXT, "CONDITION", "Suggest only what finds offers that pass."},
    {"group", PARAMETER_TEXT, "product|none", "Count products, or offers."},
    {"channel", PARAMETER_TEXT, "NAME", "Suggest only what is sold there."},
    LOCATION_PARAMETER,
    {"relax", PARAMETER_BOOLEAN, NULL, "With false, tolerate no typos."},
    {0},
};

typedef struct suggestions {
    found_values completions;
    found_values popular;
    found_values brands;
    found_values categories;
    bool is_corrected;
} suggestions;

static bool has_any(const suggestions *found)
{
    return found->completions.count + found->popular.count + found->brands.count +
               found->categories.count >
           0;
}

static bool is_listed(const found_values *list, slice text)
{
    buffer wanted = {0};
    buffer listed = {0};
    bool is_found = false;

    unicode_fold_case(&wanted, text);
    for (size_t i = 0; !is_found && i < list->count; i++) {
        buffer_clear(&listed);
        unicode_fold_case(&listed, list->items[i].value);
        is_found = slice_equals(buffer_slice(&listed), buffer_slice(&wanted));
    }
    buffer_free(&wanted);
    buffer_free(&listed);
    return is_found;
}

static status add_popular(found_values *out, const suggester *self, const popular_queries *known,
                          error *err)
{
    slice_list texts = popular_queries_match(
        known, &out->query, self->limit + SUGGEST_MOST_FAILURES, &self->within->desk->pool);
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < texts.count && out->count < self->limit; i++) {
        facet_value *next = &out->items[out->count];

        if (is_listed(out, texts.items[i]))
            continue;
        next->value = texts.items[i];
        result = suggester_count(&next->count, self, next->value, FILTER_EVERYTHING, err);
        out->count += next->count > 0;
    }
    return result;
}

/* Those of the settings, and then those that were learned from searches. */
static status find_popular(found_values *out, const suggester *self, int edits, error *err)
{
    const view *of_release = self->within->view;
    const popular_queries *learned = view_popularity_queries(of_release->popularity);
    lexicon_list words = popular_queries_lexicons(of_release->settings->popular);

    if (learned != NULL)
        words.items[words.count++] = popular_queries_lexicons(learned).items[0];
    if (edits > 0 && !name_query_loosen(&out->query, words, edits, &self->within->desk->pool))
        return STATUS_OK;

    status result = add_popular(out, self, of_release->settings->popular, err);

    return result == STATUS_OK && learned != NULL ? add_popular(out, self, learned, err) : result;
}

/* A rule or a plugin may act on the very filter that choosing the value adds. */
static status count_again(uint64_t *out, const suggester *self, field which, slice value,
                          error *err)
{
    filter chosen;
    status result =
        filter_any_of(&chosen, which, (slice_list){&value, 1}, &self->within->desk->pool, err);

    return result == STATUS_OK ? suggester_count(out, self, SLICE(""), chosen, err) : result;
}

static void insert_by_count(found_values *list, facet_value added)
{
    size_t at = list->count++;

    for (; at > 0 && list->items[at - 1].count < added.count; at--)
        list->items[at] = list->items[at - 1];
    list->items[at] = added;
}

static status find_values(found_values *out, const suggester *self, field which, int edits,
                          error *err)
{
    const view *of_release = self->within->view;
    bool is_steered = of_release->settings->rules.count > 0 || of_release->plugins.count > 0;
    engine_query query = self->plain.query;
    engine_result found;
    reading trial;

    if (edits > 0 && !facet_query_loosen(&out->query, self->within, which, edits))
        return STATUS_OK;
    query.condition = suggester_condition(self, SLICE(""));
    query.facets = (field_list){&which, 1};
    query.facet_limit = is_steered ? 2 * self->limit : self->limit;
    query.facet_values = &out->query;
    trial_begin(&trial, self->within);

    status result = reading_search(&found, &trial, &query, err);

    self->within->is_inexact |= trial.is_inexact;
    for (size_t i = 0; result == STATUS_OK && i < found.facets->count && out->count < self->limit;
         i++) {
        facet_value next = found.facets->values[i];

        next.value = arena_copy(&self->within->desk->pool, next.value);
        next.value = arena_copy(&self->within->desk->pool, next.value);
        if (is_steered)
            result = count_again(&next.count, self, which, next.value, err);
        if (next.count > 0)
            insert_by_count(out, next);
    }
    trial_end(&trial);
    return result;
}

static found_values no_values(const suggester *self, slice text)
{
    arena *pool = &self->within->desk->pool;

    return (found_values){ARENA_ZEROED(pool, facet_value, self->limit), 0,
                          name_query_read(reading_analyzer(self->within), text, pool)};
}

static status find_all(suggestions *out, const suggester *self, slice text, int most_edits,
                       error *err)
{
    status result = STATUS_OK;

    *out = (suggestions){no_values(self, text), no_values(self, text), no_values(self, text),
                         no_values(self, text), false};
    for (int edits = 0; !has_any(out) && edits <= most_edits; edits++) {
        if ((result = completions_find(&out->completions, self, &text, edits, err)) != STATUS_OK ||
            (result = find_popular(&out->popular, self, edits, err)) != STATUS_OK ||
            (result = find_values(&out->brands, self, field_builtin(FIELD_BRAND), edits, err)) !=
                STATUS_OK ||
            (result = find_values(&out->categories, self, field_builtin(FIELD_CATEGORIES), edits,
                                  err)) != STATUS_OK)
            break;
        out->is_corrected = edits > 0 && has_any(out);
    }
    return result;
}

static void write_suggestions(buffer *out, const reading *within, const suggestions *found)
{
    arena *pool = &within->desk->pool;

    JSON_WRITE_KEY(out, "release");
    json_write_integer(out, within->view->release.release);
    JSON_WRITE_KEY(out, "corrected");
    json_write_raw(out, slice_of(found->is_corrected ? "true" : "false"));
    JSON_WRITE_KEY(out, "completions");
    found_values_write(out, &found->completions, pool);
    JSON_WRITE_KEY(out, "popular");
    found_values_write(out, &found->popular, pool);
    JSON_WRITE_KEY(out, "brands");
    found_values_write(out, &found->brands, pool);
    JSON_WRITE_KEY(out, "categories");
    found_values_write(out, &found->categories, pool);
    search_write_exactness(out, within);
}

static status answer_suggest(buffer *out, reading *within, json_object *parameters, error *err)
{
    int64_t start = clock_microseconds();
    suggester self = {within, .limit = DEFAULT_LIMIT};
    search_request *plain = &self.plain;
    suggestions found;
    status result;

    if ((result = parameter_between(&self.limit, parameters, "limit", 1, MOST_LIMIT, err)) !=
            STATUS_OK ||
        (result = search_request_read(plain, within, parameters, suggest_parameters, err)) !=
            STATUS_OK ||
        (result = typed_text_check(within, "q", plain->text, err)) != STATUS_OK ||
        (result = reading_choose_channel(within, plain->channel, err)) != STATUS_OK)
        return result;

    slice typed = plain->text.length > 0 ? plain->text : SLICE("");
    bool corrects = plain->options.may_relax && within->view->settings->text.corrects;

    plain->text = SLICE("");
    plain->query.prices = within->prices;
    plain->query.limit = 0;
    plain->query.sort_count = 0;
    if ((result = find_all(&found, &self, typed, corrects ? LEXICON_MAX_EDITS : 0, err)) !=
        STATUS_OK)
        return result;
    json_write_open(out, '{');
    write_suggestions(out, within, &found);
    field_warnings_write(out, within, plain);
    search_write_time(out, start);
    json_write_close(out, '}');
    return STATUS_OK;
}

status search_suggest(buffer *out, search_service *service, const read_request *request, error *err)
{
    reading within;
    status result = reading_begin(&within, service, request, err);

    if (result == STATUS_OK)
        result = answer_suggest(out, &within, request->parameters, err);
    reading_end(&within);
    return result;
}
