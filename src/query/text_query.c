#include "query/text_query.h"

#include <math.h>

/* The logarithm at which half of the weight is reached: a popularity of about 50. */
#define HALFWAY 4.0

float popularity_share(double popularity)
{
    double level = log1p(fmax(popularity, 0));

    return (float)(level / (level + HALFWAY));
}
