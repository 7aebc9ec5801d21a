#include "index/match_list.h"

/* Going through so many takes less than a pass over a set. */
enum { SHORT_LIST = 192 };

static bool is_short(const match_list *list)
{
    return list->set.offers != NULL && list->set.count <= SHORT_LIST;
}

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
    if (list->was_short) /* and so is this, most likely */
        match_list_complete(list, self);
    else
        list->set.count = self->run->count_common(bits, bits, list->set.words);
    list->was_short = list->set.count <= SHORT_LIST;
    return list;
}

void match_list_prepare_picks(match_list *list, const search *self)
{
    if (list->set.octets != NULL || is_short(list))
        return;
    if (self->run->prepare_picks == NULL) {
        match_list_complete(list, self);
        return;
    }
    if (list->octets == NULL)
        list->octets = ARENA_ARRAY(self->pool, uint16_t, self->largest_part / OCTET + KERNEL_SLACK);
    self->run->prepare_picks(&list->set, list->octets);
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

static void take_leaders(match_list *list, const search *self)
{
    self->run->find_leaders(list->leader_bits, list->set.bits, self->segment->run_ends,
                            list->set.words);
    match_list_take(list->leaders, self, list->leader_bits);
    list->leaders->set.octets = list->set.octets; /* they will do for a part too */
    list->leaders->set.octet_count = list->set.octet_count;
}

static void list_leaders(match_list *list, const search *self)
{
    const uint16_t *runs = match_list_runs(list, self);
    match_list *leaders = list->leaders;
    size_t count = 0;

    start_list(leaders, self, list->leader_bits);
    bitset_clear(list->leader_bits, list->set.words);
    for (size_t i = 0; i < list->set.count; i++) {
        leaders->offers[count] = list->offers[i];
        count += i == 0 || runs[i] != runs[i - 1];
    }
    for (size_t i = 0; i < count; i++)
        bitset_add(list->leader_bits, leaders->offers[i]);
    leaders->set.offers = leaders->offers;
    leaders->set.count = count;
}

match_list *match_list_leaders(match_list *list, search *self)
{
    if (list->leaders == NULL) {
        list->leaders = match_list_new(self);
        list->leader_bits = search_take_bits(self);
    }
    if (!list->has_leaders && is_short(list))
        list_leaders(list, self);
    else if (!list->has_leaders)
        take_leaders(list, self);
    list->has_leaders = true;
    return list->leaders;
}

size_t match_list_count_runs(const match_list *list, const search *self)
{
    return list->has_leaders
               ? list->leaders->set.count
               : self->run->count_runs(list->set.bits, self->segment->run_ends, list->set.words);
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
    self->run->pick_bits(bits, &list->set, match_list_leaders(list, self)->set.bits);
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
