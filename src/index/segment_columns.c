/* A segment as query/columns.h shows it. */
#include "index/availability_column.h"
#include "index/popularity_patch.h"

enum { IDS_AHEAD = 8 };

/* The value plus one, or zero. The id is only asked for once its hash fits. */
static uint32_t find_id(const segment *self, uint64_t hash, string_getter get, const void *context,
                        uint32_t number)
{
    const column *ids = &self->builtins[FIELD_ID];
    size_t count = id_slot_count(ids->value_count);

    for (size_t at = id_home_slot(hash, count); self->id_slots[at].value_plus_one != 0;
         at = at + 1 < count ? at + 1 : 0) {
        id_slot slot = self->id_slots[at];

        if (slot.hash == (uint16_t)hash &&
            slice_equals(value_entry_spelling(column_entry(ids, slot.value_plus_one - 1U)),
                         get(context, number)))
            return slot.value_plus_one;
    }
    return 0;
}

static void find_ids(const offer_columns *columns, const id_search *wanted)
{
    const segment *self = (const segment *)columns;
    const column *ids = &self->builtins[FIELD_ID];

    for (uint32_t i = 0; i < wanted->count; i++) {
        if (i + IDS_AHEAD < wanted->count)
            segment_prefetch_id(self, wanted->hashes[i + IDS_AHEAD]);

        uint32_t value = find_id(self, wanted->hashes[i], wanted->get, wanted->context, i);

        if (value == 0)
            continue;

        holders found = column_holders(ids, value - 1);

        for (size_t at = 0; found.list != NULL && at < found.count; at++)
            wanted->found(wanted->context, i, found.list[at]);
        FOR_EACH_BIT (offer_number, found.bits, found.bits != NULL ? self->words : 0)
            wanted->found(wanted->context, i, offer_number);
    }
}

static slice the_id(const void *id, uint32_t number)
{
    (void)number;
    return *(const slice *)id;
}

bool segment_find_id(uint32_t *out, const segment *self, slice id)
{
    uint32_t found = find_id(self, slice_hash(id), the_id, &id, 0);

    *out = found - 1;
    return found != 0;
}

bool segment_find_offer(size_t *out, const segment *self, slice source, slice id, uint64_t hash)
{
    uint32_t value = find_id(self, hash, the_id, &id, 0);
    holders found =
        value != 0 ? column_holders(&self->builtins[FIELD_ID], value - 1) : (holders){0};

    /* Thousands of merchants may each have an offer `1`. */
    if (found.count > 1) {
        size_t rank = segment_rank_of(self, source, id);

        *out = self->by_rank[MINIMUM(rank, self->count - 1)];
        return slice_equals(segment_source(self, *out), source) &&
               slice_equals(segment_id(self, *out), id);
    }
    *out = found.count > 0 ? found.list[0] : 0;
    return found.count > 0 && slice_equals(segment_source(self, *out), source);
}

static slice id_in_range(const void *ranges, uint32_t number)
{
    return slice_after(((const key_range *)ranges)[number].low, 1);
}

/* Where the values of the range end, given where they start. */
static uint32_t end_of_range(const column *values, uint32_t first, slice high)
{
    enum { NEAR = 3 }; /* most ranges are one value in a few spellings */

    for (uint32_t end = first; end < first + NEAR; end++) {
        if (end == values->value_count || slice_compare(column_entry(values, end), high) >= 0)
            return end;
    }
    return column_find_value(values, high);
}

typedef struct value_range {
    uint32_t first;
    uint32_t end;
} value_range;

/* Those that one of the node's ranges of keys takes. */
static value_range find_values(const segment *self, const column *values, const filter *node,
                               uint32_t number)
{
    key_range range = node->keys[number];
    bool is_any = range.low.length == 0;
    value_range found;

    if (node->which.id == FIELD_ID && !is_any) {
        found.end = find_id(self, slice_hash(id_in_range(node->keys, number)), id_in_range,
                            node->keys, number);
        found.first = found.end - (found.end > 0);
    } else if (node->which.id == FIELD_CATEGORIES && !is_any) {
        /* A category's own postings already take in its subtree. */
        found.end = found.first = column_find_value(values, range.low);
        while (found.end < values->value_count &&
               slice_equals(value_entry_key(column_entry(values, found.end)), range.low))
            found.end++;
    } else {
        found.first = column_find_value(values, range.low);
        found.end = end_of_range(values, found.first, range.high);
    }
    return found;
}

static const uint64_t *select_among(uint64_t *room, const segment *self, column values,
                                    const filter *node)
{
    const uint64_t *selected = NULL;

    for (uint32_t i = 0; i < node->count && values.value_count > 0; i++) {
        value_range found = find_values(self, &values, node, i);

        if (found.first == found.end)
            continue;
        if (node->count == 1 && found.first + 1 == found.end &&
            (selected = column_holders(&values, found.first).bits) != NULL)
            break;
        if (selected == NULL)
            bitset_clear(room, self->words);
        selected = room;
        column_add_holders(room, &values, found.first, found.end);
    }
    return selected;
}

const uint64_t *segment_select(uint64_t *room, const segment *self, const filter *node)
{
    bool is_patched = node->which.id == FIELD_AVAILABILITY &&
                      (self->patched_fields >> QUICK_AVAILABILITY & 1) != 0;

    return select_among(
        room, self,
        is_patched ? availability_postings_get(self) : segment_column(self, node->which), node);
}

/* Anyone may send events, so their scores must not move a price. */
static void select_values(uint64_t *bits, const offer_columns *columns, const filter *node)
{
    const segment *self = (const segment *)columns;
    const uint64_t *selected =
        node->which.id == FIELD_POPULARITY
            ? select_among(bits, self, segment_popularity_column(self, false), node)
            : segment_select(bits, self, node);

    if (selected != NULL && selected != bits)
        bitset_copy(bits, selected, self->words);
}

static slice source_of(const offer_columns *columns, size_t offer_number)
{
    return segment_source((const segment *)columns, offer_number);
}

static slice id_of(const offer_columns *columns, size_t offer_number)
{
    return segment_id((const segment *)columns, offer_number);
}

void segment_offer_columns(offer_columns *columns)
{
    columns->select = select_values;
    columns->find_ids = find_ids;
    columns->source_of = source_of;
    columns->id_of = id_of;
}
