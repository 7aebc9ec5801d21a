#include "index/tally_scale.h"

#include <math.h>

enum { USUAL_TITLE_WORDS = 12, SHORT_DESCRIPTION_WORDS = 4, LONG_DESCRIPTION_WORDS = 16 };

/* How much of a description's worth goes with its length. */
#define DESCRIPTION_BREVITY 0.8F
#define MOST_BREVITY 0.9F

static length_norm norm_of(float brevity, double usual_length)
{
    return (length_norm){1 - brevity, (float)(brevity / usual_length)};
}

/* A short description is a second title. A long one is not, however long the others are. */
static double usual_description(const generation_totals *totals)
{
    double mean =
        (double)MAXIMUM(totals->description_length, 1) / (double)MAXIMUM(totals->offers, 1);

    return fmin(fmax(mean * DESCRIPTION_WORDS_PER_STEP, SHORT_DESCRIPTION_WORDS),
                LONG_DESCRIPTION_WORDS) /
           DESCRIPTION_WORDS_PER_STEP;
}

tally_scale tally_scale_of(const text_query *query, const generation_totals *totals)
{
    tally_scale scale = {
        .title = norm_of(MINIMUM(query->weights->brevity, MOST_BREVITY), USUAL_TITLE_WORDS),
        .description = norm_of(DESCRIPTION_BREVITY, usual_description(totals)),
        .for_whole_title = query->weights->whole_title - 1,
    };

    for (size_t i = 0; i < query->count; i++) {
        if (query->words[i].span > 0 && scale.full_span > 0)
            scale.full_closeness += CLOSENESS_NEXT;
        scale.full_span += query->words[i].span;
    }
    scale.asked = (uint8_t)MINIMUM(scale.full_span, UINT8_MAX);
    scale.per_span = 1 / (float)MAXIMUM(scale.full_span, 1);
    scale.for_closeness = (query->weights->proximity - 1) / (float)MAXIMUM(scale.full_closeness, 1);
    return scale;
}
