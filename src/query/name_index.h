/* Finds, among many names, those that a name_query matches. It never changes. */
#ifndef AISLE_QUERY_NAME_INDEX_H
#define AISLE_QUERY_NAME_INDEX_H

#include "base/string_sort.h"
#include "query/name_query.h"

typedef struct name_index name_index;

/* The names are numbered from zero, and are not kept. The caller frees the result. */
name_index *name_index_new(analyzer *reader, size_t count, string_getter get, const void *context);
void name_index_free(name_index *self);

/* A bit for each name. */
const uint64_t *name_index_match(const name_index *self, const name_query *query, arena *pool);

/* The words that a typo may be corrected to, borrowed from the index. */
lexicon_list name_index_lexicons(const name_index *self);

#endif
