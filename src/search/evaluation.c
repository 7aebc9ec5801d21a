#include "search/evaluation.h"

#include "search/answer_key.h"
#include "search/search_run.h"
#include "store/config.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_WARNINGS = 20 };

/* Sums of the same gains in another order may differ by their rounding. */
static const double least_change = 1e-9;

/* One section `search`, and its results so far. */
typedef struct trial {
    view *view;
    measures sums;
} trial;

typedef struct evaluation {
    const evaluation_options *options;
    reading live;
    json_object *parameters;
    judged_offers offers;
    trial measured;
    trial baseline; /* without a view if nothing is compared */
    answer_key key; /* of the query being measured */
    string_table warnings;
} evaluation;

static void set_mean(json_object *out, const char *name, double sum, size_t count)
{
    json_object_object_add(out, name,
                           count > 0 ? json_object_new_double(sum / (double)count) : NULL);
}

static void warn(evaluation *self, slice sentence)
{
    if (string_table_count(&self->warnings) < MOST_WARNINGS)
        string_table_add(&self->warnings, sentence);
}

/* A query that Aisle refuses finds nothing, as it would for a shopper. */
static status search_for(engine_result *out, evaluation *self, reading *within, error *err)
{
    search_request request;
    status result = search_request_read(&request, within, self->parameters, search_parameters, err);

    request.query.limit = self->options->depth;
    if (result == STATUS_OK)
        result = search_ask_engine(out, within, &request, err);
    for (size_t i = 0; i < request.notes.warnings.count; i++)
        warn(self, request.notes.warnings.items[i]);
    if (result != STATUS_INVALID || strcmp(err->parameter, "q") != 0)
        return result;
    error_prefix(
        err, "\"%.*s\" counts as finding nothing: ", SLICE_ARGUMENTS(slice_excerpt(request.text)));
    warn(self, slice_of(err->message));
    err->parameter[0] = '\0';
    *out = (engine_result){0};
    return STATUS_OK;
}

static status measure(json_object *out, evaluation *self, trial *tried, error *err)
{
    reading template = self->live;
    reading within;
    engine_result found;

    template.view = tried->view;
    reading_fork(&within, &template);

    status result = search_for(&found, self, &within, err);

    if (result == STATUS_OK) {
        measures made = answer_key_score(&self->key, &found);

        set_mean(out, "ndcg", made.ndcg, made.scored);
        set_mean(out, "recall", made.recall, made.scored);
        json_set_integer(out, "total", (int64_t)found.total);
        tried->sums.ndcg += made.ndcg;
        tried->sums.recall += made.recall;
        tried->sums.unanswered += made.unanswered;
        tried->sums.scored += made.scored;
    }
    reading_end(&within);
    return result;
}

static status measure_queries(json_object *listed, evaluation *self, error *err)
{
    const judgments *table = self->options->table;
    const judgment *rows = table->rows.items;
    status result = STATUS_OK;

    for (size_t start = 0, end = 0; result == STATUS_OK && start < table->rows.count; start = end) {
        slice query = string_table_get(&table->queries, rows[start].query);
        json_object *entry = json_append_object(listed);

        while (end < table->rows.count && rows[end].query == rows[start].query)
            end++;
        json_set_slice(entry, "query", query);
        json_set_slice(self->parameters, "q", query);
        answer_key_take(&self->key, rows + start, end - start);
        result = measure(entry, self, &self->measured, err);
        if (result == STATUS_OK && self->baseline.view != NULL)
            result = measure(json_add_object(entry, "baseline"), self, &self->baseline, err);
        answer_key_drop(&self->key, rows + start, end - start);
    }
    return result;
}

static status open_trials(evaluation *self, error *err)
{
    const evaluation_options *options = self->options;
    catalog *store = self->live.catalog->store;
    view *live = self->live.view;
    view_name name = view_name_of(live);
    int64_t latest;
    status result = config_revision(&latest, store, err);

    if (result == STATUS_OK && options->against > latest)
        return error_set(err, STATUS_INVALID,
                         "there is no revision %" PRId64 "; `aisle config --history` lists them",
                         options->against);
    if (result == STATUS_OK)
        result = view_open_served(&self->measured.view, store, name, live, err);
    if (result == STATUS_OK && options->candidate != NULL)
        result = view_try_section(self->measured.view, store, options->candidate, err);
    if (options->against != SEARCH_LATEST)
        name.search_revision = options->against;
    if (result == STATUS_OK && (options->candidate != NULL || options->against != SEARCH_LATEST))
        result = view_open_served(&self->baseline.view, store, name, live, err);
    return result;
}

static status find_offers(evaluation *self, error *err)
{
    search_request common;
    status result;

    if ((result = search_request_read(&common, &self->live, self->parameters, search_parameters,
                                      err)) != STATUS_OK ||
        (result = reading_choose_channel(&self->live, common.channel, err)) != STATUS_OK ||
        (result = judged_offers_find(&self->offers, &self->live, self->options->table,
                                     common.query.by_product, err)) != STATUS_OK)
        return result;
    self->key = (answer_key){&self->offers, .depth = self->options->depth};
    self->key.gains =
        ARENA_ZEROED(&self->live.desk->pool, double, string_table_count(&self->offers.units));
    return STATUS_OK;
}

static void write_means(json_object *out, const measures *sums, size_t queries)
{
    set_mean(out, "ndcg", sums->ndcg, sums->scored);
    set_mean(out, "recall", sums->recall, sums->scored);
    set_mean(out, "zero_result_rate", (double)sums->unanswered, queries);
}

static void write_changes(json_object *out, json_object *by_query)
{
    int64_t helped = 0;
    int64_t hurt = 0;

    for (size_t i = 0; i < json_length(by_query); i++) {
        json_object *entry = json_object_array_get_idx(by_query, i);
        double change = json_object_get_double(json_member(entry, "ndcg")) -
                        json_object_get_double(json_member(json_member(entry, "baseline"), "ndcg"));

        set_mean(entry, "change", fabs(change) < least_change ? 0 : change, 1);
        helped += change >= least_change;
        hurt += change <= -least_change;
    }
    json_set_integer(out, "helped", helped);
    json_set_integer(out, "hurt", hurt);
}

static void write_report(json_object *out, evaluation *self, json_object *by_query)
{
    const judgments *table = self->options->table;

    json_set_integer(out, "k", (int64_t)self->options->depth);
    json_set_integer(out, "release", self->live.view->release.release);
    json_set_integer(out, "queries", (int64_t)json_length(by_query));
    json_set_integer(out, "judgments", (int64_t)table->rows.count);
    json_set_integer(out, "unrated", (int64_t)table->unrated);
    json_set_integer(out, "replaced", (int64_t)table->replaced);
    write_means(out, &self->measured.sums, json_length(by_query));
    if (self->baseline.view != NULL) {
        write_means(json_add_object(out, "baseline"), &self->baseline.sums, json_length(by_query));
        write_changes(out, by_query);
    }
    json_object_object_add(out, "by_query", json_object_get(by_query));

    json_object *missing = json_add_array(out, "missing");
    json_object *warnings = json_add_array(out, "warnings");

    for (size_t i = 0; i < string_table_count(&table->offers); i++) {
        slice name = string_table_get(&table->offers, i);

        if (self->offers.unit_of[i] == JUDGED_MISSING)
            json_object_array_add(missing, json_new_slice(slice_after(name, name.data[0] == '/')));
    }
    for (size_t i = 0; i < string_table_count(&self->warnings); i++)
        json_object_array_add(warnings, json_new_slice(string_table_get(&self->warnings, i)));
}

status evaluation_run(json_object **report, search_service *service, const read_request *request,
                      const evaluation_options *options, error *err)
{
    evaluation self = {options, .parameters = request->parameters};
    json_object *by_query = json_object_new_array();
    status result;

    *report = NULL;
    if ((result = reading_begin(&self.live, service, request, err)) == STATUS_OK &&
        (result = open_trials(&self, err)) == STATUS_OK &&
        (result = find_offers(&self, err)) == STATUS_OK &&
        (result = measure_queries(by_query, &self, err)) == STATUS_OK) {
        *report = json_object_new_object();
        write_report(*report, &self, by_query);
    }
    json_object_put(by_query);
    free(self.key.best.items);
    string_table_free(&self.warnings);
    judged_offers_free(&self.offers);
    view_release(self.measured.view);
    view_release(self.baseline.view);
    reading_end(&self.live);
    return result;
}
