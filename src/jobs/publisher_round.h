/* One round of a publisher: it decides what the index needs for the live view, and does that. */
#ifndef AISLE_JOBS_PUBLISHER_ROUND_H
#define AISLE_JOBS_PUBLISHER_ROUND_H

#include "jobs/publisher.h"
#include "jobs/rewrite_job.h"
#include "publishing/held_index.h"

/* The index holds the held view at the state's time, but for the doubts and what is left of the
 * job.
 */
struct publisher {
    publisher_options options;
    held_index known;
    rewrite_job job;
    bool is_job_partial; /* more differs than it has */
    bool has_gap;        /* some live changes are in the job, and not among the doubts */
    price_cache *prices;

    /* The rest is of the call under way. */
    publish_wishes wishes;
    publish_report *report;
    view *live;
    cluster *destination; /* NULL if the catalog no longer names one */
    index_link index;
};

/* Under the lock. It returns early after a build, and when a job makes way for a later view. */
status publisher_take_round(publisher *self, error *err);

/* Saves the state, and tells of it. */
status publisher_announce(publisher *self, error *err);

#endif
