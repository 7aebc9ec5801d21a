#include "query/text_query.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The logarithm at which half of the weight is reached: a popularity of about 50. */
#define HALFWAY 4.0

enum { LONGEST_NUMBER = 64 };

float popularity_share(slice popularity)
{
    char text[LONGEST_NUMBER];

    if (popularity.length == 0)
        return 0;
    snprintf(text, sizeof text, "%.*s", SLICE_ARGUMENTS(popularity));

    double level = log1p(fmax(strtod(text, NULL), 0));

    return (float)(level / (level + HALFWAY));
}
