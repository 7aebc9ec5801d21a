#include "feed/record_reader.h"

#include "base/utf8_text.h"
#include "feed/json_record.h"
#include "feed/stage_worker.h"

/* Names that never come again must not pile up in a reader that runs for months. */
enum { MOST_REMEMBERED_NAMES = 10000 };

/* What reads records of one dialect. */
typedef struct lane {
    recipe rules;
    name_registry registry;
    stage_worker worker;
    bool is_started;
} lane;

struct record_reader {
    stage_options options;
    feed_settings settings;
    currency assumed;
    lane common;
    lane exact;
    lane *last;
    arena pool;
};

status record_reader_open(record_reader **out, const record_options *options, error *err)
{
    record_reader *self = NEW(record_reader);
    status result = feed_settings_read(&self->settings, options->settings, NULL, &self->pool, err);

    self->options.source = arena_copy(&self->pool, options->source).data;
    self->options.settings = options->settings;
    *out = result == STATUS_OK ? self : NULL;
    if (result != STATUS_OK)
        record_reader_free(self);
    return result;
}

static void stop_lane(lane *which)
{
    if (!which->is_started)
        return;
    stage_worker_free(&which->worker);
    string_table_free(&which->registry.names);
    which->is_started = false;
}

void record_reader_free(record_reader *self)
{
    if (self == NULL)
        return;
    stop_lane(&self->common);
    stop_lane(&self->exact);
    arena_free(&self->pool);
    free(self);
}

status record_reader_set_terms(record_reader *self, const record_terms *terms, error *err)
{
    self->assumed = terms->currency;
    if (self->settings.knows_schema &&
        field_schema_equals(&self->settings.rules.declared.schema, &terms->schema))
        return STATUS_OK;
    stop_lane(&self->common);
    stop_lane(&self->exact);

    status result = feed_settings_read(&self->settings, self->options.settings, &terms->schema,
                                       &self->pool, err);

    self->settings.knows_schema = result == STATUS_OK;
    self->common.rules = self->settings.rules;
    evidence_settle_notations(&self->common.rules, &(evidence){0}, &self->settings);
    self->exact.rules = self->common.rules;
    self->exact.rules.dialect = &aisle_json_dialect;
    return result;
}

const field_schema *record_reader_schema(const record_reader *self)
{
    return &self->settings.rules.declared.schema;
}

static row_list *start_record(record_reader *self, lane *which)
{
    currency configured = self->settings.rules.currency;

    if (string_table_count(&which->registry.names) > MOST_REMEMBERED_NAMES)
        stop_lane(which);
    if (!which->is_started) {
        which->registry = (name_registry){.mutex = PTHREAD_MUTEX_INITIALIZER};
        stage_worker_start(&which->worker, &self->options, &which->rules, &self->settings.edits,
                           &which->registry);
        which->is_started = true;
    }
    which->rules.currency = configured != CURRENCY_NONE ? configured : self->assumed;
    which->worker.shaper.result = STATUS_OK;
    rows_clear(&which->worker.rows);
    self->last = which;
    return &which->worker.rows;
}

static status refuse(remark said, error *err)
{
    slice name = remark_subject(said).length > 0 ? remark_subject(said) : SLICE("the record");

    if (said.value.length == 0)
        return error_set(err, STATUS_INVALID, "%.*s %s", SLICE_ARGUMENTS(name),
                         fault_reason(said.kind));
    return error_set(err, STATUS_INVALID, "%.*s \"%.*s\" %s", SLICE_ARGUMENTS(name),
                     SLICE_ARGUMENTS(slice_excerpt(said.value)), fault_reason(said.kind));
}

/* One record cannot show its column's notation. A bare `2.450` is how programs write decimals. */
static status check_notations(const offer_maker *maker, const recipe *rules, error *err)
{
    for (role_set roles = maker->clues.ambiguous; roles != 0;) {
        role which = role_set_take(&roles);
        slice declared = maker->ambiguous_fields[which];
        amount plain;

        if (rules->notations[which] == NOTATION_UNKNOWN &&
            !amount_parse(&plain, maker->ambiguous[which]))
            return error_set(
                err, STATUS_INVALID,
                "%.*s \"%.*s\" can be read in two ways; write it like %s, or give a "
                "live source a `locale`",
                SLICE_ARGUMENTS(declared.length > 0 ? declared : slice_of(role_name(which))),
                SLICE_ARGUMENTS(slice_excerpt(maker->ambiguous[which])),
                (ROLE_BIT(which) & ROLES_OF_DATES) != 0 ? "2027-06-01" : "1299.50");
    }
    return STATUS_OK;
}

static status check_text(const row_list *rows, error *err)
{
    size_t bytes = 0;

    for (size_t i = 0; i < rows->fields.count; i++) {
        const record_field *item = &rows->fields.items[i];
        slice name = string_table_get(&rows->names, item->name);

        if ((bytes += item->value.length) > RECORD_MAX_BYTES)
            return error_set(err, STATUS_INVALID, "the record is over 1 MiB; shorten it");
        if (!utf8_is_text(item->value) || !utf8_is_text(name))
            return error_set(err, STATUS_INVALID,
                             "%.*s is not UTF-8, or has a zero byte; convert it",
                             SLICE_ARGUMENTS(slice_excerpt(name)));
    }
    return STATUS_OK;
}

/* `so_far` is how adding the row went. */
static status finish_record(offer *out, bool *is_kept, lane *which, status so_far, error *err)
{
    stage_worker *worker = &which->worker;
    const offer_maker *maker = &worker->maker;

    *out = OFFER_EMPTY;
    *is_kept = false;
    if (so_far != STATUS_OK || check_text(&worker->rows, err) != STATUS_OK)
        return STATUS_INVALID;
    if (worker->rows.rows.items[0].kind != FAULT_NONE)
        return refuse((remark){worker->rows.rows.items[0].kind, .about = ROLE_COUNT}, err);

    verdict outcome = stage_worker_judge_row(out, worker);

    if (worker->shaper.result != STATUS_OK)
        return error_set(err, STATUS_INVALID, "%s", worker->shaper.failure.message);
    if (outcome == VERDICT_REJECTED)
        return refuse(maker->remarks.items[maker->remarks.count - 1], err);
    if (outcome != VERDICT_OFFER)
        return STATUS_OK;
    if (out->price != AMOUNT_NONE && out->currency == CURRENCY_NONE)
        return error_set(err, STATUS_INVALID,
                         "the price names no currency, and the catalog has none yet; add "
                         "`currency`, or set catalog.currency");
    out->source = worker->edited.source;

    status result = check_notations(maker, &which->rules, err);

    *is_kept = result == STATUS_OK;
    return result;
}

static bool is_exported(json_object *object)
{
    static const char *const always[] = {"categories", "price", "currency", "availability",
                                         "attributes"};

    for (size_t i = 0; i < COUNT_OF(always); i++) {
        if (!json_object_object_get_ex(object, always[i], NULL))
            return false;
    }
    return true;
}

static bool has_only_own_names(json_object *object)
{
    json_object_object_foreach (object, name, value) {
        bool is_nested = json_object_is_type(value, json_type_object) ||
                         (json_length(value) > 0 &&
                          json_object_is_type(listed_item(value, 0), json_type_object));

        if (strcmp(name, "attributes") == 0 || strcmp(name, "stock_by_location") == 0) {
            if (value != NULL && !json_object_is_type(value, json_type_object))
                return false;
        } else if (is_nested || field_resolve(slice_of(name)).id == FIELD_ATTRIBUTE ||
                   strcmp(name, "category") == 0) {
            return false;
        }
    }
    return true;
}

status record_read_json(offer *out, bool *is_kept, record_reader *self, json_object *object,
                        error *err)
{
    bool is_object = json_object_is_type(object, json_type_object);
    bool is_exact = is_object && !recipe_is_for_records(&self->common.rules) &&
                    self->settings.rules.map_count == 0 && is_exported(object) &&
                    has_only_own_names(object);
    lane *which = is_exact ? &self->exact : &self->common;
    row_list *rows = start_record(self, which);
    status result = is_object ? json_add_row(rows, object, err)
                              : refuse((remark){FAULT_BAD_JSON, .about = ROLE_COUNT}, err);

    return finish_record(out, is_kept, which, result, err);
}

status record_reader_check_values(const record_reader *self, error *err)
{
    static const char *const advice[FAULT_COUNT] = {
        [FAULT_BAD_OTHER_PRICE] = "is not an amount in the price's currency; write it like 19.99",
        [FAULT_BAD_SALE_DATE] = "is not a date; write it like 2027-06-01",
        [FAULT_BAD_DATE] = "is not a date; write it like 2027-06-01",
        [FAULT_BAD_NUMBER] = "is not a number; write it like 12",
        [FAULT_LONG_LOCATION] = "names a store in over 255 bytes; shorten it",
        [FAULT_BAD_AVAILABILITY] = "is unknown; use in_stock, out_of_stock, preorder or backorder",
        [FAULT_BAD_GTIN] = "has the wrong length or check digit; correct it or leave it out",
        [FAULT_ROUNDED_GTIN] = "was rounded by a spreadsheet; give all its digits",
        [FAULT_ONLY_SALE_PRICE] = "needs a price beside it; give one, or remove both",
    };
    const offer_maker *maker = &self->last->worker.maker;

    for (size_t i = 0; i < maker->remarks.count; i++) {
        remark said = maker->remarks.items[i];

        if (advice[said.kind] != NULL)
            return error_set(err, STATUS_INVALID, "%s \"%.*s\" %s", role_name(said.about),
                             SLICE_ARGUMENTS(slice_excerpt(said.value)), advice[said.kind]);
    }
    return STATUS_OK;
}
