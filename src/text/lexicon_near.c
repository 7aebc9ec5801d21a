/* Walks the trie with a Levenshtein automaton, and leaves a branch as soon as no state is alive.
 *
 * The automaton is simulated in bits: bit i of `reached[e]` says that the path so far can be made
 * of the typed word's first i characters with at most e edits. */
#include "text/lexicon.h"

#include <unicode/utf8.h>

enum { MOST_CHARACTERS = 60, ASCII_COUNT = 128 };

typedef struct states {
    uint64_t reached[LEXICON_MAX_EDITS + 1];
    uint64_t swapping[LEXICON_MAX_EDITS + 1]; /* halfway through a swap that ends at bit i */
} states;

typedef struct automaton {
    int32_t characters[MOST_CHARACTERS];
    size_t length;
    uint64_t ascii_places[ASCII_COUNT];
    int edits;
    bool as_prefix;
    const lexicon *words;
    lexicon_matches *best;
} automaton;

/* Bit i + 1 is set if the typed word's character i is this one. */
static inline uint64_t places_of(const automaton *self, int32_t character)
{
    uint64_t places = 0;

    if (character < ASCII_COUNT)
        return self->ascii_places[character];
    for (size_t i = 0; i < self->length; i++)
        places |= (uint64_t)(self->characters[i] == character) << (i + 1);
    return places;
}

/* False if no state is left. */
static inline bool step(states *next, const automaton *self, const states *now, int32_t character)
{
    uint64_t places = places_of(self, character);
    uint64_t within = ((uint64_t)2 << self->length) - 1;

    next->reached[0] = now->reached[0] << 1 & places;
    for (int edits = 1; edits <= self->edits; edits++) {
        uint64_t fewer = now->reached[edits - 1];
        uint64_t matched = now->reached[edits] << 1 & places;
        uint64_t swapped = now->swapping[edits] & places << 1;

        next->reached[edits] =
            (matched | swapped | fewer | fewer << 1 | next->reached[edits - 1] << 1) & within;
        next->swapping[edits] = fewer << 2 & places;
    }
    return next->reached[self->edits] != 0;
}

static void accept(const automaton *self, const lexicon_node *node, const states *now)
{
    const lexicon *words = self->words;
    size_t end = words->nodes[self->as_prefix ? node->end : node - words->nodes + 1].first_word;
    int edits = 0;

    while (edits < self->edits && (now->reached[edits] >> self->length & 1) == 0)
        edits++;
    for (size_t at = node->first_word; at < end; at++)
        lexicon_matches_offer(self->best, &words->words[at], edits);
}

/* It goes no deeper than the typed word's length and its edits. */
static void walk(const automaton *self, size_t first, size_t end, const states *now)
{
    const lexicon_node *nodes = self->words->nodes;

    for (size_t at = first; at < end; at = nodes[at].end) {
        states next = {0};

        if (!step(&next, self, now, nodes[at].character))
            continue;
        if ((next.reached[self->edits] >> self->length & 1) != 0 &&
            (nodes[at].is_word || self->as_prefix))
            accept(self, &nodes[at], &next);
        walk(self, at + 1, nodes[at].end, &next);
    }
}

void lexicon_near(lexicon_matches *best, lexicon_list all, slice plain, int edits, bool as_prefix)
{
    automaton self = {.edits = edits, .as_prefix = as_prefix, .best = best};
    states start = {0};

    ASSERT(edits <= LEXICON_MAX_EDITS);
    for (size_t at = 0; at < plain.length; self.length++) {
        int32_t character;

        if (self.length == MOST_CHARACTERS)
            return;
        U8_NEXT_OR_FFFD(plain.data, at, plain.length, character);
        self.characters[self.length] = character;
        if (character < ASCII_COUNT)
            self.ascii_places[character] |= (uint64_t)2 << self.length;
    }
    for (int made = 0; made <= edits; made++)
        start.reached[made] = ((uint64_t)2 << made) - 1;
    for (size_t i = 0; i < all.count; i++) {
        self.words = all.items[i];
        walk(&self, 0, self.words->node_count, &start);
    }
}
