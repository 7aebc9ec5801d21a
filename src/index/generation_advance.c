#include "index/generation_advance.h"

#include "feed/stored_locations.h"
#include "index/generation_edit.h"
#include "index/id_guess.h"
#include "index/segment_patch.h"
#include "index/segment_writer.h"
#include "index/store_patches.h"

/* Deltas are merged when so many are of one tier. The largest are left for the next fold, since a
 * writer waits for the merge. */
enum { DELTAS_PER_TIER = 6, TOP_TIER = 3, FIRST_TIER_OFFERS = 32, TIER_GROWTH = 8 };

/* Up to so many puts take their products' other offers along, since a split product slows every
 * search that finds it. More are left for a fold to do that, so that the writer need not wait. */
enum { MOST_PUTS_WITH_PRODUCTS = 64 };

typedef struct delta_offer {
    product_key product;
    slice source;
    slice id;
} delta_offer;

typedef struct advance {
    generation *index;
    index_step *step;
    product_grouping grouping;
    string_table replaced; /* keys */
    VECTOR(delta_offer) offers;
    VECTOR(product_key) products; /* that may be split now */
    offer_reader *reader;
    segment_writer *writer; /* NULL between segments */
    buffer scratch;
} advance;

/* False if the offer has to be indexed again, since it may now have its first store or none. */
static bool patch_stores(advance *self, located_offer found, slice patch)
{
    generation_part *part = &self->index->parts[found.part];
    location_cursor each;

    FOR_EACH_LOCATION (&each, patch) {
        if (each.stock == STOCK_UNKNOWN || !store_stock_has_offer(part->segment, found.number))
            return false;
        store_patches_add(&part->store_patches, each.name, found.number, each.stock);
    }
    return true;
}

static void apply_change(advance *self, const change_node *node, uint32_t likely_part)
{
    located_offer found = {.part = likely_part};
    change_state state;
    slice source;
    slice id;

    change_key_read(&source, &id, node->key);
    change_state_unpack(&state, node->state);

    int64_t floor = manifest_floor(&self->step->offers->release, source);
    bool replaces = node->replaces && node->position > floor;
    /* An import that overrules the rest of a change may leave what it did to stores. */
    bool has_stores = state.locations.list.length > 0 &&
                      stored_locations_since(self->step->offers, source, &state) != 0;

    if (node->position <= floor && !has_stores && state.locations.emptied_at != node->position)
        return;

    bool is_indexed = generation_locate(&found, self->index, source, id);

    if (replaces || state.locations.emptied_at == node->position ||
        (is_indexed && has_stores && !patch_stores(self, found, state.locations.list))) {
        string_table_add(&self->replaced, node->key);
        if (is_indexed)
            generation_delete(self->index, found);
    } else if (is_indexed) {
        quick_patch patch = change_state_patch(&state, floor);

        segment_patch(&self->index->parts[found.part].segment, found.number, &patch);
    }
}

/* False if there were none left. */
static bool apply_some_changes(advance *self, index_step *step)
{
    const change_node *nodes[IDS_PER_GUESS];
    uint64_t hashes[IDS_PER_GUESS];
    uint32_t parts[IDS_PER_GUESS];
    size_t count = 0;

    for (;
         count < IDS_PER_GUESS &&
         (nodes[count] = change_tail_next(step->offers->tail, step->after, step->position)) != NULL;
         count++) {
        slice source;
        slice id;

        step->after = nodes[count];
        change_key_read(&source, &id, nodes[count]->key);
        hashes[count] = slice_hash(id);
    }
    generation_guess_parts(parts, self->index, hashes, count);
    for (size_t i = 0; i < count; i++)
        apply_change(self, nodes[i], parts[i]);
    return count > 0;
}

static status read_offer(offer *out, bool *exists, advance *self, slice source, slice id,
                         error *err)
{
    stored_place place;

    stored_offers_find(&place, self->step->offers, self->step->position, source, id);
    *exists = place.exists;
    return place.exists ? stored_offers_read(out, self->reader, self->step->offers, &place, err)
                        : STATUS_OK;
}

static status list_puts(advance *self, error *err)
{
    for (size_t i = 0; i < string_table_count(&self->replaced); i++) {
        delta_offer put;
        offer item;
        bool exists;

        change_key_read(&put.source, &put.id, string_table_get(&self->replaced, i));

        status result = read_offer(&item, &exists, self, put.source, put.id, err);

        if (result != STATUS_OK)
            return result;
        if (!exists)
            continue;
        put.product = product_key_of(&item, &self->grouping, &self->scratch);
        VECTOR_PUSH(&self->offers, put);
        VECTOR_PUSH(&self->products, put.product);
    }
    return STATUS_OK;
}

static void list_moved(advance *self, located_offer found)
{
    const segment *offers = self->index->parts[found.part].segment;

    VECTOR_PUSH(&self->offers, (delta_offer){offers->run_keys[offers->run_of[found.number]],
                                             segment_source(offers, found.number),
                                             segment_id(offers, found.number)});
}

static void take_products(advance *self)
{
    located_offers taken = {0};

    for (size_t i = 0; i < self->products.count; i++)
        generation_take_product(&taken, self->index, self->products.items[i]);
    for (size_t i = 0; i < taken.count; i++)
        list_moved(self, taken.items[i]);
    free(taken.items);
}

static int compare_products(const void *left, const void *right)
{
    return product_key_compare(((const delta_offer *)left)->product,
                               ((const delta_offer *)right)->product);
}

static int tier_of(size_t offer_count)
{
    int tier = 0;

    for (size_t limit = FIRST_TIER_OFFERS; tier < TOP_TIER && offer_count >= limit;
         limit *= TIER_GROWTH)
        tier++;
    return tier;
}

static bool is_delta_within(const generation_part *part, int tier)
{
    return part_is_delta(part) && part->live_count > 0 && tier_of(part->live_count) <= tier;
}

static void take_delta(advance *self, uint32_t number)
{
    const generation_part *part = &self->index->parts[number];

    for (uint32_t i = 0; i < part->segment->count; i++) {
        size_t run = part->segment->run_of[i];

        if (!part_is_live(part, i))
            continue;
        if (part->splits != NULL && part->splits[run] != 0)
            VECTOR_PUSH(&self->products, part->segment->run_keys[run]);
        list_moved(self, (located_offer){number, i});
        generation_delete(self->index, (located_offer){number, i});
    }
}

static void take_small_deltas(advance *self)
{
    const generation *index = self->index;

    for (int tier = tier_of(self->offers.count); tier < TOP_TIER; tier++) {
        size_t count = 1;

        for (size_t i = 0; i < index->count; i++)
            count += is_delta_within(&index->parts[i], tier);
        for (uint32_t i = 0; count >= DELTAS_PER_TIER && i < index->count; i++) {
            if (is_delta_within(&index->parts[i], tier))
                take_delta(self, i);
        }
    }
}

static status finish_delta(advance *self, error *err)
{
    segment *made;
    status result = segment_writer_finish(&made, self->writer, NULL, err);

    if (result == STATUS_OK)
        generation_add(self->index, (file_name){0}, made);
    segment_writer_free(self->writer);
    self->writer = NULL;
    return result;
}

static status write_deltas(advance *self, error *err)
{
    status result = STATUS_OK;

    memory_sort(self->offers.items, self->offers.count, sizeof(delta_offer), compare_products);
    for (size_t i = 0; result == STATUS_OK && i < self->offers.count; i++) {
        const delta_offer *next = &self->offers.items[i];
        offer item;
        bool exists;

        if ((result = read_offer(&item, &exists, self, next->source, next->id, err)) != STATUS_OK)
            break;
        if (!exists)
            return error_set(err, STATUS_CORRUPT,
                             "the index has an offer that is not stored; run `aisle reindex`");
        if (self->writer == NULL)
            self->writer = segment_writer_new(
                delta_words_start(&self->step->words, &self->step->offers->release),
                &self->grouping);
        stored_locations_patch(&item, self->reader, self->step->offers, self->step->position);
        segment_writer_add(self->writer, &item, 0);
        if (i + 1 == self->offers.count) {
            result = finish_delta(self, err);
        } else if (segment_writer_is_full(self->writer)) {
            VECTOR_PUSH(&self->products, next->product);
            result = finish_delta(self, err);
        }
    }
    return result;
}

static void join_products(advance *self)
{
    product_key *keys = self->products.items;

    memory_sort(keys, self->products.count, sizeof *keys, product_key_order);
    for (size_t i = 0; i < self->products.count; i++) {
        if (i == 0 || !product_key_equals(keys[i], keys[i - 1]))
            generation_join_runs(self->index, keys[i]);
    }
}

static status index_puts(advance *self, error *err)
{
    const manifest *release = &self->step->offers->release;
    status result = product_grouping_parse(&self->grouping, slice_of(release->products_by), err);

    self->reader = offer_reader_new();
    if (result != STATUS_OK || (result = list_puts(self, err)) != STATUS_OK ||
        self->offers.count == 0)
        return result;
    if (self->offers.count <= MOST_PUTS_WITH_PRODUCTS)
        take_products(self);
    take_small_deltas(self);
    return write_deltas(self, err);
}

status generation_advance(generation *out, const generation *earlier, index_step *step, error *err)
{
    advance self = {.index = out, .step = step};

    generation_copy(out, earlier);
    while (apply_some_changes(&self, step))
        ;

    status result = string_table_count(&self.replaced) > 0 ? index_puts(&self, err) : STATUS_OK;

    generation_drop_empty_parts(out);
    if (result == STATUS_OK)
        join_products(&self);
    segment_writer_free(self.writer);
    offer_reader_free(self.reader);
    string_table_free(&self.replaced);
    buffer_free(&self.scratch);
    free(self.offers.items);
    free(self.products.items);
    return result;
}
