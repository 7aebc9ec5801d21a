#include "text/compounds.h"

enum { SHORTEST_PART = 3, MOST_PARTS = 4, LONGEST_COMPOUND = 64, LONGEST_ENDING = 3 };
enum { MOST_COMPOUNDS = 2000 };

/* The word that stands before another as `text`: it may have gained a link, or lost its ending. */
static bool find_linked(slice *out, lexicon_list known, slice text, arena *pool)
{
    static const char *const links[] = {"", "s", "n", "e", "es", "en", "er"};
    static const char *const endings[] = {"e", "en"};
    char longer[LONGEST_COMPOUND + LONGEST_ENDING];
    uint32_t named;

    for (size_t i = 0; i < COUNT_OF(links); i++) {
        if (text.length < SHORTEST_PART + strlen(links[i]) ||
            !slice_ends_with(text, slice_of(links[i])))
            continue;
        *out = slice_first(text, text.length - strlen(links[i]));
        if (lexicon_find(&named, known, *out))
            return true;
    }
    for (size_t i = 0; text.length > SHORTEST_PART && i < COUNT_OF(endings); i++) {
        slice whole = {longer, text.length + strlen(endings[i])};

        memcpy(mempcpy(longer, text.data, text.length), endings[i], strlen(endings[i]));
        if (lexicon_find(&named, known, whole)) {
            *out = arena_copy(pool, whole);
            return true;
        }
    }
    return false;
}

/* Into at most `room` parts, of which the last is as long as can be. Returns how many, or zero.
 * Unless `is_end`, the text is followed by more. */
static size_t take_apart(slice *parts, size_t room, lexicon_list known, slice text, bool is_end,
                         size_t first_cut, arena *pool)
{
    for (size_t cut = first_cut; cut + SHORTEST_PART <= text.length && (cut == 0 || room > 1);
         cut = MAXIMUM(cut + 1, SHORTEST_PART)) {
        slice last = slice_after(text, cut);
        uint32_t named;

        if (is_end ? !lexicon_find(&named, known, last) : !find_linked(&last, known, last, pool))
            continue;

        size_t before =
            cut > 0 ? take_apart(parts, room - 1, known, slice_first(text, cut), false, 0, pool)
                    : 0;

        if (cut == 0 || before > 0) {
            parts[before] = last;
            return before + 1;
        }
    }
    return 0;
}

slice_list compound_split(lexicon_list known, slice plain, arena *pool)
{
    slice *parts = ARENA_ARRAY(pool, slice, MOST_PARTS);

    if (plain.length > LONGEST_COMPOUND)
        return (slice_list){0};
    return (slice_list){parts,
                        take_apart(parts, MOST_PARTS, known, plain, true, SHORTEST_PART, pool)};
}

static bool is_made_of_words(lexicon_list known, slice text, bool is_end, arena *pool)
{
    slice parts[MOST_PARTS];

    return text.length == 0 || take_apart(parts, MOST_PARTS - 1, known, text, is_end, 0, pool) > 0;
}

typedef enum part_place { PART_NOWHERE, PART_BEFORE, PART_LAST } part_place;

typedef struct part_search {
    lexicon_list known;
    analyzer *words;
    slice start; /* of every form of the word */
    slice term;
    arena *pool;
} part_search;

/* `Eisen` is not `Eis` and a link. */
static bool is_other_word(const part_search *sought, slice linked)
{
    uint32_t named;

    return linked.length > sought->start.length && lexicon_find(&named, sought->known, linked) &&
           !slice_equals(analyzer_word(sought->words, linked).term, sought->term);
}

static part_place place_in(const part_search *sought, slice compound)
{
    part_place best = PART_NOWHERE;

    for (size_t at = 0; at + sought->start.length <= compound.length; at++) {
        slice from = slice_after(compound, at);

        if (!slice_starts_with(from, sought->start) ||
            !is_made_of_words(sought->known, slice_first(compound, at), false, sought->pool))
            continue;
        if (from.length <= sought->start.length + LONGEST_ENDING &&
            slice_equals(analyzer_word(sought->words, from).term, sought->term))
            return at > 0 ? PART_LAST : PART_NOWHERE;
        for (size_t end = sought->start.length;
             end < from.length && end < sought->start.length + LONGEST_ENDING &&
             (end == sought->start.length || strchr("sner", from.data[end - 1]) != NULL);
             end++) {
            if (is_made_of_words(sought->known, slice_after(from, end), true, sought->pool) &&
                !is_other_word(sought, slice_first(from, end)))
                best = PART_BEFORE;
        }
    }
    return best;
}

compound_terms compounds_with(lexicon_list known, analyzer *words, slice plain, slice term,
                              arena *pool)
{
    bool stem_will_do = term.length > SHORTEST_PART && slice_starts_with(plain, term);
    part_search sought = {known, words, stem_will_do ? term : plain, term, pool};
    lexicon_matches found = lexicon_matches_make(MOST_COMPOUNDS, pool);

    if (sought.start.length >= SHORTEST_PART)
        lexicon_containing(&found, known, sought.start);

    slice *kinds = ARENA_ARRAY(pool, slice, found.count);
    slice *others = ARENA_ARRAY(pool, slice, found.count);
    compound_terms terms = {{kinds, 0}, {others, 0}};

    for (size_t i = 0; i < found.count; i++) {
        const lexicon_word *each = &found.items[i].word;
        part_place place =
            each->plain.length <= LONGEST_COMPOUND ? place_in(&sought, each->plain) : PART_NOWHERE;

        if (place != PART_NOWHERE)
            *(place == PART_LAST ? &kinds[terms.kinds.count++] : &others[terms.others.count++]) =
                arena_copy(pool, analyzer_word(words, each->form).term);
    }
    return terms;
}
