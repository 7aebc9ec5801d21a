/* Turns events into scores: each counts by its type, and half as much with every half-life. */
#ifndef AISLE_EVENTS_POPULARITY_TALLY_H
#define AISLE_EVENTS_POPULARITY_TALLY_H

#include "store/popularity_scores.h"

typedef struct tally_options {
    json_object *settings;        /* as popularity_settings_of gives them */
    int64_t at;                   /* the moment to compute for; later events do not count */
    const atomic_bool *cancelled; /* may be NULL */
} tally_options;

typedef struct tallied_list {
    string_table texts;
    uint32_t *order; /* of those that are kept, the highest score first */
    amount *scores;  /* beside that */
    size_t count;
} tallied_list;

typedef struct popularity_tally {
    tallied_list lists[SCORE_LIST_COUNT];
    uint64_t digest; /* the same for the same lists, and zero for empty ones */
} popularity_tally;

/* The caller frees *out whatever comes of it. */
status popularity_tally_events(popularity_tally *out, catalog *target, const tally_options *options,
                               error *err);
status popularity_tally_write(const char *path, const popularity_tally *self, error *err);
void popularity_tally_free(popularity_tally *self);

#endif
