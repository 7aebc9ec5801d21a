/* The passes that read a snapshot instead of a feed. */
#include "base/parallel.h"
#include "feed/store_rows.h"

#include <unistd.h>

enum { RECORDS_PER_TASK = 4096, MOST_BATCH_BYTES = 4 * MIB };

typedef struct pass {
    staging *job;
    const snapshot *from;
    record_taker take;
    uint32_t *order; /* of the entries with ids, or NULL for that of the ids */
    size_t count;
} pass;

static size_t record_bytes(record fields)
{
    size_t bytes = 0;

    for (size_t i = 0; i < fields.count; i++)
        bytes += fields.fields[i].value.length;
    return bytes;
}

static status take_range(void *context, size_t item, size_t worker_number, error *err)
{
    const pass *run = context;
    stage_worker *worker = &run->job->workers[worker_number];
    size_t end = MINIMUM((item + 1) * RECORDS_PER_TASK, run->count);
    snapshot_reader *reader = snapshot_reader_new();
    status result = STATUS_OK;
    size_t bytes = 0;

    stage_worker_update_columns(worker);
    for (size_t at = item * RECORDS_PER_TASK; result == STATUS_OK && at < end; at++) {
        bool is_ordered = run->order != NULL && at < snapshot_count(run->from);
        uint32_t entry = is_ordered ? run->order[at] : (uint32_t)at;
        record fields;

        if ((result = snapshot_read(&fields, reader, run->from, entry, err)) != STATUS_OK)
            break;
        run->take(worker, &fields, run->from, entry);
        bytes += MAXIMUM(record_bytes(fields), record_bytes(reshape_record(&worker->shaper)));
        reshape_start(&worker->shaper);
        if (bytes >= MOST_BATCH_BYTES || at + 1 == end) {
            result = stage_worker_flush(worker, run->job->writer, at, err);
            bytes = 0;
        }
    }
    snapshot_reader_free(reader);
    progress_report(worker->options->progress, "Assembling", end, run->count);
    return result;
}

static status run_pass(pass run, error *err)
{
    run.count = snapshot_count(run.from) + snapshot_spare_count(run.from);

    size_t tasks = (run.count + RECORDS_PER_TASK - 1) / RECORDS_PER_TASK;
    status result =
        tasks > 0 ? parallel_for(tasks, run.job->worker_count, take_range, &run, err) : STATUS_OK;

    free(run.order);
    if (result == STATUS_OK && (result = store_rows_write(run.job, err)) == STATUS_OK)
        staging_add_up(run.job);
    return result;
}

/* Opens what has been written, and starts the snapshot afresh. */
static status turn_over(snapshot **draft, staging *job, error *err)
{
    const char *path = job->options->snapshot_path;
    status result;

    if ((result = staging_finish_snapshot(job, SLICE(""), err)) != STATUS_OK ||
        (result = snapshot_open(draft, path, err)) != STATUS_OK)
        return result;
    /* The draft stays mapped, so it needs no name. */
    if (unlink(path) != 0)
        return error_system(err, "cannot remove %s", path);
    return snapshot_writer_open(&job->writer, path, err);
}

static status introduce_rows(relatives *kin, staging *job, error *err)
{
    reshaper *shaper = &job->workers[0].shaper;
    snapshot_reader *reader = snapshot_reader_new();
    status result = STATUS_OK;

    stage_worker_update_columns(&job->workers[0]);
    for (uint32_t entry = 0; entry < snapshot_count(kin->rows); entry++) {
        record fields;

        if ((result = snapshot_read(&fields, reader, kin->rows, entry, err)) != STATUS_OK)
            break;
        fields.count--; /* the last is the row as written */
        reshape_start(shaper);
        shaper->entry = entry;
        job->rules.dialect->introduce(kin, shaper, &fields);
    }
    snapshot_reader_free(reader);
    return result;
}

status staging_join_relatives(staging *job, error *err)
{
    snapshot *draft = NULL;
    status result = turn_over(&draft, job, err);
    relatives kin = {.rows = draft};

    for (size_t i = 0; i < job->worker_count; i++)
        job->workers[i].shaper.kin = &kin;
    if (result == STATUS_OK)
        result = introduce_rows(&kin, job, err);
    if (result == STATUS_OK)
        result = run_pass((pass){job, draft, .take = stage_worker_take_drafted}, err);
    for (size_t i = 0; i < job->worker_count; i++)
        job->workers[i].shaper.kin = NULL;
    relatives_free(&kin);
    snapshot_close(draft);
    return result;
}

status staging_make_again(staging *job, error *err)
{
    snapshot *draft = NULL;
    status result = turn_over(&draft, job, err);

    for (size_t i = 0; i < job->worker_count; i++) {
        tally *counted = &job->workers[i].counted;

        counted->gathered.currencies.count = 0;
        counted->unpublished = 0;
        counted->dropped = 0;
    }
    if (result == STATUS_OK)
        result = run_pass(
            (pass){job, draft, stage_worker_take_again, .order = snapshot_storage_order(draft)},
            err);
    snapshot_close(draft);
    return result;
}

status staging_take_stored(staging *job, const snapshot *from, error *err)
{
    return run_pass(
        (pass){job, from, stage_worker_take_stored, .order = snapshot_storage_order(from)}, err);
}
