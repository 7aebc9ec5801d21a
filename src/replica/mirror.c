#include "replica/mirror.h"

#include "base/clock.h"
#include "replica/mirror_store.h"
#include "replica/mirror_view.h"
#include "search/reading.h"

#include <inttypes.h>
#include <unistd.h>

enum { POLL_MS = 200, RETRY_MS = 1000, HEAD_TIMEOUT_MS = 2000, NAP_MS = 20 };

typedef struct mirror {
    mirror_state state;
    mirror_host *host;
    cluster *remote;
    pthread_t thread;
    catalog *store;
    mirror_view live;
    bool has_strayed; /* the folder has some of another edition than the live one */
} mirror;

void mirror_host_pause(const mirror_host *host, int milliseconds)
{
    for (int slept = 0; slept < milliseconds && !host->is_stopping; slept += NAP_MS)
        usleep(NAP_MS * MICROSECONDS_PER_MILLISECOND);
}

void mirror_host_tell(const mirror_host *host, const char *subject, status outcome,
                      const error *err, status *told)
{
    if (outcome == *told || host->is_stopping)
        return;

    char *line = outcome == STATUS_OK ? string_format("following %s again", subject)
                                      : string_format("cannot follow %s, and will keep trying: %s",
                                                      subject, err->message);

    host->log(line);
    free(line);
    *told = outcome;
}

/* Takes the rows. NULL takes the catalog's keys away. */
static status share_keys(const mirror *self, json_object *rows, error *err)
{
    mirror_host *host = self->host;

    pthread_mutex_lock(&host->keying);
    if (rows != NULL)
        json_object_object_add(host->keys, self->state.name, rows);
    else
        json_object_object_del(host->keys, self->state.name);

    status result = mirror_store_keys(host->data_folder, host->keys, err);

    pthread_mutex_unlock(&host->keying);
    return result;
}

static status store_edition(mirror *self, const edition *published, error *err)
{
    const edition *stored = self->has_strayed ? NULL : &self->live.published;
    json_object *rows;
    status result = STATUS_OK;

    self->has_strayed = true;
    if (!edition_shares(published, stored, "access", "keys") &&
        (result = edition_parse(&rows, published, "access", "keys", err)) == STATUS_OK)
        result = share_keys(self, rows, err);
    return result == STATUS_OK ? mirror_store_catalog(self->store, published, stored, err) : result;
}

/* As on the primary, keys and settings come first, so that a catalog closes before its next release
 * is shown. They hold even if this replica can make no view of the edition. */
static status serve(mirror *self, mirror_view *next, error *err)
{
    mirror_host *host = self->host;
    status result = STATUS_OK;

    if (self->store == NULL)
        result = catalog_open(&self->store, host->data_folder, slice_of(self->state.name),
                              CATALOG_CREATE, err);
    if (result != STATUS_OK || (result = store_edition(self, &next->published, err)) != STATUS_OK)
        return result;
    host->catch_up(host->context);
    if ((result = mirror_view_make(next, &self->live, self->remote, self->store, err)) != STATUS_OK)
        return result;
    return search_service_mirror(host->service, slice_of(self->state.name), next->made, err);
}

/* Takes the head. */
static status take_edition(mirror *self, json_object *head, error *err)
{
    const control_index index = {self->remote, .cancelled = &self->host->is_stopping};
    mirror_view next = {0};
    status result = edition_fetch(&next.published, head, &self->live.published, &index, err);

    if (result == STATUS_OK)
        result = serve(self, &next, err);
    if (result != STATUS_OK) {
        mirror_view_free(&next);
        return result;
    }
    mirror_view_free(&self->live);
    self->live = next;
    self->has_strayed = false;
    self->state.edition = json_member_integer(head, "edition");
    self->state.release = next.made->release.release;
    self->state.prices_until = next.made->prices_until;
    return STATUS_OK;
}

static status withdraw(mirror *self, error *err)
{
    status result = self->state.phase != MIRROR_WITHDRAWN ? share_keys(self, NULL, err) : STATUS_OK;

    self->state.phase = MIRROR_WITHDRAWN;
    self->state.edition = 0;
    self->has_strayed = true;
    return result != STATUS_OK ? result
                               : error_set(err, STATUS_EXPIRED, "its control index is gone");
}

static status follow(mirror *self, error *err)
{
    const control_index index = {self->remote, HEAD_TIMEOUT_MS,
                                 .cancelled = &self->host->is_stopping};
    int64_t asked_at = clock_microseconds();
    json_object *head;
    status result = control_head_read(&head, &index, err);
    int64_t format = json_member_integer(head, "format");

    if (result != STATUS_OK || head == NULL)
        return result != STATUS_OK ? result : withdraw(self, err);
    if (format != CONTROL_FORMAT)
        result = error_set(err, format > CONTROL_FORMAT ? STATUS_TOO_NEW : STATUS_TOO_OLD,
                           "it is published in format %" PRId64
                           ", not %d; run the primary's version of Aisle here",
                           format, CONTROL_FORMAT);
    else if (self->has_strayed || json_member_integer(head, "edition") != self->state.edition)
        result = take_edition(self, json_object_get(head), err);
    json_object_put(head);
    if (result == STATUS_OK) {
        self->state.confirmed_at = asked_at;
        self->state.phase = MIRROR_SERVING;
    }
    return result;
}

static void *run(void *context)
{
    mirror *self = context;
    char *subject = string_format("the catalog %s", self->state.name);
    status told = STATUS_OK;
    error err;

    while (!self->host->is_stopping) {
        status result = follow(self, &err);

        if (result == STATUS_NOT_FOUND) /* a part was swept, so there is a later head */
            result = follow(self, &err);
        if (result != STATUS_OK && self->state.phase == MIRROR_LOADING)
            self->state.phase = MIRROR_FAILED;
        mirror_host_tell(self->host, subject, result, &err, &told);
        mirror_host_pause(self->host,
                          result == STATUS_OK || result == STATUS_UNAVAILABLE ? POLL_MS : RETRY_MS);
    }
    free(subject);
    return NULL;
}

static void mirror_free(mirror *self)
{
    mirror_view_free(&self->live);
    catalog_close(self->store);
    cluster_release(self->remote);
    free((char *)self->state.name);
    free(self);
}

status mirror_start(mirror_state **out, mirror_host *host, cluster *remote, slice name, error *err)
{
    mirror *self = NEW(mirror);

    self->state.name = string_format("%.*s", SLICE_ARGUMENTS(name));
    self->host = host;
    self->remote = remote;
    self->has_strayed = true;
    *out = pthread_create(&self->thread, NULL, run, self) == 0 ? &self->state : NULL;
    if (*out != NULL)
        return STATUS_OK;
    mirror_free(self);
    return error_set(err, STATUS_SYSTEM, "cannot start a thread for a catalog");
}

void mirror_stop(const mirror_state *state)
{
    mirror *self = (mirror *)state;

    pthread_join(self->thread, NULL);
    mirror_free(self);
}
