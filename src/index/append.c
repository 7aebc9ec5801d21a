#include "index/append.h"

#include "base/parallel.h"
#include "feed/stored_locations.h"
#include "index/generation_edit.h"
#include "index/offer_queue.h"
#include "index/segment_writer.h"

enum { OFFERS_PER_REPORT = 4096 };

/* Each holds a segment in memory, which is usually 70 MiB. */
enum { MOST_WORKERS = 16 };

typedef VECTOR(generation_part) part_list;

typedef struct append_job {
    const index_update *update;
    const product_grouping *grouping;
    offer_queue offers;
    double displaced_share;     /* of those */
    VECTOR(size_t) task_starts; /* and the end */
    part_list *built;           /* for each task */
    atomic_size_t done;
} append_job;

static void cut_into_tasks(append_job *job)
{
    const queued_offer *offers = job->offers.items;
    size_t count = job->offers.count;
    size_t task_count = (count + SEGMENT_USUAL_OFFERS - 1) / SEGMENT_USUAL_OFFERS;

    for (size_t task = 1, start = 0; start < count; task++) {
        size_t even_end = MAXIMUM(count * task / task_count, start + 1);
        size_t most = MINIMUM(start + SEGMENT_MAX_OFFERS, count);
        size_t end = MINIMUM(even_end, most);

        while (end < most && offers[end].product == offers[end - 1].product)
            end++;
        VECTOR_PUSH(&job->task_starts, start);
        start = end;
    }
    VECTOR_PUSH(&job->task_starts, count);
}

/* One task's segments: one, or several if the offers are too large for that. */
typedef struct task_output {
    append_job *job;
    part_list *built;
    analyzer *words;
    term_reader *reader; /* this and the next are NULL between segments */
    segment_writer *writer;
} task_output;

static status write_segment(task_output *out, error *err)
{
    generation_part part = {.name = file_name_random(SEGMENT_ENDING)};
    char *path = string_format("%s/%s", out->job->update->folder, part.name.text);

    segment_writer_note_displaced(out->writer, out->job->displaced_share);

    status result = segment_writer_finish(&part.segment, out->writer, path, err);

    if (result == STATUS_OK)
        VECTOR_PUSH(out->built, part);
    segment_writer_free(out->writer);
    term_reader_free(out->reader);
    out->writer = NULL;
    out->reader = NULL;
    free(path);
    return result;
}

static status index_offer(task_output *out, offer_reader *reader, queued_offer next, error *err)
{
    const stored_offers *offers = out->job->update->offers;
    offer item;
    status result = stored_layer_read(&item, reader, offers, next.layer, next.entry, err);

    if (result != STATUS_OK)
        return result;

    uint64_t hash = snapshot_entries(stored_layer(offers, next.layer))[next.entry].hash ^
                    stored_locations_patch(&item, reader, offers, 0);

    if (out->writer == NULL) {
        out->reader =
            term_reader_new(out->words, offers->release.private_fields, &offers->release.schema);
        out->writer = segment_writer_new(out->reader, out->job->grouping);
    }
    segment_writer_add(out->writer, &item, hash);
    return segment_writer_is_full(out->writer) ? write_segment(out, err) : STATUS_OK;
}

static status run_task(void *context, size_t task, size_t worker, error *err)
{
    append_job *job = context;
    task_output out = {job, &job->built[task], analyzer_new(job->update->offers->release.language),
                       .writer = NULL};
    offer_reader *reader = offer_reader_new();
    size_t end = job->task_starts.items[task + 1];
    status result = STATUS_OK;

    (void)worker;
    for (size_t at = job->task_starts.items[task]; result == STATUS_OK && at < end; at++) {
        offer_queue_prefetch(&job->offers, job->update->offers, at);
        result = index_offer(&out, reader, job->offers.items[at], err);
        if ((at + 1) % OFFERS_PER_REPORT == 0)
            progress_report(job->update->progress, "Indexing",
                            atomic_fetch_add(&job->done, OFFERS_PER_REPORT) + OFFERS_PER_REPORT,
                            job->offers.count);
    }
    if (result == STATUS_OK && out.writer != NULL)
        result = write_segment(&out, err);
    segment_writer_free(out.writer);
    term_reader_free(out.reader);
    offer_reader_free(reader);
    analyzer_free(out.words);
    return result;
}

/* None is, if they are nearly the whole catalog. */
static double displaced_share(const generation *kept, size_t count, size_t in_order)
{
    enum { FEW_ONE_IN = 20 };
    size_t others = 0;

    for (size_t i = 0; i < kept->count; i++)
        others += kept->parts[i].live_count;
    return others <= count / FEW_ONE_IN || in_order >= count ? 0
                                                             : 1 - (double)in_order / (double)count;
}

status index_append(generation *index, const index_update *update, const product_grouping *grouping,
                    uint64_t *const *wanted, size_t in_order, error *err)
{
    append_job job = {.update = update, .grouping = grouping};
    status result = offer_queue_make(&job.offers, update->offers, grouping, wanted, err);

    job.displaced_share = displaced_share(index, job.offers.count, in_order);
    cut_into_tasks(&job);

    size_t task_count = job.task_starts.count - 1;
    size_t cores = parallel_cores();
    size_t workers = update->tidies ? 1 : MINIMUM(cores, MOST_WORKERS);

    job.built = NEW_ARRAY(part_list, task_count);
    if (result == STATUS_OK)
        result = parallel_for(task_count, workers, run_task, &job, err);
    for (size_t task = 0; task < task_count; task++) {
        for (size_t i = 0; i < job.built[task].count; i++)
            generation_add(index, job.built[task].items[i].name, job.built[task].items[i].segment);
        free(job.built[task].items);
    }
    free(job.built);
    free(job.task_starts.items);
    free(job.offers.items);
    return result;
}
