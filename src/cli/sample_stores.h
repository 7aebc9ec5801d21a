/* The sample shop's stores: invented branches in real cities. */
#ifndef AISLE_CLI_SAMPLE_STORES_H
#define AISLE_CLI_SAMPLE_STORES_H

#include "base/buffer.h"
#include "cli/sample_random.h"

/* As CSV. */
void sample_stores_write(buffer *out);

/* The id of one of them. */
const char *sample_stores_choose(sample_random *dice);

/* A cell of `stock_by_location` whose counts add up to no more than `stock`. It may be empty. */
void sample_stores_deal_stock(buffer *out, sample_random *dice, unsigned stock);

#endif
