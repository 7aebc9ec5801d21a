/* Invented payments and refunds, with nobody's name in them. */
#ifndef AISLE_CLI_SAMPLE_TRANSACTIONS_H
#define AISLE_CLI_SAMPLE_TRANSACTIONS_H

#include "base/buffer.h"

/* As CSV, over the ninety days up to now. */
void sample_transactions_write(buffer *out);

#endif
