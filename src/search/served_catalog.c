#include "search/served_catalog.h"

#include "store/config.h"

status served_catalog_open(served_catalog **out, const char *data_folder, slice name, error *err)
{
    served_catalog *self = NEW(served_catalog);
    status result;

    pthread_mutex_init(&self->loading, NULL);
    pthread_mutex_init(&self->switching, NULL);
    plugin_counts_start(&self->plugin_counts);
    if ((result = catalog_open(&self->store, data_folder, name, CATALOG_EXISTING, err)) ==
            STATUS_OK &&
        (result = database_change_mark(&self->change_mark, self->store->db, err)) == STATUS_OK)
        result = view_open(&self->live, self->store, VIEW_LIVE, NULL, err);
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
    pthread_mutex_destroy(&self->loading);
    pthread_mutex_destroy(&self->switching);
    plugin_counts_free(&self->plugin_counts);
    free(self);
}

/* *out is NULL if more is new than live changes. */
static status advance_live(view **out, served_catalog *self, error *err)
{
    view *live = self->live;
    view_name latest = {.plugin_stamp = live->plugins.stamp, .position = live->position};
    log_head head;
    status result;

    *out = NULL;
    if ((result = change_log_head(&head, self->store->db, err)) != STATUS_OK ||
        (result = pricing_latest_version(&latest.pricing_version, self->store, err)) != STATUS_OK ||
        (result = config_section_revision(&latest.search_revision, self->store, SEARCH_SECTION,
                                          err)) != STATUS_OK)
        return result;
    latest.release = head.release;
    if (!view_is(live, latest) || head.folded_at != live->release.folded_at)
        return STATUS_OK;
    if (head.position == live->position) {
        *out = view_retain(live);
        return STATUS_OK;
    }
    result = change_tail_catch_up(live->offers->tail, self->store->db, err);
    return result == STATUS_OK ? view_advance(out, live, head.position, err) : result;
}

static status follow(served_catalog *self, error *err)
{
    database *db = self->store->db;
    bool is_stale = plugin_set_is_stale(&self->live->plugins);
    view *next = NULL;
    int64_t mark;
    status result = database_change_mark(&mark, db, err);

    if (result != STATUS_OK || (mark == self->change_mark && !is_stale))
        return result;
    if (!is_stale && (result = database_begin_reading(db, err)) == STATUS_OK) {
        result = advance_live(&next, self, err);
        database_end_reading(db);
    }
    if (result == STATUS_OK && next == NULL)
        result = view_open(&next, self->store, VIEW_LIVE, self->live, err);
    if (result != STATUS_OK)
        return result;
    self->change_mark = mark;
    if (next == self->live) {
        view_release(next);
        return STATUS_OK;
    }
    pthread_mutex_lock(&self->switching);
    VECTOR_PUSH(&self->retired, self->live);
    self->live = next;
    pthread_mutex_unlock(&self->switching);
    return STATUS_OK;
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

    status result = follow(self, err);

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

    status result = view_open(&opened, self->store, name, self->live, &ignored);

    pthread_mutex_unlock(&self->loading);
    if (result != STATUS_OK || view_is(opened, name))
        return opened;
    view_release(opened); /* a plugin's file has changed since */
    return NULL;
}

view *served_catalog_earlier(served_catalog *self, view_name name)
{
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
