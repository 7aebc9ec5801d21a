#include "jobs/ledger.h"

#include "model/stored_values.h"
#include "store/files.h"

#include <xxhash.h>

enum { SECTION_PRICES, SECTION_ENDS, SECTION_KEYS, SECTION_QUEUE, SECTION_COUNT };

const container_kind ledger_kind = {"AISLELGR", 1, SECTION_COUNT, NULL};

static bool entries_fit(const ledger *self, size_t key_bytes)
{
    for (size_t i = 0, start = 0; i < self->count; start = self->ends[i++]) {
        if (self->ends[i] < start || self->ends[i] > key_bytes ||
            !amount_fits(self->prices[i].price) || !amount_fits(self->prices[i].regular))
            return false;
    }
    for (size_t i = 0; i < self->queue_length; i++) {
        if (self->queue[i] >= self->count)
            return false;
    }
    return true;
}

static bool open_sections(ledger *self)
{
    const container *file = &self->file;
    slice keys = container_section(file, SECTION_KEYS);

    self->count = container_section(file, SECTION_ENDS).length / sizeof(uint32_t);
    self->queue_length = container_section(file, SECTION_QUEUE).length / sizeof(uint32_t);
    self->prices = container_array(file, SECTION_PRICES, self->count, sizeof(offer_prices));
    self->ends = container_array(file, SECTION_ENDS, self->count, sizeof(uint32_t));
    self->queue = container_array(file, SECTION_QUEUE, self->queue_length, sizeof(uint32_t));
    self->keys = keys.data;
    return self->prices != NULL && self->ends != NULL && self->queue != NULL &&
           entries_fit(self, keys.length);
}

status ledger_open(ledger *out, const char *path, error *err)
{
    *out = (ledger){0};

    container *file = &out->file;
    status result = container_open(file, path, &ledger_kind, err);

    for (size_t section = 0; result == STATUS_OK && section < SECTION_COUNT; section++) {
        if (!container_section_is_intact(file, section))
            result = container_damaged(file, err, "a checksum does not match");
    }
    if (result == STATUS_OK && !open_sections(out))
        result = container_damaged(file, err, "its sections do not fit together");
    if (result != STATUS_OK)
        ledger_close(out);
    return result;
}

void ledger_close(ledger *self)
{
    container_close(&self->file);
    *self = (ledger){0};
}

ledger_entry ledger_get(const ledger *self, size_t number)
{
    ASSERT(number < self->count);

    uint32_t start = number > 0 ? self->ends[number - 1] : 0;
    ledger_entry entry = {.key = {self->keys + start, self->ends[number] - start},
                          .prices = self->prices[number]};

    entry.id = entry.key;
    slice_split(&entry.source, &entry.id, '/'); /* a source's name has none */
    return entry;
}

uint64_t ledger_hash(slice source, slice id)
{
    return XXH3_64bits_withSeed(id.data, id.length, slice_hash(source));
}

static ledger_entry entry_of(const priced_offer *item)
{
    return (ledger_entry){.source = item->columns->source_of(item->columns, item->number),
                          .id = item->columns->id_of(item->columns, item->number),
                          .prices = item->prices};
}

static int compare_keys(const ledger_entry *left, const ledger_entry *right)
{
    int order = slice_compare(left->source, right->source);

    return order != 0 ? order : slice_compare(left->id, right->id);
}

static int compare_offers(const void *left, const void *right)
{
    const priced_offer *first = left;
    const priced_offer *second = right;

    if (first->hash != second->hash)
        return COMPARE(first->hash, second->hash);

    ledger_entry entries[] = {entry_of(first), entry_of(second)};

    return compare_keys(&entries[0], &entries[1]);
}

typedef struct draft {
    VECTOR(offer_prices) prices;
    VECTOR(uint32_t) ends;
    buffer keys;
    VECTOR(uint32_t) queue; /* starts with a place for each entry that is in doubt */
    uint32_t *places;       /* for each earlier entry: one more than that place, or zero */
    bool queues_all;
} draft;

/* `earlier` is NULL for an offer that is new, and `place` is as in `places`. */
static void add_entry(draft *self, const ledger_entry *entry, const offer_prices *earlier,
                      uint32_t place)
{
    bool is_withdrawn = entry->prices.price == AMOUNT_NONE;
    bool differs = earlier == NULL || earlier->price != entry->prices.price ||
                   earlier->regular != entry->prices.regular;
    uint32_t number = (uint32_t)self->ends.count;

    if (place > 0)
        self->queue.items[place - 1] = number;
    else if (differs || (self->queues_all && !is_withdrawn))
        VECTOR_PUSH(&self->queue, number);
    else if (is_withdrawn)
        return; /* the target knows, so it can be forgotten */
    buffer_append(&self->keys, entry->source);
    buffer_append_byte(&self->keys, '/');
    buffer_append(&self->keys, entry->id);
    VECTOR_PUSH(&self->ends, (uint32_t)self->keys.length);
    VECTOR_PUSH(&self->prices, entry->prices);
}

static void merge(draft *self, const ledger *before, const priced_offers *current)
{
    size_t next = 0;

    for (size_t i = 0; i < before->count; i++) {
        ledger_entry earlier = ledger_get(before, i);
        uint64_t hash = ledger_hash(earlier.source, earlier.id);

        earlier.prices = (offer_prices){AMOUNT_NONE, AMOUNT_NONE};
        for (; next < current->count && current->items[next].hash <= hash; next++) {
            ledger_entry entry = entry_of(&current->items[next]);
            int order = current->items[next].hash < hash ? -1 : compare_keys(&entry, &earlier);

            if (order > 0)
                break;
            if (order == 0)
                earlier.prices = entry.prices;
            else
                add_entry(self, &entry, NULL, 0);
        }
        add_entry(self, &earlier, &before->prices[i], self->places[i]);
    }
    for (; next < current->count; next++) {
        ledger_entry entry = entry_of(&current->items[next]);

        add_entry(self, &entry, NULL, 0);
    }
}

static status save(const draft *self, const char *path, error *err)
{
    container_writer *writer;
    status result;

    if (self->keys.length > UINT32_MAX)
        return error_set(err, STATUS_TOO_LARGE,
                         "the offers' ids are past 64 GiB in all; split the catalog");
    if ((result = container_writer_open(&writer, path, &ledger_kind, err)) != STATUS_OK)
        return result;
    container_write_section(writer, SECTION_PRICES, self->prices.items,
                            self->prices.count * sizeof(offer_prices));
    container_write_section(writer, SECTION_ENDS, self->ends.items,
                            self->ends.count * sizeof(uint32_t));
    container_write_section(writer, SECTION_KEYS, self->keys.data, self->keys.length);
    container_write_section(writer, SECTION_QUEUE, self->queue.items,
                            self->queue.count * sizeof(uint32_t));
    result = container_writer_finish(writer, err);
    container_writer_free(writer);
    return result == STATUS_OK ? files_sync(path, err) : result;
}

status ledger_write(size_t *queue_length, const char *path, const ledger_update *update, error *err)
{
    const ledger *before = update->before;
    draft self = {.places = NEW_ARRAY(uint32_t, before->count), .queues_all = update->queues_all};

    VECTOR_RESERVE(&self.queue, before->queue_length);
    for (size_t i = update->confirmed; i < before->queue_length; i++) {
        VECTOR_PUSH(&self.queue, 0);
        self.places[before->queue[i]] = (uint32_t)self.queue.count;
    }
    memory_sort(update->current->items, update->current->count, sizeof(priced_offer),
                compare_offers);
    merge(&self, before, update->current);
    *queue_length = self.queue.count;

    status result = save(&self, path, err);

    free(self.prices.items);
    free(self.ends.items);
    buffer_free(&self.keys);
    free(self.queue.items);
    free(self.places);
    return result;
}
