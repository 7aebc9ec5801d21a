/* Writes the change file of a fold: the log's tail, merged with those earlier files that are not
 * much larger, without what no release can show any more. */
#ifndef AISLE_RELEASE_FOLD_FILE_H
#define AISLE_RELEASE_FOLD_FILE_H

#include "feed/stored_offers.h"

typedef VECTOR(slice) key_list;

/* Of the tail up to next->folded_at. Gives `next` its change files, and `changed` the tail's keys
 * in order, which are borrowed from the offers. */
status fold_file_write(manifest *next, key_list *changed, const stored_offers *offers,
                       catalog *target, const workspace *staged, error *err);

#endif
