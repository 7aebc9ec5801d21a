#include "text/phrases.h"

typedef enum gap_kind {
    GAP_SPACE,
    GAP_AND,    /* the words on both sides play one role */
    GAP_COMMA,  /* a phrase ends */
    GAP_CLAUSE, /* and so does what follows a `for` */
} gap_kind;

static bool is_all_lower(slice text)
{
    for (size_t at = 0; at < text.length; at++) {
        if (text.data[at] < 'a' || text.data[at] > 'z')
            return false;
    }
    return true;
}

static gap_kind gap_after(const phrase_word *left, bool heeds_case)
{
    const char *start = left->typed.data + left->typed.length;
    slice gap = {start, (size_t)(left[1].typed.data - start)};
    char initial = left[1].typed.data[0];
    gap_kind kind = GAP_SPACE;

    for (size_t at = 0; at < gap.length; at++) {
        char byte = gap.data[at];
        slice rest = slice_after(gap, at);

        if (byte == ' ')
            continue;
        if (strchr("|;:>[]", byte) != NULL || (byte == '-' && gap.length > 2) ||
            slice_starts_with(rest, SLICE("–")) || slice_starts_with(rest, SLICE("—")))
            return GAP_CLAUSE;
        if (strchr(",()%", byte) != NULL || slice_starts_with(rest, SLICE("，")) ||
            slice_starts_with(rest, SLICE("（")))
            kind = GAP_COMMA;
        else if (kind == GAP_SPACE && strchr("/&", byte) != NULL)
            kind = GAP_AND;
    }

    /* Titles that are put together from fields run on in another letter case: `kettle Steel`. */
    if (kind == GAP_SPACE && slice_is(gap, " ") && heeds_case && initial >= 'A' && initial <= 'Z' &&
        is_all_lower(left->typed) && !word_class_is_function(left->kind))
        return GAP_COMMA;
    return kind;
}

/* After a noun that comes first there are only details, but a tag may stand before it. */
static gap_kind gap_before(const phrase_word *right, bool heeds_case)
{
    gap_kind gap = gap_after(right - 1, heeds_case);

    if (gap < GAP_COMMA)
        return gap;
    return right[-1].typed.data[right[-1].typed.length] == ']' ? GAP_CLAUSE : GAP_SPACE;
}

/* Walks from the end at which the language puts a phrase's noun. */
static void find_things(phrase_word *words, size_t count, language_habits habits, bool heeds_case)
{
    bool is_open = true; /* the phrase has no thing yet */
    bool follows_thing = false;

    for (size_t step = 0; step < count; step++) {
        phrase_word *at = &words[habits.head_first ? step : count - 1 - step];
        gap_kind gap = GAP_CLAUSE;

        if (step > 0)
            gap = habits.head_first ? gap_before(at, heeds_case) : gap_after(at, heeds_case);
        is_open |= gap >= GAP_COMMA || (gap == GAP_AND && follows_thing);
        at->role = is_open || at->is_brand ? ROLE_THING : ROLE_QUALIFIER;
        if (at->kind == WORD_AND)
            is_open |= follows_thing;
        else if (word_class_is_function(at->kind) || at->kind == WORD_MEASURE)
            is_open |= !habits.head_first;
        follows_thing = at->role == ROLE_THING;
        if (at->kind == WORD_PLAIN && !at->is_brand)
            is_open = false;
    }
}

/* A title may run on into its specifications: `Laptop Intel Core i7 16 GB RAM 1 TB`. The two words
 * before such a model are then its maker and its line, and the thing comes earlier. */
static void find_thing_before_parts(phrase_word *words, size_t count)
{
    enum { PART_NAME_WORDS = 2, FEWEST_MEASURES = 2 };
    size_t model = 0;
    size_t run = 0;
    size_t measures = 0;

    for (; model < count && (run <= PART_NAME_WORDS || words[model].kind != WORD_CODE); model++) {
        if (run > 0 && words[model].kind != WORD_PLAIN)
            run = 0;
        run += words[model].kind == WORD_PLAIN && !words[model].is_brand;
    }
    for (size_t i = model; i < count; i++)
        measures += words[i].kind == WORD_MEASURE;
    if (measures >= FEWEST_MEASURES)
        words[model - PART_NAME_WORDS - 1].role = ROLE_THING;
}

/* Where nouns are written together, a pair after a long one is its flavour or its scent:
 * `Duschcreme Milch & Honig`. */
static void find_thing_before_pair(phrase_word *words, size_t count)
{
    enum { SHORTEST_COMPOUND = 9 };

    for (phrase_word *at = words; at + 2 < words + count; at++) {
        if (at->kind != WORD_PLAIN || at->is_brand || at->typed.length < SHORTEST_COMPOUND ||
            at[1].kind != WORD_PLAIN || at[1].role != ROLE_THING || at[1].is_brand ||
            gap_after(at, false) != GAP_SPACE || gap_after(at + 1, false) != GAP_AND)
            continue;
        at[0].role = ROLE_THING;
        at[1].role = ROLE_QUALIFIER;
        at[2].role = at[2].is_brand ? ROLE_THING : ROLE_QUALIFIER;
    }
}

void phrases_read(phrase_word *words, size_t count, language_habits habits, bool heeds_case)
{
    bool is_companion = false;
    bool is_named = false;

    find_things(words, count, habits, heeds_case && !habits.compounds && !habits.head_first);
    if (heeds_case && !habits.head_first)
        find_thing_before_parts(words, count);
    if (heeds_case && habits.compounds)
        find_thing_before_pair(words, count);
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && is_companion && gap_after(&words[i - 1], false) == GAP_CLAUSE)
            is_companion = false;
        if (is_companion && !words[i].is_brand)
            words[i].role = ROLE_COMPANION;

        /* Where a title starts with `For`, nothing marks the end of what it is for. */
        is_companion |= is_named && words[i].kind == WORD_FOR;
        is_named |= words[i].kind == WORD_PLAIN && !words[i].is_brand;
    }
}
