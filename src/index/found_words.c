#include "index/found_words.h"

#include "index/id_terms.h"

/* Offers that have a code as a whole. It borrows `bits`. */
static holders code_holders(search *self, const segment *offers, const uint64_t *bits)
{
    size_t count = self->run->count_common(bits, bits, offers->words);

    return (holders){count, NULL, bits,
                     .impacts = memset(ARENA_ARRAY(self->pool, uint8_t, count),
                                       IN_CODE << IMPACT_FIELD_SHIFT, count)};
}

static term_holders find_ids(search *self, const segment *offers, slice text, bool is_prefix)
{
    uint64_t found[SEGMENT_MAX_WORDS];

    if (!(is_prefix ? id_terms_find_starting(found, offers, text)
                    : id_terms_find(found, offers, text)))
        return (term_holders){0};

    uint64_t *kept = ARENA_ARRAY(self->pool, uint64_t, offers->words);

    bitset_copy(kept, found, offers->words);
    return (term_holders){.offers = code_holders(self, offers, kept)};
}

/* GTINs are in the dictionary of values already, so they are not terms too. */
static holders find_gtin(search *self, const segment *offers, slice key)
{
    const column *values = &offers->builtins[FIELD_GTIN];
    uint32_t first = column_find_value(values, key);
    uint32_t end = first;

    while (end < values->value_count &&
           slice_equals(value_entry_key(column_entry(values, end)), key))
        end++;
    if (first == end)
        return (holders){0};

    uint64_t *bits = ARENA_ZEROED(self->pool, uint64_t, offers->words);

    column_add_holders(bits, values, first, end);
    return code_holders(self, offers, bits);
}

static void prefetch_term(const generation *index, slice term)
{
    uint64_t hash = slice_hash(term);

    for (int step = 0; step < DICTIONARY_PREFETCH_STEPS; step++) {
        for (size_t i = 0; i < index->count; i++)
            segment_prefetch_term(index->parts[i].segment, hash, step);
    }
}

uint64_t term_count_live(const generation *index, slice term)
{
    uint64_t count = 0;

    prefetch_term(index, term);
    for (size_t i = 0; i < index->count; i++)
        count += part_count_term(&index->parts[i], term);
    return count;
}

/* The holders of several terms, each with its best impact. `size` is how many there could be. */
typedef struct merger {
    bool needs_impacts;
    size_t term_count;
    holders first;
    uint64_t *bits;
    uint8_t *by_holder; /* all zeros between two merges */
} merger;

typedef struct term_merger {
    merger runs;
    merger offers;
} term_merger;

static void spread(merger *merged, size_t size, holders found)
{
    const uint8_t *impact = found.impacts;
    uint8_t *by_holder = merged->by_holder;

    holders_add_to(merged->bits, bitset_words(size), found);
    if (!merged->needs_impacts)
        return;
    for (size_t i = 0; found.list != NULL && i < found.count; i++)
        by_holder[found.list[i]] = MAXIMUM(by_holder[found.list[i]], impact[i]);
    for (size_t word = 0; found.bits != NULL && word < bitset_words(size); word++) {
        for (uint64_t left = found.bits[word]; left != 0; left &= left - 1, impact++) {
            uint8_t *best = &by_holder[word * WORD_BITS + (size_t)__builtin_ctzll(left)];

            *best = MAXIMUM(*best, *impact);
        }
    }
}

static void merger_add(merger *merged, search *self, size_t size, holders found)
{
    if (found.count == 0)
        return;
    if (merged->term_count++ == 0) {
        merged->first = found;
        return;
    }
    if (merged->needs_impacts && merged->by_holder == NULL)
        merged->by_holder = ARENA_ZEROED(self->pool, uint8_t, self->largest_part);
    if (merged->bits == NULL) {
        merged->bits = ARENA_ZEROED(self->pool, uint64_t, bitset_words(size));
        spread(merged, size, merged->first);
    }
    spread(merged, size, found);
}

static const uint8_t *take_impacts(merger *merged, search *self, size_t size, size_t count)
{
    uint8_t *impacts = ARENA_ARRAY(self->pool, uint8_t, count);
    uint8_t *next = impacts;

    for (size_t word = 0; word < bitset_words(size); word++) {
        for (uint64_t left = merged->bits[word]; left != 0; left &= left - 1)
            *next++ = merged->by_holder[word * WORD_BITS + (size_t)__builtin_ctzll(left)];
    }
    memset(merged->by_holder, 0, size);
    return impacts;
}

static holders merger_finish(merger *merged, search *self, size_t size)
{
    holders all = merged->first;

    if (merged->bits != NULL) {
        size_t count = self->run->count_common(merged->bits, merged->bits, bitset_words(size));

        all = (holders){count, NULL, merged->bits,
                        .impacts =
                            merged->needs_impacts ? take_impacts(merged, self, size, count) : NULL};
    }
    *merged = (merger){merged->needs_impacts, .by_holder = merged->by_holder};
    return all;
}

static void merge_term(term_merger *merged, search *self, const segment *offers, term_holders found)
{
    merger_add(&merged->runs, self, offers->run_count, found.runs);
    merger_add(&merged->offers, self, offers->count, found.offers);
}

static void merge_terms(term_merger *merged, search *self, const segment *offers, slice_list terms)
{
    for (size_t i = 0; i < terms.count; i++) {
        merge_term(merged, self, offers, segment_term(offers, terms.items[i]));
        merge_term(merged, self, offers, find_ids(self, offers, terms.items[i], false));
    }
}

static void merge_starting(term_merger *merged, search *self, const segment *offers, slice prefix)
{
    const dictionary *terms = &offers->terms;

    for (uint32_t at = dictionary_lower_bound(terms, 0, terms->count, prefix);
         at < terms->count && slice_starts_with(dictionary_get(terms, at), prefix); at++)
        merge_term(merged, self, offers, segment_term_at(offers, at));
    merge_term(merged, self, offers, find_ids(self, offers, prefix, true));
}

static term_holders find_term(term_merger *merged, search *self, const segment *offers,
                              const text_choice *choice, size_t number)
{
    const slice *term = &choice->terms.items[number];

    if (choice->kind == CHOICE_GTIN)
        return (term_holders){.offers = find_gtin(self, offers, *term)};
    if (choice->kind == CHOICE_ALL)
        merge_terms(merged, self, offers, (slice_list){term, 1});
    else if (choice->kind == CHOICE_ANY)
        merge_terms(merged, self, offers, choice->terms);
    else
        merge_starting(merged, self, offers, *term);
    return (term_holders){merger_finish(&merged->runs, self, offers->run_count),
                          merger_finish(&merged->offers, self, offers->count)};
}

static size_t count_terms(const text_choice *choice)
{
    return choice->kind == CHOICE_ALL ? choice->terms.count : 1;
}

static void find_choice(found_choice found, term_merger *merged, search *self,
                        const text_choice *choice)
{
    const generation *index = self->index;

    for (size_t at = 0; at < found.count; at++) {
        term_holders *in_part = ARENA_ARRAY(self->pool, term_holders, index->count);

        found.terms[at] = (found_term){.in_part = in_part};
        if (choice->kind == CHOICE_ALL)
            prefetch_term(index, choice->terms.items[at]);
        for (size_t i = 0; i < index->count; i++)
            in_part[i] = find_term(merged, self, index->parts[i].segment, choice, at);
    }
}

static found_word find_word(term_merger *merged, search *self, const text_word *word)
{
    found_word found = {ARENA_ARRAY(self->pool, found_choice, word->count), .count = word->count};

    for (size_t i = 0; i < word->count; i++)
        found.term_count += count_terms(&word->choices[i]);
    found.terms = ARENA_ARRAY(self->pool, found_term, found.term_count);
    for (size_t i = 0, first = 0; i < word->count; first += found.choices[i++].count) {
        found.choices[i] = (found_choice){found.terms + first, count_terms(&word->choices[i])};
        find_choice(found.choices[i], merged, self, &word->choices[i]);
    }
    return found;
}

const found_word *found_words_new(search *self, bool needs_impacts)
{
    const text_query *query = &self->query->text;
    found_word *words = ARENA_ARRAY(self->pool, found_word, query->count);
    term_merger merged = {{.needs_impacts = needs_impacts}, {.needs_impacts = needs_impacts}};

    for (size_t i = 0; i < query->count; i++)
        words[i] = find_word(&merged, self, &query->words[i]);
    return words;
}

const uint64_t *found_term_runs(found_term *term, search *self)
{
    holders runs = term->in_part[self->part_number].runs;
    size_t words = bitset_words(self->segment->run_count);

    if (runs.bits != NULL)
        return runs.bits;
    if (term->listed_runs == NULL)
        term->listed_runs = search_take_bits(self);
    if (runs.list == NULL || term->run_list != runs.list) {
        bitset_clear(term->listed_runs, words);
        holders_add_to(term->listed_runs, words, runs);
        term->run_list = runs.list;
    }
    return term->listed_runs;
}
