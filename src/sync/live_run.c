#include "base/clock.h"
#include "model/offer_copy.h"
#include "release/catalog_config.h"
#include "release/source_state.h"
#include "sync/live_parts.h"

#include <unistd.h>

enum { NAP_MICROSECONDS = 20000 };

const char *live_run_source(const live_run *run)
{
    return run->source;
}

const char *live_run_identity(const live_run *run)
{
    return run->identity;
}

json_object *live_run_settings(const live_run *run)
{
    return run->settings;
}

json_object *live_run_checkpoint(const live_run *run)
{
    return run->checkpoint;
}

bool live_run_is_stopping(const live_run *run)
{
    return atomic_load(&run->signals->is_stopping) || atomic_load(&run->is_abandoned);
}

bool live_run_sleep(live_run *run, int64_t milliseconds)
{
    int64_t until = clock_microseconds() + milliseconds * MICROSECONDS_PER_MILLISECOND;

    for (int64_t left; !live_run_is_stopping(run) && (left = until - clock_microseconds()) > 0;)
        usleep((useconds_t)MINIMUM(left, NAP_MICROSECONDS));
    return !live_run_is_stopping(run);
}

size_t live_run_batch_size(const live_run *run)
{
    return run->limits.batch_size;
}

int64_t live_run_batch_wait(const live_run *run)
{
    return run->limits.batch_wait;
}

/* Once for each batch, since the catalog's currency and fields may change under a run. */
static status learn_terms(live_run *run, error *err)
{
    record_terms terms;
    arena pool = {0};

    if (run->knows_terms)
        return STATUS_OK;
    run->knows_terms = catalog_config_terms(&terms, run->target, &pool, err) == STATUS_OK &&
                       record_reader_set_terms(run->reader, &terms, err) == STATUS_OK;
    arena_free(&pool);
    return run->knows_terms ? STATUS_OK : STATUS_SYSTEM;
}

status live_run_schema(const field_schema **out, live_run *run, error *err)
{
    *out = record_reader_schema(run->reader);
    return learn_terms(run, err);
}

/* A first load that found no currency would set every row aside, so it stops the run instead. */
static status check_currency(const live_run *run, const offer *item, status so_far, error *err)
{
    if (so_far != STATUS_INVALID || item->price == AMOUNT_NONE || item->currency != CURRENCY_NONE)
        return so_far;
    return error_set(err, STATUS_CONFLICT,
                     "a price names no currency, and the catalog has none yet; set "
                     "sources.%s.currency or catalog.currency",
                     run->source);
}

status live_run_read_json(offer *out, bool *is_kept, live_run *run, json_object *object, error *err)
{
    status result = learn_terms(run, err);

    if (result != STATUS_OK)
        return result;
    result = record_read_json(out, is_kept, run->reader, object, err);
    return check_currency(run, out, result, err);
}

void live_run_put(live_run *run, const offer *item, int64_t version)
{
    const offer *copy = offer_copy(item, &run->pool);

    VECTOR_PUSH(&run->changes,
                (change){CHANGE_PUT, slice_of(run->source), copy->id, version, .item = copy});
}

void live_run_delete(live_run *run, slice id, int64_t version)
{
    VECTOR_PUSH(&run->changes, (change){CHANGE_DELETE, slice_of(run->source),
                                        arena_copy(&run->pool, id), .version = version});
}

void live_run_set_aside(live_run *run, slice place, slice message, const char *reason)
{
    VECTOR_PUSH(&run->letters,
                (dead_letter){arena_copy(&run->pool, place), arena_copy(&run->pool, message),
                              arena_copy(&run->pool, slice_of(reason))});
}

void live_run_settle_letter(live_run *run, slice place)
{
    VECTOR_PUSH(&run->settled, arena_copy(&run->pool, place));
}

size_t live_run_gathered(const live_run *run)
{
    return run->changes.count + run->letters.count;
}

/* Without this, a run that is about to be stopped could bring back a source that was removed. */
static status check_still_configured(database *db, const live_run *run, error *err)
{
    json_object *row;
    status result = database_select_one(
        &row, db,
        SQL_WITH("SELECT settings FROM sources WHERE name = ? AND NOT is_retired"
                 " AND name NOT IN (SELECT source FROM retirements)",
                 sql_string(run->source)),
        err);

    if (result == STATUS_OK && !json_object_equal(json_member(row, "settings"), run->stored))
        result = error_set(err, STATUS_CONFLICT, "the source's settings have changed");
    json_object_put(row);
    return result;
}

/* A row's letter is at its id, and is out of date once the row has been read again. */
static status record_letters(database *db, const live_run *run, error *err)
{
    bool has_any;
    status result = dead_letters_exist(&has_any, db, run->source, err);

    for (size_t i = 0; result == STATUS_OK && has_any && i < run->changes.count; i++)
        result = dead_letter_remove(db, run->source, run->changes.items[i].id, err);
    for (size_t i = 0; result == STATUS_OK && i < run->settled.count; i++)
        result = dead_letter_remove(db, run->source, run->settled.items[i], err);
    for (size_t i = 0; result == STATUS_OK && i < run->letters.count; i++)
        result = dead_letter_add(db, run->source, &run->letters.items[i], err);
    for (size_t i = 0; result == STATUS_OK && i < run->changes.count; i++) {
        const change *made = &run->changes.items[i];

        if (made->outcome == CHANGE_REFUSED)
            result = dead_letter_add(
                db, run->source, &(dead_letter){made->id, made->id, slice_of(made->refusal)}, err);
    }
    if (result == STATUS_OK && run->letters.count > 0)
        result = dead_letters_trim(db, run->source, run->limits.max_dead_letters, err);
    return result;
}

static status record_progress(database *db, void *context, error *err)
{
    const live_run *run = context;
    status result = check_still_configured(db, run, err);

    if (result == STATUS_OK && run->changes.count > 0)
        result = source_note_live_changes(db, run->source, err);
    if (result == STATUS_OK)
        result = record_letters(db, run, err);
    if (result != STATUS_OK || run->next_checkpoint == NULL)
        return result;
    return database_execute(db,
                            SQL_WITH("INSERT OR REPLACE INTO checkpoints VALUES (?, ?)",
                                     sql_string(run->source), sql_json(run->next_checkpoint)),
                            err);
}

/* With no changes there is no need for a release, which may not have a currency yet. */
static status commit_gathered(live_run *run, error *err)
{
    change_batch batch = {
        run->changes.items,
        run->changes.count,
        &run->pool,
        .record = record_progress,
        .context = run,
        .unit = currency_parse(json_slice(json_member(run->settings, "currency")))};
    status result;

    if (batch.count > 0) {
        result = change_writers_commit(run->writers, slice_of(run->target->name), &batch, err);
        if (result == STATUS_OK)
            change_writers_wait(run->writers, slice_of(run->target->name));
        return result;
    }
    if (run->letters.count == 0 && run->settled.count == 0 && run->next_checkpoint == NULL)
        return STATUS_OK;
    if ((result = database_begin(run->target->db, err)) != STATUS_OK)
        return result;
    return database_end(run->target->db, record_progress(run->target->db, run, err), err);
}

status live_run_commit(live_run *run, json_object *checkpoint, error *err)
{
    int64_t applied = 0;

    run->next_checkpoint = NULL;
    if (checkpoint != NULL)
        ASSERT(json_object_deep_copy(checkpoint, &run->next_checkpoint, NULL) == 0);

    status result = commit_gathered(run, err);

    for (size_t i = 0; result == STATUS_OK && i < run->changes.count; i++)
        applied += run->changes.items[i].outcome == CHANGE_APPLIED;
    atomic_fetch_add(&run->signals->changes, applied);
    if (result == STATUS_OK && checkpoint != NULL) {
        json_object_put(run->checkpoint);
        run->checkpoint = run->next_checkpoint;
    } else {
        json_object_put(run->next_checkpoint);
    }
    run->changes.count = 0;
    run->letters.count = 0;
    run->settled.count = 0;
    run->knows_terms = false;
    arena_reset(&run->pool);
    return result;
}

void live_run_report(live_run *run, int64_t lag_milliseconds, int64_t waiting)
{
    live_signals *signals = run->signals;

    atomic_store(&signals->lag_milliseconds, MAXIMUM(lag_milliseconds, 0));
    atomic_store(&signals->waiting, waiting);
    atomic_store(&signals->reported_at, clock_now_in_microseconds());
}

status live_run_view(view **out, live_run *run, error *err)
{
    status result = change_writers_view(out, run->writers, slice_of(run->target->name), err);

    if (result != STATUS_OK)
        *out = NULL;
    return result == STATUS_NOT_FOUND ? STATUS_OK : result;
}
