#include "index/term_memo.h"

#include "text/lexicon.h"

enum { SHORT_TOKEN_BITS = 15, BYTES_PER_STRING = 40 };

/* For a segment of a few live changes, clearing the cache would cost more than it saves. */
enum { FEW_READS = 20000 };

/* A slot of a cache in front of `spellings`, which finds most tokens with one look at memory. */
typedef struct short_token {
    uint64_t head;
    uint32_t tail;
    memo_token read;
} short_token;

static uint32_t add_entry(term_memo *memo, slice plain, slice form)
{
    buffer_clear(&memo->scratch);
    lexicon_write_entry(&memo->scratch, plain, form);

    uint32_t number = string_table_add(&memo->entries, buffer_slice(&memo->scratch));

    if (number == memo->named.count) {
        VECTOR_PUSH(&memo->named, 0);
        VECTOR_PUSH(&memo->is_used, true);
    }
    return number;
}

static void add_aliases(term_memo *memo, const token_reading *read, bool only_in_names)
{
    for (size_t i = 0; i < read->alias_count; i++) {
        const token_alias *other = &read->aliases[i];

        if (other->only_in_names == only_in_names)
            VECTOR_PUSH(&memo->token_terms,
                        (memo_term){string_table_add(&memo->terms, other->term), other->last_word,
                                    other->kind == ALIAS_PART || other->kind == ALIAS_UNIT});
    }
}

static memo_token read_anew(term_memo *memo, const text_token *which)
{
    token_reading read = analyzer_read(memo->words, which);
    memo_token made = {(uint32_t)memo->token_terms.count,
                       .first_word = (uint32_t)memo->token_words.count,
                       .word_count = (uint32_t)read.word_count};

    for (size_t i = 0; i < read.word_count; i++) {
        const token_word *each = &read.words[i];
        bool is_spelled = each->kind != WORD_CODE && each->kind != WORD_MEASURE;

        VECTOR_PUSH(&memo->token_terms,
                    (memo_term){string_table_add(&memo->terms, each->term), .word = (uint8_t)i});
        VECTOR_PUSH(
            &memo->token_words,
            (memo_word){is_spelled ? add_entry(memo, each->plain, each->form) : MEMO_NO_ENTRY,
                        (uint32_t)(each->typed.data - which->text.data),
                        (uint32_t)each->typed.length, each->kind});
    }
    add_aliases(memo, &read, false);
    made.common_count = (uint16_t)(memo->token_terms.count - made.first_term);
    add_aliases(memo, &read, true);
    made.term_count = (uint16_t)(memo->token_terms.count - made.first_term);
    return made;
}

static memo_token look_up(term_memo *memo, const text_token *which)
{
    slice key = which->text;

    /* A bridge reads otherwise than the word of the same letters. */
    if (which->piece_count == 0) {
        buffer_clear(&memo->scratch);
        buffer_append_byte(&memo->scratch, ' ');
        buffer_append(&memo->scratch, key);
        key = buffer_slice(&memo->scratch);
    }

    uint32_t number = string_table_add(&memo->spellings, key);

    if (number == memo->tokens.count) {
        memo_token made = read_anew(memo, which);

        VECTOR_PUSH(&memo->tokens, made);
    }
    return memo->tokens.items[number];
}

static inline memo_token recall(term_memo *memo, const text_token *which)
{
    static const uint8_t masks[2 * MEMO_PADDING] = {255, 255, 255, 255, 255, 255,
                                                    255, 255, 255, 255, 255, 255};
    short_token wanted;
    short_token mask;

    if (which->text.length > MEMO_PADDING || which->piece_count == 0)
        return look_up(memo, which);
    if (memo->short_tokens == NULL) {
        if (memo->uncached_reads++ < FEW_READS)
            return look_up(memo, which);
        memo->short_tokens = NEW_ARRAY(short_token, 1 << SHORT_TOKEN_BITS);
    }
    memcpy(&wanted, which->text.data, MEMO_PADDING);
    memcpy(&mask, masks + MEMO_PADDING - which->text.length, MEMO_PADDING);
    wanted.head &= mask.head;
    wanted.tail &= mask.tail;

    uint64_t hash = (wanted.head + wanted.tail * 0x10001ULL) * 0x9E3779B97F4A7C15ULL;
    short_token *slot = &memo->short_tokens[hash >> (64 - SHORT_TOKEN_BITS)];

    if (slot->head != wanted.head || slot->tail != wanted.tail)
        *slot = (short_token){wanted.head, wanted.tail, look_up(memo, which)};
    return slot->read;
}

memo_token term_memo_read(term_memo *memo, const text_token *which)
{
    memo_token read = recall(memo, which);

    for (size_t i = 0; memo->is_reused && i < read.word_count; i++) {
        uint32_t entry = memo->token_words.items[read.first_word + i].entry;

        if (entry != MEMO_NO_ENTRY)
            memo->is_used.items[entry] = true;
    }
    return read;
}

void term_memo_reuse(term_memo *memo)
{
    memo->is_reused = true;
    for (size_t i = 0; i < memo->named.count; i++) {
        memo->named.items[i] = 0;
        memo->is_used.items[i] = false;
    }
}

size_t term_memo_bytes(const term_memo *memo)
{
    return memo->spellings.bytes.length + memo->terms.bytes.length + memo->entries.bytes.length +
           memo->token_terms.count * sizeof(memo_term) +
           memo->token_words.count * sizeof(memo_word) +
           (memo->tokens.count + memo->named.count + string_table_count(&memo->terms)) *
               BYTES_PER_STRING;
}

void term_memo_free(term_memo *memo)
{
    string_table_free(&memo->terms);
    string_table_free(&memo->entries);
    string_table_free(&memo->spellings);
    free(memo->named.items);
    free(memo->is_used.items);
    free(memo->tokens.items);
    free(memo->token_terms.items);
    free(memo->token_words.items);
    free(memo->short_tokens);
    buffer_free(&memo->scratch);
}
