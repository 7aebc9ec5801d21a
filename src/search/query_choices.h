/* The other ways to have a word that only the catalog's own words can tell. */
#ifndef AISLE_SEARCH_QUERY_CHOICES_H
#define AISLE_SEARCH_QUERY_CHOICES_H

#include "search/query_words.h"
#include "search/reading.h"

#define HOW_JOINED "joined"

/* For `chain saw`, a `Chainsaw` ranks well behind a `Chain Saw`, but before `Chain Saw Oil`. So it
 * loses this much for its spelling, and both gain as much for being the thing. */
#define JOINED_THING_GAIN 2.0F

static inline bool choice_is_joined(const text_choice *choice)
{
    return choice != NULL && strcmp(choice->how, HOW_JOINED) == 0;
}

/* Compounds and their parts, and the marks that a word was typed without. */
void choices_add_language(query_words *words, reading *within);

/* Neighbours written as one word. */
void choices_add_joined(query_words *words, reading *within);

/* The words that the last one is the start of, unless a space follows it. */
void choices_add_completions(query_words *words, reading *within);

bool query_words_end_open(const query_words *words);

#endif
