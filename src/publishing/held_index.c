#include "publishing/held_index.h"

#include "publishing/index_list.h"

#include <stdio.h>

enum { ALIAS_TIMEOUT_MS = 5000 };

static void drop_view(held_index *self)
{
    view_release(self->held);
    self->held = NULL;
    self->last_change = NULL;
}

static void drop_layout(held_index *self)
{
    layout_release(self->layout);
    self->layout = NULL;
}

void held_index_close(held_index *self)
{
    drop_view(self);
    drop_layout(self);
    free(self->doubts.items);
}

void held_index_forget(held_index *self)
{
    drop_view(self);
    self->state.is_exact = false;
}

void held_index_hold(held_index *self, view *next)
{
    view_retain(next);
    view_release(self->held);
    self->held = next;
    self->state.view = view_name_of(next);
}

void held_index_load(held_index *self)
{
    published_state stored;

    published_state_load(&stored, NULL, self->target);
    if (memcmp(&stored, &self->saved, sizeof stored) == 0)
        return;
    drop_view(self);
    drop_layout(self);
    self->unlike_release = 0;
    self->doubts.count = 0;
    published_state_load(&self->state, &self->doubts, self->target);
    self->saved = self->state;
    document_version_pass(self->state.version);
}

status held_index_save(held_index *self, error *err)
{
    product_keys_tidy(&self->doubts);
    self->state.doubt_count = (int64_t)self->doubts.count;
    if (memcmp(&self->state, &self->saved, sizeof self->saved) == 0)
        return STATUS_OK;
    self->state.serial++;
    self->state.version = document_version_next();

    status result = published_state_save(&self->state, &self->doubts, self->target, err);

    if (result == STATUS_OK)
        self->saved = self->state;
    return result;
}

static void take_index(held_index *self, const index_link *alias, const listed_index *live)
{
    const char *name = live != NULL ? live->name : "";
    uint64_t cluster_name = published_cluster_name(alias->destination);

    if (strcmp(name, self->state.index) != 0 || cluster_name != self->state.cluster_name) {
        held_index_forget(self);
        self->unlike_release = 0;
        self->state.visible_position = 0;
        self->state.cluster_name = cluster_name;
        (void)snprintf(self->state.index, sizeof self->state.index, "%s", name);
    }
    drop_layout(self);
    if (live != NULL && live->layout != NULL)
        self->layout = layout_retain(live->layout);
}

/* These requests are what finds a silent cluster, which a command should soon be told of. */
static cluster_request quick_request(const index_link *alias, const char *path)
{
    return (cluster_request){
        .path = path,
        .timeout_ms =
            MINIMUM(cluster_settings_of(alias->destination)->timeout_ms, ALIAS_TIMEOUT_MS),
        .retries = index_link_retries(alias),
        .cancelled = alias->cancelled};
}

/* This is asked before every write, and is far cheaper than the mappings. */
static status check_alias(bool *is_same, const held_index *self, const index_link *alias,
                          error *err)
{
    json_object *answer;
    status result = index_call(&answer, alias, quick_request(alias, "/_alias"), err);

    *is_same = result == STATUS_OK && json_member(answer, self->state.index) != NULL;
    json_object_put(answer);
    return result == STATUS_NOT_FOUND ? STATUS_OK : result;
}

status held_index_find(held_index *self, const index_link *alias, error *err)
{
    const cluster_request how = quick_request(alias, NULL);
    bool is_same = false;
    index_list list;
    status result = STATUS_OK;

    if (self->layout != NULL &&
        self->state.cluster_name == published_cluster_name(alias->destination))
        result = check_alias(&is_same, self, alias, err);
    if (result != STATUS_OK || is_same)
        return result;
    if ((result = index_list_read(&list, alias->destination, self->target, &how, err)) ==
        STATUS_OK) {
        take_index(self, alias, list.live);
        result = index_list_check_owner(&list, err);
    }
    index_list_free(&list);
    return result;
}

void held_index_recall(held_index *self, view *live)
{
    const view_name name = view_name_of(live);
    error gone;

    if (self->held != NULL || !self->state.is_exact)
        return;
    if (memcmp(&name, &self->state.view, sizeof name) == 0)
        self->held = view_retain(live);
    else if (view_open(&self->held, self->target, self->state.view, live, &gone) != STATUS_OK)
        held_index_forget(self);
}
