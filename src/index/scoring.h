/* What a posting records of a term in an offer, and what a title's postings say together.
 *
 * An impact is one byte, and never zero. A higher one is a better one.
 *
 *   in the title   role:2  stressed:1  described:1  position:4
 *   elsewhere      0 0 0   field:3     repeats:2
 *
 * The role is a word_role, so never zero. A word is stressed if the title repeats it, or it is the
 * category's name. Repeats are in the description, up to three. A whole code counts as
 * that even where the title has it too.
 *
 * Positions skip function words and wrap around, so now and then two words of a long title pass
 * for neighbours. A word that a title repeats has the position of its best role. */
#ifndef AISLE_INDEX_SCORING_H
#define AISLE_INDEX_SCORING_H

#include "text/phrases.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    IMPACT_COUNT = 256,
    IMPACT_ROLE_SHIFT = 6,
    IMPACT_STRESSED = 1 << 5,
    IMPACT_DESCRIBED = 1 << 4,
    IMPACT_POSITIONS = 16,
    IMPACT_FIELD_SHIFT = 2,
    IMPACT_MOST_REPEATS = 3,
};

/* The best field that has the term, apart from the title and the description. */
typedef enum impact_field {
    IN_NO_FIELD,
    IN_ATTRIBUTE, /* or a part of a code */
    IN_CATEGORY,
    IN_CATEGORY_NAME, /* as what the last level is the name of */
    IN_BRAND,
    IN_CODE, /* as the whole of it */
} impact_field;

/* An id such as `7` is no model's name. */
enum { SHORTEST_CODE = 4 };

enum { DESCRIPTION_WORDS_PER_STEP = 2 };

/* Both stop at 255. */
typedef struct text_lengths {
    uint8_t title;       /* in words, without function words */
    uint8_t description; /* in steps of DESCRIPTION_WORDS_PER_STEP */
} text_lengths;

static inline bool impact_is_in_title(uint8_t impact)
{
    return impact >= 1 << IMPACT_ROLE_SHIFT;
}

/* Picks out impacts. For each value of their upper half it has the least lower half that will do,
 * or IMPACT_HALVES if none will. */
enum { IMPACT_HALVES = 16 };

typedef struct impact_floors {
    uint8_t lower[IMPACT_HALVES];
} impact_floors;

/* NULL floors let all pass. */
static inline bool impact_reaches(uint8_t impact, const impact_floors *floors)
{
    return floors == NULL || impact % IMPACT_HALVES >= floors->lower[impact / IMPACT_HALVES];
}

/* A title that seems to name another thing, as `Laptop Bag` does, gains less by being short. This
 * many words are added to it, going by the impact of the word that names the thing. */
static inline uint8_t title_doubt(uint8_t title, uint8_t impact, uint8_t words_asked)
{
    enum { SURE_TITLE_WORDS = 16 };
    uint8_t role = impact >> IMPACT_ROLE_SHIFT;
    uint8_t shorter = SURE_TITLE_WORDS - (title < SURE_TITLE_WORDS ? title : SURE_TITLE_WORDS);
    uint8_t added = (uint8_t)(role - ROLE_COMPANION) < ROLE_THING - ROLE_COMPANION
                        ? (uint8_t)(shorter + 1) / 2
                        : 0;

    return title > words_asked ? added : 0;
}

/* What some postings have. A whole code is worth more than the higher impacts of a title. */
typedef struct impact_survey {
    uint8_t highest;
    uint8_t has_code; /* a byte, since it is stored */
} impact_survey;

enum { CLOSENESS_NEXT = 4, CLOSENESS_NEAR = 2, CLOSENESS_REVERSED = 1, NEAR_WORDS = 2 };

/* Of a word that takes `span` places, to the one before it in the query. */
static inline uint8_t impact_closeness(uint8_t before, uint8_t impact, uint8_t span)
{
    uint8_t apart = (uint8_t)(impact - before) % IMPACT_POSITIONS;
    uint8_t closeness = apart >= IMPACT_POSITIONS - NEAR_WORDS ? CLOSENESS_REVERSED : 0;

    closeness = apart <= (uint8_t)(span + NEAR_WORDS) ? CLOSENESS_NEAR : closeness;
    closeness = apart <= span ? CLOSENESS_NEXT : closeness;
    return impact_is_in_title(before < impact ? before : impact) ? closeness : 0;
}

/* What a query's words come to so far. Each has an item for each match. */
typedef struct match_tally {
    text_lengths *lengths;
    float *named;     /* the words' scores from all but the description */
    float *described; /* from that; both as if their fields had the usual lengths */
    uint8_t *covered; /* of the title */
    uint8_t *closeness;
    uint8_t *previous; /* the impact of the latest word */
} match_tally;

/* A field of length L counts 1 / (base + slope * L). */
typedef struct length_norm {
    float base;
    float slope;
} length_norm;

typedef struct tally_scale {
    length_norm title;
    length_norm description;
    float for_closeness;
    float for_whole_title;
    float per_span;
    int full_span;      /* of all the query's words */
    int full_closeness; /* of words that all follow each other */
    uint8_t asked;      /* the full span, stopping at 255 as a title's length does */
} tally_scale;

typedef struct tally_factors {
    float named;
    float described;
    float proximity;
    float whole_title;
} tally_factors;

/* A description mostly says again what the title does, so the weaker of the two adds less. */
#define WEAKER_FIELD 0.1F

/* However long it is, a description stays ahead of what is corrected or out of stock. */
#define MOST_SPREAD 4.0F

/* How soon a description levels off, for the words that the title lacks. */
#define LONE_DESCRIPTION 0.5F

/* A title is no better for being shorter than this: `Kettle Lid` is not more of a kettle. */
enum { SHORT_TITLE_WORDS = 4 };

static inline tally_factors tally_factors_of(const match_tally *tally, size_t at,
                                             const tally_scale *scale)
{
    text_lengths lengths = tally->lengths[at];
    int covered = tally->covered[at];
    int closeness = tally->closeness[at];
    int is_whole = (covered >= lengths.title) & (covered == scale->full_span) &
                   (closeness == scale->full_closeness);
    float named =
        1 / (scale->title.base +
             scale->title.slope *
                 (float)(lengths.title > SHORT_TITLE_WORDS ? lengths.title : SHORT_TITLE_WORDS));
    float spread = scale->description.base + scale->description.slope * (float)lengths.description;
    float described = 1 / (spread < MOST_SPREAD ? spread : MOST_SPREAD);
    float untitled = 1 - (float)covered * scale->per_span;

    described /= 1 + LONE_DESCRIPTION * untitled * tally->described[at] * described;

    int names_lead = tally->named[at] * named >= tally->described[at] * described;

    return (tally_factors){
        named * (WEAKER_FIELD + (1 - WEAKER_FIELD) * (float)names_lead),
        described * (1 - (1 - WEAKER_FIELD) * (float)names_lead),
        1 + scale->for_closeness * (float)closeness,
        1 + scale->for_whole_title * (float)is_whole,
    };
}

/* The bits of floats that are not negative order as the floats do. */
static inline int64_t score_key(float score)
{
    int32_t bits;

    memcpy(&bits, &score, sizeof bits);
    return -(int64_t)bits;
}

#endif
