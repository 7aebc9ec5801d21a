/* What a fair queue knows of one account and its clients, and when they are shed. */
#ifndef AISLE_API_QUEUE_ACCOUNT_H
#define AISLE_API_QUEUE_ACCOUNT_H

#include "api/fair_queue.h"

enum { ACCOUNT_SAMPLES = 32 };

typedef struct share {
    int64_t used;
    size_t running;
    size_t waiting;
    int64_t shed_until;
} share;

typedef struct queue_client {
    uint64_t id;
    share has;
    int64_t last_seen;
} queue_client;

typedef struct response_sample {
    uint64_t client_id;
    int64_t took;
} response_sample;

typedef struct queue_account {
    share has;
    fair_clock clock; /* of its clients */
    VECTOR(queue_client *) clients;
    size_t running_clients;
    int64_t pressed_until;
    response_sample samples[ACCOUNT_SAMPLES]; /* the latest, since its queue was last empty */
    size_t sample_count;
    int64_t earlier_trips[2]; /* the newer first; zero for none */
    int64_t quiet_until;      /* nobody is told of trips before that */
} queue_account;

void account_free(queue_account *self);

/* The record stays this client's at least while it has a ticket. */
queue_client *account_find_client(queue_account *self, uint64_t id, int64_t now);

static inline bool ticket_is_shed(const ticket *asked, int64_t now)
{
    return now < asked->account->has.shed_until || now < asked->client->has.shed_until;
}

/* Takes the ticket's time so far as a response time, unless it has been taken. */
void account_sample(ticket *timed, int64_t limit, int64_t now);

/* Sheds the account, or some of its clients, if the mean is above the limit. */
trip_news account_judge(queue_account *self, int64_t limit, int64_t now);

#endif
