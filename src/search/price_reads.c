#include "search/price_reads.h"

#include "base/json_writer.h"
#include "base/parallel.h"
#include "pricing/explanation.h"
#include "search/cursor.h"
#include "search/parameter.h"
#include "search/price_totals.h"
#include "search/search_run.h"

#include <inttypes.h>

enum { MOST_NAMED_CHANNELS = 1000, MOST_WARNINGS = 20 };

static status read_time(moment *out, const reading *within, json_object *parameters, error *err)
{
    slice typed = {0};
    status result = parameter_text(&typed, parameters, "at", err);

    *out = moment_make(within->now, MOMENT_INSTANT);
    if (result == STATUS_OK && typed.length > 0 && !moment_parse(out, typed))
        return parameter_error(
            err, "at", "at is a time such as 2027-06-01 or 2027-06-01T09:00:00Z, not \"%.*s\"",
            SLICE_ARGUMENTS(slice_excerpt(typed)));
    return result;
}

static price_target target_of(const reading *within, const channel *sold_on, moment time)
{
    const time_zone *zone = moment_kind_of(time) != MOMENT_INSTANT ? sold_on->zone : NULL;

    return (price_target){within->view->prices, sold_on,
                          time_zone_to_instant(zone, moment_seconds(time))};
}

static status read_target(price_target *out, const reading *within, json_object *parameters,
                          error *err)
{
    const channel *sold_on;
    slice name = {0};
    moment time;
    status result;

    if ((result = parameter_text(&name, parameters, "channel", err)) == STATUS_OK &&
        (result = reading_find_channel(&sold_on, within, name, err)) == STATUS_OK &&
        (result = read_time(&time, within, parameters, err)) == STATUS_OK)
        *out = target_of(within, sold_on, time);
    return result;
}

static status read_targets(price_run *run, const reading *within, json_object *parameters,
                           error *err)
{
    const rule_book *book = within->view->prices;
    slice_list names = {0};
    moment time;
    status result;

    if ((result = read_time(&time, within, parameters, err)) != STATUS_OK ||
        (result = parameter_list(&names, parameters, "channel", MOST_NAMED_CHANNELS,
                                 &within->desk->pool, err)) != STATUS_OK)
        return result;

    size_t count = names.count > 0 ? names.count : rule_book_channel_count(book);
    price_target *targets = ARENA_ARRAY(&within->desk->pool, price_target, count);

    run->targets = targets;
    for (size_t i = 0; i < count; i++) {
        const channel *sold_on = names.count == 0 ? rule_book_channel(book, i) : NULL;
        bool is_repeated = false;

        if (sold_on == NULL &&
            (result = reading_find_channel(&sold_on, within, names.items[i], err)) != STATUS_OK)
            return result;
        for (size_t earlier = 0; names.count > 0 && earlier < run->target_count; earlier++)
            is_repeated |= targets[earlier].channel == sold_on;
        if (!is_repeated)
            targets[run->target_count++] = target_of(within, sold_on, time);
    }
    return STATUS_OK;
}

typedef struct price_job {
    price_run run;
    price_totals *totals; /* for each worker, those of each target */
    price_csv csv;
} price_job;

static status visit_prices(void *context, size_t worker, const offer_batch *batch, size_t target,
                           const batch_prices *const *prices, error *err)
{
    price_job *job = context;
    const channel *sold_on = job->run.targets[target].channel;
    status result = batch_prices_check(prices[0], batch, sold_on, err);

    price_totals_add(&job->totals[worker * job->run.target_count + target], batch, prices[0]);
    if (result == STATUS_OK && job->csv.output != NULL)
        result = price_csv_add(&job->csv, batch, sold_on, &prices[0]->table, err);
    return result;
}

static json_object *describe_totals(price_job *job, const reading *within)
{
    json_object *report = json_object_new_object();

    json_set_integer(report, "release", within->view->release.release);

    json_object *channels = json_add_array(report, "channels");
    json_object *warnings = json_add_array(report, "warnings");

    for (size_t i = 0; i < job->run.target_count; i++) {
        const channel *sold_on = job->run.targets[i].channel;
        json_object *described = json_append_object(channels);
        price_totals *totals = &job->totals[i];

        for (size_t worker = 1; worker < job->run.workers; worker++)
            price_totals_merge(totals, &job->totals[worker * job->run.target_count + i]);
        json_set_slice(described, "channel", sold_on->name);
        json_set_string(described, "currency", currency_name(sold_on->currency).letters);
        price_totals_describe(described, totals, sold_on->decimals);
        json_set_integer(described, "without_rate", (int64_t)totals->without_rate);
        if (totals->without_rate > 0 && json_length(warnings) < MOST_WARNINGS)
            json_object_array_add(
                warnings,
                json_object_new_string(arena_printf(
                    &within->desk->pool,
                    "channel %s: %" PRIu64
                    " hidden for want of a rate, such as from %s to %s; add it under pricing.rates",
                    sold_on->name.data, totals->without_rate,
                    currency_name(totals->lacking).letters,
                    currency_name(sold_on->currency).letters)));
    }
    return report;
}

status search_all_prices(json_object **report, search_service *service, const read_request *request,
                         const export_options *csv, error *err)
{
    static const search_parameter known[] = {{.name = "channel"}, {.name = "at"}, {0}};

    /* One worker writes the rows, so that their order is always the same. */
    price_job job = {
        {.group_size = 1, .workers = csv != NULL ? 1 : parallel_cores(), visit_prices, &job},
        .csv.output = csv};
    reading within;
    status result;

    *report = NULL;
    if ((result = reading_begin(&within, service, request, err)) == STATUS_OK &&
        (result = parameters_check(request->parameters, known, err)) == STATUS_OK &&
        (result = read_targets(&job.run, &within, request->parameters, err)) == STATUS_OK) {
        engine *searched = within.view->engine;
        size_t count = job.run.workers * job.run.target_count;

        job.run.batches = searched->functions->batches(searched, &within.desk->pool);
        job.totals = ARENA_ARRAY(&within.desk->pool, price_totals, count);
        for (size_t i = 0; i < count; i++)
            job.totals[i] = PRICE_TOTALS_NONE;
        if (csv != NULL)
            price_csv_begin(&job.csv);
        result = price_csv_end(&job.csv, price_run_all(&job.run, err), err);
    }
    if (result == STATUS_OK)
        *report = describe_totals(&job, &within);
    reading_end(&within);
    return result;
}

static void write_prices(buffer *out, const engine_result *found, int decimals)
{
    json_write_open(out, '[');
    for (size_t i = 0; i < found->hit_count; i++) {
        json_write_open(out, '{');
        JSON_WRITE_KEY(out, "source");
        json_write_string(out, found->hits[i].source);
        JSON_WRITE_KEY(out, "id");
        json_write_string(out, found->hits[i].id);
        JSON_WRITE_KEY(out, "price");
        amount_write_json(out, found->hits[i].prices.price, decimals);
        JSON_WRITE_KEY(out, "regular_price");
        amount_write_json(out, found->hits[i].prices.regular, decimals);
        json_write_close(out, '}');
    }
    json_write_close(out, ']');
}

static status answer_page(buffer *out, reading *within, json_object *parameters, error *err)
{
    static const search_parameter known[] = {
        {.name = "channel"},
        {.name = "at"},
        {.name = "filter"},
        {.name = "limit"},
        {.name = "cursor"},
        {.name = "slice"},
        {0},
    };
    arena *pool = &within->desk->pool;
    search_request request;
    price_target target;
    engine_result found;
    status result;

    if ((result = search_request_read(&request, within, parameters, known, err)) != STATUS_OK ||
        (result = read_target(&target, within, parameters, err)) != STATUS_OK)
        return result;

    const filter terms[] = {request.query.condition,
                            filter_exists(field_builtin(FIELD_PRICE), pool)};
    const char *name =
        arena_copy(pool, target.channel->name).data; /* a cursor may change the view */

    request.hash ^= slice_hash(slice_of(arena_printf(
        pool, "prices %.*s", SLICE_ARGUMENTS(json_slice(json_member(parameters, "at"))))));
    request.query.condition = filter_all_of(terms, COUNT_OF(terms), pool);
    request.query.by_product = false;
    within->now = target.at;
    within->outruns_cluster = true; /* a cluster has the prices of one time only */
    if ((result = search_ask_engine(&found, within, &request, err)) != STATUS_OK)
        return result;
    json_write_open(out, '{');
    search_write_page(out, within, &request, &found);
    JSON_WRITE_KEY(out, "channel");
    json_write_string(out, slice_of(name));
    JSON_WRITE_KEY(out, "currency");
    json_write_string(out, slice_of(currency_name(within->prices->currency).letters));
    JSON_WRITE_KEY(out, "prices");
    write_prices(out, &found, within->prices->decimals);
    json_write_close(out, '}');
    return STATUS_OK;
}

status search_page_of_prices(buffer *out, search_service *service, const read_request *request,
                             error *err)
{
    reading within;
    status result = reading_begin(&within, service, request, err);

    if (result == STATUS_OK)
        result = answer_page(out, &within, request->parameters, err);
    reading_end(&within);
    return result;
}

status search_explain_price(json_object **report, search_service *service,
                            const read_request *request, slice source, slice id, error *err)
{
    static const search_parameter known[] = {{.name = "channel"}, {.name = "at"}, {0}};
    price_target target;
    reading within;
    offer item;
    status result;

    *report = NULL;
    if ((result = reading_begin(&within, service, request, err)) == STATUS_OK &&
        (result = parameters_check(request->parameters, known, err)) == STATUS_OK &&
        (result = read_target(&target, &within, request->parameters, err)) == STATUS_OK &&
        (result = view_read_offer(&item, within.view, within.desk->reader, source, id, err)) ==
            STATUS_OK)
        *report = price_explain(&target, &item);
    reading_end(&within);
    return result;
}
