/* Numbers the terms and words of a segment, and remembers how each token reads, since reading every
 * one anew would be most of an import. */
#ifndef AISLE_INDEX_TERM_MEMO_H
#define AISLE_INDEX_TERM_MEMO_H

#include "text/analyzer.h"

#define MEMO_NO_ENTRY UINT32_MAX

typedef struct memo_term {
    uint32_t number;
    uint8_t word;
    bool is_part; /* of a code, which says less than the whole */
} memo_term;

typedef struct memo_word {
    uint32_t entry; /* in the lexicon */
    uint32_t start; /* within its token */
    uint32_t length;
    word_class kind;
} memo_word;

typedef struct memo_token {
    uint32_t first_term;
    uint16_t term_count;
    uint16_t common_count; /* the first so many are indexed in every field, the rest in names */
    uint32_t first_word;
    uint32_t word_count;
} memo_token;

/* Starts with only `words` set, which it borrows. */
typedef struct term_memo {
    analyzer *words;
    string_table terms;
    string_table entries;   /* of the segment's lexicon */
    VECTOR(uint32_t) named; /* beside those */
    VECTOR(bool) is_used;   /* likewise: by the segment in hand */
    bool is_reused;
    string_table spellings;
    VECTOR(memo_token) tokens; /* beside those */
    VECTOR(memo_term) token_terms;
    VECTOR(memo_word) token_words;
    struct short_token *short_tokens;
    size_t uncached_reads;
    buffer scratch;
} term_memo;

/* So many bytes past a token's start can be read, wherever its text ends. */
enum { MEMO_PADDING = 12 };

memo_token term_memo_read(term_memo *memo, const text_token *which);

/* For another segment, which saves reading the tokens of those before again. */
void term_memo_reuse(term_memo *memo);

size_t term_memo_bytes(const term_memo *memo);
void term_memo_free(term_memo *memo);

#endif
