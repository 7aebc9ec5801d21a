#include "search/facet_search.h"

#include "base/clock.h"
#include "base/json_writer.h"
#include "search/field_warnings.h"
#include "search/marks_html.h"
#include "search/parameter.h"
#include "search/score_json.h"
#include "search/search_run.h"
#include "search/steering.h"

static const search_parameter known[] = {
    {.name = "facet_query"}, {.name = "facet_limit"}, {.name = "q"},
    {.name = "match"},       {.name = "relax"},       {.name = "prefix"},
    {.name = "filter"},      {.name = "near"},        {.name = "radius"},
    {.name = "near_field"},  {.name = "group"},       {.name = "channel"},
    {.name = "location"},    {.name = "rules"},       {0},
};

status typed_text_check(reading *within, const char *parameter, slice text, error *err)
{
    if (text.length > QUERY_MAX_BYTES ||
        query_words_read(reading_analyzer(within), text, &within->desk->pool).count >
            QUERY_MAX_WORDS)
        return parameter_error(err, parameter, "%s has more than %d bytes or %d words; shorten it",
                               parameter, QUERY_MAX_BYTES, QUERY_MAX_WORDS);
    return STATUS_OK;
}

bool facet_query_loosen(name_query *query, reading *within, field which, int edits)
{
    engine *searched = within->view->engine;
    arena *pool = &within->desk->pool;

    return name_query_loosen(
        query, searched->functions->value_lexicons(searched, which, query->reader, pool), edits,
        pool);
}

void found_values_write(buffer *out, const found_values *found, arena *pool)
{
    json_write_open(out, '[');
    for (const facet_value *each = found->items; each < found->items + found->count; each++) {
        json_write_open(out, '{');
        JSON_WRITE_KEY(out, "value");
        json_write_string(out, each->value);
        JSON_WRITE_KEY(out, "count");
        json_write_integer(out, (int64_t)each->count);
        JSON_WRITE_KEY(out, "highlight");
        marks_write_html(out, each->value, each->value,
                         name_marks(&found->query, each->value, pool));
        json_write_close(out, '}');
    }
    json_write_close(out, ']');
}

static status read_field(field *out, const reading *within, slice name, error *err)
{
    status result =
        parameter_field_in(out, "field", name, reading_schema(within), &within->desk->pool, err);

    if (result != STATUS_OK)
        return result;

    field_type type = field_type_of(out->id);

    if (type == FIELD_TYPE_PRESENCE || type == FIELD_TYPE_PRICE || out->id == FIELD_TITLE)
        return parameter_error(err, "field",
                               "%.*s has no list of values to search; choose a field such as brand",
                               SLICE_ARGUMENTS(out->name));
    *out = reading_field(within, *out);
    return STATUS_OK;
}

static status find_values(facet_answer *out, reading *within, const search_request *asked,
                          error *err)
{
    bool corrects = asked->options.may_relax && within->view->settings->text.corrects &&
                    asked->query.facet_limit > 0;

    for (int edits = 0; out->values.count == 0 && edits <= (corrects ? LEXICON_MAX_EDITS : 0);
         edits++) {
        engine_result found;

        if (edits > 0 &&
            !facet_query_loosen(&out->values.query, within, asked->query.facets.items[0], edits))
            continue;
        out->request = *asked;
        out->request.query.facet_values = &out->values.query;

        status result = steering_run(&found, within, &out->request, err);

        if (result != STATUS_OK)
            return result;
        out->values.items = found.facets[0].values;
        out->values.count = found.facets[0].count;
        out->is_corrected = edits > 0 && out->values.count > 0;
    }
    return STATUS_OK;
}

status facet_search_run(facet_answer *out, reading *within, const search_request *request,
                        const field *which, slice typed, error *err)
{
    search_request asked = *request;

    asked.query.prices = within->prices;
    asked.query.limit = 0;
    asked.query.facets = (field_list){which, 1};
    *out = (facet_answer){
        .values.query = name_query_read(reading_analyzer(within), typed, &within->desk->pool)};
    return find_values(out, within, &asked, err);
}

static void write_answer(buffer *out, const reading *within, slice name, const facet_answer *found)
{
    JSON_WRITE_KEY(out, "field");
    json_write_string(out, name);
    JSON_WRITE_KEY(out, "release");
    json_write_integer(out, within->view->release.release);
    relaxation_write(out, &found->request.relaxed);
    JSON_WRITE_KEY(out, "corrected");
    json_write_raw(out, slice_of(found->is_corrected ? "true" : "false"));
    JSON_WRITE_KEY(out, "values");
    found_values_write(out, &found->values, &within->desk->pool);
    search_write_exactness(out, within);
    steering_write(out, &found->request);
    field_warnings_write(out, within, &found->request);
}

static status answer_facet(buffer *out, reading *within, json_object *parameters, slice name,
                           error *err)
{
    int64_t start = clock_microseconds();
    search_request request;
    facet_answer found;
    slice typed = SLICE("");
    field which;
    status result;

    if ((result = search_request_read(&request, within, parameters, known, err)) != STATUS_OK ||
        (result = read_field(&which, within, name, err)) != STATUS_OK ||
        (result = parameter_text(&typed, parameters, "facet_query", err)) != STATUS_OK ||
        (result = typed_text_check(within, "facet_query", typed, err)) != STATUS_OK ||
        (result = reading_choose_channel(within, request.channel, err)) != STATUS_OK ||
        (result = facet_search_run(&found, within, &request, &which, typed, err)) != STATUS_OK)
        return result;
    json_write_open(out, '{');
    write_answer(out, within, name, &found);
    search_write_time(out, start);
    json_write_close(out, '}');
    return STATUS_OK;
}

status search_facet_values(buffer *out, search_service *service, const read_request *request,
                           slice field_name, error *err)
{
    reading within;
    status result = reading_begin(&within, service, request, err);

    if (result == STATUS_OK)
        result = answer_facet(out, &within, request->parameters, field_name, err);
    reading_end(&within);
    return result;
}
