/* How a table is written: its separator, its quotes, and where its columns' names come from. */
#ifndef AISLE_FEED_TABLE_STYLE_H
#define AISLE_FEED_TABLE_STYLE_H

#include "feed/csv.h"
#include "feed/format.h"

/* Sets the reader's separator and quoting, and reads the columns' names into its cells. That is the
 * header, which lies from *start to reader->at, or else the `columns` setting, and then the two are
 * equal. The reader comes with the part's first chunk and a pool. */
status table_style_find(size_t *start, csv_reader *reader, const feed_part *part,
                        const format_guide *guide, error *err);

#endif
