#include "index/availability_column.h"

#include "base/shared_block.h"
#include "index/kernels.h"
#include "index/segment_patch.h"
#include "text/value_key.h"

#include <limits.h>

enum { ENTRIES_BYTES = 64 };

/* In the order of their names. */
static const uint16_t value_of[AVAILABILITY_COUNT] = {[AVAILABILITY_BACKORDER] = 0,
                                                      [AVAILABILITY_IN_STOCK] = 1,
                                                      [AVAILABILITY_OUT_OF_STOCK] = 2,
                                                      [AVAILABILITY_PREORDER] = 3};

struct availability_column {
    column values;
    dictionary strings;
    postings lists;
    uint32_t offsets[AVAILABILITY_COUNT + 1];
    char entries[ENTRIES_BYTES];
    frequent_entry counts[AVAILABILITY_COUNT];
    uint64_t bits[]; /* a bitset for each value */
};

static size_t size_for(const segment *offers)
{
    return sizeof(availability_column) + AVAILABILITY_COUNT * offers->words * sizeof(uint64_t);
}

/* Also gives it a new serial. */
static void point_at_itself(availability_column *self, const segment *offers)
{
    static const postings_group no_groups;
    static const uint16_t no_lists[AVAILABILITY_COUNT + 1];
    static const uint16_t no_offer;
    static const uint8_t no_impact;

    self->strings = (dictionary){AVAILABILITY_COUNT, .offsets = self->offsets,
                                 .bytes = {self->entries, ENTRIES_BYTES}};
    self->lists = (postings){offers->words, &no_groups,         no_lists,   &no_offer, &no_impact,
                             self->counts,  AVAILABILITY_COUNT, self->bits, &no_impact};
    self->values = (column){segment_new_serial(), &self->strings, &self->lists,
                            .value_count = AVAILABILITY_COUNT};
}

static void write_entries(availability_column *self)
{
    buffer entries = {0};

    for (uint32_t value = 0; value < AVAILABILITY_COUNT; value++) {
        availability state = 0;

        while (value_of[state] != value)
            state++;
        value_key_write(&entries, field_type_of(FIELD_AVAILABILITY), availability_name(state));
        buffer_append_byte(&entries, '\0');
        self->offsets[value + 1] = (uint32_t)entries.length;
        self->counts[value].number = value;
    }
    ASSERT(entries.length <= ENTRIES_BYTES);
    memcpy(self->entries, entries.data, entries.length);
    buffer_free(&entries);
}

static void add_offer(availability_column *self, const segment *offers, size_t offer_number,
                      int64_t state)
{
    uint16_t value = value_of[state];

    bitset_add(self->bits + value * offers->words, offer_number);
    self->counts[value].count++;
}

static availability_column *make_column(const segment *offers)
{
    availability_column *self = shared_zeroed(size_for(offers));
    int64_t page[PRICE_BLOCK_OFFERS];

    write_entries(self);
    for (size_t i = 0; i < offers->count; i++) {
        if (i % PRICE_BLOCK_OFFERS == 0)
            segment_read_page(page, offers, QUICK_AVAILABILITY, i / PRICE_BLOCK_OFFERS);
        add_offer(self, offers, i, page[i % PRICE_BLOCK_OFFERS]);
    }
    point_at_itself(self, offers);
    return self;
}

/* As in stock or else out of it, eight offers at a time. Fills whole words. */
static void spread_in_stock(uint16_t *restrict dense, const uint64_t *in_stock, size_t words)
{
    typedef uint16_t lanes __attribute__((vector_size(CHAR_BIT * sizeof(uint16_t))));
    const lanes bit = {1, 1 << 1, 1 << 2, 1 << 3, 1 << 4, 1 << 5, 1 << 6, 1 << 7};
    const uint16_t is_out = value_of[AVAILABILITY_OUT_OF_STOCK] + 1;
    const uint16_t to_in = is_out ^ (value_of[AVAILABILITY_IN_STOCK] + 1);
    const uint8_t *bytes = (const uint8_t *)in_stock;

    for (size_t i = 0; i < words * sizeof *in_stock; i++) {
        lanes values = ((lanes)((bit & (uint16_t)bytes[i]) == bit) & to_in) ^ is_out;

        memcpy(dense + i * CHAR_BIT, &values, sizeof values);
    }
}

static void fill_dense(uint16_t *dense, const availability_column *self, size_t words)
{
    spread_in_stock(dense, self->bits + value_of[AVAILABILITY_IN_STOCK] * words, words);
    for (availability state = AVAILABILITY_PREORDER; state <= AVAILABILITY_BACKORDER; state++) {
        uint16_t value = value_of[state];

        FOR_EACH_BIT (offer_number, self->bits + value * words,
                      self->counts[value].count > 0 ? words : 0)
            dense[offer_number] = value + 1;
    }
}

column availability_column_of(const segment *offers, const uint64_t *states, arena *pool)
{
    size_t words = offers->words;
    availability_column *self = arena_allocate(pool, 1, size_for(offers));
    uint16_t *dense = ARENA_ARRAY(pool, uint16_t, words * WORD_BITS);

    memset(self, 0, sizeof *self);
    write_entries(self);
    for (availability state = 0; state <= AVAILABILITY_BACKORDER; state++) {
        const uint64_t *bits = states + state * words;
        uint16_t value = value_of[state];

        bitset_copy(self->bits + value * words, bits, words);
        self->counts[value].count = (uint32_t)kernels_best()->count_common(bits, bits, words);
    }
    fill_dense(dense, self, words);
    point_at_itself(self, offers);
    self->values.dense = dense;
    return self->values;
}

column availability_postings_get(const segment *offers)
{
    const availability_column *found = offers->availability;

    if (found != NULL)
        return found->values;

    availability_column *made = make_column(offers);

    if (atomic_compare_exchange_strong(&((segment *)offers)->availability, &found, made))
        return made->values;
    shared_release(made);
    return found->values;
}

column availability_column_get(const segment *offers)
{
    column values = availability_postings_get(offers);
    uint16_t *found = offers->availability_by_offer;

    if (found == NULL) {
        uint16_t *made = memory_resize(NULL, offers->words * WORD_BITS, sizeof *made);

        fill_dense(made, offers->availability, offers->words);
        if (atomic_compare_exchange_strong(&((segment *)offers)->availability_by_offer, &found,
                                           made))
            found = made;
        else
            free(made);
    }
    values.dense = found;
    return values;
}

void availability_column_set(segment *offers, size_t offer_number, availability state)
{
    if (offers->availability == NULL)
        return;

    availability_column *self = shared_for_writing(offers->availability, size_for(offers));
    size_t before = 0;

    while (!bitset_has(self->bits + before * offers->words, offer_number))
        before++;
    free(atomic_exchange(&offers->availability_by_offer, NULL));
    bitset_remove(self->bits + before * offers->words, offer_number);
    self->counts[before].count--;
    add_offer(self, offers, offer_number, state);
    point_at_itself(self, offers);
    offers->availability = self;
}
