#include "opensearch/points_in_time.h"

#include "base/clock.h"
#include "opensearch/query_dsl.h"

enum { CLOSING_MS = 500, IDLE_SECONDS = 6 * SECONDS_PER_MINUTE };

void points_in_time_start(points_in_time *out)
{
    *out = (points_in_time){0};
    pthread_mutex_init(&out->lock, NULL);
}

static bool is_opensearch(const cluster *destination)
{
    return cluster_settings_of(destination)->kind == CLUSTER_OPENSEARCH;
}

/* Frees the id, which may be NULL. One that cannot be closed expires. */
static status close_point(cluster *destination, char *id)
{
    buffer body = {0};
    error unused;

    if (id == NULL)
        return STATUS_OK;
    dsl(&body, is_opensearch(destination) ? "{'pit_id':[$c]}" : "{'id':$c}", id);

    const cluster_request request = {
        "DELETE", is_opensearch(destination) ? "/_search/point_in_time" : "/_pit",
        buffer_slice(&body), .timeout_ms = CLOSING_MS};
    status result = cluster_call(NULL, destination, &request, &unused);

    buffer_free(&body);
    free(id);
    return result;
}

void points_in_time_close(points_in_time *self, cluster *destination)
{
    bool answers = true;

    for (size_t i = 0; i < MOST_POINTS_IN_TIME; i++) {
        if (answers)
            answers = close_point(destination, self->open[i].id) != STATUS_UNAVAILABLE;
        else
            free(self->open[i].id);
    }
    pthread_mutex_destroy(&self->lock);
}

/* The caller frees the result, which is NULL after a failure. */
static char *open_point(cluster *destination, int64_t deadline)
{
    char *path = string_format(
        "/%s/%s&keep_alive=" POINT_KEEP_ALIVE, cluster_settings_of(destination)->alias,
        is_opensearch(destination) ? "_search/point_in_time?allow_partial_pit_creation=false"
                                   : "_pit?ignore_unavailable=false");
    json_object *answer;
    error unused;

    (void)cluster_call(&answer, destination, &(cluster_request){"POST", path, .deadline = deadline},
                       &unused);

    const char *id = json_member_string(answer, is_opensearch(destination) ? "pit_id" : "id");
    char *copy = id != NULL ? memory_copy_string(id) : NULL;

    json_object_put(answer);
    free(path);
    return copy;
}

static slice use_oldest(int64_t *since, points_in_time *self, int64_t now, arena *pool)
{
    point_in_time *best = NULL;
    slice id = SLICE("");

    pthread_mutex_lock(&self->lock);
    for (point_in_time *each = self->open; each < self->open + MOST_POINTS_IN_TIME; each++) {
        if (each->id != NULL && each->opened_at >= *since &&
            now - each->used_at < (int64_t)IDLE_SECONDS * MICROSECONDS_PER_SECOND &&
            (best == NULL || each->opened_at < best->opened_at))
            best = each;
    }
    if (best != NULL) {
        best->used_at = now;
        *since = best->opened_at;
        id = arena_copy(pool, slice_of(best->id));
    }
    pthread_mutex_unlock(&self->lock);
    return id;
}

/* Returns the id of the one that had to make way, or NULL. */
static char *keep(points_in_time *self, point_in_time opened)
{
    point_in_time *idlest = self->open;

    pthread_mutex_lock(&self->lock);
    for (point_in_time *each = self->open; each < self->open + MOST_POINTS_IN_TIME; each++)
        idlest = each->used_at < idlest->used_at ? each : idlest;

    char *displaced = idlest->id;

    *idlest = opened;
    pthread_mutex_unlock(&self->lock);
    return displaced;
}

slice points_in_time_get(int64_t *since, points_in_time *self, cluster *destination,
                         int64_t deadline, arena *pool)
{
    int64_t now = clock_now_in_microseconds();
    slice id = use_oldest(since, self, now, pool);
    char *opened = id.length == 0 ? open_point(destination, deadline) : NULL;

    if (opened == NULL)
        return id;
    id = arena_copy(pool, slice_of(opened));
    *since = now;
    (void)close_point(destination, keep(self, (point_in_time){opened, now, now}));
    return id;
}

void points_in_time_drop(points_in_time *self, cluster *destination, slice id)
{
    char *dropped = NULL;

    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; dropped == NULL && i < MOST_POINTS_IN_TIME; i++) {
        if (self->open[i].id != NULL && slice_is(id, self->open[i].id)) {
            dropped = self->open[i].id;
            self->open[i] = (point_in_time){0};
        }
    }
    pthread_mutex_unlock(&self->lock);
    (void)close_point(destination, dropped);
}
