/* Compares a source's snapshot with its last release, and decides what becomes of it. */
#include "feed/rejected_rows.h"
#include "release/difference.h"
#include "release/guards.h"
#include "release/import_job.h"
#include "release/source_config.h"
#include "release/source_state.h"
#include "search/service.h"

enum { DRY_RUN_OFFERS = 5, PREVIEW_REJECTED_ROWS = 20 };

/* A source that has expired is compared with what it had. NULL also if that is damaged, since the
 * import is then its repair. */
static offer_set *open_baseline(const import_source *source, const import_job *job,
                                const offer_set *staged)
{
    const char *column = json_member(source->state, "live") != NULL ? "live" : "previous";
    offer_set *baseline = NULL;
    error ignored;

    if (json_member(source->state, column) != NULL &&
        import_job_open_snapshot(&baseline, job, source_state_file(source->state, column),
                                 &ignored) == STATUS_OK &&
        offer_set_is_supplement(baseline) != offer_set_is_supplement(staged)) {
        offer_set_release(baseline);
        baseline = NULL;
    }
    return baseline;
}

static status keep_first_offers(import_source *source, const offer_set *staged, error *err)
{
    const snapshot *stored = offer_set_snapshot(staged);
    uint32_t *order = snapshot_storage_order(stored);
    offer_reader *reader = offer_reader_new();
    const field_schema *schema = offer_set_schema(staged);
    shown_offer shown = {
        .as_record = schema->is_records && !offer_set_is_supplement(staged) ? schema : NULL};
    buffer text = {0};
    status result = STATUS_OK;

    buffer_append_byte(&text, '[');
    for (size_t i = 0; i < MINIMUM(snapshot_count(stored), DRY_RUN_OFFERS); i++) {
        if ((result = offer_read(&shown.item, reader, staged, order[i], err)) != STATUS_OK)
            break;
        shown.decimals = currency_decimals(shown.item.currency);
        shown_offer_write_json(&text, &shown);
    }
    buffer_append_byte(&text, ']');
    if (result == STATUS_OK)
        result = json_parse(&source->first_offers, buffer_slice(&text), err);
    buffer_free(&text);
    offer_reader_free(reader);
    free(order);
    return result;
}

static status keep_rejected_rows(json_object *preview, const offer_set *staged, error *err)
{
    json_object *rows = NULL;
    status result = rejected_rows_read(&rows, staged, err);

    if (json_length(rows) > PREVIEW_REJECTED_ROWS)
        json_object_array_del_idx(rows, PREVIEW_REJECTED_ROWS,
                                  json_length(rows) - PREVIEW_REJECTED_ROWS);
    json_object_object_add(preview, "rejected_rows", rows);
    return result;
}

static bool is_forced(const import_source *source, const import_job *job)
{
    return source->input == INPUT_HELD || source->input == INPUT_PREVIOUS || job->options->force;
}

static void add_requested_holds(import_source *source, const import_job *job)
{
    if (job->options->hold && source->input == INPUT_FEED)
        guards_add_reason(source->reasons, "hold", "it was imported with --hold");
    else if (!is_forced(source, job) && source->input == INPUT_FEED &&
             json_object_get_boolean(
                 json_member(json_member(source->settings, "guards"), "always_hold")))
        guards_add_reason(source->reasons, "always_hold",
                          "every import of this source is reviewed");
}

static void apply_guards(import_source *source, item_noun noun)
{
    const guard_facts facts = {json_member(source->settings, "guards"), source->report,
                               source->difference, json_member_integer(source->state, "high"),
                               noun};

    guards_check(source->reasons, &facts);
    if (slice_is(json_slice(json_member(source->state, "refused")), source->digest.digits))
        guards_add_reason(source->reasons, "refused",
                          "it has the same content as the import that was rejected or rolled back");
}

static status compare(import_source *source, const offer_set *baseline, const offer_set *staged,
                      error *err)
{
    /* Nothing is learnt from reading a first import through, unless someone is to look at it. */
    bool in_detail = !offer_set_is_supplement(staged) && source->is_new_snapshot &&
                     (baseline != NULL || json_length(source->reasons) > 0);
    status result = difference_find(&source->difference, baseline, staged, in_detail, err);

    /* A live snapshot that cannot be read must not keep its own repair out. */
    if (result == STATUS_CORRUPT && baseline != NULL)
        result = difference_find(&source->difference, NULL, staged, false, err);
    return result;
}

static bool has_no_change(json_object *difference)
{
    return json_member_integer(difference, "before") == json_member_integer(difference, "after") &&
           json_member_integer(difference, "added") + json_member_integer(difference, "changed") ==
               0;
}

static int64_t count_good_rows(json_object *staged)
{
    return json_member_integer(staged, "offers") + json_member_integer(staged, "unpublished") +
           json_member_integer(staged, "dropped");
}

/* A supplement has no writes of its own, but its stock by location overrules other sources'. */
static int64_t last_write(const import_source *source, const import_job *job,
                          const offer_set *staged)
{
    int64_t latest = json_member_integer(source->state, "written_at");

    if (!offer_set_is_supplement(staged) || !offer_set_gives_locations(staged))
        return latest;
    json_object_object_foreach (job->states, name, state) {
        if (source_config_applies_to(source->settings, name))
            latest = MAXIMUM(latest, json_member_integer(state, "written_at"));
    }
    return latest;
}

/* The same feed again still takes the place of what was written since. */
static bool overrules_writes(const import_source *source, const import_job *job,
                             const offer_set *staged)
{
    return source->input == INPUT_FEED && !source->is_not_modified &&
           last_write(source, job, staged) > json_member_integer(source->state, "imported_at");
}

/* The same offers again are the repair of a live snapshot that is damaged. */
static bool is_repair(const import_source *source, const offer_set *baseline)
{
    return source->is_new_snapshot && !snapshot_is_intact(offer_set_snapshot(baseline));
}

status import_judge(import_source *source, const import_job *job, const offer_set *staged,
                    error *err)
{
    offer_set *baseline = job->options->is_partial ? NULL : open_baseline(source, job, staged);
    bool has_baseline = baseline != NULL;
    status result =
        source->report == NULL ? stage_report_read(&source->report, staged, err) : STATUS_OK;

    source->digest = hash_text_of(difference_digest(staged));
    add_requested_holds(source, job);
    if (result == STATUS_OK)
        result = compare(source, baseline, staged, err);
    if (result == STATUS_OK && job->options->is_dry_run && !offer_set_is_supplement(staged))
        result = keep_first_offers(source, staged, err);
    if (result == STATUS_OK && source->preview != NULL)
        result = keep_rejected_rows(source->preview, staged, err);

    bool is_unchanged = result == STATUS_OK && has_baseline &&
                        json_member(source->state, "live") != NULL &&
                        has_no_change(source->difference) &&
                        !overrules_writes(source, job, staged) && !is_repair(source, baseline);

    offer_set_release(baseline);
    if (result != STATUS_OK)
        return result;
    if (!has_baseline && !is_forced(source, job) && count_good_rows(source->report) == 0)
        return error_set(err, STATUS_INVALID, "its feed has no usable %s",
                         item_noun_of(job->base.schema.is_records).many);
    if (is_unchanged) {
        source->outcome = OUTCOME_UNCHANGED;
        return STATUS_OK;
    }
    if (has_baseline && !is_forced(source, job))
        apply_guards(source, item_noun_of(job->base.schema.is_records));
    source->outcome = json_length(source->reasons) > 0 ? OUTCOME_HELD : OUTCOME_RELEASED;
    return STATUS_OK;
}

void import_judge_again(import_source *source)
{
    json_object_put(source->reasons);
    source->reasons = json_object_get(json_member(source->state, "reasons"));
    source->outcome = OUTCOME_HELD;
}
