/* An offer's popularity is its own, which is a plain decimal or empty, plus a score from events. */
#ifndef AISLE_MODEL_POPULARITY_H
#define AISLE_MODEL_POPULARITY_H

#include "model/money.h"

/* Zero for none. */
double popularity_number(slice own);
double popularity_sum(slice own, amount score);

/* Appends the sum. Without a score, that is `own` as it stands. */
void popularity_write_sum(buffer *out, slice own, amount score);

/* Into one integer that gives the same text back. False for more than 17 significant digits. */
bool popularity_pack(int64_t *out, slice own);
void popularity_unpack(buffer *out, int64_t packed);

#endif
