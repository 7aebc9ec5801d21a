#include "api/lane.h"

#include "base/clock.h"

void lane_open(lane *out, queue_limits limits)
{
    *out = (lane){.queue.limits = limits};
    pthread_mutex_init(&out->lock, NULL);
}

void lane_close(lane *self)
{
    fair_queue_free(&self->queue);
    pthread_mutex_destroy(&self->lock);
}

static void wake(ticket *turn)
{
    pthread_cond_signal(((lane_place *)turn)->woken);
}

static void wait_for_turn(lane *self, lane_place *place, int64_t deadline)
{
    const struct timespec until = clock_timespec(deadline);
    pthread_cond_t woken = PTHREAD_COND_INITIALIZER;
    int failure = 0;

    place->woken = &woken;
    place->turn.wake = wake;
    while (place->turn.state == TICKET_WAITING && failure == 0)
        failure = pthread_cond_clockwait(&woken, &self->lock, CLOCK_MONOTONIC, &until);
    place->turn.wake = NULL;
    place->woken = NULL;
    pthread_cond_destroy(&woken);

    int64_t now = clock_microseconds();

    self->counts.waited += now - place->turn.arrived;
    if (place->turn.state == TICKET_WAITING)
        place->news = fair_queue_leave(&self->queue, &place->turn, now);
}

ticket_state lane_enter(lane_place *out, lane *self, slice account_name, uint64_t client_id,
                        int64_t deadline)
{
    *out = (lane_place){.turn.client_id = client_id};
    pthread_mutex_lock(&self->lock);
    fair_queue_arrive(&self->queue, &out->turn, account_name, clock_microseconds());
    if (out->turn.state == TICKET_WAITING)
        wait_for_turn(self, out, deadline);
    self->counts.entries[out->turn.state]++;
    pthread_mutex_unlock(&self->lock);
    return out->turn.state;
}

void lane_leave(lane *self, lane_place *held)
{
    pthread_mutex_lock(&self->lock);
    held->news = fair_queue_leave(&self->queue, &held->turn, clock_microseconds());
    pthread_mutex_unlock(&self->lock);
}

lane_counts lane_count(lane *self)
{
    pthread_mutex_lock(&self->lock);

    lane_counts counts = self->counts;

    counts.workers = self->queue.limits.workers;
    counts.running = self->queue.running;
    counts.waiting = self->queue.waiting;
    counts.trips = self->queue.trips;
    pthread_mutex_unlock(&self->lock);
    return counts;
}
