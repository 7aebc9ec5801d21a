/* The stretches of a text that matched, whatever is then written around them. */
#ifndef AISLE_SEARCH_MARKS_H
#define AISLE_SEARCH_MARKS_H

#include "query/name_query.h"

typedef struct mark {
    slice text;     /* a part of the text that was searched */
    uint64_t words; /* a bit for each word of the query that it is a match of */
} mark;

/* In order, and neither overlapping nor touching. */
typedef struct mark_list {
    mark *items;
    size_t count;
} mark_list;

/* Puts marks in that form, in place. */
mark_list marks_merge(mark *items, size_t count);

/* The part of a word that reads as `plain`, whatever its case, marks and punctuation. Empty if
 * there is none. It reads words, so `plain` must not be the analyzer's. */
slice word_find_part(analyzer *reader, slice typed, slice plain);

/* Of a name that the query matches. */
mark_list name_marks(const name_query *query, slice name, arena *pool);

/* A line or two of a long text, around the marks that are of the most words. */
slice marks_snippet(slice text, mark_list marks);

#endif
