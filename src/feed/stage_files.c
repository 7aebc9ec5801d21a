/* The pass that reads the feed's files. */
#include "base/parallel.h"
#include "feed/columns_check.h"
#include "feed/partitions.h"
#include "feed/store_rows.h"

typedef struct reading {
    staging *job;
    splitter *feed;
    bool has_rows;

    pthread_mutex_t mutex; /* for the splitter, and the failure */
    status result;
    uint64_t failed_sequence;
    error failure;
} reading;

static status parse_chunk(stage_worker *worker, error *err)
{
    const chunk *piece = &worker->piece;

    rows_clear(&worker->rows);

    status result = piece->part->format->parse(&worker->rows, piece, err);

    if (result != STATUS_OK)
        return result;
    result = partition_add_fields(&worker->rows, piece->part->partition, err);
    return chunk_blame(result, piece, 0, err);
}

static status flush_chunk(staging *job, stage_worker *worker, error *err)
{
    status result = stage_worker_flush(worker, job->writer, worker->piece.sequence, err);

    if (worker->shaper.result != STATUS_OK)
        error_prefix(err, "%s: ", worker->piece.part->name);
    return result;
}

static status stage_first_rows(reading *run, error *err)
{
    staging *job = run->job;
    stage_worker *worker = &job->workers[0];
    status result;

    do {
        result = splitter_next(&worker->piece, run->feed, &worker->rows, err);
        if (result != STATUS_OK || worker->piece.part == NULL ||
            (result = parse_chunk(worker, err)) != STATUS_OK)
            return result;
    } while (worker->rows.rows.count == 0);

    run->has_rows = true;
    job->format = worker->piece.part->format->name;
    job->rules.dialect = worker->piece.part->dialect;
    if (job->rules.dialect == NULL || job->rules.is_supplement ||
        recipe_is_for_records(&job->rules))
        job->rules.dialect = mapping_recognise(&job->rules, staging_names(job));
    if (job->rules.dialect == &records_json_dialect && worker->piece.part->format == &csv_format)
        job->rules.dialect = &records_csv_dialect;
    if (job->options->survey != NULL)
        staging_survey(job->options->survey, job);
    evidence_settle_notations(&job->rules, &worker->counted.gathered, &job->settings);
    stage_worker_take_rows(worker);
    if (worker->columns.columns.count > 0 &&
        (result = columns_check(staging_names(job), &job->rules, err)) != STATUS_OK)
        return chunk_blame_line(result, &worker->piece, worker->rows.rows.items[0].line, err);
    if (evidence_settle_notations(&job->rules, &worker->counted.gathered, &job->settings)) {
        stage_worker_start_over(worker);
        stage_worker_take_rows(worker);
    }
    return flush_chunk(job, worker, err);
}

/* Keeps the feed's first fault, whichever thread comes upon one first. Needs the lock. */
static void note_failure(reading *run, status result, const chunk *piece, const error *err)
{
    if (result == STATUS_OK || (run->result != STATUS_OK && run->failed_sequence < piece->sequence))
        return;
    run->result = result;
    run->failed_sequence = piece->sequence;
    run->failure = *err;
}

static status stage_chunks(void *context, size_t item, size_t worker_number, error *err)
{
    reading *run = context;
    stage_worker *worker = &run->job->workers[worker_number];
    status result = STATUS_OK;

    (void)item;
    for (;;) {
        pthread_mutex_lock(&run->mutex);
        note_failure(run, result, &worker->piece, err);
        if (run->result == STATUS_OK)
            note_failure(run, splitter_next(&worker->piece, run->feed, &worker->rows, err),
                         &worker->piece, err);

        bool has_chunk = run->result == STATUS_OK && worker->piece.part != NULL;

        pthread_mutex_unlock(&run->mutex);
        if (!has_chunk)
            return STATUS_OK;
        if ((result = parse_chunk(worker, err)) != STATUS_OK)
            continue;
        stage_worker_take_rows(worker);
        result = flush_chunk(run->job, worker, err);
    }
}

static void note_parts(staging *job, const splitter *feed)
{
    slice *names = ARENA_ARRAY(&job->pool, slice, splitter_part_count(feed));

    job->files = (slice_list){names, splitter_part_count(feed)};
    if (job->format == NULL)
        job->format = splitter_part(feed, 0)->format->name;
    for (size_t i = 0; i < job->files.count; i++)
        names[i] = arena_copy(&job->pool, slice_of(splitter_part(feed, i)->name));
}

static status stage_all_rows(reading *run, error *err)
{
    staging *job = run->job;
    status result = stage_first_rows(run, err);

    if (result == STATUS_OK && !job->options->is_partial)
        result = parallel_for(job->worker_count, job->worker_count, stage_chunks, run, err);
    if (result == STATUS_OK && (result = run->result) != STATUS_OK)
        *err = run->failure;
    if (result != STATUS_OK || (result = store_rows_write(job, err)) != STATUS_OK)
        return result;
    note_parts(job, run->feed);
    staging_add_up(job);
    if (job->rules.dialect->introduce != NULL)
        result = staging_join_relatives(job, err);
    if (result == STATUS_OK && run->has_rows && !job->options->is_partial &&
        (result = columns_check_map(staging_names(job), &job->rules, err)) != STATUS_OK)
        error_prefix(err, "%s: ", job->files.items[0].data);
    return result;
}

static status list_files(feed_files *out, staging *job, error *err)
{
    const stage_options *options = job->options;
    const char *const *names = options->names != NULL ? options->names : options->paths;
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < options->path_count; i++)
        result = folders_expand(out, options->paths[i], names[i], &job->pool, err);
    return result;
}

/* A job that starts meanwhile would leave a mixture of its rows and the earlier ones. */
static status check_unchanged(const feed_files *read, staging *job, error *err)
{
    feed_files again = {0};
    status result = list_files(&again, job, err);

    free(again.list.items);
    if (result != STATUS_OK || again.stamp == read->stamp)
        return result;
    return error_set(err, STATUS_TRUNCATED,
                     "%s: its folder changed while it was read; import it once it is whole",
                     job->options->source);
}

status staging_read_files(staging *job, error *err)
{
    const stage_options *options = job->options;
    reading run = {.job = job, .mutex = PTHREAD_MUTEX_INITIALIZER};
    feed_files files = {0};

    if (options->path_count == 0)
        return error_set(err, STATUS_INVALID, "%s has no file to read; name one", options->source);

    status result = list_files(&files, job, err);

    job->settings.table.is_surveyed = options->survey != NULL;
    run.feed = splitter_new(&(splitter_options){
        .files = files.list.items,
        .file_count = files.list.count,
        .format = job->settings.format,
        .encoding = job->settings.encoding,
        .record_path = job->settings.record_path,
        .may_be_empty = options->may_be_empty,
        .table = &job->settings.table,
        .rules = &job->settings.rules,
        .progress = options->progress,
    });
    if (result == STATUS_OK && (result = stage_all_rows(&run, err)) == STATUS_OK)
        result = check_unchanged(&files, job, err);
    splitter_free(run.feed);
    free(files.list.items);
    return result;
}
