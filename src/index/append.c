#include "index/append.h"

#include "base/parallel.h"
#include "feed/stored_locations.h"
#include "index/generation_edit.h"
#include "index/segment_writer.h"
#include "index/shelf.h"

enum { OFFERS_PER_REPORT = 4096, MOST_SHELF_BYTES = 64 * MIB };

typedef VECTOR(generation_part) part_list;

typedef struct pending_offer {
    uint32_t layer;
    uint32_t entry;
    uint32_t product; /* numbered by first appearance, which keeps the reading in storage order */
} pending_offer;

typedef struct append_job {
    const index_update *update;
    const product_grouping *grouping;
    VECTOR(pending_offer) offers;
    VECTOR(size_t) task_starts; /* and the end */
    part_list *built;           /* for each task */
    atomic_size_t done;
} append_job;

static void list_offers(append_job *job, uint64_t *const *wanted)
{
    for (uint32_t layer = 0; layer < stored_layer_count(job->update->offers); layer++) {
        const snapshot *stored = stored_layer(job->update->offers, layer);

        if (wanted[layer] == NULL)
            continue;

        uint32_t *order = snapshot_storage_order(stored);

        for (size_t i = 0; i < snapshot_count(stored); i++) {
            if (bitset_has(wanted[layer], order[i]))
                VECTOR_PUSH(&job->offers, (pending_offer){layer, order[i], 0});
        }
        free(order);
    }
}

/* Half of the offer's product key, which the snapshot has unless the grouping has changed since. */
static status product_hash(uint64_t *out, const append_job *job, pending_offer pending,
                           offer_reader *reader, buffer *scratch, error *err)
{
    const stored_offers *offers = job->update->offers;
    const snapshot *stored = stored_layer(offers, pending.layer);
    offer item;

    if (slice_equals(snapshot_labels_of(stored)->grouping, job->grouping->text)) {
        *out = snapshot_entries(stored)[pending.entry].product;
        return STATUS_OK;
    }

    status result = stored_layer_read(&item, reader, offers, pending.layer, pending.entry, err);

    *out = result == STATUS_OK ? product_key_of(&item, job->grouping, scratch).high : 0;
    return result;
}

static status number_products(size_t *count, append_job *job, error *err)
{
    string_table hashes = {0};
    offer_reader *reader = offer_reader_new();
    buffer scratch = {0};
    status result = STATUS_OK;
    uint64_t previous = 0;

    for (size_t i = 0; result == STATUS_OK && i < job->offers.count; i++) {
        pending_offer *pending = &job->offers.items[i];
        uint64_t hash;

        result = product_hash(&hash, job, *pending, reader, &scratch, err);
        pending->product = i > 0 && hash == previous
                               ? pending[-1].product
                               : string_table_add(&hashes, (slice){(char *)&hash, sizeof hash});
        previous = hash;
    }
    *count = string_table_count(&hashes);
    string_table_free(&hashes);
    offer_reader_free(reader);
    buffer_free(&scratch);
    return result;
}

static void sort_by_product(append_job *job, size_t product_count)
{
    uint32_t *starts = NEW_ARRAY(uint32_t, product_count + 1);
    pending_offer *sorted = NEW_ARRAY(pending_offer, job->offers.count);

    for (size_t i = 0; i < job->offers.count; i++)
        starts[job->offers.items[i].product + 1]++;
    for (size_t product = 0; product < product_count; product++)
        starts[product + 1] += starts[product];
    for (size_t i = 0; i < job->offers.count; i++)
        sorted[starts[job->offers.items[i].product]++] = job->offers.items[i];
    free(job->offers.items);
    free(starts);
    job->offers.items = sorted;
    job->offers.capacity = job->offers.count;
}

static void cut_into_tasks(append_job *job)
{
    const pending_offer *offers = job->offers.items;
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

static status fill_shelf(shelf *waiting, const append_job *job, size_t *at, size_t end, error *err)
{
    offer_reader *reader = offer_reader_new();
    status result = STATUS_OK;

    VECTOR_RESERVE(&waiting->offers, end - *at);
    for (; result == STATUS_OK && *at < end && waiting->bytes < MOST_SHELF_BYTES; ++*at) {
        const pending_offer *pending = &job->offers.items[*at];
        const stored_offers *offers = job->update->offers;
        offer item;

        result = stored_layer_read(&item, reader, offers, pending->layer, pending->entry, err);
        if (result != STATUS_OK)
            break;

        uint64_t hash =
            snapshot_entries(stored_layer(offers, pending->layer))[pending->entry].hash ^
            stored_locations_patch(&item, reader, offers, 0);

        shelf_add(waiting, &item, hash, *at == 0 || pending->product != pending[-1].product);
    }
    offer_reader_free(reader);
    return result;
}

static status index_shelf(task_output *out, const shelf *waiting, error *err)
{
    append_job *job = out->job;
    uint32_t *order = shelf_order(waiting);
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < waiting->offers.count; i++) {
        const shelved_offer *next = &waiting->offers.items[order[i]];

        shelf_prefetch(waiting, order, i);
        if (out->writer == NULL) {
            const manifest *release = &job->update->offers->release;

            out->reader = term_reader_new(out->words, release->private_fields, &release->schema);
            out->writer = segment_writer_new(out->reader, job->grouping);
        }
        segment_writer_add(out->writer, &next->item, next->hash);
        if (segment_writer_is_full(out->writer))
            result = write_segment(out, err);
        if ((i + 1) % OFFERS_PER_REPORT == 0)
            progress_report(job->update->progress, "Indexing",
                            atomic_fetch_add(&job->done, OFFERS_PER_REPORT) + OFFERS_PER_REPORT,
                            job->offers.count);
    }
    free(order);
    return result;
}

static status run_task(void *context, size_t task, size_t worker, error *err)
{
    append_job *job = context;
    task_output out = {job, &job->built[task], analyzer_new(job->update->offers->release.language),
                       .writer = NULL};
    size_t at = job->task_starts.items[task];
    size_t end = job->task_starts.items[task + 1];
    status result = STATUS_OK;

    (void)worker;
    while (result == STATUS_OK && at < end) {
        shelf waiting = {0};

        if ((result = fill_shelf(&waiting, job, &at, end, err)) == STATUS_OK)
            result = index_shelf(&out, &waiting, err);
        shelf_free(&waiting);
    }
    if (result == STATUS_OK && out.writer != NULL)
        result = write_segment(&out, err);
    segment_writer_free(out.writer);
    term_reader_free(out.reader);
    analyzer_free(out.words);
    return result;
}

status index_append(generation *index, const index_update *update, const product_grouping *grouping,
                    uint64_t *const *wanted, error *err)
{
    append_job job = {.update = update, .grouping = grouping};
    size_t product_count;

    list_offers(&job, wanted);

    status result = number_products(&product_count, &job, err);

    sort_by_product(&job, product_count);
    cut_into_tasks(&job);

    size_t task_count = job.task_starts.count - 1;

    job.built = NEW_ARRAY(part_list, task_count);
    if (result == STATUS_OK)
        result =
            parallel_for(task_count, update->tidies ? 1 : parallel_cores(), run_task, &job, err);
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
