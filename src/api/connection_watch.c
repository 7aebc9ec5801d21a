#include "api/connection_watch.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/status.h"

#include <sys/socket.h>

enum {
    LEAST_BYTES_PER_SECOND = 16 * KIB,
    PATIENCE_IN_A_CROWD = 2 * MICROSECONDS_PER_SECOND,
    ROUND_EVERY = 250 * MICROSECONDS_PER_MILLISECOND,
    SPARE_ONE_IN = 8,
};

static void make_round(connection_watch *self, int64_t now)
{
    int64_t patience =
        self->count > self->crowd ? MINIMUM(self->patience, PATIENCE_IN_A_CROWD) : self->patience;

    for (watched_connection *next = self->first; next != NULL; next = next->next) {
        int64_t since = next->since;
        int64_t earned = (int64_t)next->bytes * MICROSECONDS_PER_SECOND / LEAST_BYTES_PER_SECOND;

        if (since != 0 && now > since + patience + earned &&
            atomic_compare_exchange_strong(&next->since, &since, 0)) {
            self->cut_off++;
            shutdown(next->socket, SHUT_RDWR);
        }
    }
}

static void *keep_watch(void *context)
{
    connection_watch *self = context;

    pthread_mutex_lock(&self->lock);
    while (!self->is_ending) {
        int64_t now = clock_microseconds();
        const struct timespec until = clock_timespec(now + ROUND_EVERY);

        make_round(self, now);
        pthread_cond_clockwait(&self->ending, &self->lock, CLOCK_MONOTONIC, &until);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

void connection_watch_start(connection_watch *out, int64_t seconds, size_t most_connections)
{
    *out = (connection_watch){.patience = seconds * MICROSECONDS_PER_SECOND,
                              .crowd = most_connections - most_connections / SPARE_ONE_IN};
    pthread_mutex_init(&out->lock, NULL);
    pthread_cond_init(&out->ending, NULL);
    ASSERT(pthread_create(&out->thread, NULL, keep_watch, out) == 0);
}

void connection_watch_stop(connection_watch *self)
{
    pthread_mutex_lock(&self->lock);
    self->is_ending = true;
    pthread_cond_signal(&self->ending);
    pthread_mutex_unlock(&self->lock);
    pthread_join(self->thread, NULL);
    pthread_mutex_destroy(&self->lock);
    pthread_cond_destroy(&self->ending);
}

void connection_watch_add(connection_watch *self, watched_connection *added, int socket)
{
    added->socket = socket;
    connection_await_client(added, 0);
    pthread_mutex_lock(&self->lock);
    added->next = self->first;
    added->link = &self->first;
    if (added->next != NULL)
        added->next->link = &added->next;
    self->first = added;
    self->count++;
    pthread_mutex_unlock(&self->lock);
}

void connection_watch_remove(connection_watch *self, watched_connection *removed)
{
    pthread_mutex_lock(&self->lock);
    *removed->link = removed->next;
    if (removed->next != NULL)
        removed->next->link = removed->link;
    self->count--;
    pthread_mutex_unlock(&self->lock);
}

void connection_await_client(watched_connection *self, size_t bytes)
{
    self->since = clock_microseconds();
    self->bytes = bytes;
}
