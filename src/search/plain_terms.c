#include "search/plain_terms.h"

plain_terms plain_terms_of(analyzer *words, slice text, arena *pool)
{
    slice_list typed = analyzer_split(words, text);
    plain_term *terms = ARENA_ARRAY(pool, plain_term, typed.count);
    size_t count = 0;

    for (size_t i = 0; i < typed.count; i++) {
        slice term = analyzer_term(words, typed.items[i]);

        if (term.length > 0)
            terms[count++] = (plain_term){arena_copy(pool, term), typed.items[i]};
    }
    return (plain_terms){terms, count};
}
