#include "api/fair_queue.h"

#include "api/queue_account.h"
#include "base/clock.h"

enum {
    PRESSED_FOR = MICROSECONDS_PER_SECOND,
    HELD_BACK_FOR = 3 * MICROSECONDS_PER_SECOND,
    /* What was used while nobody had to wait must not count for or against a rival for long. */
    LARGEST_LEAD = 2 * MICROSECONDS_PER_SECOND,
};

void fair_queue_free(fair_queue *self)
{
    for (size_t i = 0; i < self->accounts.count; i++)
        account_free(self->accounts.items[i]);
    free(self->accounts.items);
    string_table_free(&self->names);
}

/* Being idle earns no credit. */
static void share_join(share *joining, fair_clock *clock)
{
    if (joining->running + joining->waiting == 0) {
        joining->used = MAXIMUM(joining->used, clock->level);
        clock->rivals++;
    }
    joining->waiting++;
}

static void share_leave(share *leaving, fair_clock *clock, bool has_run, int64_t took)
{
    clock->level += took / (int64_t)clock->rivals;
    leaving->used = MAXIMUM(leaving->used + took, clock->level - LARGEST_LEAD);
    leaving->used = MINIMUM(leaving->used, clock->level + LARGEST_LEAD);
    --*(has_run ? &leaving->running : &leaving->waiting);
    clock->rivals -= leaving->running + leaving->waiting == 0;
}

static void stop_waiting(fair_queue *self, ticket **link, ticket_state state)
{
    ticket *taken = *link;

    *link = taken->next;
    self->waiting--;
    taken->state = state;
    if (taken->wake != NULL)
        taken->wake(taken);
}

static void turn_away(fair_queue *self, ticket **link, ticket_state why)
{
    queue_account *account = (*link)->account;

    share_leave(&(*link)->client->has, &account->clock, false, 0);
    share_leave(&account->has, &self->clock, false, 0);
    stop_waiting(self, link, why);
}

static void start(fair_queue *self, ticket **link, int64_t now)
{
    ticket *starting = *link;
    queue_account *account = starting->account;
    share *client = &starting->client->has;

    if (self->limits.long_wait > 0 && now - starting->arrived > self->limits.long_wait)
        account->pressed_until = now + PRESSED_FOR;
    starting->is_pressed = now < account->pressed_until;
    starting->started = now;
    account->running_clients += client->running == 0;
    client->waiting--;
    client->running++;
    account->has.waiting--;
    account->has.running++;
    self->running++;
    stop_waiting(self, link, TICKET_RUNNING);
}

static bool may_start(const fair_queue *self, const ticket *asked, int64_t now)
{
    const queue_account *account = asked->account;
    size_t vacant = self->limits.workers - self->running;
    size_t held = account->has.running;

    /* Where one client holds several of an account's workers, another may take one more. */
    if (asked->client->has.running == 0 && held > account->running_clients && vacant > 1)
        held--;

    /* More would answer it no sooner, and make other accounts wait for a core. */
    if (self->limits.cores > 0 && held >= self->limits.cores && account->earlier_trips[0] != 0 &&
        now - account->earlier_trips[0] < HELD_BACK_FOR)
        return false;
    return held < vacant;
}

static bool goes_before(const ticket *later, const ticket *earlier)
{
    if (later->account != earlier->account)
        return later->account->has.used < earlier->account->has.used;
    return later->client->has.used < earlier->client->has.used;
}

static void fill_workers(fair_queue *self, int64_t now)
{
    while (self->first != NULL) {
        ticket **best = NULL;

        for (ticket **link = &self->first; *link != NULL; link = &(*link)->next) {
            if (may_start(self, *link, now) && (best == NULL || goes_before(*link, *best)))
                best = link;
        }
        if (best == NULL)
            return;
        start(self, best, now);
    }
}

/* The newest ticket of the client that has the most. */
static void make_room(fair_queue *self, const queue_account *full)
{
    ticket **chosen = NULL;

    for (ticket **link = &self->first; *link != NULL; link = &(*link)->next) {
        if ((*link)->account == full &&
            (chosen == NULL || (*link)->client->has.waiting >= (*chosen)->client->has.waiting))
            chosen = link;
    }
    ASSERT(chosen != NULL);
    turn_away(self, chosen, TICKET_FULL);
}

static ticket **link_to(fair_queue *self, const ticket *wanted)
{
    ticket **link = &self->first;

    while (*link != wanted)
        link = &(*link)->next;
    return link;
}

void fair_queue_arrive(fair_queue *self, ticket *arriving, slice account_name, int64_t now)
{
    size_t number = string_table_add(&self->names, account_name);

    if (number == self->accounts.count)
        VECTOR_PUSH(&self->accounts, NEW(queue_account));

    queue_account *account = self->accounts.items[number];

    arriving->account = account;
    arriving->client = account_find_client(account, arriving->client_id, now);
    arriving->arrived = now;
    arriving->is_sampled = false;
    arriving->next = NULL;
    arriving->state = ticket_is_shed(arriving, now) ? TICKET_SHED : TICKET_WAITING;
    if (arriving->state == TICKET_SHED)
        return;
    share_join(&account->has, &self->clock);
    share_join(&arriving->client->has, &account->clock);
    *link_to(self, NULL) = arriving;
    self->waiting++;
    fill_workers(self, now);
    if (account->has.waiting > self->limits.waiting)
        make_room(self, account);
}

static void finish(fair_queue *self, const ticket *done, int64_t now)
{
    queue_account *account = done->account;

    share_leave(&done->client->has, &account->clock, true, now - done->started);
    share_leave(&account->has, &self->clock, true, now - done->started);
    account->running_clients -= done->client->has.running == 0;
    done->client->last_seen = now;
    self->running--;
}

static void turn_away_shed(fair_queue *self, int64_t now)
{
    for (ticket **link = &self->first; *link != NULL;) {
        if (ticket_is_shed(*link, now))
            turn_away(self, link, TICKET_SHED);
        else
            link = &(*link)->next;
    }
}

static trip_news judge(fair_queue *self, ticket *left, int64_t now)
{
    queue_account *account = left->account;
    int64_t limit = self->limits.shed_above;

    /* Slow requests that keep nobody waiting are no overload. */
    if (account->has.waiting == 0 || limit == 0) {
        account->sample_count = 0;
        return TRIP_NONE;
    }
    account_sample(left, limit, now);

    /* These are sure to be too slow, and heavy ones would take long to prove it. */
    for (ticket *next = self->first; next != NULL && now - next->arrived > limit;
         next = next->next) {
        if (next->account == account)
            account_sample(next, limit, now);
    }
    return account_judge(account, limit, now);
}

trip_news fair_queue_leave(fair_queue *self, ticket *leaving, int64_t now)
{
    if (leaving->state == TICKET_WAITING)
        turn_away(self, link_to(self, leaving), TICKET_LATE);
    else
        finish(self, leaving, now);

    trip_news news = judge(self, leaving, now);

    if (news != TRIP_NONE) {
        self->trips++;
        turn_away_shed(self, now);
    }
    fill_workers(self, now);
    return news;
}
