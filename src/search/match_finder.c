#include "search/match_finder.h"

#include "base/bitset.h"
#include "search/text_terms.h"
#include "text/unicode.h"

/* What is left of a compound after the word is only its ending: Laufschuh-e. */
enum { LONGEST_ENDING = 2 };

/* One term of one choice. */
typedef struct term_use {
    const text_choice *choice;
    slice term;
    uint64_t word;  /* its bit; zero for one that no offer needs */
    slice parts[2]; /* unless empty, only the first of these that a match has is marked */
    const struct term_use *next;
} term_use;

typedef struct sighting {
    const term_use *use;
    slice typed;
    bool is_part;
} sighting;

struct match_finder {
    analyzer *reader;
    const text_query *asked;
    arena *pool;
    string_table terms;
    VECTOR(const term_use *) uses; /* beside the terms */
    const term_use *prefixes;
    const offer *item;
    bool *is_in_offer; /* beside the terms, once `has_read_offer` */
    bool has_read_offer;
    VECTOR(sighting) seen;
    VECTOR(mark) marks;
};

static uint64_t bit_of(const text_query *asked, size_t at)
{
    return asked->words[at].need == NEED_OPTIONAL ? 0 : (uint64_t)1 << at % WORD_BITS;
}

static void add_use(match_finder *self, term_use use)
{
    term_use *kept = ARENA_NEW(self->pool, term_use);
    const term_use **list = &self->prefixes;

    if (use.choice->kind != CHOICE_PREFIX) {
        uint32_t number = string_table_add(&self->terms, use.term);

        if (number == self->uses.count)
            VECTOR_PUSH(&self->uses, NULL);
        list = &self->uses.items[number];
    }
    use.next = *list;
    *kept = use;
    *list = kept;
}

static void add_word(match_finder *self, const text_word *word, uint64_t bit)
{
    token_word read = analyzer_word(self->reader, word->typed);
    slice plain = arena_copy(self->pool, read.plain);
    slice stem = arena_copy(self->pool, read.term);

    for (const text_choice *each = word->choices; each < word->choices + word->count; each++) {
        term_use use = {each, .word = bit};

        if (strcmp(each->how, "prefix") == 0 || strcmp(each->how, "compound") == 0) {
            use.parts[0] = plain;
            use.parts[1] = each->kind == CHOICE_PREFIX ? each->terms.items[0] : stem;
        }
        for (size_t i = 0; i < each->terms.count; i++) {
            use.term = each->terms.items[i];
            add_use(self, use);
        }
    }
}

match_finder *match_finder_new(analyzer *reader, const text_query *asked, arena *pool)
{
    match_finder *self = NEW(match_finder);

    self->reader = reader;
    self->asked = asked;
    self->pool = pool;
    for (size_t i = 0; i < asked->count; i++)
        add_word(self, &asked->words[i], bit_of(asked, i));
    self->is_in_offer = ARENA_ARRAY(pool, bool, self->uses.count);
    return self;
}

void match_finder_free(match_finder *self)
{
    if (self == NULL)
        return;
    string_table_free(&self->terms);
    free(self->uses.items);
    free(self->seen.items);
    free(self->marks.items);
    free(self);
}

void match_finder_enter(match_finder *self, const offer *item)
{
    self->item = item;
    self->has_read_offer = false;
}

static void note_in_offer(void *context, const placed_term *found)
{
    match_finder *self = context;
    uint32_t number;

    if (string_table_find(&number, &self->terms, found->term))
        self->is_in_offer[number] = true;
}

static bool has_several_terms(const text_choice *choice)
{
    return choice->kind == CHOICE_ALL && choice->terms.count > 1;
}

static bool offer_has_all(match_finder *self, slice_list terms)
{
    uint32_t number;

    if (!self->has_read_offer) {
        memset(self->is_in_offer, 0, self->uses.count * sizeof(bool));
        offer_visit_terms(self->reader, self->item, note_in_offer, self);
        self->has_read_offer = true;
    }
    for (size_t i = 0; i < terms.count; i++) {
        if (!string_table_find(&number, &self->terms, terms.items[i]) || !self->is_in_offer[number])
            return false;
    }
    return true;
}

static void sight(void *context, const placed_term *found)
{
    match_finder *self = context;
    uint32_t number;

    for (const term_use *use = self->prefixes; use != NULL; use = use->next) {
        if (slice_starts_with(found->term, use->term))
            VECTOR_PUSH(&self->seen, (sighting){use, found->typed, found->is_part});
    }
    if (!string_table_find(&number, &self->terms, found->term))
        return;
    for (const term_use *use = self->uses.items[number]; use != NULL; use = use->next)
        VECTOR_PUSH(&self->seen, (sighting){use, found->typed, found->is_part});
}

static slice marked_part(const match_finder *self, const sighting *seen)
{
    const term_use *use = seen->use;
    slice part = {0};

    for (size_t i = 0; part.length == 0 && i < COUNT_OF(use->parts); i++) {
        if (use->parts[i].length > 0)
            part = word_find_part(self->reader, seen->typed, use->parts[i]);
    }
    if (part.length == 0 && seen->is_part)
        part = word_find_part(self->reader, seen->typed, use->term);
    if (part.length == 0)
        return seen->typed;

    slice rest = slice_after(seen->typed, (size_t)(part.data - seen->typed.data));
    bool has_ending = rest.length <= part.length + LONGEST_ENDING;

    return has_ending && strcmp(use->choice->how, "compound") == 0 ? rest : part;
}

static void add_mark(match_finder *self, const sighting *seen)
{
    mark made = {marked_part(self, seen), seen->use->word};

    VECTOR_PUSH(&self->marks, made);
}

static bool mark_verbatim(match_finder *self, slice text, slice typed, uint64_t words)
{
    const char *end = text.data + text.length;
    size_t before = self->marks.count;
    size_t last = typed.length - 1;

    while (last > 0 && unicode_character_count(slice_after(typed, last)) == 0)
        last--;
    for (const char *at = text.data;
         (at = memmem(at, (size_t)(end - at), typed.data, typed.length)) != NULL;
         at += typed.length) {
        /* With any marks that the text has on its last character. */
        slice from_last = {at + last, (size_t)(end - at) - last};

        VECTOR_PUSH(&self->marks, (mark){{at, last + unicode_cluster_length(from_last)}, words});
    }
    return self->marks.count > before;
}

static bool is_unspaced(const text_word *word)
{
    return word->need != NEED_OPTIONAL && unicode_script_kind(word->typed) != SCRIPT_SPACED;
}

/* Text without spaces is found by pairs of characters, which other words may have too. So where it
 * stands as it was typed, no stray pair is marked. Returns the words for which that is so. */
static uint64_t mark_unspaced(match_finder *self, slice text)
{
    const text_word *words = self->asked->words;
    uint64_t sighted = 0;
    uint64_t marked = 0;

    for (size_t i = 0; i < self->seen.count; i++)
        sighted |= self->seen.items[i].use->word;
    for (size_t first = 0, end; first < self->asked->count; first = MAXIMUM(end, first + 1)) {
        slice run = {words[first].typed.data, 0};
        uint64_t bits = 0;

        for (end = first; end < self->asked->count && is_unspaced(&words[end]) &&
                          words[end].typed.data == run.data + run.length;
             end++) {
            run.length += words[end].typed.length;
            bits |= bit_of(self->asked, end);
        }
        if ((bits & sighted) != 0 && mark_verbatim(self, text, run, bits))
            marked |= bits;
    }
    return marked;
}

static bool are_neighbours(const mark *left, const mark *right)
{
    const char *end = left->text.data + left->text.length;

    return slice_trim((slice){end, (size_t)(right->text.data - end)}).length == 0;
}

/* A word such as `for` is marked only inside a phrase of others that are. */
static mark_list drop_needless(mark_list all)
{
    size_t kept = 0;
    size_t sure = 0; /* of those */

    for (size_t i = 0; i < all.count; i++) {
        mark next = all.items[i];
        bool follows = kept > 0 && are_neighbours(&all.items[kept - 1], &next);

        kept = follows ? kept : sure;
        if (follows || next.words != 0)
            all.items[kept++] = next;
        sure = next.words != 0 ? kept : sure;
    }
    return (mark_list){all.items, sure};
}

mark_list match_finder_find(match_finder *self, slice text, field_id id)
{
    self->seen.count = 0;
    self->marks.count = 0;
    if (self->asked->count > 0)
        text_visit_terms(self->reader, text, id, sight, self);

    uint64_t verbatim = mark_unspaced(self, text);
    uint64_t whole = verbatim;

    for (size_t i = 0; i < self->seen.count; i++) {
        const sighting *seen = &self->seen.items[i];

        if (has_several_terms(seen->use->choice) ||
            (seen->is_part && (seen->use->word & verbatim) != 0))
            continue;
        add_mark(self, seen);
        whole |= seen->use->word;
    }

    /* Beside the word itself, a stray part of it is no match. */
    for (size_t i = 0; i < self->seen.count; i++) {
        const term_use *use = self->seen.items[i].use;

        if (has_several_terms(use->choice) &&
            ((whole & use->word) == 0 || strcmp(use->choice->how, "split") != 0) &&
            offer_has_all(self, use->choice->terms))
            add_mark(self, &self->seen.items[i]);
    }
    return drop_needless(marks_merge(self->marks.items, self->marks.count));
}
