/* What was last learned from a catalog's events: a score for each offer that had any, and the
 * popular queries. It is kept apart from the offers and their log, as numbered versions of one
 * file, so no import, write or rollback touches it. */
#ifndef AISLE_STORE_POPULARITY_SCORES_H
#define AISLE_STORE_POPULARITY_SCORES_H

#include "model/money.h"
#include "store/catalog.h"
#include "store/dictionary.h"

#include <stdatomic.h>

enum { POPULARITY_LATEST = -1 };

typedef enum score_list_kind { SCORED_OFFERS, SCORED_QUERIES, SCORE_LIST_COUNT } score_list_kind;

/* The highest score first. An offer's text is its key, as change_key_write makes it. */
typedef struct score_list {
    dictionary texts;
    const amount *scores;
} score_list;

/* It is counted, and never changes. */
typedef struct popularity_scores {
    atomic_size_t holders;
    container file;
    score_list lists[SCORE_LIST_COUNT];
} popularity_scores;

extern const container_kind popularity_scores_kind;

typedef struct score_source {
    dictionary_source texts;
    const amount *scores; /* in the order in which the texts are written */
} score_source;

status popularity_scores_write(const char *path, const score_source lists[SCORE_LIST_COUNT],
                               error *err);

/* Zero before the first. */
status popularity_latest_version(int64_t *out, catalog *target, error *err);

/* With the lock on files held. The caller releases *out, which is NULL after a failure or if that
 * version has no scores. STATUS_NOT_FOUND: only the last two are kept. */
status popularity_scores_open(popularity_scores **out, catalog *target, int64_t version,
                              error *err);

/* Both take NULL. */
popularity_scores *popularity_scores_retain(popularity_scores *self);
void popularity_scores_release(popularity_scores *self);

/* Zero if the offer of that key has none. */
amount popularity_scores_find(const popularity_scores *self, slice key);

#endif
