#include "index/offer_queue.h"

#include "base/bitset.h"
#include "base/integer_sort.h"
#include "base/string_table.h"
#include "model/shelf.h"

_Static_assert(SHELF_BITS + WINDOW_BITS <= WORD_BITS, "a shelf and a place sort as one number");

typedef struct queue_maker {
    const stored_offers *offers;
    const product_grouping *grouping;
    offer_reader *reader;
    buffer scratch;
    offer_queue stored; /* in the order of storage */
    string_table hashes;
    uint64_t latest_hash;
    VECTOR(uint64_t) keys; /* for each product: its shelf, then its place in its window */
    VECTOR(uint32_t) sizes;
} queue_maker;

static void add_offer(queue_maker *maker, queued_offer added, const snapshot_entry *hints)
{
    size_t count = maker->stored.count;

    if (count > 0 && hints->product == maker->latest_hash)
        added.product = maker->stored.items[count - 1].product;
    else
        added.product = string_table_add(
            &maker->hashes, (slice){(const char *)&hints->product, sizeof hints->product});
    if (added.product == maker->keys.count) {
        VECTOR_PUSH(&maker->keys, hints->shelf << WINDOW_BITS | added.product % WINDOW_PRODUCTS);
        VECTOR_PUSH(&maker->sizes, 0);
    }
    maker->sizes.items[added.product]++;
    maker->latest_hash = hints->product;
    VECTOR_PUSH(&maker->stored, added);
}

static status add_after_reading(queue_maker *maker, queued_offer added, error *err)
{
    offer item;
    status result =
        stored_layer_read(&item, maker->reader, maker->offers, added.layer, added.entry, err);

    if (result == STATUS_OK)
        add_offer(maker, added,
                  &(snapshot_entry){
                      .product = product_key_of(&item, maker->grouping, &maker->scratch).high,
                      .shelf = offer_shelf(&item)});
    return result;
}

static status add_layer(queue_maker *maker, uint32_t layer, const uint64_t *wanted, error *err)
{
    const snapshot *stored = stored_layer(maker->offers, layer);
    const snapshot_entry *entries = snapshot_entries(stored);
    bool has_hints = slice_equals(snapshot_labels_of(stored)->grouping, maker->grouping->text);
    uint32_t *order = snapshot_storage_order(stored);
    status result = STATUS_OK;

    for (size_t i = 0, count = snapshot_count(stored); result == STATUS_OK && i < count; i++) {
        queued_offer added = {layer, order[i], 0};

        if (!bitset_has(wanted, added.entry))
            continue;
        if (has_hints)
            add_offer(maker, added, &entries[added.entry]);
        else
            result = add_after_reading(maker, added, err);
    }
    free(order);
    return result;
}

/* Turns each product's size into the place of its first offer. */
static void place_products(queue_maker *maker)
{
    size_t count = maker->keys.count;
    uint64_t *spare = NEW_ARRAY(uint64_t, MINIMUM(count, WINDOW_PRODUCTS));
    uint32_t next = 0;

    for (size_t first = 0; first < count; first += WINDOW_PRODUCTS) {
        uint64_t *keys = maker->keys.items + first;
        size_t length = MINIMUM(count - first, WINDOW_PRODUCTS);

        integer_sort(keys, spare, length);
        for (size_t i = 0; i < length; i++) {
            uint32_t *size = &maker->sizes.items[first + keys[i] % WINDOW_PRODUCTS];
            uint32_t start = next;

            next += *size;
            *size = start;
        }
    }
    free(spare);
}

status offer_queue_make(offer_queue *out, const stored_offers *offers,
                        const product_grouping *grouping, uint64_t *const *wanted, error *err)
{
    queue_maker maker = {offers, grouping, .reader = offer_reader_new()};
    status result = STATUS_OK;

    for (uint32_t layer = 0; result == STATUS_OK && layer < stored_layer_count(offers); layer++) {
        if (wanted[layer] != NULL)
            result = add_layer(&maker, layer, wanted[layer], err);
    }
    string_table_free(&maker.hashes);
    place_products(&maker);
    *out = (offer_queue){0};
    VECTOR_RESERVE(out, maker.stored.count);
    for (; out->count < maker.stored.count; out->count++) {
        queued_offer each = maker.stored.items[out->count];

        out->items[maker.sizes.items[each.product]++] = each;
    }
    offer_reader_free(maker.reader);
    buffer_free(&maker.scratch);
    free(maker.stored.items);
    free(maker.keys.items);
    free(maker.sizes.items);
    return result;
}

void offer_queue_prefetch(const offer_queue *queue, const stored_offers *offers, size_t at)
{
    enum { OFFERS_PER_STEP = 2 };

    for (int step = 0; step < SNAPSHOT_ENTRY_PREFETCH_STEPS; step++) {
        size_t ahead = at + (size_t)(SNAPSHOT_ENTRY_PREFETCH_STEPS - step) * OFFERS_PER_STEP;

        if (ahead >= queue->count)
            continue;

        const queued_offer *next = &queue->items[ahead];

        if (step == 0 || next->product != next[-1].product)
            snapshot_prefetch_entry(stored_layer(offers, next->layer), next->entry, step);
    }
}
