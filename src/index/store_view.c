#include "index/store_view.h"

#include "index/availability_column.h"
#include "index/kernels.h"
#include "index/quick_column.h"
#include "index/store_patches.h"
#include "query/matcher.h"

typedef struct store_part {
    const segment *offers;
    store_stock stored;
    stock_list patches;
    uint64_t *states; /* a bitset for each availability; NULL until needed, as are the columns */
    column availability;
    column stock;
    quick_column *made_stock;
    dictionary spellings;
} store_part;

struct store_view {
    store_part *parts;
    size_t count;
    arena *pool;
    matcher tester;
    const filter *tested;
    uint8_t
        verdicts[UINT8_MAX + 1]; /* of that node on each small count: 0 until known, or 1 + it */
};

typedef void (*stock_visitor)(void *context, size_t offer_number, int64_t stock);

bool generation_has_store(const generation *index, slice store)
{
    store_stock unused;

    for (size_t i = 0; i < index->count; i++) {
        if (store_stock_find(&unused, index->parts[i].segment, store) ||
            store_patches_of(index->parts[i].store_patches, store).count > 0)
            return true;
    }
    return false;
}

void generation_list_stores(string_table *out, const generation *index)
{
    for (size_t i = 0; i < index->count; i++) {
        store_stock_list_names(out, index->parts[i].segment);
        store_patches_list_names(out, index->parts[i].store_patches);
    }
}

store_view *store_view_open(const generation *index, slice store, arena *pool)
{
    store_view *self = ARENA_NEW(pool, store_view);

    self->parts = ARENA_ZEROED(pool, store_part, index->count);
    self->count = index->count;
    self->pool = pool;
    for (size_t i = 0; i < index->count; i++) {
        store_part *part = &self->parts[i];

        part->offers = index->parts[i].segment;
        part->patches = store_patches_of(index->parts[i].store_patches, store);
        store_stock_find(&part->stored, part->offers, store);
    }
    return self;
}

void store_view_close(store_view *self)
{
    for (size_t i = 0; i < self->count; i++)
        quick_column_release(self->parts[i].made_stock);
    matcher_free(&self->tester);
}

static inline void set_bit(uint64_t *bits, size_t number, bool is_set)
{
    uint64_t bit = (uint64_t)1 << number % WORD_BITS;

    bits[number / WORD_BITS] = (bits[number / WORD_BITS] & ~bit) | (is_set ? bit : 0);
}

static uint64_t *state_of(const store_part *part, availability state)
{
    return part->states + state * part->offers->words;
}

static void add_own_state(const store_part *part, availability state)
{
    column own = segment_column(part->offers, field_builtin(FIELD_AVAILABILITY));

    for (uint32_t value = 0; value < own.value_count; value++) {
        if (slice_equals(value_entry_spelling(column_entry(&own, value)), availability_name(state)))
            column_add_holders(state_of(part, state), &own, value, value + 1);
    }
}

/* As location_availability has it, for all the offers at once. */
static void find_states(store_part *part, arena *pool)
{
    const kernels *run = kernels_best();
    size_t words = part->offers->words;

    part->states = ARENA_ZEROED(pool, uint64_t, AVAILABILITY_COUNT * words);

    uint64_t *in_stock = state_of(part, AVAILABILITY_IN_STOCK);

    holders_add_to(in_stock, words, part->stored.stocked);
    for (size_t i = 0; i < part->patches.count; i++)
        set_bit(in_stock, part->patches.items[i].offer, part->patches.items[i].stock > 0);
    add_own_state(part, AVAILABILITY_PREORDER);
    add_own_state(part, AVAILABILITY_BACKORDER);
    run->subtract(in_stock, state_of(part, AVAILABILITY_PREORDER), words);
    run->subtract(state_of(part, AVAILABILITY_BACKORDER), in_stock, words);
    bitset_fill(state_of(part, AVAILABILITY_OUT_OF_STOCK), part->offers->count);
    for (availability state = 0; state <= AVAILABILITY_BACKORDER; state++) {
        if (state != AVAILABILITY_OUT_OF_STOCK)
            run->subtract(state_of(part, AVAILABILITY_OUT_OF_STOCK), state_of(part, state), words);
    }
}

static store_part *with_states(store_view *self, size_t part)
{
    if (self->parts[part].states == NULL)
        find_states(&self->parts[part], self->pool);
    return &self->parts[part];
}

availability store_view_availability(store_view *self, size_t part, size_t offer_number)
{
    const store_part *found = with_states(self, part);
    availability state = 0;

    while (!bitset_has(state_of(found, state), offer_number))
        state++;
    return state;
}

static inline void visit_list(stock_list list, stock_visitor visit, void *context)
{
    for (size_t i = 0; i < list.count; i++)
        visit(context, list.items[i].offer, list.items[i].stock);
}

/* The last count that an offer is visited with holds, and one that is not has none. Offers outside
 * `wanted`, unless that is NULL, may be left out. */
static inline void visit_stock(const store_part *part, const uint64_t *wanted, stock_visitor visit,
                               void *context)
{
    holders stocked = part->stored.stocked;
    const uint8_t *count = stocked.impacts;

    for (size_t i = 0; stocked.list != NULL && i < stocked.count; i++)
        visit(context, stocked.list[i], count[i]);
    for (size_t word = 0; stocked.bits != NULL && word < part->offers->words; word++) {
        if (wanted != NULL && wanted[word] == 0) {
            count += __builtin_popcountll(stocked.bits[word]);
            continue;
        }
        for (uint64_t left = stocked.bits[word]; left != 0; left &= left - 1)
            visit(context, word * WORD_BITS + (size_t)__builtin_ctzll(left), *count++);
    }
    visit_list(part->stored.others, visit, context);
    visit_list(part->patches, visit, context);
}

static void note_stock(void *counts, size_t offer_number, int64_t stock)
{
    ((int64_t *)counts)[offer_number] = stock;
}

/* Its spellings are moved to the pool, since results borrow them. */
static void make_stock_column(store_part *part, arena *pool)
{
    int64_t *counts = NEW_ARRAY(int64_t, part->offers->count);

    visit_stock(part, NULL, note_stock, counts);
    part->made_stock = quick_column_of_stock(counts, part->offers->count);
    part->stock = quick_column_values(part->made_stock);
    part->spellings = *part->stock.strings;
    part->spellings.bytes = arena_copy(pool, part->spellings.bytes);
    part->stock.strings = &part->spellings;
    free(counts);
}

column store_view_column(store_view *self, size_t part, field_id id)
{
    store_part *found = &self->parts[part];

    if (id == FIELD_STOCK) {
        if (found->made_stock == NULL)
            make_stock_column(found, self->pool);
        return found->stock;
    }
    if (found->availability.dense == NULL)
        found->availability =
            availability_column_of(found->offers, with_states(self, part)->states, self->pool);
    return found->availability;
}

static bool takes(store_view *self, const filter *node, availability state, int64_t stock)
{
    offer item = OFFER_EMPTY;

    item.availability = state;
    item.stock = stock;
    return matcher_takes(&self->tester, node, &item, (offer_prices){AMOUNT_NONE, AMOUNT_NONE});
}

static inline bool takes_stock(store_view *self, int64_t stock)
{
    if (stock < 0 || stock > UINT8_MAX)
        return takes(self, self->tested, AVAILABILITY_IN_STOCK, stock);
    if (self->verdicts[stock] == 0)
        self->verdicts[stock] = 1 + takes(self, self->tested, AVAILABILITY_IN_STOCK, stock);
    return self->verdicts[stock] > 1;
}

typedef struct selection {
    store_view *view;
    uint64_t *taken;
} selection;

static inline void select_stock(void *context, size_t offer_number, int64_t stock)
{
    const selection *self = context;

    set_bit(self->taken, offer_number, takes_stock(self->view, stock));
}

void store_view_select(uint64_t *out, store_view *self, size_t part, const filter *node,
                       const uint64_t *wanted)
{
    const segment *offers = self->parts[part].offers;

    if (node->which.id == FIELD_AVAILABILITY) {
        for (availability state = 0; state <= AVAILABILITY_BACKORDER; state++) {
            if (takes(self, node, state, 0))
                kernels_best()->unite(out, state_of(with_states(self, part), state), offers->words);
        }
        return;
    }
    if (self->tested != node)
        memset(self->verdicts, 0, sizeof self->verdicts);
    self->tested = node;
    if (takes_stock(self, 0))
        bitset_fill(out, offers->count);
    visit_stock(&self->parts[part], wanted, select_stock, &(selection){self, out});
}
