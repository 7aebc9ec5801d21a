/* Words and phrases that keep a query from being suggested, whatever its case and punctuation. */
#ifndef AISLE_EVENTS_BANNED_WORDS_H
#define AISLE_EVENTS_BANNED_WORDS_H

#include "base/json.h"
#include "base/string_table.h"

/* Starts as {0}. */
typedef struct banned_words {
    string_table phrases;
    buffer scratch;
} banned_words;

/* `listed` is a list of texts, or one alone. */
void banned_words_add(banned_words *self, json_object *listed);
bool banned_words_are_in(banned_words *self, slice query);
void banned_words_free(banned_words *self);

#endif
