#include "api/queue_account.h"

#include "base/clock.h"

enum {
    SHED_FOR = MICROSECONDS_PER_SECOND,
    REMEMBERED_FOR = MICROSECONDS_PER_SECOND,
    REMEMBERED_CLIENTS = 128,
    /* A sample counts as four times the limit at most, so it takes three slow ones to trip. */
    FEWEST_SAMPLES = 8,
    LARGEST_SAMPLE = 4,
    CULPRIT_ONE_IN = 10,
    TRIPS_WITHIN = SECONDS_PER_MINUTE * MICROSECONDS_PER_SECOND,
    QUIET_FOR = 10 * SECONDS_PER_MINUTE * MICROSECONDS_PER_SECOND,
};

void account_free(queue_account *self)
{
    for (size_t i = 0; i < self->clients.count; i++)
        free(self->clients.items[i]);
    free(self->clients.items);
    free(self);
}

queue_client *account_find_client(queue_account *self, uint64_t id, int64_t now)
{
    queue_client *spare = NULL;

    for (size_t i = 0; i < self->clients.count; i++) {
        queue_client *known = self->clients.items[i];

        if (known->id == id) {
            known->last_seen = now;
            return known;
        }
        if (known->has.running + known->has.waiting == 0 && known->has.shed_until <= now &&
            (spare == NULL || known->last_seen < spare->last_seen))
            spare = known;
    }
    if (spare == NULL ||
        (now - spare->last_seen < REMEMBERED_FOR && self->clients.count < REMEMBERED_CLIENTS)) {
        spare = NEW(queue_client);
        VECTOR_PUSH(&self->clients, spare);
    }
    *spare = (queue_client){id, .last_seen = now};
    return spare;
}

/* The client's part of the total if it is a large one, of several slow requests. Otherwise zero. */
static int64_t blame_of(const queue_account *self, uint64_t id, int64_t total, int64_t limit)
{
    int64_t sum = 0;
    int64_t count = 0;

    for (size_t i = 0; i < MINIMUM(self->sample_count, ACCOUNT_SAMPLES); i++) {
        sum += self->samples[i].client_id == id ? self->samples[i].took : 0;
        count += self->samples[i].client_id == id;
    }
    return count > 1 && sum > count * limit && sum * CULPRIT_ONE_IN >= total ? sum : 0;
}

/* Otherwise one scraper would shut every shopper out of a site's public key. */
static void shed_culprits_or_all(queue_account *self, int64_t total, int64_t limit, int64_t now)
{
    int64_t blamed = 0;

    for (size_t i = 0; i < self->clients.count; i++) {
        queue_client *client = self->clients.items[i];
        int64_t blame = blame_of(self, client->id, total, limit);

        if (blame > 0)
            client->has.shed_until = now + SHED_FOR;
        blamed += blame;
    }
    if (2 * blamed <= total)
        self->has.shed_until = now + SHED_FOR;
}

static trip_news note_trip(queue_account *self, int64_t now)
{
    int64_t *earlier = self->earlier_trips;
    bool is_third = earlier[1] != 0 && now - earlier[1] <= TRIPS_WITHIN;

    earlier[1] = earlier[0];
    earlier[0] = now;
    if (!is_third || now < self->quiet_until)
        return TRIP_SHED;
    self->quiet_until = now + QUIET_FOR;
    return TRIP_REPEATED;
}

void account_sample(ticket *timed, int64_t limit, int64_t now)
{
    queue_account *self = timed->account;

    if (timed->is_sampled || ticket_is_shed(timed, now))
        return;
    timed->is_sampled = true;
    self->samples[self->sample_count++ % ACCOUNT_SAMPLES] =
        (response_sample){timed->client_id, MINIMUM(now - timed->arrived, LARGEST_SAMPLE * limit)};
}

trip_news account_judge(queue_account *self, int64_t limit, int64_t now)
{
    size_t count = MINIMUM(self->sample_count, ACCOUNT_SAMPLES);
    int64_t total = 0;

    for (size_t i = 0; i < count; i++)
        total += self->samples[i].took;
    if (count < FEWEST_SAMPLES || total <= (int64_t)count * limit)
        return TRIP_NONE;
    shed_culprits_or_all(self, total, limit, now);
    self->sample_count = 0;
    return note_trip(self, now);
}
