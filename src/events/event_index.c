#include "events/event_index.h"

#include "events/event_record.h"
#include "events/event_store.h"
#include "index/embedded.h"
#include "index/generation_edit.h"
#include "index/segment_writer.h"
#include "text/language.h"

#include <pthread.h>
#include <stdio.h>

/* A segment that is not this many times as large as all that follows it is built again with that.
 * So their number grows with the logarithm of the events', up to a full one. */
enum { MERGE_RATIO = 4 };

/* What is kept beside each segment. */
typedef struct stretch {
    int64_t after; /* it has the events that follow this number, up to the next stretch's */
    VECTOR(int64_t) times;
    int64_t earliest; /* of those that are live */
} stretch;

struct event_index {
    const char *catalog_folder;
    pthread_mutex_t lock; /* guards the rest */
    database *store;
    engine *latest; /* NULL if it has to start afresh */
    VECTOR(stretch) stretches;
    int64_t last_number;
    language spoken;
    int64_t settings_revision;
};

typedef struct extension {
    event_index *index;
    const event_index_terms *terms;
    generation next;
    product_grouping grouping;
    analyzer *words;
    segment_writer *writer; /* NULL between segments */
    event_record record;
} extension;

event_index *event_index_new(const char *catalog_folder)
{
    event_index *self = NEW(event_index);

    self->catalog_folder = catalog_folder;
    pthread_mutex_init(&self->lock, NULL);
    return self;
}

static void forget_all(event_index *self)
{
    while (self->stretches.count > 0)
        free(self->stretches.items[--self->stretches.count].times.items);
    engine_release(self->latest);
    self->latest = NULL;
    self->last_number = 0;
}

void event_index_free(event_index *self)
{
    forget_all(self);
    free(self->stretches.items);
    database_close(self->store);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

static bool has_expired_events(const event_index *self, int64_t oldest)
{
    for (size_t i = 0; i < self->stretches.count; i++) {
        if (self->stretches.items[i].earliest < oldest)
            return true;
    }
    return false;
}

static void delete_expired(extension *self, uint32_t part)
{
    stretch *of_part = &self->index->stretches.items[part];

    of_part->earliest = INT64_MAX;
    for (uint32_t i = 0; i < of_part->times.count; i++) {
        if (of_part->times.items[i] >= self->terms->oldest)
            of_part->earliest = MINIMUM(of_part->earliest, of_part->times.items[i]);
        else if (part_is_live(&self->next.parts[part], i))
            generation_delete(&self->next, (located_offer){part, i});
    }
}

/* True if a whole segment went. */
static bool drop_expired(extension *self)
{
    stretch *stretches = self->index->stretches.items;
    size_t count = self->next.count;
    size_t kept = 0;

    for (uint32_t part = 0; part < count; part++) {
        if (stretches[part].earliest < self->terms->oldest)
            delete_expired(self, part);
    }
    for (size_t part = 0; part < count; part++) {
        if (self->next.parts[part].live_count > 0)
            stretches[kept++] = stretches[part];
        else
            free(stretches[part].times.items);
    }
    self->index->stretches.count = kept;
    generation_drop_empty_parts(&self->next);
    return kept < count;
}

/* Their events are then read again, along with the new ones. */
static void drop_small_segments(extension *self, size_t coming)
{
    event_index *index = self->index;

    while (self->next.count > 0) {
        uint32_t last = (uint32_t)self->next.count - 1;
        const generation_part *part = &self->next.parts[last];

        if (part->segment->count > MINIMUM(coming * MERGE_RATIO, SEGMENT_MAX_OFFERS / 2))
            return;
        coming += part->segment->count;
        for (uint32_t i = 0; i < part->segment->count; i++) {
            if (part_is_live(part, i))
                generation_delete(&self->next, (located_offer){last, i});
        }
        generation_drop_empty_parts(&self->next);
        index->last_number = index->stretches.items[last].after;
        free(index->stretches.items[last].times.items);
        index->stretches.count = last;
    }
}

static status finish_segment(extension *self, error *err)
{
    segment *made;
    status result = segment_writer_finish(&made, self->writer, NULL, err);

    if (result == STATUS_OK)
        generation_add(&self->next, (file_name){0}, made);
    segment_writer_free(self->writer);
    self->writer = NULL;
    return result;
}

static status add_event(void *context, const event *item, error *err)
{
    extension *self = context;
    event_index *index = self->index;
    int64_t previous = index->last_number;

    index->last_number = item->number;
    if (item->time < self->terms->oldest)
        return STATUS_OK;
    if (self->writer == NULL) {
        self->writer = segment_writer_new(self->words, &self->grouping, NULL);
        VECTOR_PUSH(&index->stretches, (stretch){previous, .earliest = INT64_MAX});
    }

    stretch *open = &index->stretches.items[index->stretches.count - 1];

    VECTOR_PUSH(&open->times, item->time);
    open->earliest = MINIMUM(open->earliest, item->time);
    segment_writer_add(self->writer, event_record_make(&self->record, item), 0);
    return segment_writer_is_full(self->writer) ? finish_segment(self, err) : STATUS_OK;
}

static status add_new_events(extension *self, int64_t last_stored, error *err)
{
    event_index *index = self->index;
    status result = product_grouping_parse(&self->grouping, SLICE(PRODUCTS_BY_DEFAULT), err);

    drop_small_segments(self, (size_t)(last_stored - index->last_number));
    self->words = analyzer_new(self->terms->language);
    if (result == STATUS_OK)
        result = event_store_walk_after(index->store, index->last_number, add_event, self, err);
    if (result == STATUS_OK && self->writer != NULL)
        result = finish_segment(self, err);
    index->last_number = MAXIMUM(index->last_number, last_stored);
    segment_writer_free(self->writer);
    analyzer_free(self->words);
    event_record_free(&self->record);
    return result;
}

static status extend(event_index *self, const event_index_terms *terms, int64_t last_stored,
                     error *err)
{
    extension work = {self, .terms = terms};
    engine *earlier = self->latest;

    if (earlier != NULL)
        generation_copy(&work.next, embedded_generation(earlier));

    /* What an engine hands down has every value that it ever had. */
    bool starts_new_line = drop_expired(&work);
    status result =
        last_stored > self->last_number ? add_new_events(&work, last_stored, err) : STATUS_OK;

    self->latest = embedded_adopt(work.next, starts_new_line ? NULL : earlier);
    engine_release(earlier);
    if (result != STATUS_OK)
        forget_all(self);
    return result;
}

static status catch_up(event_index *self, const event_index_terms *terms, error *err)
{
    int64_t last_stored;
    status result = self->store == NULL ? event_store_open(&self->store, self->catalog_folder,
                                                           CATALOG_EXISTING, err)
                                        : STATUS_OK;

    if (result != STATUS_OK ||
        (result = event_store_last_number(&last_stored, self->store, err)) != STATUS_OK)
        return result;

    /* Under another retention, events may have been deleted, or may count again. */
    if (terms->settings_revision != self->settings_revision ||
        strcmp(terms->language, self->spoken.code) != 0)
        forget_all(self);
    self->settings_revision = terms->settings_revision;
    snprintf(self->spoken.code, sizeof self->spoken.code, "%s", terms->language);
    if (self->latest != NULL && last_stored <= self->last_number &&
        !has_expired_events(self, terms->oldest))
        return STATUS_OK;
    return extend(self, terms, last_stored, err);
}

status event_index_engine(engine **out, event_index *self, const event_index_terms *terms,
                          error *err)
{
    pthread_mutex_lock(&self->lock);

    status result = catch_up(self, terms, err);

    *out = result == STATUS_OK ? engine_retain(self->latest) : NULL;
    pthread_mutex_unlock(&self->lock);
    return result;
}
