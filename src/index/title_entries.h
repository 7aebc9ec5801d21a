/* The entries of the title's column. Sorted titles mostly start as the one before does, and few
 * queries filter or sort by them, so they are stored without those starts:
 *
 *   offset:u32 for each group of 16, and for the end
 *   for each entry: the bytes that it shares with the one before:u8  the rest  0
 *
 * The first of a group shares none. */
#ifndef AISLE_INDEX_TITLE_ENTRIES_H
#define AISLE_INDEX_TITLE_ENTRIES_H

#include "base/arena.h"
#include "index/segment.h"

void title_entries_write(container_writer *file, const dictionary_source *entries);

/* For a few, since it unpacks no others. The result is in `pool`. */
slice title_entry(const segment *offers, uint32_t value, arena *pool);

/* The first call for a segment unpacks them all. */
column title_column(const segment *offers);

void title_entries_free(struct unpacked_titles *titles);

#endif
