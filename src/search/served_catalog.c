#include "search/served_catalog.h"

#include "search/mirrored_views.h"
#include "store/config.h"
#include "store/page_revision.h"

status served_catalog_open(served_catalog **out, const char *data_folder, slice name,
                           view *mirrored, error *err)
{
    served_catalog *self = NEW(served_catalog);
    status result;

    self->data_folder = data_folder;
    self->is_mirror = mirrored != NULL;
    self->live = self->is_mirror ? view_retain(mirrored) : NULL;
    pthread_mutex_init(&self->loading, NULL);
    pthread_mutex_init(&self->taking_fold, NULL);
    pthread_mutex_init(&self->switching, NULL);
    plugin_counts_start(&self->plugin_counts);
    if ((result = catalog_open(&self->store, data_folder, name, CATALOG_EXISTING, err)) ==
            STATUS_OK &&
        !self->is_mirror &&
        (result = database_change_mark(&self->change_mark, self->store->db, err)) == STATUS_OK)
        result = view_open_served(&self->live, self->store, VIEW_LIVE, NULL, err);
    if (result != STATUS_OK) {
        served_catalog_close(self);
        self = NULL;
    }
    *out = self;
    return result;
}

void served_catalog_close(served_catalog *self)
{
    for (size_t i = 0; i < self->retired.count; i++)
        view_release(self->retired.items[i]);
    free(self->retired.items);
    view_release(self->live);
    catalog_close(self->store);
    catalog_close(self->second_store);
    pthread_mutex_destroy(&self->loading);
    pthread_mutex_destroy(&self->taking_fold);
    pthread_mutex_destroy(&self->switching);
    plugin_counts_free(&self->plugin_counts);
    free(self);
}

/* *out is NULL if more is new than live changes and pages, or a fold has taken some that `from`
 * lacks. */
static status advance_within(view **out, served_catalog *self, view *from, catalog *store,
                             error *err)
{
    view_name latest = {.plugin_stamp = from->plugins.stamp, .position = from->position};
    log_head head;
    int64_t scored;
    int64_t engine_revision;
    status result;

    if ((result = change_log_head(&head, store->db, err)) != STATUS_OK ||
        (result = page_revision_read(&latest.pages_revision, store, err)) != STATUS_OK ||
        (result = popularity_latest_version(&scored, store, err)) != STATUS_OK ||
        (result = config_section_revision(&engine_revision, store, ENGINE_SECTION, err)) !=
            STATUS_OK ||
        (result = pricing_latest_version(&latest.pricing_version, store, err)) != STATUS_OK ||
        (result = config_section_revision(&latest.search_revision, store, SEARCH_SECTION, err)) !=
            STATUS_OK)
        return result;
    latest.release = head.release;
    latest.popularity_version = from->popularity_version;
    if (store == self->store) {
        self->folded_at = head.folded_at;
        self->popularity_version = scored;

        /* New scores wait for served_catalog_take_fold, but old ones never come back. */
        latest.popularity_version =
            MAXIMUM(from->popularity_version, self->live->popularity_version);
    }
    if (!view_is(from, latest) || engine_revision != from->engine_revision ||
        head.folded_at > change_tail_end(from->offers->tail))
        return STATUS_OK;
    if (head.position == from->position && latest.pages_revision == from->pages_revision) {
        *out = view_retain(from);
        return STATUS_OK;
    }
    if ((result = change_tail_catch_up(from->offers->tail, store->db, err)) == STATUS_OK &&
        (result = view_advance(out, from, head.position, err)) == STATUS_OK)
        (*out)->pages_revision = latest.pages_revision;
    return result;
}

/* The latest view, which may be `from` itself. The caller releases *out. */
static status find_latest(view **out, served_catalog *self, view *from, catalog *store, error *err)
{
    status result = STATUS_OK;

    *out = NULL;
    if (!plugin_set_is_stale(&from->plugins) &&
        (result = database_begin_reading(store->db, err)) == STATUS_OK) {
        result = advance_within(out, self, from, store, err);
        database_end_reading(store->db);
    }
    return result == STATUS_OK && *out == NULL ? view_open_served(out, store, VIEW_LIVE, from, err)
                                               : result;
}

/* With `loading` held. */
static status go_live_from(served_catalog *self, view *from, error *err)
{
    view *next;
    status result = find_latest(&next, self, from, self->store, err);

    if (result != STATUS_OK || next == self->live) {
        view_release(next);
        return result;
    }
    pthread_mutex_lock(&self->switching);
    VECTOR_PUSH(&self->retired, self->live);
    if (next->root != NULL && next->root != self->live && next->root != self->live->root)
        VECTOR_PUSH(&self->retired, view_retain(next->root));
    self->live = next;
    pthread_mutex_unlock(&self->switching);
    return STATUS_OK;
}

static status follow(served_catalog *self, error *err)
{
    int64_t mark;
    status result = database_change_mark(&mark, self->store->db, err);

    if (result != STATUS_OK ||
        (mark == self->change_mark && !plugin_set_is_stale(&self->live->plugins)))
        return result;
    if ((result = go_live_from(self, self->live, err)) == STATUS_OK)
        self->change_mark = mark;
    return result;
}

/* Each round has less to catch up with than the one before. */
static status open_folded(view **out, served_catalog *self, const view *live, error *err)
{
    enum { ROUNDS = 3 };
    status result = self->second_store != NULL
                        ? STATUS_OK
                        : catalog_open(&self->second_store, self->data_folder,
                                       slice_of(self->store->name), CATALOG_EXISTING, err);

    if (result == STATUS_OK)
        result = view_open_served(out, self->second_store, VIEW_LIVE, live, err);
    if (result == STATUS_OK)
        view_prepare(*out);
    for (int round = 0; result == STATUS_OK && round < ROUNDS; round++) {
        view *before = *out;

        result = find_latest(out, self, before, self->second_store, err);
        view_release(before);
    }
    return result;
}

status served_catalog_take_fold(served_catalog *self, error *err)
{
    pthread_mutex_lock(&self->taking_fold);

    view *live = served_catalog_live(self);
    view *folded = NULL;
    status result = live->release.folded_at < self->folded_at ||
                            live->popularity_version < self->popularity_version
                        ? open_folded(&folded, self, live, err)
                        : STATUS_OK;

    if (folded != NULL) {
        pthread_mutex_lock(&self->loading);
        result = go_live_from(self, folded, err);
        pthread_mutex_unlock(&self->loading);
    }
    pthread_mutex_unlock(&self->taking_fold);
    view_release(folded);
    view_release(live);
    return result;
}

static view *take_unneeded(served_catalog *self, int64_t now)
{
    pthread_mutex_lock(&self->switching);

    view *unneeded = retired_views_take(&self->retired, self->live, now);

    pthread_mutex_unlock(&self->switching);
    return unneeded;
}

status served_catalog_refresh(served_catalog *self, int64_t now, error *err)
{
    pthread_mutex_lock(&self->loading);

    status result = self->is_mirror ? STATUS_OK : follow(self, err);

    pthread_mutex_unlock(&self->loading);
    for (view *unneeded; (unneeded = take_unneeded(self, now)) != NULL;)
        view_release(unneeded);
    return result;
}

view *served_catalog_live(served_catalog *self)
{
    pthread_mutex_lock(&self->switching);

    view *live = view_retain(self->live);

    pthread_mutex_unlock(&self->switching);
    return live;
}

static view *find_nearest(served_catalog *self, view_name name)
{
    pthread_mutex_lock(&self->switching);

    view *found =
        view_is(self->live, name) ? self->live : retired_views_nearest(&self->retired, name);

    if (found != NULL)
        view_retain(found);
    pthread_mutex_unlock(&self->switching);
    return found;
}

/* The cursor is another process's, and its files may well be there still. */
static view *open_again(served_catalog *self, view_name name)
{
    view *opened;
    error ignored;

    pthread_mutex_lock(&self->loading);

    status result = view_open_served(&opened, self->store, name, self->live, &ignored);

    pthread_mutex_unlock(&self->loading);
    if (result != STATUS_OK || view_is(opened, name))
        return opened;
    view_release(opened); /* a plugin's file has changed since */
    return NULL;
}

view *served_catalog_earlier(served_catalog *self, view_name name)
{
    if (self->is_mirror)
        return mirrored_views_find(self, name);

    view *nearest = find_nearest(self, name);
    view *made = NULL;
    error ignored;

    if (nearest != NULL && view_is(nearest, name)) {
        nearest->is_walked = true;
        return nearest;
    }
    if (nearest != NULL)
        (void)view_advance(&made, nearest, name.position, &ignored);
    else
        made = open_again(self, name);
    view_release(nearest);
    if (made == NULL)
        return NULL;
    made->is_walked = true;
    pthread_mutex_lock(&self->switching);
    VECTOR_PUSH(&self->retired, view_retain(made));
    pthread_mutex_unlock(&self->switching);
    return made;
}
