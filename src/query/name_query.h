/* What is typed to find a name, such as a brand or a popular query: each typed word has to start
 * some word of it, whatever the case and marks. Text without spaces matches anywhere. */
#ifndef AISLE_QUERY_NAME_QUERY_H
#define AISLE_QUERY_NAME_QUERY_H

#include "text/analyzer.h"
#include "text/lexicon.h"

typedef struct name_query {
    analyzer *reader;  /* of the catalog's language, for the names */
    slice_list *words; /* for each, the plain starts of which one will do; the typed one is first */
    size_t count;      /* zero matches every name */
} name_query;

/* It lives in `pool`. */
name_query name_query_read(analyzer *reader, slice text, arena *pool);

/* How many typos a plain word may have. */
int typos_allowed(slice plain);

/* Lets each word also be those of `known` whose start is up to `edits` typos away. False if that
 * adds nothing. */
bool name_query_loosen(name_query *self, lexicon_list known, int edits, arena *pool);

/* A run of unspaced text counts as one word. `visit` may read words, but not split text, and
 * `plain` lasts until it does. */
typedef void (*name_word_visitor)(void *context, slice typed, slice plain);
void name_visit_words(analyzer *reader, slice name, name_word_visitor visit, void *context);

#endif
