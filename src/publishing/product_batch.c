#include "publishing/product_batch.h"

#include "base/integer_sort.h"
#include "feed/stored_locations.h"
#include "publishing/offer_digest.h"

/* With few channels, that is a whole segment, whose snapshots' blocks are then unpacked once. */
enum { MOST_PRICES = 512 * KIB, MOST_OFFERS = SEGMENT_MAX_OFFERS + 1, HALF_BITS = 32 };

typedef struct gathered_product {
    product_key key;
    size_t first; /* among the batch's offers */
    size_t count;
    uint64_t stored_at; /* the layer and the block of its first offer */
} gathered_product;

struct product_batch {
    const product_walk *walk;
    size_t worker;
    const generation *index;
    price_cache *cache;
    const channel *const *channels;
    size_t channel_count;
    VECTOR(gathered_product) products;
    VECTOR(located_offer) offers;
    VECTOR(channel_price) prices; /* for each offer, those of each channel */
    VECTOR(uint64_t) by_part;     /* an offer's part above its place in `offers` */
    offer_digester digester;
    offer_reader *reader; /* this and the next are NULL unless documents are wanted */
    document_writer *writer;
    walk_totals totals;
};

product_batch *product_batch_new(const product_walk *walk, size_t worker, price_cache *prices,
                                 const channel *const *channels)
{
    const publication *of = walk->of;
    product_batch *self = NEW(product_batch);

    *self = (product_batch){.walk = walk,
                            .worker = worker,
                            .index = view_generation(of->source),
                            .cache = prices,
                            .channels = channels,
                            .channel_count = of->layout->channels.count,
                            .digester = {of->source, .channel_count = of->layout->channels.count},
                            .totals.holds_until = INT64_MAX};
    if (walk->wants_documents) {
        self->reader = offer_reader_new();
        self->writer = document_writer_new(of->layout);
    }
    return self;
}

void product_batch_close(walk_totals *totals, product_batch *self)
{
    if (self == NULL)
        return;
    totals->products += self->totals.products;
    totals->offers += self->totals.offers;
    totals->holds_until = MINIMUM(totals->holds_until, self->totals.holds_until);
    free(self->products.items);
    free(self->offers.items);
    free(self->prices.items);
    free(self->by_part.items);
    offer_digester_close(&self->digester);
    offer_reader_free(self->reader);
    document_writer_free(self->writer);
    free(self);
}

static channel_price *prices_of(const product_batch *self, size_t offer_at)
{
    return self->prices.items + offer_at * self->channel_count;
}

/* Of some of `by_part`, which are in one segment. */
static void price_on_channel(product_batch *self, size_t channel_at, size_t first, size_t end)
{
    const publication *of = self->walk->of;
    const segment *offers = self->index->parts[self->by_part.items[first] >> HALF_BITS].segment;
    price_list *list =
        pricing_open(self->cache, of->source->prices, self->channels[channel_at], of->priced_at);
    const price_table *table = list->price_columns(list, &offers->columns);

    for (size_t i = first; i < end; i++) {
        size_t offer_at = (uint32_t)self->by_part.items[i];
        size_t number = self->offers.items[offer_at].number;

        prices_of(self, offer_at)[channel_at] =
            price_table_sells(table, number) ? (channel_price){price_table_get(table, number), true}
                                             : (channel_price){{AMOUNT_NONE, AMOUNT_NONE}, false};
    }
    self->totals.holds_until = MINIMUM(self->totals.holds_until, list->holds_until(list));
    list->close(list);
}

/* A segment at a time, so that the cache alone decides how many segments' prices are kept. */
static void price_offers(product_batch *self)
{
    size_t count = self->offers.count;

    VECTOR_RESERVE(&self->prices, count * self->channel_count);
    VECTOR_RESERVE(&self->by_part, 2 * count);

    uint64_t *order = self->by_part.items;
    bool is_sorted = true;

    for (size_t i = 0; i < count; i++) {
        order[i] = (uint64_t)self->offers.items[i].part << HALF_BITS | i;
        is_sorted &= i == 0 || order[i - 1] < order[i];
    }
    if (!is_sorted)
        integer_sort(order, order + count, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && order[end] >> HALF_BITS == order[first] >> HALF_BITS)
            end++;
        for (size_t i = 0; i < self->channel_count; i++)
            price_on_channel(self, i, first, end);
    }
}

static void find_stored(stored_place *out, const product_batch *self, size_t offer_at)
{
    const view *source = self->walk->of->source;
    located_offer which = self->offers.items[offer_at];
    const segment *offers = self->index->parts[which.part].segment;

    stored_offers_find(out, source->offers, source->position, segment_source(offers, which.number),
                       segment_id(offers, which.number));
}

static int compare_storage(const void *left, const void *right)
{
    return COMPARE(((const gathered_product *)left)->stored_at,
                   ((const gathered_product *)right)->stored_at);
}

/* A segment is in order of category, and a snapshot in that of its feed. */
static void sort_as_stored(product_batch *self)
{
    const stored_offers *offers = self->walk->of->source->offers;

    for (size_t i = 0; i < self->products.count; i++) {
        gathered_product *product = &self->products.items[i];
        stored_place place = {0};

        if (product->count > 0)
            find_stored(&place, self, product->first);
        if (place.exists && place.body.length == 0)
            product->stored_at =
                (uint64_t)place.layer << HALF_BITS |
                snapshot_entries(stored_layer(offers, place.layer))[place.entry].block;
    }
    memory_sort(self->products.items, self->products.count, sizeof(gathered_product),
                compare_storage);
}

/* The offers' order does not matter, since it differs with the index's history. */
static uint64_t digest_of(product_batch *self, const gathered_product *product)
{
    uint64_t facts[] = {0, product->key.high, product->key.low};

    for (size_t i = product->first; i < product->first + product->count; i++)
        facts[0] += offer_digest(&self->digester, self->offers.items[i], prices_of(self, i));
    return product->count > 0 ? slice_hash((slice){(const char *)facts, sizeof facts}) : 0;
}

static status add_to_document(product_batch *self, size_t offer_at, error *err)
{
    const view *source = self->walk->of->source;
    document_offer added = {.score =
                                offer_digester_score(&self->digester, self->offers.items[offer_at]),
                            .prices = prices_of(self, offer_at)};
    stored_place place;

    find_stored(&place, self, offer_at);
    if (!place.exists)
        return error_set(err, STATUS_CORRUPT,
                         "the index has an offer that is not stored; run `aisle reindex`");

    status result = stored_offers_read(&added.item, self->reader, source->offers, &place, err);

    if (result != STATUS_OK)
        return result;
    if (place.state.locations.patched_at != 0)
        stored_locations_patch(&added.item, self->reader, source->offers, source->position);
    document_add(self->writer, &added);
    return STATUS_OK;
}

static status visit_product(product_batch *self, const gathered_product *product, error *err)
{
    const product_walk *walk = self->walk;
    walked_product walked = {product->key, digest_of(self, product), .offer_count = product->count};
    status result = STATUS_OK;

    if (walk->cancelled != NULL && atomic_load(walk->cancelled))
        return error_set(err, STATUS_LATE, "publishing was stopped");
    if (walk->wants_documents) {
        document_begin(self->writer, product->key);
        for (size_t i = 0; result == STATUS_OK && i < product->count; i++)
            result = add_to_document(self, product->first + i, err);
        if (result == STATUS_OK)
            result = document_finish(&walked.document, self->writer, walked.digest, err);
    }
    self->totals.products += product->count > 0;
    self->totals.offers += product->count;
    return result == STATUS_OK ? walk->visit(walk->context, self->worker, &walked, err) : result;
}

status product_batch_flush(product_batch *self, error *err)
{
    status result = STATUS_OK;

    price_offers(self);
    if (self->walk->wants_documents)
        sort_as_stored(self);
    for (size_t i = 0; result == STATUS_OK && i < self->products.count; i++)
        result = visit_product(self, &self->products.items[i], err);
    self->products.count = 0;
    self->offers.count = 0;
    return result;
}

status product_batch_add(product_batch *self, product_key key, const located_run *runs,
                         size_t run_count, error *err)
{
    size_t first = self->offers.count;

    for (size_t i = 0; i < run_count; i++) {
        const generation_part *part = &self->index->parts[runs[i].part];
        const uint16_t *starts = part->segment->run_starts + runs[i].run;

        for (uint32_t number = starts[0]; number < starts[1]; number++) {
            if (part_is_live(part, number))
                VECTOR_PUSH(&self->offers, (located_offer){runs[i].part, number});
        }
    }
    VECTOR_PUSH(&self->products,
                (gathered_product){key, first, .count = self->offers.count - first});

    size_t size = MAXIMUM(self->offers.count, self->products.count);

    return size >= MOST_OFFERS || size * self->channel_count >= MOST_PRICES
               ? product_batch_flush(self, err)
               : STATUS_OK;
}
