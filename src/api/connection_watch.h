/* Cuts off clients that take too long over a request or its answer. The HTTP library only notices
 * silence, so a byte now and then would hold a connection for ever. */
#ifndef AISLE_API_CONNECTION_WATCH_H
#define AISLE_API_CONNECTION_WATCH_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct watched_connection {
    int socket;
    atomic_int_least64_t since; /* when the client's turn began; zero while it is the server's */
    atomic_size_t bytes;        /* that it sends or reads in this turn, and is given time for */
    struct watched_connection *next;
    struct watched_connection **link;
} watched_connection;

typedef struct connection_watch {
    int64_t patience; /* microseconds */
    size_t crowd;     /* with more connections than this, there is less patience */
    pthread_mutex_t lock;
    watched_connection *first;
    atomic_size_t count;
    atomic_uint_least64_t cut_off;
    pthread_t thread;
    pthread_cond_t ending;
    bool is_ending;
} connection_watch;

/* *out must not move until it is stopped. */
void connection_watch_start(connection_watch *out, int64_t seconds, size_t most_connections);
void connection_watch_stop(connection_watch *self);

/* A connection is removed before its socket is closed. */
void connection_watch_add(connection_watch *self, watched_connection *added, int socket);
void connection_watch_remove(connection_watch *self, watched_connection *removed);

void connection_await_client(watched_connection *self, size_t bytes);

static inline void connection_await_server(watched_connection *self)
{
    self->since = 0;
}

#endif
