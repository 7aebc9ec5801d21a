#include "index/census.h"

#include "base/integer_sort.h"
#include "index/filter_bits.h"
#include "index/generation_edit.h"
#include "text/value_key.h"

enum { FEW_NAMES = 1024 };

static void free_notes(segment_notes *notes)
{
    if (notes == NULL)
        return;
    for (size_t i = 0; i < PRICE_BLOCK_COUNT; i++)
        free(notes->blocks[i].items);
    free(notes->categories.spellings);
    free(notes->brands.spellings);
    free(notes);
}

static void close_side(census_side *side)
{
    for (size_t i = 0; i < side->index.count; i++) {
        if (side->parts[i].twin == NULL)
            free_notes(side->parts[i].notes);
        free(side->parts[i].offers);
        free(side->parts[i].barred.items);
    }
    free(side->parts);
    generation_close(&side->index);
    side->parts = NULL;
}

static void close_census(category_census *base)
{
    census *self = (census *)base;

    close_side(&self->counted);
    for (size_t i = 0; i < self->states.count; i++)
        free(self->states.items[i].brands.items);
    census_names_close(&self->category_names);
    census_names_close(&self->brand_names);
    string_table_free(&self->local_keys);
    free(self->categories.items);
    free(self->states.items);
    free(self->found.items);
    free(self);
}

static category_census *open_census(void)
{
    census *self = NEW(census);

    self->base = (category_census){.naming = segment_new_serial(), .close = close_census};
    census_names_open(&self->category_names, FIELD_CATEGORIES);
    census_names_open(&self->brand_names, FIELD_BRAND);
    VECTOR_PUSH(&self->categories, (counted_category){0});
    VECTOR_PUSH(&self->states, (category_state){0});
    return &self->base;
}

/* The offers that are in the category, and fail its condition. */
static filter barred_by(const local_condition *local, arena *pool)
{
    key_range *subtree = ARENA_NEW(pool, key_range);
    const filter terms[] = {{FILTER_VALUES, 1, field_builtin(FIELD_CATEGORIES), .keys = subtree},
                            filter_not(local->condition, pool)};

    *subtree =
        (key_range){local->category_key,
                    slice_of(arena_printf(pool, "%.*s%c", SLICE_ARGUMENTS(local->category_key),
                                          VALUE_KEY_LEVEL + 1))};
    return filter_all_of(terms, COUNT_OF(terms), pool);
}

static void find_barred(census *self, census_side *side, search *searched,
                        const local_condition *local)
{
    const filter barred = barred_by(local, searched->pool);
    uint32_t key = string_table_add(&self->local_keys, local->category_key);
    uint64_t *bits = search_take_bits(searched);

    for (uint32_t i = 0; i < side->index.count; i++) {
        size_t words = side->index.parts[i].segment->words;

        search_enter_part(searched, i);
        searched->prices = search_prices(searched, i);
        bitset_copy(bits, side->parts[i].offers, words);
        if (!filter_narrow(bits, searched, &barred))
            continue;
        FOR_EACH_BIT (number, bits, words)
            VECTOR_PUSH(&side->parts[i].barred, (uint64_t)number << 32 | key);
    }
    search_return_bits(searched, bits);
}

static census_side open_side(census *self, search *searched, const census_request *request)
{
    census_side side = {.parts = NEW_ARRAY(census_part, searched->index->count)};

    generation_copy(&side.index, searched->index);
    for (size_t i = 0; i < side.index.count; i++) {
        size_t words = side.index.parts[i].segment->words;

        side.parts[i].offers = NEW_ARRAY(uint64_t, words);
        if (searched->parts[i].matches != NULL)
            bitset_copy(side.parts[i].offers, searched->parts[i].matches, words);
    }
    for (size_t i = 0; i < request->local_count; i++)
        find_barred(self, &side, searched, &request->locals[i]);
    for (census_part *part = side.parts; part < side.parts + side.index.count; part++)
        integer_sort(part->barred.items, ARENA_ARRAY(searched->pool, uint64_t, part->barred.count),
                     part->barred.count);
    return side;
}

static size_t count_names(const census *self)
{
    return self->category_names.spellings.count + self->brand_names.spellings.count +
           string_table_count(&self->local_keys);
}

/* If most of its segments are gone, or most of its names may be. */
static bool is_worth_little(const census *self, const generation *index)
{
    const generation *counted = &self->counted.index;
    uint64_t kept = 0;

    for (size_t i = 0; i < counted->count; i++) {
        for (size_t other = 0; other < index->count; other++) {
            if (index->parts[other].segment->columns.serial ==
                counted->parts[i].segment->columns.serial)
                kept += index->parts[other].live_count;
        }
    }
    return 2 * kept < counted->totals.offers ||
           count_names(self) > 2 * self->first_name_count + FEW_NAMES;
}

static size_t count_bytes(const census *self)
{
    size_t bytes =
        census_names_bytes(&self->category_names) + census_names_bytes(&self->brand_names);

    for (size_t i = 0; i < self->states.count; i++)
        bytes += sizeof(counted_category) + sizeof(category_state) +
                 self->states.items[i].brands.capacity * sizeof(brand_count);
    for (size_t i = 0; i < self->counted.index.count; i++) {
        const segment *offers = self->counted.index.parts[i].segment;
        const census_part *part = &self->counted.parts[i];

        bytes += sizeof(segment_notes) +
                 (offers->words + part->barred.capacity) * sizeof(uint64_t) +
                 sizeof(uint32_t) * (offers->builtins[FIELD_CATEGORIES].value_count +
                                     offers->builtins[FIELD_BRAND].value_count);
        for (size_t block = 0; block < PRICE_BLOCK_COUNT; block++)
            bytes += part->notes->blocks[block].count * sizeof(priced_category);
    }
    return bytes;
}

static void publish(census *self)
{
    bool has_new_category_name = census_names_choose(&self->category_names);

    if (census_names_choose(&self->brand_names) || has_new_category_name)
        self->base.naming = segment_new_serial();
    self->base.categories = self->categories.items;
    self->base.count = self->categories.count;
    self->base.category_names = self->category_names.values.items;
    self->base.brand_names = self->brand_names.values.items;
    self->base.bytes = count_bytes(self);
}

static void move_to(census *self, census_side *after, search *searched)
{
    census_side *before = &self->counted;
    bool has_lost_segment = false;

    census_compare(before, after, searched->pool);
    for (size_t i = 0; i < before->index.count; i++)
        has_lost_segment |= before->parts[i].twin == NULL;
    self->revision++;
    census_move_products(self, before, after);
    census_update_prices(self, after, searched, has_lost_segment);
    if (before->index.count == 0)
        self->first_name_count = count_names(self);
    close_side(before);
    self->counted = *after;
    for (size_t i = 0; i < after->index.count; i++) {
        after->parts[i].twin = NULL;
        after->parts[i].touched_blocks = 0;
    }
}

void census_update(search *searched, const census_request *request)
{
    category_census **kept = request->kept;

    if (searched->is_late)
        return;
    if (*kept != NULL && is_worth_little((census *)*kept, searched->index)) {
        close_census(*kept);
        *kept = NULL;
    }
    if (*kept == NULL)
        *kept = open_census();

    census *self = (census *)*kept;
    census_side after = open_side(self, searched, request);

    if (searched->is_late)
        close_side(&after);
    else
        move_to(self, &after, searched);
    publish(self);
}
