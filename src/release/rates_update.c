#include "base/clock.h"
#include "base/http_client.h"
#include "base/url.h"
#include "base/variables.h"
#include "feed/whole_file.h"
#include "pricing/pricing_store.h"
#include "pricing/rates_fetch.h"
#include "pricing/rates_xml.h"
#include "release/alert.h"
#include "release/rates.h"

enum { LARGEST_FILE_MIB = 16, RETRIES = 2, TIMEOUT_MS = 60000 };

typedef struct rates_job {
    catalog *target;
    json_object *state;
    int64_t changed;
    bool holds_another;
} rates_job;

static status read_location(json_object **out, const char *location,
                            const rates_update_options *options, error *err)
{
    const http_request request = {
        .url = location,
        .max_size = (uint64_t)LARGEST_FILE_MIB * MIB,
        .patience = {.total_ms = TIMEOUT_MS, .retries = RETRIES, .cancelled = options->cancelled},
        .redirect_hosts = options->redirect_hosts,
    };
    http_response answer = {0};
    status result = url_has_scheme(location)
                        ? http_send(&answer, NULL, &request, err)
                        : whole_file_read(&answer.body, location, NULL, LARGEST_FILE_MIB, err);

    if (result == STATUS_OK)
        result = rates_xml_read(out, buffer_slice(&answer.body), err);
    buffer_free(&answer.body);
    return result;
}

/* A message has the location as it was written, so that it shows no variable's value. */
static status read_day(json_object **out, json_object *fetch, const rates_update_options *options,
                       error *err)
{
    const char *written = options->location;
    const char *location = written;
    arena pool = {0};
    status result = STATUS_OK;

    if (written == NULL) {
        written = json_member_string(fetch, json_member(fetch, "url") != NULL ? "url" : "path");
        result = variables_expand(&location, written, &pool, err);
    }
    if (result == STATUS_OK && (result = read_location(out, location, options, err)) != STATUS_OK) {
        char *shown =
            url_has_scheme(written) ? url_printable(written) : memory_copy_string(written);

        error_prefix(err, "%s: ", shown);
        free(shown);
    }
    arena_free(&pool);
    return result;
}

static json_object *member_or_new(json_object *state, const char *name)
{
    return json_member(state, name) != NULL ? json_member(state, name)
                                            : json_add_object(state, name);
}

static void take_rate(rates_job *job, const char *code, json_object *value)
{
    json_object *fetched = member_or_new(job->state, "fetched");

    job->changed += !slice_equals(json_slice(json_member(fetched, code)), json_slice(value));
    json_object_object_add(fetched, code, json_object_get(value));
    json_object_object_del(member_or_new(job->state, "held"), code);
}

static bool moves_too_far(json_object *state, const char *code, json_object *value)
{
    json_object *own = json_member(state, "rates");
    json_object *known = json_member(json_member(state, "fetched"), code);
    rate before;
    rate after;

    if (known == NULL)
        known = json_member(json_member(own, "values"), code);
    return rate_parse(&before, json_slice(known)) && rate_parse(&after, json_slice(value)) &&
           rates_fetch_holds(json_member(own, "fetch"), before, after);
}

static status take_day(rates_job *job, json_object *day, bool force, error *err)
{
    json_object *held = member_or_new(job->state, "held");

    if (!force && slice_compare(json_slice(json_member(day, "date")),
                                json_slice(json_member(job->state, "date"))) < 0)
        return error_set(err, STATUS_CONFLICT,
                         "these rates are of %s, and those of %s are already loaded; `aisle rates "
                         "update --force` goes back to them",
                         json_member_string(day, "date"), json_member_string(job->state, "date"));
    json_object_object_foreach (json_member(day, "rates"), code, value) {
        if (force || !moves_too_far(job->state, code, value)) {
            take_rate(job, code, value);
            continue;
        }
        job->holds_another |= !slice_equals(json_slice(json_member(held, code)), json_slice(value));
        json_object_object_add(held, code, json_object_get(value));
    }
    json_set_string(job->state, "date", json_member_string(day, "date"));
    json_set_integer(job->state, "checked_at", clock_now());
    json_set_string(job->state, "error", NULL);
    return STATUS_OK;
}

static status store(const rates_job *job, const char *author, const char *cause, error *err)
{
    json_object *state = job->state;
    status result = database_execute(
        job->target->db,
        SQL_WITH("UPDATE rate_checks SET held = ?, date = ?, checked_at = ?, error = ?",
                 sql_json(json_member(state, "held")),
                 sql_string(json_member_string(state, "date")),
                 sql_integer(json_member_integer(state, "checked_at")),
                 sql_string(json_member_string(state, "error"))),
        err);

    if (result != STATUS_OK || job->changed == 0)
        return result;
    return pricing_add_version(
        job->target,
        &(pricing_change){author, cause, .fetched_rates = json_member(state, "fetched")}, err);
}

/* The state is read again, since the download took time. */
static status commit_day(rates_job *job, json_object *day, const rates_update_options *options,
                         error *err)
{
    status result = database_begin(job->target->db, err);

    if (result != STATUS_OK)
        return result;
    json_object_put(job->state);

    char *cause = string_format("rates of %s", json_member_string(day, "date"));

    if ((result = rates_read_state(&job->state, job->target, err)) == STATUS_OK &&
        (result = take_day(job, day, options->force, err)) == STATUS_OK)
        result = store(job, options->author, cause, err);
    free(cause);
    return database_end(job->target->db, result, err);
}

/* The webhook hears of a failure once, not at every try. */
static void note_failure(const rates_job *job, const rates_update_options *options,
                         const error *failure)
{
    json_object *data;
    error ignored;

    if (options->location != NULL || (options->cancelled != NULL && *options->cancelled))
        return;
    (void)database_execute(job->target->db,
                           SQL_WITH("UPDATE rate_checks SET checked_at = ?, error = ?",
                                    sql_integer(clock_now()), sql_string(failure->message)),
                           &ignored);
    if (json_member(job->state, "error") != NULL)
        return;
    data = json_object_new_object();
    json_set_string(data, "error", failure->message);
    (void)alert_post(job->target, "rates.failed", data, options->cancelled, &ignored);
}

static status update(rates_job *job, const rates_update_options *options, error *err)
{
    json_object *own = json_member(job->state, "rates");
    json_object *day = NULL;
    status result = rates_fetch_check_base(own, err);

    if (result != STATUS_OK)
        return result;
    if (options->location == NULL && json_member(own, "fetch") == NULL)
        return error_set(
            err, STATUS_INVALID,
            "there is no pricing.rates.fetch; apply one, or run `aisle rates update FILE`");
    if ((result = read_day(&day, json_member(own, "fetch"), options, err)) != STATUS_OK ||
        (result = commit_day(job, day, options, err)) != STATUS_OK)
        note_failure(job, options, err);
    json_object_put(day);
    return result;
}

static status finish(json_object **report, rates_job *job, status result,
                     const atomic_bool *cancelled)
{
    error failure;

    *report = NULL;
    if (result == STATUS_OK) {
        *report = rates_describe(job->state);
        json_set_integer(*report, "changed", job->changed);
        if (job->holds_another && alert_post(job->target, "rates.held", rates_describe(job->state),
                                             cancelled, &failure) != STATUS_OK)
            json_set_string(*report, "webhook_error", failure.message);
    }
    json_object_put(job->state);
    catalog_close(job->target);
    return result;
}

status rates_update(json_object **report, const catalog_address *address,
                    const rates_update_options *options, error *err)
{
    rates_job job = {0};
    status result =
        catalog_open(&job.target, address->data_folder, slice_of(address->name),
                     options->location != NULL ? CATALOG_CREATE : CATALOG_EXISTING, err);

    if (result == STATUS_OK &&
        (result = rates_read_state(&job.state, job.target, err)) == STATUS_OK)
        result = update(&job, options, err);
    return finish(report, &job, result, options->cancelled);
}

static status take_held(rates_job *job, slice_list codes, error *err)
{
    json_object *held = member_or_new(job->state, "held");

    for (size_t i = 0; i < codes.count; i++) {
        currency_code code = currency_name(currency_parse(codes.items[i]));

        if (json_member(held, code.letters) == NULL)
            return error_set(err, STATUS_NOT_FOUND,
                             "no rate of \"%.*s\" is held; `aisle rates` shows those that are",
                             SLICE_ARGUMENTS(slice_excerpt(codes.items[i])));
        take_rate(job, code.letters, json_member(held, code.letters));
    }
    if (codes.count > 0)
        return STATUS_OK;
    json_object_object_foreach (held, code, value)
        take_rate(job, code, value);
    return STATUS_OK;
}

status rates_approve(json_object **report, const catalog_address *address, slice_list codes,
                     const char *author, error *err)
{
    rates_job job = {0};
    status result = catalog_open(&job.target, address->data_folder, slice_of(address->name),
                                 CATALOG_EXISTING, err);

    if (result == STATUS_OK && (result = database_begin(job.target->db, err)) == STATUS_OK) {
        if ((result = rates_read_state(&job.state, job.target, err)) == STATUS_OK &&
            (result = take_held(&job, codes, err)) == STATUS_OK)
            result = store(&job, author, "approve rates", err);
        result = database_end(job.target->db, result, err);
    }
    return finish(report, &job, result, NULL);
}
