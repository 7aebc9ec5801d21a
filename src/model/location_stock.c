#include "model/location_stock.h"

#include "base/string_sort.h"

enum { HEAD_BYTES = 2 };

typedef struct packed_entry {
    size_t shared;
    slice rest;
    int64_t stock;
} packed_entry;

static inline bool take_entry(packed_entry *out, unpacker *from)
{
    const unsigned char *head = (const unsigned char *)from->rest.data;

    if (from->rest.length <= HEAD_BYTES || from->rest.length - HEAD_BYTES <= head[1])
        return false;
    out->shared = head[0];
    out->rest = (slice){from->rest.data + HEAD_BYTES, head[1]};
    from->rest = slice_after(from->rest, HEAD_BYTES + out->rest.length);
    out->stock = unpack_integer(from);
    return !from->is_damaged;
}

static inline size_t common_length(slice left, slice right)
{
    size_t most = MINIMUM(left.length, right.length);
    size_t length = 0;

    while (length < most && left.data[length] == right.data[length])
        length++;
    return length;
}

void location_cursor_start(location_cursor *out, slice list)
{
    out->from = (unpacker){.rest = list};
    out->name = (slice){out->room, 0};
}

/* Lists are written again from what is read, and the writer takes only names that rise. */
static inline bool rises_above(const packed_entry *next, slice last)
{
    return next->rest.length > 0 &&
           (next->shared == last.length ||
            (next->shared < last.length &&
             (uint8_t)next->rest.data[0] > (uint8_t)last.data[next->shared]));
}

bool location_next(location_cursor *self)
{
    packed_entry next;

    if (!take_entry(&next, &self->from) || !rises_above(&next, self->name) ||
        next.shared + next.rest.length > LOCATION_MAX_BYTES)
        return false;
    memcpy(self->room + next.shared, next.rest.data, next.rest.length);
    self->name.length = next.shared + next.rest.length;
    self->stock = next.stock;
    return true;
}

void location_write(location_writer *self, slice name, int64_t stock)
{
    size_t shared = common_length((slice){self->last, self->length}, name);
    char *next = buffer_reserve(self->out, HEAD_BYTES + name.length);

    ASSERT(shared < name.length && name.length <= LOCATION_MAX_BYTES);
    *next++ = (char)shared;
    *next++ = (char)(name.length - shared);
    for (size_t at = shared; at < name.length; at++)
        *next++ = self->last[at] = name.data[at];
    self->length = name.length;
    self->out->length = (size_t)(next - self->out->data);
    pack_integer(self->out, stock);
}

/* No name is put together: one that shares more with the last than that did with the wanted one
 * differs from it in the same place, and one that shares less is already past it. */
bool locations_find(int64_t *out, slice list, slice name)
{
    unpacker from = {.rest = list};
    size_t matched = 0;

    for (packed_entry next; take_entry(&next, &from) && next.shared >= matched;) {
        if (next.shared > matched)
            continue;
        matched += common_length(next.rest, slice_after(name, matched));
        if (matched == name.length && matched == next.shared + next.rest.length) {
            *out = next.stock;
            return true;
        }
    }
    return false;
}

/* Appends the list with the patch laid over it. Neither lies in `out`. */
static void locations_apply(buffer *out, slice list, slice patch)
{
    location_writer writer = {.out = out};
    location_cursor old;
    location_cursor patched;

    location_cursor_start(&old, list);

    bool has_old = location_next(&old);

    FOR_EACH_LOCATION (&patched, patch) {
        for (int order; has_old && (order = slice_compare(old.name, patched.name)) <= 0;
             has_old = location_next(&old)) {
            if (order < 0)
                location_write(&writer, old.name, old.stock);
        }
        if (patched.stock != STOCK_UNKNOWN)
            location_write(&writer, patched.name, patched.stock);
    }
    for (; has_old; has_old = location_next(&old))
        location_write(&writer, old.name, old.stock);
}

void location_builder_add(location_builder *self, slice name, int64_t stock, int64_t date)
{
    buffer_append(&self->names, name);
    VECTOR_PUSH(&self->added, (added_location){self->names.length, stock, date});
}

void location_builder_add_list(location_builder *self, slice list)
{
    location_cursor each;

    FOR_EACH_LOCATION (&each, list)
        location_builder_add(self, each.name, each.stock, 0);
}

static slice added_name(const void *builder, uint32_t number)
{
    const location_builder *self = builder;
    size_t start = number > 0 ? self->added.items[number - 1].name_end : 0;

    return (slice){self->names.data + start, self->added.items[number].name_end - start};
}

static bool is_in_order(const location_builder *self)
{
    for (uint32_t i = 1; i < self->added.count; i++) {
        if (slice_compare(added_name(self, i - 1), added_name(self, i)) > 0)
            return false;
    }
    return true;
}

static uint32_t number_at(const uint32_t *order, uint32_t place)
{
    return order != NULL ? order[place] : place;
}

slice location_builder_finish(location_builder *self)
{
    size_t count = self->added.count;
    uint32_t *order = is_in_order(self) ? NULL : string_sort(count, added_name, self);
    location_writer writer = {.out = &self->list};

    buffer_clear(&self->list);
    buffer_clear(&self->dates);
    for (uint32_t place = 0; place < count;) {
        slice name = added_name(self, number_at(order, place));
        const added_location *best = &self->added.items[number_at(order, place)];

        while (++place < count && slice_equals(added_name(self, number_at(order, place)), name)) {
            const added_location *rival = &self->added.items[number_at(order, place)];

            best = rival->date >= best->date ? rival : best;
        }
        location_write(&writer, name, best->stock);
        pack_integer(&self->dates, best->date);
    }
    free(order);
    return buffer_slice(&self->list);
}

slice location_builder_apply(location_builder *self, slice list)
{
    slice patch = location_builder_finish(self);

    buffer_clear(&self->applied);
    locations_apply(&self->applied, list, patch);
    return buffer_slice(&self->applied);
}

void location_builder_free(location_builder *self)
{
    buffer_free(&self->names);
    buffer_free(&self->list);
    buffer_free(&self->dates);
    buffer_free(&self->applied);
    free(self->added.items);
    *self = (location_builder){0};
}
