#include "events/event_segments.h"

#include "events/event_record.h"
#include "events/event_store.h"
#include "index/generation_edit.h"

/* A segment of the tail that is not this many times as large as all that follows it is built again
 * with that. So their number grows with the logarithm of the events'. */
enum { MERGE_RATIO = 4 };

typedef struct extension {
    event_segments *segments;
    generation *parts;
    const event_supply *supply;
    product_grouping grouping;
    analyzer *words;
    event_record record;

    segment_writer *writer; /* NULL between segments; the next three are of its events */
    term_reader *reader;
    event_span span;
    VECTOR(int64_t) times;
} extension;

static size_t count_tail(const generation *parts)
{
    size_t count = 0;

    for (size_t i = parts->count; i > 0 && part_is_delta(&parts->parts[i - 1]); i--)
        count += parts->parts[i - 1].segment->count;
    return count;
}

/* Their events are then read again, along with the new ones. */
static void drop_small_segments(event_segments *self, generation *parts, size_t coming)
{
    bool fills_a_file = count_tail(parts) + coming >= SEGMENT_MAX_OFFERS;

    while (count_tail(parts) > 0) {
        uint32_t last = (uint32_t)parts->count - 1;
        const generation_part *part = &parts->parts[last];

        if (!fills_a_file &&
            part->segment->count > MINIMUM(coming * MERGE_RATIO, SEGMENT_MAX_OFFERS / 2))
            return;
        coming += part->segment->count;
        for (uint32_t i = 0; i < part->segment->count; i++) {
            if (part_is_live(part, i))
                generation_delete(parts, (located_offer){last, i});
        }
        generation_drop_empty_parts(parts);
        self->last_number = self->stretches.items[last].after;
        event_stretch_close(&self->stretches.items[last]);
        self->stretches.count = last;
    }
    self->last_number = self->last_filed;
}

static void add_file(extension *self, const event_file *file, const event_span *span)
{
    generation_add(self->parts, file->name, file->events);
    VECTOR_PUSH(&self->segments->stretches,
                (event_stretch){span->after, span->earliest, file->times, .beside = file->beside});
    self->segments->last_filed = span->last;
    self->segments->last_number = span->last;
}

static status finish_as_file(extension *self, error *err)
{
    event_file file;
    status result = event_files_write(&file, self->supply->files, self->writer, &self->span,
                                      self->times.items, err);

    if (result == STATUS_OK)
        add_file(self, &file, &self->span);
    return result;
}

static status finish_in_memory(extension *self, error *err)
{
    segment *made;
    status result = segment_writer_finish(&made, self->writer, NULL, err);

    if (result != STATUS_OK)
        return result;
    generation_add(self->parts, (file_name){0}, made);
    VECTOR_PUSH(&self->segments->stretches,
                (event_stretch){self->span.after, self->span.earliest, self->times.items,
                                .own_times = self->times.items});
    memset(&self->times, 0, sizeof self->times);
    return STATUS_OK;
}

/* One that is complete will get no more events. */
static status finish_segment(extension *self, bool is_complete, error *err)
{
    status result = is_complete && count_tail(self->parts) == 0 ? finish_as_file(self, err)
                                                                : finish_in_memory(self, err);

    segment_writer_free(self->writer);
    self->writer = NULL;
    self->times.count = 0;
    return result;
}

static status add_event(void *context, const event *item, error *err)
{
    extension *self = context;

    if (self->writer == NULL) {
        term_reader_free(self->reader);
        self->reader = term_reader_new(self->words, NULL, NULL);
        self->writer = segment_writer_new(self->reader, &self->grouping);
        self->span = (event_span){self->segments->last_number, .earliest = INT64_MAX,
                                  .language_hash = slice_hash(slice_of(self->supply->language))};
    }
    self->segments->last_number = item->number;
    self->span.last = item->number;
    self->span.last_id_hash = slice_hash(item->id);
    self->span.earliest = MINIMUM(self->span.earliest, item->time);
    VECTOR_PUSH(&self->times, item->time);
    segment_writer_add(self->writer, event_record_make(&self->record, item), 0);
    return segment_writer_is_full(self->writer) ? finish_segment(self, true, err) : STATUS_OK;
}

static status read_up_to(extension *self, int64_t last, bool is_before_file, error *err)
{
    status result = event_store_walk_numbers(self->supply->store, self->segments->last_number, last,
                                             add_event, self, err);

    if (result == STATUS_OK && self->writer != NULL)
        result = finish_segment(self, is_before_file, err);
    self->segments->last_number = MAXIMUM(self->segments->last_number, last);
    return result;
}

static status hash_id(void *context, const event *item, error *err)
{
    (void)err;
    *(uint64_t *)context = slice_hash(item->id);
    return STATUS_OK;
}

/* Reads the events that come before the file from the store, and then adds the file. */
static status follow_file(extension *self, const listed_span *listed, error *err)
{
    const event_supply *supply = self->supply;
    const event_span *span = &listed->span;
    uint64_t last_id_hash = 0;
    event_file file;
    status result = event_store_walk_numbers(supply->store, span->last - 1, span->last, hash_id,
                                             &last_id_hash, err);

    if (result != STATUS_OK)
        return result;
    if (span->after < self->segments->last_number || span->last_id_hash != last_id_hash ||
        span->language_hash != slice_hash(slice_of(supply->language))) {
        event_files_remove(supply->files, listed->name);
        return STATUS_OK;
    }
    if ((result = read_up_to(self, span->after, true, err)) == STATUS_OK &&
        event_files_open(&file, supply->files, listed->name))
        add_file(self, &file, span);
    return result;
}

status event_segments_extend(event_segments *self, generation *parts, const event_supply *supply,
                             error *err)
{
    extension work = {self, parts, supply, .words = analyzer_new(supply->language)};
    const event_files *files = supply->files;
    status result = product_grouping_parse(&work.grouping, SLICE(PRODUCTS_BY_DEFAULT), err);
    bool has_new_file = files->listed.count > 0 &&
                        files->listed.items[files->listed.count - 1].span.last > self->last_filed;

    drop_small_segments(self, parts,
                        has_new_file ? SEGMENT_MAX_OFFERS
                                     : (size_t)(supply->last_stored - self->last_number));
    for (size_t i = 0; result == STATUS_OK && has_new_file && i < files->listed.count; i++) {
        if (files->listed.items[i].span.last > self->last_filed)
            result = follow_file(&work, &files->listed.items[i], err);
    }
    if (result == STATUS_OK)
        result = read_up_to(&work, supply->last_stored, false, err);
    segment_writer_free(work.writer);
    term_reader_free(work.reader);
    analyzer_free(work.words);
    event_record_free(&work.record);
    free(work.times.items);
    return result;
}
