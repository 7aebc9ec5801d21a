/* A query's words as an engine gets them, and how their matches are scored. */
#ifndef AISLE_QUERY_TEXT_QUERY_H
#define AISLE_QUERY_TEXT_QUERY_H

#include "base/slice.h"

typedef enum choice_kind {
    CHOICE_ALL,    /* an offer has all of the terms */
    CHOICE_ANY,    /* or one of them */
    CHOICE_PREFIX, /* or a term that starts with the only one */
    CHOICE_GTIN,   /* or the GTIN whose key is the only one */
} choice_kind;

/* One way to have a word of the query. */
typedef struct text_choice {
    choice_kind kind;
    slice_list terms;
    float weight;    /* of the whole score if the word is required, else of the word's share */
    const char *how; /* for explanations, such as "typo" */
} text_choice;

typedef enum word_need {
    NEED_REQUIRED,
    NEED_COUNTED, /* towards the query's `least` */
    NEED_OPTIONAL,
} word_need;

enum { WORD_MAX_CHOICES = UINT8_MAX, QUERY_MAX_COUNTED = 64 };

typedef struct text_word {
    slice typed;
    text_choice *choices;
    size_t count;
    word_need need;
    float importance; /* all of them add up to one */
    uint8_t span;     /* the words that it takes in a title; zero if its place says nothing */
    bool is_thing;    /* it names what is looked for */
} text_word;

/* docs/search.md says what each does. */
typedef struct ranking_weights {
    float title;
    float brand;
    float category;
    float code;
    float attributes;
    float description;
    float thing;
    float companion;
    float stress;
    float proximity;
    float brevity;
    float whole_title;
    float popularity;
    float out_of_stock;
    float synonym;
} ranking_weights;

typedef struct text_query {
    text_word *words;
    size_t count;      /* zero matches every offer */
    size_t least;      /* of the counted words, that an offer has to have */
    float for_missing; /* the factor for each of those that it lacks */
    const ranking_weights *weights;
    float thing_gain; /* unless zero, a further factor for a title that names the thing */
} text_query;

typedef struct word_explanation {
    const text_choice *choice; /* NULL if the offer lacks the word */
    const char *field;
    float score;
} word_explanation;

typedef struct score_factor {
    slice name;
    float factor;
} score_factor;

/* A score is the sum of its words' times all its factors. */
typedef struct score_explanation {
    word_explanation *words; /* beside the query's */
    score_factor *factors;
    size_t factor_count;
} score_explanation;

/* From zero towards one, for a popularity on any scale. */
float popularity_share(double popularity);

#endif
