/* A view's share of what was learned from events. It is counted, so that views share it. */
#ifndef AISLE_SEARCH_VIEW_POPULARITY_H
#define AISLE_SEARCH_VIEW_POPULARITY_H

#include "model/offer.h"
#include "search/popular_queries.h"
#include "store/popularity_scores.h"

typedef struct view_popularity view_popularity;

/* As popularity_scores_open, for queries in that language. */
status view_popularity_open(view_popularity **out, catalog *target, int64_t version,
                            const char *language_code, error *err);

/* For a replica, whose offers come with their scores. It takes the queries, which may be NULL. */
view_popularity *view_popularity_without_scores(popular_queries *queries, bool has_offers);

/* All of these take NULL, for a view that has no scores. */
view_popularity *view_popularity_retain(view_popularity *self);
void view_popularity_release(view_popularity *self);
popularity_scores *view_popularity_scores(const view_popularity *self);
bool view_popularity_has_offers(const view_popularity *self);

/* Adds the offer's score to its own popularity. The text is then in `pool`. */
void view_popularity_add(offer *item, const view_popularity *self, arena *pool);

/* They are indexed on first use. NULL if there are none. */
const popular_queries *view_popularity_queries(view_popularity *self);

#endif
