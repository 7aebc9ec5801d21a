/* The members of the section `search` that bear on words and scores. */
#ifndef AISLE_SEARCH_TEXT_SETTINGS_H
#define AISLE_SEARCH_TEXT_SETTINGS_H

#include "base/json_check.h"
#include "query/filter.h"
#include "search/synonyms.h"

typedef struct text_settings {
    ranking_weights weights;
    uint64_t relax_below; /* so many hits are enough */
    bool corrects;
    bool drops_words;
    synonyms alike;
    string_table stop_terms;
    filter out_of_stock;
} text_settings;

/* The members of `ranking` and of `relax`. */
extern const json_rule ranking_members[];
extern const json_rule relax_members[];

/* *out starts as {0}, borrows from `pool`, and is freed whatever comes of it. */
status text_settings_compile(text_settings *out, json_object *section, const char *language_code,
                             arena *pool, error *err);
void text_settings_free(text_settings *self);

#endif
