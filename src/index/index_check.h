/* Whether a stored index is whole, and says what the stored offers say. */
#ifndef AISLE_INDEX_INDEX_CHECK_H
#define AISLE_INDEX_INDEX_CHECK_H

#include "feed/stored_offers.h"

/* As container_check, for a segment or a generation. */
status index_check_file(const char *path, error *err);

/* The generation of the offers' release has each of them once, with its content and its patches,
 * and no other. STATUS_CORRUPT if not. The tail is left out. */
status index_check_offers(const stored_offers *offers, const char *index_folder, error *err);

#endif
