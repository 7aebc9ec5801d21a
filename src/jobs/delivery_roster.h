/* A catalog's targets, and when each is next worked on. One thread; the rounds have their own. */
#ifndef AISLE_JOBS_DELIVERY_ROSTER_H
#define AISLE_JOBS_DELIVERY_ROSTER_H

#include "jobs/delivery_round.h"
#include "jobs/scheduler.h"

/* The caller sets the first four members and leaves the rest zero. */
typedef struct delivery_roster {
    const catalog *owner;
    database *jobs;
    scheduler_log log; /* or NULL */
    bool gives_up;     /* on a target that is stuck */
    error unrecorded;  /* why it gave up on a target, if no report will say so */

    view *live;
    string_table keys;
    VECTOR(struct roster_slot *) slots; /* in the order of `keys` */
    size_t next_turn;
} delivery_roster;

/* Makes every target due on this view, which is NULL if there are none. What is stored of any other
 * target is removed. */
status delivery_roster_follow(delivery_roster *self, const delivery_targets *targets, view *live,
                              error *err);

/* Makes one target due. */
void delivery_roster_wake(delivery_roster *self, slice key);

/* Ends the rounds that are over and starts those that are due. *is_busy: some work is under way, or
 * waits to be retried. */
status delivery_roster_tick(bool *is_busy, delivery_roster *self, error *err);

void delivery_roster_cancel(delivery_roster *self);

/* Cancels the rounds and waits for them. */
void delivery_roster_close(delivery_roster *self);

#endif
