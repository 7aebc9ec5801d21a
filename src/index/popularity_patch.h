/* Lays popularity over a segment without touching its postings. There are two layers: the offers'
 * own values where an import has changed nothing else, which are stored with the generation, and
 * the scores from events, which a view brings.
 *
 * Laying a patch costs nothing. What ranking, sorts and filters read is made on first use, and is
 * handed on with the segment until either layer changes. */
#ifndef AISLE_INDEX_POPULARITY_PATCH_H
#define AISLE_INDEX_POPULARITY_PATCH_H

#include "index/generation.h"
#include "store/popularity_scores.h"

typedef struct popularity_patch popularity_patch;

typedef struct popularity_revision {
    uint64_t hash;  /* offer_hash of the offer as it now is; zero if it is as it was indexed */
    int64_t packed; /* as popularity_pack gives it */
} popularity_revision;

/* One for each offer, or NULL if none is revised. */
const popularity_revision *segment_revisions(const segment *self);

/* Takes the hold on `revisions`, a shared block or NULL. Replaces *self with a copy if need be. */
void segment_revise(segment **self, const popularity_revision *revisions);

/* offer_hash of the stored offer that it stands for. */
uint64_t segment_offer_hash(const segment *self, size_t offer_number);

/* What the offer had when it was indexed. */
slice segment_indexed_popularity(const segment *self, size_t offer_number);

/* Lays `scores`, or with NULL none, over each part that lacks them. What `earlier`, unless NULL,
 * has made from the same is shared with it. */
void generation_lay_scores(generation *self, popularity_scores *scores, const generation *earlier);

/* As popularity_share gives them, by offer. NULL if no offer has one. */
const float *segment_popularity_shares(const segment *self);

/* Borrowed from the segment. */
column segment_popularity_column(const segment *self, bool with_scores);

/* Both take NULL. */
popularity_patch *popularity_patch_retain(popularity_patch *self);
void popularity_patch_release(popularity_patch *self);

#endif
