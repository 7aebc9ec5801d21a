/* What a request works with, kept for the next one. */
#ifndef AISLE_SEARCH_DESKS_H
#define AISLE_SEARCH_DESKS_H

#include "feed/offer_set.h"
#include "text/analyzer.h"
#include "text/language.h"

#include <pthread.h>

typedef struct desk {
    arena pool;
    offer_reader *reader;
    analyzer *words;
    language spoken; /* by `words` */
    buffer scratch;
    uint64_t offers_in_scope; /* zero until they are counted */
    bool is_idle;             /* it was not lent since the last tidying */
    struct desk *next;
} desk;

/* Starts as DESKS_EMPTY. Any thread may use it. */
typedef struct desks {
    pthread_mutex_t lock;
    desk *spare; /* the last that came back is first */
    int64_t tidied_at;
} desks;

#define DESKS_EMPTY ((desks){.lock = PTHREAD_MUTEX_INITIALIZER})

desk *desks_borrow(desks *self);
void desks_return(desks *self, desk *lent);

/* Frees the arenas of those that went unused for a second or two, but for the first. Each would
 * otherwise keep for good the memory of its largest request, and each burst would add more. */
void desks_tidy(desks *self, int64_t now);

/* Once all have come back. */
void desks_free(desks *self);

#endif
