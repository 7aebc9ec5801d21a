/* Offers by name on a replica, which has them only in its cluster. */
#ifndef AISLE_SEARCH_REMOTE_OFFERS_H
#define AISLE_SEARCH_REMOTE_OFFERS_H

#include "search/offer_names.h"
#include "search/reading.h"

/* It lives in the reading's arena. */
typedef struct remote_offers {
    engine_hit *hits; /* by source and id */
    size_t count;
} remote_offers;

static inline bool reading_is_remote(const reading *self)
{
    return self->view->offers == NULL;
}

/* In one search, those that the caller's key opens and that the chosen channel, if any, sells. It
 * puts the names in order. */
status remote_offers_fetch(remote_offers *out, reading *within, offer_name *names, size_t count,
                           error *err);

/* As reading_show. False if it is not among them. */
bool remote_offers_show(shown_offer *out, const remote_offers *self, reading *within,
                        offer_name name);

#endif
