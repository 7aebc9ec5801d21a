#include "opensearch/cluster_link.h"

#include "base/clock.h"
#include "opensearch/refusal.h"

#include <stdio.h>

enum { MOST_ROOM = 64, LEAST_ROOM = 2, LONGEST_WAIT_MS = 1000 };

static pthread_mutex_t links_lock = PTHREAD_MUTEX_INITIALIZER;
static cluster_link *links;

cluster_link *cluster_link_open(cluster *destination)
{
    pthread_mutex_lock(&links_lock);

    cluster_link *self = links;

    while (self != NULL && self->destination != destination)
        self = self->next;
    if (self == NULL) {
        self = NEW(cluster_link);
        self->destination = cluster_retain(destination);
        self->room = MOST_ROOM;
        pthread_mutex_init(&self->lock, NULL);
        pthread_cond_init(&self->has_room, NULL);
        points_in_time_start(&self->points);
        text_memo_start(&self->spellings);
        self->next = links;
        links = self;
    }
    self->holders++;
    pthread_mutex_unlock(&links_lock);
    return self;
}

static void free_link(cluster_link *self)
{
    for (offer_words *words; (words = self->idle_words) != NULL; offer_words_free(words))
        self->idle_words = words->next;
    points_in_time_close(&self->points, self->destination);
    text_memo_free(&self->spellings);
    layout_release(self->index.layout);
    cluster_release(self->destination);
    pthread_cond_destroy(&self->has_room);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

void cluster_link_release(cluster_link *self)
{
    pthread_mutex_lock(&links_lock);

    bool is_last = --self->holders == 0;

    for (cluster_link **link = &links; is_last && *link != NULL; link = &(*link)->next) {
        if (*link == self) {
            *link = self->next;
            break;
        }
    }
    pthread_mutex_unlock(&links_lock);
    if (is_last)
        free_link(self);
}

static status overloaded(error *err)
{
    return error_set(err, STATUS_OVERLOADED,
                     "the search cluster has more searches than it can take; try again shortly");
}

status cluster_link_push_back(cluster_link *self, error *err)
{
    pthread_mutex_lock(&self->lock);
    self->room = MAXIMUM(MINIMUM(self->room, self->running + 1) / 2, LEAST_ROOM);
    self->successes = 0;
    pthread_mutex_unlock(&self->lock);
    return overloaded(err);
}

static bool enter(cluster_link *self)
{
    const struct timespec until = clock_timespec(
        clock_now_in_microseconds() + (int64_t)LONGEST_WAIT_MS * MICROSECONDS_PER_MILLISECOND);

    pthread_mutex_lock(&self->lock);
    while (self->running >= self->room &&
           pthread_cond_timedwait(&self->has_room, &self->lock, &until) == 0)
        continue;

    bool has_room = self->running < self->room;

    self->running += has_room;
    pthread_mutex_unlock(&self->lock);
    return has_room;
}

static void leave(cluster_link *self, bool succeeded)
{
    pthread_mutex_lock(&self->lock);
    self->running--;
    if (succeeded && self->room < MOST_ROOM && ++self->successes >= self->room) {
        self->room++;
        self->successes = 0;
    }
    pthread_cond_broadcast(&self->has_room);
    pthread_mutex_unlock(&self->lock);
}

status cluster_link_send(cluster_answer *out, cluster_link *self, const cluster_request *request,
                         error *err)
{
    if (!enter(self))
        return overloaded(err);

    status result = cluster_send(out, self->destination, request, err);

    leave(self, result == STATUS_OK);
    if (result == STATUS_OK)
        return result;
    if (out->code == CODE_TOO_MANY_REQUESTS)
        return cluster_link_push_back(self, err);
    if (result == STATUS_LATE)
        return error_set(err, STATUS_LATE,
                         "the search cluster did not answer by the query's deadline; ask for less "
                         "at once, or try again when it is less busy");
    error_prefix(err, "the search cluster is not available: ");
    return STATUS_UNAVAILABLE;
}

/* The answer has a member for each index of the alias. */
static void read_index(served_index *out, json_object *answer)
{
    error unused;

    if (!json_object_is_type(answer, json_type_object) || json_object_object_length(answer) != 1)
        return;
    json_object_object_foreach (answer, name, index) {
        json_object *settings = json_member(json_member(index, "settings"), "index");
        json_object *meta = json_member(json_member(index, "mappings"), "_meta");
        const char *owner = json_member_string(meta, "owner");

        (void)name;
        (void)layout_read(&out->layout, meta, &unused);
        (void)snprintf(out->owner, sizeof out->owner, "%s", owner != NULL ? owner : "");
        out->shards = (size_t)json_object_get_int64(json_member(settings, "number_of_shards"));
    }
}

/* From the node's own copy of the cluster's state. Without `local` the node would ask the cluster's
 * manager, and wait for as long as there is none, although it can still search. */
static status fetch_index(served_index *out, cluster_link *self, int64_t deadline, error *err)
{
    char *path = string_format("/%s?local=true&ignore_unavailable=true&filter_path="
                               "*.mappings._meta,*.settings.index.number_of_shards",
                               cluster_settings_of(self->destination)->alias);
    cluster_answer answer = {0};
    json_object *parsed = NULL;

    *out = (served_index){.read_at = clock_microseconds()};

    status result = cluster_link_send(&answer, self,
                                      &(cluster_request){.path = path, .deadline = deadline}, err);

    if (result == STATUS_OK && json_parse(&parsed, buffer_slice(&answer.body), err) != STATUS_OK)
        result = error_set(err, STATUS_UNAVAILABLE,
                           "the search cluster's answer is not JSON; check catalog.engine.urls");
    read_index(out, parsed);
    json_object_put(parsed);
    buffer_free(&answer.body);
    free(path);
    return result;
}

status cluster_link_index(served_index *out, cluster_link *self, int64_t since, int64_t deadline,
                          error *err)
{
    served_index fetched = {0};
    status result = STATUS_OK;

    pthread_mutex_lock(&self->lock);
    if (self->index.read_at <= since) {
        pthread_mutex_unlock(&self->lock);
        result = fetch_index(&fetched, self, deadline, err);
        pthread_mutex_lock(&self->lock);
    }
    if (result == STATUS_OK && fetched.read_at > self->index.read_at) {
        index_layout *before = self->index.layout;

        self->index = fetched;
        fetched.layout = before;
    }
    *out = self->index;
    if (out->layout != NULL)
        layout_retain(out->layout);
    pthread_mutex_unlock(&self->lock);
    layout_release(fetched.layout);
    return result;
}

offer_words *cluster_link_take_words(cluster_link *self, const index_layout *layout)
{
    pthread_mutex_lock(&self->lock);

    offer_words *taken = self->idle_words;

    self->idle_words = taken != NULL ? taken->next : NULL;
    pthread_mutex_unlock(&self->lock);
    if (taken != NULL && taken->layout->identity == layout->identity)
        return taken;
    offer_words_free(taken);
    return offer_words_new(layout);
}

void cluster_link_return_words(cluster_link *self, offer_words *words)
{
    if (words == NULL)
        return;
    pthread_mutex_lock(&self->lock);
    words->next = self->idle_words;
    self->idle_words = words;
    pthread_mutex_unlock(&self->lock);
}
