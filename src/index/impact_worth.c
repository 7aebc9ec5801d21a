#include "index/impact_worth.h"

#include "base/memory.h"
#include "text/phrases.h"

#define STRESSED_QUALIFIER 1.1F
#define CATEGORY_PATH 0.7F

/* Each adds less than the one before. */
static const float repeats[] = {0, 1, 1.3F, 1.5F};

static float field_weight(impact_field where, const ranking_weights *weights)
{
    const float by_field[] = {
        [IN_ATTRIBUTE] = weights->attributes,
        [IN_CATEGORY] = weights->category * CATEGORY_PATH,
        [IN_CATEGORY_NAME] = weights->category,
        [IN_BRAND] = weights->brand,
        [IN_CODE] = weights->code,
    };

    return where < COUNT_OF(by_field) ? by_field[where] : 0;
}

void impact_worth_fill(impact_worth *out, const ranking_weights *weights)
{
    const float roles[] = {
        [ROLE_COMPANION] = weights->companion, [ROLE_QUALIFIER] = 1, [ROLE_THING] = weights->thing};
    unsigned impact = 0;

    for (; !impact_is_in_title((uint8_t)impact); impact++) {
        impact_field where = impact >> IMPACT_FIELD_SHIFT;

        out->named[impact] = field_weight(where, weights);
        out->described[impact] = weights->description * repeats[impact & IMPACT_MOST_REPEATS];
        out->role[impact] = where >= IN_CATEGORY_NAME ? weights->thing : 1;
    }
    for (; impact < IMPACT_COUNT; impact++) {
        float stress =
            impact >> IMPACT_ROLE_SHIFT == ROLE_THING ? weights->stress : STRESSED_QUALIFIER;

        out->named[impact] = weights->title * ((impact & IMPACT_STRESSED) != 0 ? stress : 1);
        out->described[impact] = (impact & IMPACT_DESCRIBED) != 0 ? weights->title : 0;
        out->role[impact] = roles[impact >> IMPACT_ROLE_SHIFT];
    }
}

void impact_worth_raise_things(impact_worth *self, float gain)
{
    for (unsigned impact = ROLE_THING << IMPACT_ROLE_SHIFT; impact < IMPACT_COUNT; impact++)
        self->role[impact] *= gain;
}

const char *impact_field_name(uint8_t impact)
{
    static const char *const names[] = {
        [IN_NO_FIELD] = "description",   [IN_ATTRIBUTE] = "attributes", [IN_CATEGORY] = "category",
        [IN_CATEGORY_NAME] = "category", [IN_BRAND] = "brand",          [IN_CODE] = "code",
    };

    return impact_is_in_title(impact) ? "title"
                                      : names[MINIMUM(impact >> IMPACT_FIELD_SHIFT, IN_CODE)];
}
