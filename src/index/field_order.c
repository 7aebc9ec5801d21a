#include "index/field_order.h"

#include "base/shared_block.h"
#include "index/place_column.h"
#include "index/store_view.h"
#include "index/value_names.h"

void field_orders_open(field_orders *out, const field_orders *earlier)
{
    *out = (field_orders){.history = earlier != NULL ? earlier->history : NEW(order_history)};
    if (out->history->holders++ == 0)
        pthread_mutex_init(&out->history->making, NULL);
}

static void release_order(field_order *order)
{
    if (order == NULL || --order->holders > 0)
        return;
    for (size_t i = 0; i < order->part_count; i++) {
        shared_release(order->parts[i].places);
        shared_release(order->parts[i].place_block);
        shared_release(order->parts[i].sizes);
    }
    value_names_free(order->names);
    value_numbering_release(order->numbering);
    free(order->spellings);
    free(order->parts);
    free(order);
}

void field_orders_close(field_orders *orders)
{
    order_history *history = orders->history;

    for (size_t i = 0; i < FIELD_ORDER_LISTS; i++) {
        for (field_order *order = orders->lists[i], *next; order != NULL; order = next) {
            next = order->next;
            release_order(order);
        }
    }
    if (--history->holders > 0)
        return;
    for (size_t i = 0; i < history->latest.count; i++)
        release_order(history->latest.items[i]);
    pthread_mutex_destroy(&history->making);
    arena_free(&history->text);
    free(history->latest.items);
    free(history);
}

/* Its segment may be gone, so its column is not to be read. */
static const ordered_column *find_known(const field_order *latest, const column *values)
{
    for (size_t i = 0; latest != NULL && i < latest->part_count; i++) {
        if (latest->parts[i].values.serial == values->serial)
            return &latest->parts[i];
    }
    return NULL;
}

static void inherit(ordered_column *out, const ordered_column *known, const uint32_t *moved)
{
    size_t count = out->values.value_count + 1;

    out->sizes = shared_retain(known->sizes);
    if (moved == NULL) {
        out->places = shared_retain(known->places);
        out->place_block = shared_retain(known->place_block);
        out->narrow = known->narrow;
        out->wide = known->wide;
        out->is_even = known->is_even;
        return;
    }

    uint32_t *places = shared_new(count * sizeof *places);

    for (size_t i = 0; i < count; i++)
        places[i] = moved[known->places[i]];
    out->places = places;
}

static slice listed_entry(const void *entries, uint32_t number)
{
    return ((const slice *)entries)[number];
}

static void number_values(field_order *order, const field_order *latest, arena *text)
{
    VECTOR(slice) entries = {0};
    uint32_t *moved;

    for (size_t i = 0; i < order->part_count; i++) {
        const column *values = &order->parts[i].values;

        for (uint32_t value = 0,
                      count = find_known(latest, values) != NULL ? 0 : values->value_count;
             value < count; value++)
            VECTOR_PUSH(&entries, column_entry(values, value));
    }

    const new_values added = {entries.count, listed_entry,
                              entries.items, order->which.id == FIELD_CATEGORIES,
                              text,          NEW_ARRAY(uint32_t, entries.count)};

    order->numbering =
        value_numbering_extend(&moved, latest != NULL ? latest->numbering : NULL, &added);
    for (size_t i = 0, at = 0; i < order->part_count; i++) {
        ordered_column *of_part = &order->parts[i];
        const ordered_column *known = find_known(latest, &of_part->values);
        size_t count = of_part->values.value_count;

        if (known != NULL) {
            inherit(of_part, known, moved);
            continue;
        }

        uint32_t *places = shared_zeroed((count + 1) * sizeof *places);

        memcpy(places + 1, added.places + at, count * sizeof *places);
        of_part->places = places;
        at += count;
    }
    free(added.places);
    free(entries.items);
    free(moved);
}

static field_order **find_latest(order_history *history, field which)
{
    for (size_t i = 0; i < history->latest.count; i++) {
        if (field_equals(history->latest.items[i]->which, which))
            return &history->latest.items[i];
    }
    VECTOR_PUSH(&history->latest, NULL);
    return &history->latest.items[history->latest.count - 1];
}

field_orders *field_orders_of(field_orders *orders, field which)
{
    return orders->store != NULL && !location_decides(which.id) ? orders->shared : orders;
}

column field_orders_column(const field_orders *orders, const generation *index, size_t part,
                           field which)
{
    return orders->store != NULL && location_decides(which.id)
               ? store_view_column(orders->store, part, which.id)
               : segment_column(index->parts[part].segment, which);
}

/* NULL if no segment has the field. A store's lasts for one search, so its values go into `pool`
 * with the results, and columns of places would cost more than they save. */
static field_order *make_order(const field_orders *orders, const generation *index, field which,
                               arena *pool)
{
    order_history *history = orders->history;
    field_order *order = NEW(field_order);
    size_t total = 0;

    *order = (field_order){1, which, .parts = NEW_ARRAY(ordered_column, index->count),
                           .part_count = index->count, .index = index};
    for (size_t part = 0; part < index->count; part++) {
        order->parts[part].values = field_orders_column(orders, index, part, which);
        total += order->parts[part].values.value_count;
    }
    if (total == 0) {
        release_order(order);
        return NULL;
    }

    field_order **latest = find_latest(history, which);

    order->which.name =
        *latest != NULL ? (*latest)->which.name : arena_copy(&history->text, which.name);
    number_values(order, *latest, orders->store != NULL ? pool : &history->text);
    order->count = order->numbering->count;
    order->number_count = order->numbering->number_count;
    order->entries = order->numbering->entries;
    order->depths = order->numbering->depths;
    if (order->numbering->has_contested)
        order->spellings = memory_zeroed(order->count + 1, sizeof *order->spellings);
    if (which.id != FIELD_CATEGORIES && orders->store == NULL)
        place_columns_make(order, index);
    release_order(*latest);
    *latest = order;
    order->holders++;
    return order;
}

static field_order *find_order(field_order *order, field which)
{
    while (order != NULL && !field_equals(order->which, which))
        order = order->next;
    return order;
}

const field_order *field_order_get(field_orders *orders, const generation *index, field which,
                                   arena *pool)
{
    orders = field_orders_of(orders, which);

    _Atomic(field_order *) *list = &orders->lists[slice_hash(which.name) % FIELD_ORDER_LISTS];
    field_order *order = find_order(*list, which);

    if (order != NULL)
        return order;
    pthread_mutex_lock(&orders->history->making);
    if ((order = find_order(*list, which)) == NULL &&
        (order = make_order(orders, index, which, pool)) != NULL) {
        order->next = *list;
        *list = order;
    }
    pthread_mutex_unlock(&orders->history->making);
    if (order == NULL) {
        order = ARENA_NEW(pool, field_order);
        order->which = which;
        order->parts = ARENA_ZEROED(pool, ordered_column, index->count);
    }
    return order;
}

uint32_t field_order_find(const field_order *order, slice key)
{
    return value_numbering_find(order->numbering, key);
}

uint32_t ordered_column_find(const ordered_column *of_part, uint32_t place)
{
    uint32_t first = 0;
    uint32_t end = of_part->values.value_count;

    while (first < end) {
        uint32_t middle = first + (end - first) / 2;

        if (of_part->places[middle + 1] < place)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}
