/* The words of a catalog as they are spelled, for corrections and completions. It may hold words
 * that no offer has any longer, so what it proposes is checked against the index. */
#ifndef AISLE_TEXT_LEXICON_H
#define AISLE_TEXT_LEXICON_H

#include "base/arena.h"
#include "base/buffer.h"

#include <stdatomic.h>

typedef struct lexicon_word {
    slice plain;
    slice form;     /* with its marks */
    uint32_t named; /* how often it is in a title, brand or category */
} lexicon_word;

/* A node of the trie of the plain words. Its children follow it. */
typedef struct lexicon_node {
    int32_t character;
    uint32_t end;        /* of the nodes below it */
    uint32_t first_word; /* of those that start so */
    bool is_word;
} lexicon_node;

/* It never changes, and is counted. */
typedef struct lexicon {
    atomic_size_t holders;
    slice text; /* each word's entry, in order */
    lexicon_word *words;
    size_t count;
    lexicon_node *nodes; /* with one more, whose first word is `count` */
    size_t node_count;
} lexicon;

enum { LEXICON_MOST_PARTS = 4 };

/* Those of several parts of a catalog. A word may be in more than one. */
typedef struct lexicon_list {
    const lexicon *items[LEXICON_MOST_PARTS];
    size_t count;
} lexicon_list;

/* How a word is stored: `plain 0 form`, without the form where it is the same. */
void lexicon_write_entry(buffer *out, slice plain, slice form);

typedef struct lexicon_builder lexicon_builder;

lexicon_builder *lexicon_builder_new(void);
void lexicon_builder_add(lexicon_builder *builder, slice entry, uint32_t named);

/* Frees the builder. The caller releases the result. */
lexicon *lexicon_builder_finish(lexicon_builder *builder);

lexicon *lexicon_retain(lexicon *self);
void lexicon_release(lexicon *self);

/* False if there is no such word. *named is summed over its forms. */
bool lexicon_find(uint32_t *named, lexicon_list all, slice plain);

typedef struct lexicon_match {
    lexicon_word word;
    int edits;
} lexicon_match;

/* The `most` best so far: those with the fewest edits, and of those the most named. */
typedef struct lexicon_matches {
    lexicon_match *items;
    size_t count;
    size_t most;
} lexicon_matches;

lexicon_matches lexicon_matches_make(size_t most, arena *pool);
void lexicon_matches_offer(lexicon_matches *best, const lexicon_word *found, int edits);

/* These three add to `best`. The words that start with `plain`, itself included. */
void lexicon_complete(lexicon_matches *best, lexicon_list all, slice plain);

/* The words that have `plain` in them, and are longer. */
void lexicon_containing(lexicon_matches *best, lexicon_list all, slice plain);

enum { LEXICON_MAX_EDITS = 2 };

/* The words that up to `edits` insertions, deletions, changes or swaps of neighbours make of
 * `plain`; with `as_prefix`, also the words that start with those. */
void lexicon_near(lexicon_matches *best, lexicon_list all, slice plain, int edits, bool as_prefix);

#endif
