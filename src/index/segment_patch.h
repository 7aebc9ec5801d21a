/* Changes offers' quick fields without touching a segment's postings. A patched segment is a copy
 * of the small struct, with its own pages for the stretches of offers that differ. */
#ifndef AISLE_INDEX_SEGMENT_PATCH_H
#define AISLE_INDEX_SEGMENT_PATCH_H

#include "index/segment.h"

enum { QUICK_PAGE_BYTES = PRICE_BLOCK_OFFERS * sizeof(int64_t) };

/* Points each of the pages of `columns` at what the file and the patches have. */
void segment_lay_pages(segment *self);

int64_t segment_quick_value(const segment *self, size_t offer_number, quick_field which);

/* Fills as much of `out` as the page has offers. */
void segment_read_page(int64_t *out, const segment *self, quick_field which, size_t page);

/* Replaces *held with a copy if it is shared, and returns it. */
segment *segment_for_writing(segment **held);

/* Replaces *self with a copy first, if it is shared. */
void segment_patch(segment **self, size_t offer_number, const quick_patch *patch);

/* Likewise, for a segment that was just opened. */
void segment_put_page(segment **self, quick_field which, size_t page, const int64_t *values);

/* The same, but the fields that the patch lacks go back to what the file has. */
void segment_repatch(segment **self, size_t offer_number, const quick_patch *patch);

void segment_free_patches(segment *self);

#endif
