#include "index/term_sieve.h"

/* The runs that have one of the terms: a term's own bitset, or `room`. */
static const uint64_t *find_runs(uint64_t *room, const search *self, const found_term *terms,
                                 size_t count, uint8_t least_impact)
{
    size_t words = bitset_words(self->segment->run_count);
    const uint64_t *own = terms->in_part[self->part_number].runs.bits;

    if (count == 1 && own != NULL && least_impact <= 1)
        return own;
    bitset_clear(room, words);
    for (size_t i = 0; i < count; i++)
        holders_add_strong(room, words, terms[i].in_part[self->part_number].runs, least_impact);
    return room;
}

static void keep_runs(term_sieve *sieve, search *self, const uint64_t *runs)
{
    size_t words = bitset_words(self->segment->run_count);

    if (sieve->runs != NULL) {
        sieve->is_empty = !self->run->intersect(sieve->runs, runs, words);
        return;
    }
    sieve->runs = search_take_bits(self);
    bitset_copy(sieve->runs, runs, words);
}

/* Those of these runs, and those that have one of the terms by themselves. */
static void keep_offers(term_sieve *sieve, search *self, const uint64_t *runs,
                        const found_term *terms, size_t count, uint8_t least_impact)
{
    size_t words = self->segment->words;
    uint64_t *held = search_take_bits(self);

    segment_spread_runs(held, self->segment, runs);
    for (size_t i = 0; i < count; i++)
        holders_add_strong(held, words, terms[i].in_part[self->part_number].offers, least_impact);
    sieve->is_empty = !self->run->intersect(sieve->offers, held, words);
    search_return_bits(self, held);
}

void term_sieve_keep(term_sieve *sieve, search *self, const found_term *terms, size_t count,
                     uint8_t least_impact)
{
    size_t by_offer = 0;

    sieve->is_empty |= count == 0;
    if (sieve->is_empty)
        return;
    for (size_t i = 0; i < count; i++)
        by_offer += terms[i].in_part[self->part_number].offers.count;

    uint64_t *room = search_take_bits(self);
    const uint64_t *runs = find_runs(room, self, terms, count, least_impact);

    if (by_offer == 0)
        keep_runs(sieve, self, runs);
    else
        keep_offers(sieve, self, runs, terms, count, least_impact);
    search_return_bits(self, room);
}

bool term_sieve_finish(term_sieve *sieve, search *self)
{
    if (sieve->runs != NULL && !sieve->is_empty)
        keep_offers(sieve, self, sieve->runs, NULL, 0, 0);
    if (sieve->runs != NULL)
        search_return_bits(self, sieve->runs);
    if (sieve->is_empty)
        bitset_clear(sieve->offers, self->segment->words);
    return !sieve->is_empty;
}
