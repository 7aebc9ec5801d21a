/* Reads the offers of a page's hits, with the waits for memory overlapping. */
#ifndef AISLE_SEARCH_HIT_READER_H
#define AISLE_SEARCH_HIT_READER_H

#include "search/view.h"

typedef struct hit_reader {
    const view *from;
    offer_reader *offers;
    const engine_result *found;
    size_t first; /* the hit of the first place */
    size_t count;
    stored_place places[STORED_AT_ONCE];
} hit_reader;

/* Borrows all three. */
void hit_reader_start(hit_reader *out, const view *from, offer_reader *offers,
                      const engine_result *found);

/* As view_read_hit, for each hit in turn. */
status hit_reader_read(offer *out, hit_reader *self, size_t number, error *err);

#endif
