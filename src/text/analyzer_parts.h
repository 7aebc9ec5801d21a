/* What the analyzer's files share. */
#ifndef AISLE_TEXT_ANALYZER_PARTS_H
#define AISLE_TEXT_ANALYZER_PARTS_H

#include "base/arena.h"
#include "text/analyzer.h"
#include "text/measure.h"
#include "text/word_breaker.h"

struct analyzer {
    word_breaker *breaker;
    struct sb_stemmer *stemmer;
    grammar rules;
    measure_reader measures;
    VECTOR(text_token) tokens;
    VECTOR(token_word) words;
    VECTOR(token_alias) aliases;
    arena strings; /* of the latest reading */
    buffer folded;
    buffer stripped;
};

/* These add to `strings`. */
token_word word_read(analyzer *self, slice typed);
slice word_join(analyzer *self, slice text);
slice token_concatenate(analyzer *self, slice first, slice between, slice second);

/* These add to the token that is being read. An alias belongs to its latest word. */
void token_add_alias(analyzer *self, slice term, alias_kind kind, bool only_in_names);
void token_add_form(analyzer *self, slice form);
void token_add_measure(analyzer *self, const measure *found);

/* After its last word. */
void token_add_whole(analyzer *self, slice text);

#endif
