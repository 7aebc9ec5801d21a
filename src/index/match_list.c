#include "index/match_list.h"

match_list *match_list_new(search *self)
{
    match_list *list = ARENA_NEW(self->pool, match_list);

    list->offers = ARENA_ARRAY(self->pool, uint16_t, self->largest_part);
    list->before = ARENA_ZEROED(self->pool, uint16_t, SEGMENT_MAX_WORDS);
    list->spare = ARENA_ARRAY(self->pool, uint16_t, self->largest_part);
    return list;
}

static void start_list(match_list *list, const search *self, const uint64_t *bits)
{
    list->set = (ranked_bits){bits, .before = list->before, .words = self->segment->words};
    list->has_runs = false;
    list->has_leader_bits = false;
    list->has_leaders = false;
    list->has_last_of_runs = false;
}

void match_list_complete(match_list *list, const search *self)
{
    if (list->set.offers == NULL)
        list->set.count =
            self->run->list(list->offers, list->before, list->set.bits, list->set.words);
    list->set.offers = list->offers;
}

match_list *match_list_fill(match_list *list, const search *self, const uint64_t *bits)
{
    start_list(list, self, bits);
    match_list_complete(list, self);
    return list;
}

match_list *match_list_take(match_list *list, const search *self, const uint64_t *bits)
{
    start_list(list, self, bits);
    if (list->octets == NULL)
        list->octets = ARENA_ARRAY(self->pool, uint16_t, self->largest_part / OCTET + KERNEL_SLACK);
    if (self->run->prepare_picks != NULL)
        self->run->prepare_picks(&list->set, list->octets);
    else
        match_list_complete(list, self);
    return list;
}

const uint16_t *match_list_runs(match_list *list, const search *self)
{
    match_list_complete(list, self);
    if (list->runs == NULL)
        list->runs = ARENA_ARRAY(self->pool, uint16_t, self->largest_part);
    if (!list->has_runs)
        self->run->number_runs(list->runs, &list->set, self->segment->run_ends,
                               self->segment->first_runs);
    list->has_runs = true;
    return list->runs;
}

static const uint64_t *leader_bits(match_list *list, search *self)
{
    if (list->leader_bits == NULL)
        list->leader_bits = search_take_bits(self);
    if (!list->has_leader_bits)
        self->run->find_leaders(list->leader_bits, list->set.bits, self->segment->run_ends,
                                list->set.words);
    list->has_leader_bits = true;
    return list->leader_bits;
}

/* As match_list_take, for a part of `all`, whose octets will do. */
static void take_among(match_list *list, const search *self, const uint64_t *bits,
                       const ranked_bits *all)
{
    if (all->octets == NULL) {
        match_list_take(list, self, bits);
        return;
    }
    start_list(list, self, bits);
    list->set.count = self->run->count_common(bits, bits, all->words);
    list->set.octets = all->octets;
    list->set.octet_count = all->octet_count;
}

match_list *match_list_leaders(match_list *list, search *self)
{
    if (list->leaders == NULL)
        list->leaders = match_list_new(self);
    if (!list->has_leaders)
        take_among(list->leaders, self, leader_bits(list, self), &list->set);
    list->has_leaders = true;
    return list->leaders;
}

const uint64_t *match_list_last_of_runs(match_list *list, search *self)
{
    size_t words = bitset_words(list->set.count);

    if (list->last_of_runs == NULL)
        list->last_of_runs = ARENA_ARRAY(self->pool, uint64_t, SEGMENT_MAX_WORDS + 1);
    if (list->has_last_of_runs)
        return list->last_of_runs;

    uint64_t *bits = list->last_of_runs;

    /* A run's last offer is the one before the next leader, or before the end. */
    bitset_clear(bits, words + 1);
    self->run->pick_bits(bits, &list->set, leader_bits(list, self));
    bitset_add(bits, list->set.count);
    for (size_t i = 0; i < words; i++)
        bits[i] = bits[i] >> 1 | bits[i + 1] << (WORD_BITS - 1);
    list->has_last_of_runs = true;
    return bits;
}

match_list *match_list_fill_split(match_list *list, search *self, const uint64_t *matches)
{
    if (self->split_offers == NULL)
        return NULL;
    if (list->split_bits == NULL)
        list->split_bits = search_take_bits(self);
    bitset_copy(list->split_bits, matches, self->segment->words);
    self->run->intersect(list->split_bits, self->split_offers, self->segment->words);
    return match_list_fill(list, self, list->split_bits);
}
