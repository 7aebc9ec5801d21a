/* The part of census.h that reads an offer's categories and brand. */
#include "index/census.h"

/* The offer's values in a sparse column end at the cursor, and start at the result. */
static size_t seek_offer(spelt_column *spelt, const column *values, size_t offer_number)
{
    if (spelt->cursor > 0 && values->sparse_offers[spelt->cursor - 1] >= offer_number)
        spelt->cursor = 0;

    size_t first = column_seek(values, spelt->cursor, offer_number);

    spelt->cursor = first;
    while (spelt->cursor < values->sparse_count &&
           values->sparse_offers[spelt->cursor] == offer_number)
        spelt->cursor++;
    return first;
}

static inline uint32_t spelling_of(census_names *names, spelt_column *spelt, const column *values,
                                   uint32_t value)
{
    if (spelt->spellings[value] == 0)
        spelt->spellings[value] =
            census_names_add(names, value_entry_spelling(column_entry(values, value)));
    return spelt->spellings[value];
}

static void add_found(census *self, uint32_t spelling)
{
    VECTOR_PUSH(&self->found, spelling);
    while (self->categories.count < self->category_names.parents.count) {
        uint32_t parent = self->category_names.parents.items[self->categories.count];

        VECTOR_PUSH(&self->categories, (counted_category){parent, .prices = PRICE_RANGE_EMPTY});
        VECTOR_PUSH(&self->states, (category_state){0});
    }
}

void census_find_categories(census *self, const census_side *side, located_offer which)
{
    const column *values = &side->index.parts[which.part].segment->builtins[FIELD_CATEGORIES];
    spelt_column *spelt = &side->parts[which.part].notes->categories;
    census_names *names = &self->category_names;

    self->found.count = 0;
    if (values->dense == NULL) {
        for (size_t at = seek_offer(spelt, values, which.number); at < spelt->cursor; at++)
            add_found(self, spelling_of(names, spelt, values, values->sparse_values[at]));
    } else if (values->dense[which.number] != 0) {
        add_found(self, spelling_of(names, spelt, values, values->dense[which.number] - 1U));
    }
}

uint32_t census_find_brand(census *self, const census_side *side, located_offer which)
{
    const column *values = &side->index.parts[which.part].segment->builtins[FIELD_BRAND];
    spelt_column *spelt = &side->parts[which.part].notes->brands;
    uint32_t value_plus_one;

    if (values->dense != NULL) {
        value_plus_one = values->dense[which.number];
    } else {
        size_t first = seek_offer(spelt, values, which.number);

        value_plus_one = first < spelt->cursor ? values->sparse_values[first] + 1 : 0;
    }
    return value_plus_one != 0 ? spelling_of(&self->brand_names, spelt, values, value_plus_one - 1)
                               : 0;
}

static size_t find_barred(const census_part *part, size_t offer_number)
{
    size_t first = 0;

    for (size_t end = part->barred.count; first < end;) {
        size_t middle = first + (end - first) / 2;

        if (part->barred.items[middle] >> 32 < offer_number)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

uint32_t census_place_offer(const census *self, const census_part *part, size_t offer_number,
                            uint32_t spelling)
{
    const census_names *names = &self->category_names;
    uint32_t deepest = names->spellings.items[spelling].value;

    for (size_t at = find_barred(part, offer_number);
         at < part->barred.count && part->barred.items[at] >> 32 == offer_number; at++) {
        slice key = string_table_get(&self->local_keys, (uint32_t)part->barred.items[at]);

        for (uint32_t node = deepest; node != CATEGORY_NONE; node = names->parents.items[node]) {
            if (slice_equals(names->values.items[node].key, key))
                deepest = names->parents.items[node];
        }
    }
    return deepest;
}
