/* Picks from the lists of sample_goods.h, which are such as "red|green|blue". */
#ifndef AISLE_CLI_SAMPLE_CHOICES_H
#define AISLE_CLI_SAMPLE_CHOICES_H

#include "cli/sample_random.h"

unsigned sample_count_choices(const char *choices);

/* Goes round past the last one. */
slice sample_choice_at(const char *choices, unsigned position);

slice sample_choose(sample_random *dice, const char *choices);

/* The first ones come up most. */
slice sample_choose_skewed(sample_random *dice, const char *choices);

#endif
