#include "events/event_index.h"

#include "events/event_segments.h"
#include "events/event_store.h"
#include "index/embedded.h"
#include "index/generation_edit.h"
#include "text/language.h"

#include <pthread.h>
#include <stdio.h>

struct event_index {
    const char *catalog_folder;
    pthread_mutex_t lock; /* guards the rest */
    database *store;
    engine *latest; /* NULL if it has to start afresh */
    event_segments segments;
    language spoken;
    int64_t settings_revision;
    int64_t withdrawals;
};

event_index *event_index_new(const char *catalog_folder)
{
    event_index *self = NEW(event_index);

    self->catalog_folder = catalog_folder;
    pthread_mutex_init(&self->lock, NULL);
    return self;
}

static void forget_all(event_index *self)
{
    for (size_t i = 0; i < self->segments.stretches.count; i++)
        event_stretch_close(&self->segments.stretches.items[i]);
    free(self->segments.stretches.items);
    self->segments = (event_segments){0};
    engine_release(self->latest);
    self->latest = NULL;
}

void event_index_free(event_index *self)
{
    forget_all(self);
    database_close(self->store);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

static bool has_expired_events(const event_segments *segments, int64_t oldest)
{
    for (size_t i = 0; i < segments->stretches.count; i++) {
        if (segments->stretches.items[i].earliest < oldest)
            return true;
    }
    return false;
}

static void delete_expired(generation *parts, uint32_t part, event_stretch *of_part, int64_t oldest)
{
    of_part->earliest = INT64_MAX;
    for (uint32_t i = 0; i < parts->parts[part].segment->count; i++) {
        if (of_part->times[i] >= oldest)
            of_part->earliest = MINIMUM(of_part->earliest, of_part->times[i]);
        else if (part_is_live(&parts->parts[part], i))
            generation_delete(parts, (located_offer){part, i});
    }
}

/* True if a whole segment went. */
static bool drop_expired(event_segments *segments, generation *parts, int64_t oldest)
{
    event_stretch *stretches = segments->stretches.items;
    size_t count = parts->count;
    size_t kept = 0;

    for (uint32_t part = 0; part < count; part++) {
        if (stretches[part].earliest < oldest)
            delete_expired(parts, part, &stretches[part], oldest);
        if (parts->parts[part].live_count > 0)
            stretches[kept++] = stretches[part];
        else
            event_stretch_close(&stretches[part]);
    }
    segments->stretches.count = kept;
    generation_drop_empty_parts(parts);
    return kept < count;
}

/* A file that was removed stays on the disk for as long as it is mapped. */
static bool maps_removed_file(const event_index *self, const event_files *files)
{
    const generation *parts = self->latest != NULL ? embedded_generation(self->latest) : NULL;

    for (size_t i = 0; parts != NULL && i < parts->count; i++) {
        if (!part_is_delta(&parts->parts[i]) && !event_files_have(files, parts->parts[i].name))
            return true;
    }
    return false;
}

static status extend(event_index *self, const event_supply *supply, int64_t oldest, error *err)
{
    engine *earlier = self->latest;
    generation next = {0};
    status result = STATUS_OK;

    if (earlier != NULL)
        generation_copy(&next, embedded_generation(earlier));
    if (supply->last_stored > self->segments.last_number)
        result = event_segments_extend(&self->segments, &next, supply, err);

    /* What an engine hands down has every value that it ever had. */
    bool starts_new_line = drop_expired(&self->segments, &next, oldest);

    self->latest = embedded_adopt(next, starts_new_line ? NULL : earlier);
    engine_release(earlier);
    if (result != STATUS_OK)
        forget_all(self);
    return result;
}

static status extend_with_files(event_index *self, const event_index_terms *terms,
                                int64_t last_stored, error *err)
{
    event_files files = {0};
    const event_supply supply = {self->store, &files, terms->language, last_stored};
    status result =
        self->store != NULL ? event_files_take(&files, self->catalog_folder, err) : STATUS_OK;

    if (result == STATUS_OK && maps_removed_file(self, &files))
        forget_all(self);
    if (result == STATUS_OK)
        result = extend(self, &supply, terms->oldest, err);
    event_files_release(&files);
    return result;
}

static status catch_up(event_index *self, const event_index_terms *terms, error *err)
{
    int64_t last_stored;
    int64_t withdrawals;
    status result = self->store == NULL ? event_store_open(&self->store, self->catalog_folder,
                                                           CATALOG_EXISTING, err)
                                        : STATUS_OK;

    if (result != STATUS_OK ||
        (result = event_store_count_withdrawals(&withdrawals, self->store, err)) != STATUS_OK ||
        (result = event_store_last_number(&last_stored, self->store, err)) != STATUS_OK)
        return result;

    /* Under another retention, events may have been deleted, or may count again. */
    if (terms->settings_revision != self->settings_revision || withdrawals != self->withdrawals ||
        strcmp(terms->language, self->spoken.code) != 0)
        forget_all(self);
    self->settings_revision = terms->settings_revision;
    self->withdrawals = withdrawals;
    snprintf(self->spoken.code, sizeof self->spoken.code, "%s", terms->language);
    if (self->latest != NULL && last_stored <= self->segments.last_number &&
        !has_expired_events(&self->segments, terms->oldest))
        return STATUS_OK;
    return extend_with_files(self, terms, last_stored, err);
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
