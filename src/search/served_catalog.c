#include "search/served_catalog.h"

#include "store/config.h"

/* Each one keeps its files on the disk. */
enum { MOST_RETIRED_VIEWS = 16 };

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

static status follow(served_catalog *self, error *err)
{
    int64_t mark;
    view_name latest = {.plugin_stamp = self->live->plugins.stamp};
    bool is_stale = plugin_set_is_stale(&self->live->plugins);
    view *next;
    status result = database_change_mark(&mark, self->store->db, err);

    if (result != STATUS_OK || (mark == self->change_mark && !is_stale) ||
        (result = manifest_live_release(&latest.release, self->store, err)) != STATUS_OK ||
        (result = pricing_latest_version(&latest.pricing_version, self->store, err)) != STATUS_OK ||
        (result = config_section_revision(&latest.search_revision, self->store, SEARCH_SECTION,
                                          err)) != STATUS_OK)
        return result;
    if (is_stale || !view_is(self->live, latest)) {
        if ((result = view_open(&next, self->store, VIEW_LIVE, self->live, err)) != STATUS_OK)
            return result;
        pthread_mutex_lock(&self->switching);
        VECTOR_PUSH(&self->retired, self->live);
        self->live = next;
        pthread_mutex_unlock(&self->switching);
    }
    self->change_mark = mark;
    return STATUS_OK;
}

/* Takes one view that is no longer needed off the list. One that a request still holds stays,
 * since that request may yet give out a cursor. */
static view *take_unneeded(served_catalog *self, int64_t now)
{
    view *unneeded = NULL;

    pthread_mutex_lock(&self->switching);
    for (size_t i = 0; unneeded == NULL && i < self->retired.count; i++) {
        view **slot = &self->retired.items[i];

        if (self->retired.count > MOST_RETIRED_VIEWS ||
            ((*slot)->holders == 1 && (*slot)->pinned_until < now)) {
            unneeded = *slot;
            memmove(slot, slot + 1, (--self->retired.count - i) * sizeof(view *));
        }
    }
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

static view *find_open(served_catalog *self, view_name name)
{
    view *found = NULL;

    pthread_mutex_lock(&self->switching);
    for (size_t i = 0; found == NULL && i <= self->retired.count; i++) {
        view *open = i < self->retired.count ? self->retired.items[i] : self->live;

        if (view_is(open, name))
            found = view_retain(open);
    }
    pthread_mutex_unlock(&self->switching);
    return found;
}

static view *open_again(served_catalog *self, view_name name)
{
    view *opened;
    error ignored;

    if (view_open(&opened, self->store, name, self->live, &ignored) != STATUS_OK ||
        view_is(opened, name))
        return opened;
    view_release(opened); /* a plugin's file has changed since */
    return NULL;
}

view *served_catalog_earlier(served_catalog *self, view_name name)
{
    view *found = find_open(self, name);

    if (found != NULL)
        return found;

    /* The cursor is another process's, and its files may well be there still. */
    pthread_mutex_lock(&self->loading);
    if ((found = find_open(self, name)) == NULL && (found = open_again(self, name)) != NULL) {
        pthread_mutex_lock(&self->switching);
        VECTOR_PUSH(&self->retired, view_retain(found));
        pthread_mutex_unlock(&self->switching);
    }
    pthread_mutex_unlock(&self->loading);
    return found;
}
