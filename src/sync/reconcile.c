#include "sync/reconcile.h"

#include "base/clock.h"
#include "feed/characters.h"
#include "release/guards.h"
#include "sync/key_spool.h"
#include "sync/live_open.h"
#include "sync/row_copier.h"

/* All that stays in memory of an offer. The lowest bit of `content` is set once its row is seen. */
typedef struct fingerprint {
    uint64_t id;
    uint64_t content;
} fingerprint;

enum { IS_SEEN = 1, KEYS_PER_READ = 4096 };

typedef struct comparison {
    live_run *run;
    row_copier copier;
    VECTOR(fingerprint) offers;
    key_spool stored;    /* the offers' ids */
    key_spool differing; /* keys of rows */
    key_spool missing;   /* ids of offers that have no row */
    int64_t rows;
    int64_t keyless; /* rows with no id */
    drift_tally suspected;
    drift_tally repaired;
    buffer scratch;
} comparison;

static int compare_ids(const void *left, const void *right)
{
    return COMPARE(((const fingerprint *)left)->id, ((const fingerprint *)right)->id);
}

static fingerprint *find_offer(const comparison *self, slice id)
{
    if (self->offers.count == 0)
        return NULL;
    return bsearch(&(fingerprint){.id = slice_hash(id)}, self->offers.items, self->offers.count,
                   sizeof(fingerprint), compare_ids);
}

static status note_offer(void *context, const offer *item, error *err)
{
    comparison *self = context;

    if (live_run_is_stopping(self->run))
        return run_stopped(err);
    VECTOR_PUSH(
        &self->offers,
        (fingerprint){slice_hash(item->id), offer_hash(item, &self->scratch) & ~(uint64_t)IS_SEEN});
    return key_spool_add(&self->stored, item->id, err);
}

static status note_offers(comparison *self, error *err)
{
    offer_reader *reader = offer_reader_new();
    view *stored;
    status result = live_run_view(&stored, self->run, err);

    if (result == STATUS_OK && stored != NULL)
        result =
            view_walk(stored, slice_of(live_run_source(self->run)), reader, note_offer, self, err);
    offer_reader_free(reader);
    view_release(stored);
    memory_sort(self->offers.items, self->offers.count, sizeof(fingerprint), compare_ids);
    return result;
}

static status compare_row(void *context, const query_row *row, error *err)
{
    comparison *self = context;

    self->rows++;
    if (row->rejection != NULL && row->id.length > 0) {
        self->suspected.rejected++;
        return key_spool_add(&self->differing, row->key, err);
    }
    self->keyless += row->rejection != NULL;
    if (row->item == NULL)
        return STATUS_OK;

    fingerprint *known = find_offer(self, row->id);

    if (known != NULL) {
        known->content |= IS_SEEN;
        if (known->content == (offer_hash(row->item, &self->scratch) | IS_SEEN))
            return STATUS_OK;
    }
    drift_tally_add(&self->suspected, known != NULL ? DRIFT_CHANGED : DRIFT_ADDED, row->id);
    return key_spool_add(&self->differing, row->key, err);
}

static status note_key(void *context, const slice *values, error *err)
{
    comparison *self = context;

    self->rows++;
    if (live_run_is_stopping(self->run))
        return run_stopped(err);
    if (characters_trim(values[0]).length > 0)
        return key_spool_add(&self->differing, values[0], err);
    self->keyless++;
    return STATUS_OK;
}

static status find_missing(comparison *self, error *err)
{
    status result = STATUS_OK;

    while (result == STATUS_OK && self->stored.count > 0) {
        slice_list ids;

        result = key_spool_take(&ids, &self->stored, KEYS_PER_READ, err);
        for (size_t i = 0; result == STATUS_OK && i < ids.count; i++) {
            const fingerprint *known = find_offer(self, ids.items[i]);

            if (known != NULL && (known->content & IS_SEEN) != 0)
                continue;
            drift_tally_add(&self->suspected, DRIFT_REMOVED, ids.items[i]);
            result = key_spool_add(&self->missing, ids.items[i], err);
        }
    }
    return result;
}

/* With nothing to compare with, the keys are enough. */
static status compare(comparison *self, bool is_dry_run, error *err)
{
    status result = note_offers(self, err);

    if (result != STATUS_OK)
        return result;
    result = self->offers.count == 0 && !is_dry_run
                 ? row_query_list_keys(&self->copier.query, note_key, self, err)
                 : row_query_read_all(&self->copier.query, compare_row, self, err);
    return result == STATUS_OK ? find_missing(self, err) : result;
}

/* Only the guards on counts apply, and only to what would be removed. */
static void check_guards(json_object *reasons, const comparison *self)
{
    json_object *settings = json_member(live_run_settings(self->run), "guards");
    const int64_t *counts = self->suspected.counts;
    int64_t before = (int64_t)self->offers.count;
    const field_schema *schema;
    error unused;

    if (counts[DRIFT_REMOVED] == 0)
        return;

    bool of_records =
        live_run_schema(&schema, self->run, &unused) == STATUS_OK && schema->is_records;

    guards_check_removal(
        reasons, settings,
        (guard_counts){.before = before,
                       .high = before,
                       .after = before + counts[DRIFT_ADDED] - counts[DRIFT_REMOVED],
                       .removed = counts[DRIFT_REMOVED]},
        item_noun_of(of_records));
}

static status repair(comparison *self, key_spool *keys, bool keeps_offers, error *err)
{
    const copy_options options = {.tally = &self->repaired, .keeps_offers = keeps_offers};
    status result = STATUS_OK;

    while (result == STATUS_OK && keys->count > 0) {
        slice_list batch;

        if ((result = key_spool_take(&batch, keys, live_run_batch_size(self->run), err)) ==
            STATUS_OK)
            result = row_copier_copy(&self->copier, batch, options, err);
    }
    return result;
}

static void write_report(json_object *report, const comparison *self, bool is_dry_run)
{
    static const char *const names[DRIFT_KINDS] = {"added", "changed", "removed"};
    const drift_tally *tally = is_dry_run ? &self->suspected : &self->repaired;
    bool is_held = json_length(json_member(report, "reasons")) > 0;
    json_object *examples = json_add_object(report, "examples");
    const char *verdict = "in_step";

    json_set_integer(report, "rows", self->rows);
    json_set_integer(report, "rejected", self->keyless + tally->rejected);
    for (size_t kind = 0; kind < DRIFT_KINDS; kind++) {
        const string_table *ids =
            &(kind == DRIFT_REMOVED && is_held ? &self->suspected : tally)->examples[kind];
        json_object *list = json_add_array(examples, names[kind]);

        json_set_integer(report, names[kind],
                         kind == DRIFT_REMOVED && is_held ? 0 : tally->counts[kind]);
        for (size_t i = 0; i < string_table_count(ids); i++)
            json_object_array_add(list, json_new_slice(string_table_get(ids, i)));
        if (tally->counts[kind] > 0)
            verdict = is_dry_run ? "drifted" : "repaired";
    }
    json_set_integer(report, "held", is_held ? self->suspected.counts[DRIFT_REMOVED] : 0);
    json_set_string(report, "status", is_held ? "held" : verdict);
}

static status compare_and_repair(json_object *reasons, comparison *self, reconcile_options options,
                                 error *err)
{
    status result = row_copier_open(&self->copier, self->run, err);

    self->stored.folder = self->differing.folder = self->missing.folder = self->copier.folder;
    if (result != STATUS_OK || (result = compare(self, options.is_dry_run, err)) != STATUS_OK)
        return result;
    if (!options.is_forced)
        check_guards(reasons, self);
    if (options.is_dry_run || (result = repair(self, &self->differing, true, err)) != STATUS_OK ||
        json_length(reasons) > 0)
        return result;
    return repair(self, &self->missing, false, err);
}

status reconcile_source(json_object **report, live_run *run, reconcile_options options, error *err)
{
    comparison self = {.run = run};

    *report = json_object_new_object();
    json_set_string(*report, "source", live_run_source(run));
    json_set_string(*report, "status", NULL);

    status result = compare_and_repair(json_add_array(*report, "reasons"), &self, options, err);

    write_report(*report, &self, options.is_dry_run);
    json_set_time(*report, "at", clock_now());
    if (result != STATUS_OK) {
        live_run_hide_secrets(run, err);
        json_set_string(*report, "status", "failed");
    }
    json_set_string(*report, "error", result != STATUS_OK ? err->message : NULL);
    key_spool_free(&self.stored);
    key_spool_free(&self.differing);
    key_spool_free(&self.missing);
    row_copier_close(&self.copier);
    drift_tally_free(&self.suspected);
    drift_tally_free(&self.repaired);
    free(self.offers.items);
    buffer_free(&self.scratch);
    return result;
}

status reconcile_record(live_run *run, json_object *report, const char *load, error *err)
{
    return database_execute(
        live_run_catalog(run)->db,
        SQL_WITH("UPDATE sources SET reconciliation = ?, reconciled_at = ?,"
                 " loaded = coalesce(?, loaded) WHERE name = ? AND NOT is_retired",
                 sql_json(report), sql_integer(clock_now()), sql_string(load),
                 sql_string(live_run_source(run))),
        err);
}
