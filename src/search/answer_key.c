#include "search/answer_key.h"

#include <math.h>

static double discounted(double gain, size_t place)
{
    return gain / log2((double)place + 2);
}

static int compare_falling(const void *left, const void *right)
{
    return COMPARE(*(const double *)right, *(const double *)left);
}

/* A product has the best rating among its offers. What the catalog lacks still counts as missed. */
void answer_key_take(answer_key *self, const judgment *rows, size_t count)
{
    const uint32_t *unit_of = self->offers->unit_of;

    self->best.count = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t unit = unit_of[rows[i].offer];

        if (unit != JUDGED_MISSING)
            self->gains[unit] = MINIMUM(self->gains[unit], -rows[i].rating);
        else if (rows[i].rating > 0)
            VECTOR_PUSH(&self->best, rows[i].rating);
    }

    /* They were gathered below zero, so that each product is listed once as it is turned round. */
    for (size_t i = 0; i < count; i++) {
        uint32_t unit = unit_of[rows[i].offer];

        if (unit != JUDGED_MISSING && self->gains[unit] < 0) {
            self->gains[unit] = -self->gains[unit];
            VECTOR_PUSH(&self->best, self->gains[unit]);
        }
    }
    memory_sort(self->best.items, self->best.count, sizeof(double), compare_falling);
}

void answer_key_drop(answer_key *self, const judgment *rows, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (self->offers->unit_of[rows[i].offer] != JUDGED_MISSING)
            self->gains[self->offers->unit_of[rows[i].offer]] = 0;
    }
}

measures answer_key_score(answer_key *self, const engine_result *found)
{
    measures made = {.unanswered = found->total == 0, .scored = self->best.count > 0};
    double ideal = 0;
    uint32_t unit;

    if (made.scored == 0)
        return made;
    for (size_t i = 0; i < MINIMUM(self->best.count, self->depth); i++)
        ideal += discounted(self->best.items[i], i);
    for (size_t i = 0; i < found->hit_count; i++) {
        if (judged_offers_unit(&unit, self->offers, &found->hits[i])) {
            made.ndcg += discounted(self->gains[unit], i);
            made.recall += self->gains[unit] > 0;
        }
    }
    made.ndcg /= ideal;
    made.recall /= (double)self->best.count;
    return made;
}
