#include "index/term_sieve.h"

/* What will do for one word in the segment being searched. */
typedef struct sought_word {
    found_term *terms;
    size_t count;
    const impact_floors *floors;
    const uint64_t *runs; /* may be NULL if it has none */
} sought_word;

void term_sieve_start(term_sieve *out, uint64_t *offers)
{
    out->offers = offers;
    out->runs = NULL;
    out->is_empty = false;
    out->stray_count = 0;
}

/* The runs that have one of the terms: a term's own set, or `room`. */
static const uint64_t *find_runs(uint64_t *room, search *self, const sought_word *word)
{
    size_t words = bitset_words(self->segment->run_count);

    if (word->count == 1 && word->floors == NULL)
        return found_term_runs(word->terms, self);
    bitset_clear(room, words);
    for (size_t i = 0; i < word->count; i++)
        holders_add_strong(room, words, word->terms[i].in_part[self->part_number].runs,
                           word->floors);
    return room;
}

static void add_own_offers(uint64_t *bits, const search *self, const sought_word *word)
{
    for (size_t i = 0; i < word->count; i++)
        holders_add_strong(bits, self->segment->words,
                           word->terms[i].in_part[self->part_number].offers, word->floors);
}

static void keep_strays(term_sieve *sieve, search *self, const sought_word *word)
{
    uint64_t *own = search_take_bits(self);
    size_t kept = 0;

    bitset_clear(own, self->segment->words);
    add_own_offers(own, self, word);
    for (size_t i = 0, count = sieve->stray_count; i < count; i++) {
        uint16_t offer_number = sieve->strays[i];
        uint16_t run = sieve->stray_runs[i];

        sieve->strays[kept] = offer_number;
        sieve->stray_runs[kept] = run;
        kept += (size_t)bitset_has(word->runs, run) | bitset_has(own, offer_number);
    }
    sieve->stray_count = kept;
    search_return_bits(self, own);
}

/* Those of the runs so far that have the term by themselves. */
static void add_strays(term_sieve *sieve, const search *self, holders own,
                       const impact_floors *floors)
{
    uint16_t runs[SIEVE_MOST_STRAYS + KERNEL_SLACK];
    size_t count = sieve->stray_count;

    self->run->number_runs(runs, &(ranked_bits){.offers = own.list, .count = own.count},
                           self->segment->run_ends, self->segment->first_runs);
    for (size_t i = 0; i < own.count; i++) {
        sieve->strays[count] = own.list[i];
        sieve->stray_runs[count] = runs[i];
        count += (size_t)impact_reaches(own.impacts[i], floors) &
                 (sieve->runs == NULL || bitset_has(sieve->runs, runs[i]));
    }
    sieve->stray_count = count;
}

static void keep_runs(term_sieve *sieve, search *self, const sought_word *word)
{
    size_t words = bitset_words(self->segment->run_count);

    if (sieve->stray_count > 0)
        keep_strays(sieve, self, word);
    for (size_t i = 0; i < word->count; i++)
        add_strays(sieve, self, word->terms[i].in_part[self->part_number].offers, word->floors);
    if (sieve->runs != NULL) {
        sieve->is_empty =
            !self->run->intersect(sieve->runs, word->runs, words) && sieve->stray_count == 0;
        return;
    }
    sieve->runs = search_take_bits(self);
    bitset_copy(sieve->runs, word->runs, words);
}

/* Those of the word's runs, and those that have one of its terms by themselves. */
static void keep_offers(term_sieve *sieve, search *self, const sought_word *word)
{
    size_t words = self->segment->words;
    const uint64_t *own = word->terms->in_part[self->part_number].offers.bits;

    if (word->runs == NULL && word->count == 1 && word->floors == NULL && own != NULL) {
        sieve->is_empty = !self->run->intersect(sieve->offers, own, words);
        return;
    }

    uint64_t *held = search_take_bits(self);

    if (word->runs != NULL)
        segment_spread_runs(held, self->segment, word->runs);
    else
        bitset_clear(held, words);
    add_own_offers(held, self, word);
    sieve->is_empty = !self->run->intersect(sieve->offers, held, words);
    search_return_bits(self, held);
}

static bool has_few_by_offer(const term_sieve *sieve, const search *self, const sought_word *word)
{
    size_t strays = sieve->stray_count;

    for (size_t i = 0; i < word->count; i++) {
        holders own = word->terms[i].in_part[self->part_number].offers;

        if (own.bits != NULL)
            return false;
        strays += own.count;
    }
    return strays <= SIEVE_MOST_STRAYS;
}

static bool has_runs(const search *self, const sought_word *word)
{
    for (size_t i = 0; i < word->count; i++) {
        if (word->terms[i].in_part[self->part_number].runs.count > 0)
            return true;
    }
    return false;
}

void term_sieve_keep(term_sieve *sieve, search *self, found_term *terms, size_t count,
                     const impact_floors *floors)
{
    /* Most words also have a choice, such as being joined to the next, that few segments hold. */
    while (count > 0 && !term_is_held(&terms[count - 1].in_part[self->part_number]))
        count--;

    sought_word word = {terms, count, floors, NULL};

    sieve->is_empty |= count == 0;
    if (sieve->is_empty)
        return;

    uint64_t *room = search_take_bits(self);
    bool has_few = has_few_by_offer(sieve, self, &word);

    if (has_few || has_runs(self, &word))
        word.runs = find_runs(room, self, &word);
    if (has_few)
        keep_runs(sieve, self, &word);
    else
        keep_offers(sieve, self, &word);
    search_return_bits(self, room);
}

bool term_sieve_finish(term_sieve *sieve, search *self)
{
    size_t words = self->segment->words;

    if (sieve->runs != NULL && !sieve->is_empty) {
        uint64_t *held = search_take_bits(self);

        segment_spread_runs(held, self->segment, sieve->runs);
        holders_add_to(held, words, (holders){sieve->stray_count, .list = sieve->strays});
        sieve->is_empty = !self->run->intersect(sieve->offers, held, words);
        search_return_bits(self, held);
    }
    if (sieve->runs != NULL)
        search_return_bits(self, sieve->runs);
    if (sieve->is_empty)
        bitset_clear(sieve->offers, words);
    return !sieve->is_empty;
}
