#include "index/choice_impacts.h"

enum { MANY_TIMES = 16 };

impact_room impact_room_new(const search *self)
{
    return (impact_room){ARENA_ARRAY(self->pool, uint8_t, self->largest_part),
                         ARENA_ARRAY(self->pool, uint8_t, self->largest_part),
                         ARENA_ARRAY(self->pool, uint8_t, self->largest_part)};
}

/* For rising numbers, which may repeat. */
static void look_up_listed(uint8_t *out, const uint16_t *numbers, size_t count, holders found)
{
    const uint16_t *list = found.list;

    ASSERT(count > 0);

    /* Where few are wanted, it strides over the rest. */
    for (size_t i = 0, at = 0, stride = found.count / count + 1; i < count; i++) {
        while (at + stride < found.count && list[at + stride] <= numbers[i])
            at += stride;
        for (size_t left = MINIMUM(stride, found.count - at); left > 1; left -= left / 2)
            at += list[at + left / 2] <= numbers[i] ? left / 2 : 0;
        out[i] = list[at] == numbers[i] ? found.impacts[at] : 0;
    }
}

static void gather_by_offer(uint8_t *out, const search *self, holders found,
                            const ranked_bits *matches)
{
    if (found.bits != NULL)
        self->run->gather_from_bits(out, matches, found.bits, found.impacts);
    else if (found.count > MANY_TIMES * matches->count)
        look_up_listed(out, matches->offers, matches->count, found);
    else
        self->run->gather_from_list(out, matches, found.list, found.count, found.impacts);
}

static void gather_by_run(uint8_t *out, const search *self, const found_term *term,
                          match_list *matches)
{
    const uint16_t *runs = match_list_runs(matches, self);
    holders found = term->in_part[self->part_number].runs;

    /* Matching has often made a set of the list, in which looking up is quicker. */
    if (found.bits == NULL && found.list == term->run_list && matches->set.count > MANY_TIMES)
        found.bits = term->listed_runs;
    if (found.bits != NULL)
        self->run->look_up_in_bits(out, runs, matches->set.count, found.bits,
                                   bitset_words(self->segment->run_count), found.impacts);
    else
        look_up_listed(out, runs, matches->set.count, found);
}

static void gather(uint8_t *restrict out, const impact_room *room, const search *self,
                   const found_term *term, match_list *matches)
{
    const term_holders *found = &term->in_part[self->part_number];
    uint8_t *restrict of_runs = room->of_runs;

    if (found->runs.count > 0 && found->offers.count == 0) {
        gather_by_run(out, self, term, matches);
        return;
    }
    gather_by_offer(out, self, found->offers, &matches->set);
    if (found->runs.count == 0)
        return;
    gather_by_run(of_runs, self, term, matches);
    for (size_t i = 0, count = matches->set.count; i < count; i++)
        out[i] = MAXIMUM(out[i], of_runs[i]);
}

/* Several terms are as good as the weakest, but where all are in the title the last has the say. */
const uint8_t *choice_impacts(const impact_room *room, const search *self,
                              const found_choice *choice, match_list *matches)
{
    uint8_t *weakest = room->weakest;
    uint8_t *next = room->next;

    gather(weakest, room, self, &choice->terms[0], matches);
    for (size_t at = 1; at < choice->count; at++) {
        gather(next, room, self, &choice->terms[at], matches);
        for (size_t i = 0, count = matches->set.count; i < count; i++)
            weakest[i] = impact_is_in_title(weakest[i]) ? next[i] : MINIMUM(weakest[i], next[i]);
    }
    return weakest;
}
