#include "index/field_order.h"

#include "index/place_column.h"
#include "index/value_names.h"
#include "text/value_key.h"

typedef struct located_value {
    slice entry;
    uint32_t part;
    uint32_t value;
} located_value;

static slice entry_of(const void *values, uint32_t number)
{
    return ((const located_value *)values)[number].entry;
}

/* The values of one key, with those of one spelling side by side. */
static slice commonest(const field_order *order, const generation *index,
                       const located_value *values, const uint32_t *sorted, size_t count)
{
    slice best = values[sorted[0]].entry;
    size_t best_count = 0;

    if (slice_equals(best, values[sorted[count - 1]].entry))
        return best;
    for (size_t at = 0; at < count;) {
        slice entry = values[sorted[at]].entry;
        size_t offers = 0;

        for (; at < count && slice_equals(values[sorted[at]].entry, entry); at++) {
            located_value found = values[sorted[at]];
            const generation_part *part = &index->parts[found.part];
            uint32_t number = order->parts[found.part].values.first_value + found.value;

            offers += holders_count_among(postings_get(&part->segment->value_postings, number),
                                          part->live, part->segment->words);
        }
        if (offers > best_count ||
            (offers == best_count &&
             slice_compare(value_entry_spelling(entry), value_entry_spelling(best)) < 0)) {
            best = entry;
            best_count = offers;
        }
    }
    return best;
}

static void measure_depths(field_order *order)
{
    order->depths = ARENA_ZEROED(&order->pool, uint8_t, order->count + 1);
    for (uint32_t place = 1; place <= order->count; place++) {
        slice key = value_entry_key(order->entries[place]);

        for (size_t i = 0; i < key.length; i++)
            order->depths[place] += key.data[i] == VALUE_KEY_LEVEL;
    }
}

static void number_values(field_order *order, const generation *index, size_t total)
{
    located_value *values = NEW_ARRAY(located_value, total);
    uint32_t **places = NEW_ARRAY(uint32_t *, index->count);

    for (uint32_t part = 0, at = 0; part < index->count; part++) {
        const column *of_part = &order->parts[part].values;

        places[part] = ARENA_ZEROED(&order->pool, uint32_t, of_part->value_count + 1);
        order->parts[part].places = places[part];
        for (uint32_t value = 0; value < of_part->value_count; value++)
            values[at++] = (located_value){
                segment_entry(index->parts[part].segment, of_part, value), part, value};
    }

    uint32_t *sorted = string_sort(total, entry_of, values);

    order->entries = ARENA_ARRAY(&order->pool, slice, total + 1);
    for (size_t start = 0, end = 0; start < total; start = end) {
        slice key = value_entry_key(values[sorted[start]].entry);

        order->count++;
        order->number_count += slice_compare(key, VALUE_KEY_TEXTS) < 0;
        for (; end < total && slice_equals(value_entry_key(values[sorted[end]].entry), key); end++)
            places[values[sorted[end]].part][values[sorted[end]].value + 1] = order->count;
        order->entries[order->count] = commonest(order, index, values, sorted + start, end - start);
    }
    free(sorted);
    free(places);
    free(values);
}

/* NULL if no segment has the field. */
static field_order *make_order(const generation *index, field which)
{
    field_order *order = NEW(field_order);
    size_t total = 0;

    order->which = (field){which.id, arena_copy(&order->pool, which.name)};
    order->parts = ARENA_ZEROED(&order->pool, ordered_column, index->count);
    for (size_t part = 0; part < index->count; part++) {
        order->parts[part].values = segment_column(index->parts[part].segment, which);
        total += order->parts[part].values.value_count;
    }
    if (total == 0) {
        arena_free(&order->pool);
        free(order);
        return NULL;
    }
    number_values(order, index, total);
    if (which.id == FIELD_CATEGORIES)
        measure_depths(order);
    else
        place_columns_make(order, index);
    return order;
}

static field_order *find_order(field_orders *orders, field which)
{
    field_order *order = orders->first;

    while (order != NULL && !field_equals(order->which, which))
        order = order->next;
    return order;
}

const field_order *field_order_get(field_orders *orders, const generation *index, field which,
                                   arena *pool)
{
    field_order *order = find_order(orders, which);

    if (order != NULL)
        return order;
    pthread_mutex_lock(&orders->making);
    if ((order = find_order(orders, which)) == NULL && (order = make_order(index, which)) != NULL) {
        order->next = orders->first;
        orders->first = order;
    }
    pthread_mutex_unlock(&orders->making);
    if (order == NULL) {
        order = ARENA_NEW(pool, field_order);
        order->which = which;
        order->parts = ARENA_ZEROED(pool, ordered_column, index->count);
    }
    return order;
}

void field_orders_free(field_orders *orders)
{
    for (field_order *order = orders->first, *next; order != NULL; order = next) {
        next = order->next;
        free(order->place_memory);
        value_names_free(order->names);
        arena_free(&order->pool);
        free(order);
    }
    pthread_mutex_destroy(&orders->making);
}

uint32_t field_order_find(const field_order *order, slice key)
{
    uint32_t first = 1;
    uint32_t end = order->count + 1;

    while (first < end) {
        uint32_t middle = first + (end - first) / 2;

        if (slice_compare(order->entries[middle], key) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}
