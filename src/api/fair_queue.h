/* Decides which request gets a worker next, and which is turned away. It has no lock and reads no
 * clock: api/lane.h adds both. Times are in microseconds.
 *
 * An account is a key, or all of a catalog's callers who have none. A client is one address among
 * an account's. The account that has used the least time goes first, and within it the client. An
 * account takes a worker only while it holds fewer than are free, so one alone gets half of them,
 * and two leave a quarter for a third. */
#ifndef AISLE_API_FAIR_QUEUE_H
#define AISLE_API_FAIR_QUEUE_H

#include "base/string_table.h"

typedef struct queue_limits {
    size_t workers;
    size_t waiting;     /* for each account */
    int64_t shed_above; /* an account's mean response time; zero for never */
    int64_t long_wait;  /* after one, the account is under pressure for a second; zero for never */
    size_t cores; /* the most workers for an account that was shed lately; zero for no limit */
} queue_limits;

typedef enum ticket_state {
    TICKET_WAITING,
    TICKET_RUNNING,
    TICKET_FULL,
    TICKET_SHED,
    TICKET_LATE,
    TICKET_STATE_COUNT,
} ticket_state;

/* One request. The caller owns it, and sets the first two members. */
typedef struct ticket {
    uint64_t client_id;
    void (*wake)(struct ticket *self); /* called when it stops waiting; may be NULL */
    ticket_state state;
    bool is_pressed; /* its account was under pressure when it began to run */
    bool is_sampled; /* its response time counts towards the mean already */
    int64_t arrived;
    int64_t started;
    struct queue_account *account;
    struct queue_client *client;
    struct ticket *next;
} ticket;

/* The time that each of some rivals would have used by now, had all had the same. */
typedef struct fair_clock {
    int64_t level;
    size_t rivals;
} fair_clock;

/* It starts as {limits}. */
typedef struct fair_queue {
    queue_limits limits;
    size_t running;
    size_t waiting;
    uint64_t trips;
    fair_clock clock;
    ticket *first; /* of those that wait, in order of arrival */
    string_table names;
    VECTOR(struct queue_account *) accounts;
} fair_queue;

void fair_queue_free(fair_queue *self);

/* Sets the ticket's state. In a full queue it may take the place of a greedier client's. */
void fair_queue_arrive(fair_queue *self, ticket *arriving, slice account_name, int64_t now);

typedef enum trip_news {
    TRIP_NONE,
    TRIP_SHED,     /* the ticket's account, or some of its clients, is shed from now on */
    TRIP_REPEATED, /* so often that a person should be told */
} trip_news;

/* For a ticket that is running, or one that waits and gives up, which becomes TICKET_LATE. */
trip_news fair_queue_leave(fair_queue *self, ticket *leaving, int64_t now);

#endif
