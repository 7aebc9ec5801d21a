#include "pricing/match_memo.h"

#include "base/bitset.h"
#include "base/integer_sort.h"
#include "base/prefetch.h"
#include "model/quick_fields.h"

enum { MOST_WORDS = (COLUMNS_MAX_OFFERS + WORD_BITS - 1) / WORD_BITS, FIRST_SLOT_COUNT = 64 };

enum { FEW_FIXED_PRICES = 1024 };

_Static_assert(PRICE_BLOCK_COUNT <= 64, "a word has a bit for each block");

typedef struct memo_slot {
    uint64_t hash;
    matched_offers offers; /* a free slot has no `stretches` */
} memo_slot;

/* A rule's condition is keys that all have to hold. */
static void select_all(uint64_t *bits, const offer_columns *columns, const filter *all)
{
    size_t words = bitset_words(columns->count);
    uint64_t taken[MOST_WORDS];

    if (all->count == 0) {
        bitset_fill(bits, columns->count);
        return;
    }
    bitset_clear(bits, words);
    columns->select(bits, columns, &all->operands[0]);
    for (size_t key = 1; key < all->count && bitset_next(bits, words, 0) < columns->count; key++) {
        bitset_clear(taken, words);
        columns->select(taken, columns, &all->operands[key]);
        for (size_t i = 0; i < words; i++)
            bits[i] &= taken[i];
    }
}

static size_t end_of_stretch(const uint64_t *bits, size_t first, size_t offer_count)
{
    size_t most = MINIMUM((first / PRICE_BLOCK_OFFERS + 1) * PRICE_BLOCK_OFFERS, offer_count);
    uint64_t clear = ~bits[first / WORD_BITS] & UINT64_MAX << first % WORD_BITS;
    size_t word = first / WORD_BITS;

    while (clear == 0 && ++word * WORD_BITS < most)
        clear = ~bits[word];
    return clear == 0 ? most : word * WORD_BITS + (size_t)__builtin_ctzll(clear);
}

static matched_offers match_condition(arena *pool, const offer_columns *columns, const filter *all)
{
    size_t words = bitset_words(columns->count);
    VECTOR(stretch) found = {0};
    uint64_t bits[MOST_WORDS];
    uint64_t blocks = 0;

    select_all(bits, columns, all);
    for (size_t first = bitset_next(bits, words, 0), end; first < columns->count;
         first = bitset_next(bits, words, end)) {
        end = end_of_stretch(bits, first, columns->count);
        blocks |= (uint64_t)1 << first / PRICE_BLOCK_OFFERS;
        VECTOR_PUSH(&found, (stretch){(uint16_t)first, (uint16_t)(end - first)});
    }

    stretch *kept = ARENA_ARRAY(pool, stretch, found.count);

    for (size_t i = 0; i < found.count; i++)
        kept[i] = found.items[i];
    free(found.items);
    return (matched_offers){blocks, (uint32_t)found.count, kept, NULL};
}

typedef struct fixed_search {
    const fixed_list *list;
    const fixed_range *range;
    const offer_columns *columns;
    VECTOR(uint64_t) found; /* an offer's number, then its row within the range */
} fixed_search;

static slice id_of_row(const void *context, uint32_t row)
{
    const fixed_search *self = context;

    return fixed_list_get(self->list, self->range->first + row).id;
}

static void add_if_same_source(void *context, uint32_t row, size_t offer_number)
{
    fixed_search *self = context;

    if (slice_equals(fixed_list_get(self->list, self->range->first + row).source,
                     self->columns->source_of(self->columns, offer_number)))
        VECTOR_PUSH(&self->found, (uint64_t)offer_number << 32 | row);
}

static matched_offers match_fixed(arena *pool, const offer_columns *columns, const fixed_list *list,
                                  const fixed_range *range)
{
    fixed_search self = {list, range, columns, {0}};
    uint64_t blocks = 0;

    columns->find_ids(columns, &(id_search){range->id_hashes, range->count, id_of_row,
                                            add_if_same_source, &self});

    size_t count = self.found.count;
    stretch *stretches = ARENA_ARRAY(pool, stretch, count);
    uint32_t *rows = ARENA_ARRAY(pool, uint32_t, count);

    VECTOR_RESERVE(&self.found, count);
    integer_sort(self.found.items, self.found.items + count, count);
    for (size_t i = 0; i < count; i++) {
        stretches[i] = (stretch){(uint16_t)(self.found.items[i] >> 32), 1};
        rows[i] = (uint32_t)self.found.items[i];
        blocks |= (uint64_t)1 << stretches[i].first / PRICE_BLOCK_OFFERS;
    }
    free(self.found.items);
    return (matched_offers){blocks, (uint32_t)count, stretches, rows};
}

static memo_slot *find_slot(const match_memo *memo, uint64_t hash)
{
    size_t mask = memo->slot_count - 1;
    size_t at = hash & mask;

    while (memo->slots[at].offers.stretches != NULL && memo->slots[at].hash != hash)
        at = (at + 1) & mask;
    return &memo->slots[at];
}

static void grow(match_memo *memo)
{
    memo_slot *old = memo->slots;
    size_t old_count = memo->slot_count;

    memo->slot_count = MAXIMUM(2 * old_count, FIRST_SLOT_COUNT);
    memo->slots = NEW_ARRAY(memo_slot, memo->slot_count);
    memo->bytes += (memo->slot_count - old_count) * sizeof(memo_slot);
    for (size_t i = 0; i < old_count; i++) {
        if (old[i].offers.stretches != NULL)
            *find_slot(memo, old[i].hash) = old[i];
    }
    free(old);
}

void match_memo_prefetch(const match_memo *memo, const plan_step *step)
{
    if (memo->slot_count > 0)
        prefetch(&memo->slots[step->match.hash & (memo->slot_count - 1)]);
}

/* The memo is of the offers as they were before any patch. */
static bool reads_patched_field(const filter *all)
{
    for (size_t i = 0; i < all->count; i++) {
        field_id id = all->operands[i].which.id;

        if (quick_field_of(id) != QUICK_COUNT || id == FIELD_POPULARITY)
            return true;
    }
    return false;
}

matched_offers match_memo_get(match_memo *memo, const offer_columns *columns, const rule_book *book,
                              const plan_step *step, arena *passing)
{
    /* Thousands of customers' short lists would crowd out what all of them share. */
    if (step->fixed != NULL && step->fixed->count <= FEW_FIXED_PRICES)
        return match_fixed(passing, columns, book->fixed, step->fixed);
    if (step->fixed == NULL && columns->revision != 0 &&
        reads_patched_field(&step->match.condition))
        return match_condition(passing, columns, &step->match.condition);
    if (2 * memo->count >= memo->slot_count)
        grow(memo);

    memo_slot *slot = find_slot(memo, step->match.hash);

    if (slot->offers.stretches == NULL) {
        slot->hash = step->match.hash;
        slot->offers = step->fixed != NULL
                           ? match_fixed(&memo->pool, columns, book->fixed, step->fixed)
                           : match_condition(&memo->pool, columns, &step->match.condition);
        memo->count++;
        memo->bytes += slot->offers.count * (sizeof(stretch) + sizeof(uint32_t));
    }
    return slot->offers;
}

void match_memo_free(match_memo *memo)
{
    free(memo->slots);
    arena_free(&memo->pool);
    *memo = (match_memo){0};
}
