#include "search/plain_terms.h"

#include "search/query_words.h"

plain_terms plain_terms_of(analyzer *words, slice text, arena *pool)
{
    query_words read = query_words_read(words, text, pool);
    plain_term *terms = ARENA_ARRAY(pool, plain_term, read.count);

    for (size_t i = 0; i < read.count; i++) {
        const query_word *word = &read.items[i];
        slice joined = word->terms.count > 1 ? analyzer_join(words, word->asked.typed) : SLICE("");

        terms[i] = (plain_term){word->terms.items[0], word->asked.typed};
        if (word->terms.count > 1)
            terms[i].term = arena_copy(pool, joined.length > 0 ? joined : word->asked.typed);
    }
    return (plain_terms){terms, read.count};
}
