#include "index/text_match.h"

#include "base/prefetch.h"
#include "index/term_sieve.h"

static bool word_is_possible(const found_word *word, size_t part)
{
    for (size_t i = 0; i < word->count; i++) {
        if (choice_is_possible(&word->choices[i], part))
            return true;
    }
    return false;
}

static void keep_choice(term_sieve *sieve, search *self, const found_choice *choice)
{
    for (size_t i = 0; i < choice->count; i++)
        term_sieve_keep(sieve, self, &choice->terms[i], 1, NULL);
}

static void add_word(uint64_t *bits, search *self, const found_word *word)
{
    size_t words = self->segment->words;

    for (size_t i = 0; i < word->count; i++) {
        const found_choice *choice = &word->choices[i];

        if (choice->count == 1) {
            term_holders_add_to(bits, self->segment, &choice->terms[0].in_part[self->part_number]);
        } else if (choice_is_possible(choice, self->part_number)) {
            term_sieve all;

            term_sieve_start(&all, search_take_bits(self));
            bitset_fill(all.offers, self->segment->count);
            keep_choice(&all, self, choice);
            if (term_sieve_finish(&all, self))
                self->run->unite(bits, all.offers, words);
            search_return_bits(self, all.offers);
        }
    }
}

static void keep_word(term_sieve *sieve, search *self, const found_word *word)
{
    if (word->count == 1) {
        keep_choice(sieve, self, word->choices);
    } else if (word->term_count == word->count) {
        term_sieve_keep(sieve, self, word->terms, word->term_count, NULL);
    } else if (!sieve->is_empty) {
        uint64_t *any = search_take_bits(self);

        bitset_clear(any, self->segment->words);
        add_word(any, self, word);
        sieve->is_empty = !self->run->intersect(sieve->offers, any, self->segment->words);
        search_return_bits(self, any);
    }
}

/* Keeps the offers that have enough of the counted words. */
static bool keep_enough(uint64_t *bits, search *self, const found_word *words)
{
    const text_query *query = &self->query->text;
    size_t least = query->least;
    size_t length = self->segment->words;
    uint64_t *having[QUERY_MAX_COUNTED]; /* at i, those with more than i of the words so far */
    uint64_t *next = search_take_bits(self);

    ASSERT(least > 0 && least <= QUERY_MAX_COUNTED);
    for (size_t i = 0; i < least; i++)
        bitset_clear(having[i] = search_take_bits(self), length);
    for (size_t at = 0; at < query->count; at++) {
        if (query->words[at].need != NEED_COUNTED ||
            !word_is_possible(&words[at], self->part_number))
            continue;
        bitset_clear(next, length);
        add_word(next, self, &words[at]);
        for (size_t more = least - 1; more > 0; more--) {
            for (size_t i = 0; i < length; i++)
                having[more][i] |= having[more - 1][i] & next[i];
        }
        self->run->unite(having[0], next, length);
    }

    bool is_any_left = self->run->intersect(bits, having[least - 1], length);

    for (size_t i = 0; i < least; i++)
        search_return_bits(self, having[i]);
    search_return_bits(self, next);
    return is_any_left;
}

bool text_match_is_possible(const found_word *words, const search *self, size_t part)
{
    const text_query *query = &self->query->text;

    for (size_t i = 0; i < query->count; i++) {
        if (query->words[i].need == NEED_REQUIRED && !word_is_possible(&words[i], part))
            return false;
    }
    return true;
}

static void prefetch_holders(holders found)
{
    enum { MOST_BYTES = 4 * KIB }; /* the processor follows on by itself */

    if (found.list != NULL)
        prefetch_bytes(found.list, MINIMUM(found.count * sizeof *found.list, MOST_BYTES));
    else if (found.bits != NULL)
        prefetch_bytes(found.bits, MOST_BYTES);
}

void text_match_prefetch(const found_word *words, const search *self, size_t part)
{
    for (size_t i = 0; i < self->query->text.count; i++) {
        if (words[i].count == 0)
            continue;
        prefetch_holders(words[i].choices[0].terms[0].in_part[part].runs);
        prefetch_holders(words[i].choices[0].terms[0].in_part[part].offers);
    }
}

bool text_match_find(uint64_t *bits, const found_word *words, search *self)
{
    const text_query *query = &self->query->text;
    term_sieve sieve;

    term_sieve_start(&sieve, bits);
    part_copy_live(bits, self->part);
    for (size_t i = 0; i < query->count; i++) {
        if (query->words[i].need == NEED_REQUIRED)
            keep_word(&sieve, self, &words[i]);
    }
    return term_sieve_finish(&sieve, self) && (query->least == 0 || keep_enough(bits, self, words));
}
