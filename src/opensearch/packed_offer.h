/* An offer with all that a hit shows of it, as base64 of
 *
 *   source:text  id:text  score  channels  (sold price regular)...  the bytes of offer_pack */
#ifndef AISLE_OPENSEARCH_PACKED_OFFER_H
#define AISLE_OPENSEARCH_PACKED_OFFER_H

#include "opensearch/document.h"

/* Appends a JSON string. */
void packed_offer_write(buffer *out, const document_offer *item, size_t channel_count,
                        buffer *scratch);

/* *out lives in `pool`, and has the prices of that one channel: not sold, if there is no such
 * channel. False if the text is damaged. */
bool packed_offer_read(document_offer *out, slice text, size_t channel_number, arena *pool);

#endif
