#include "feed/supplement.h"

#include "feed/location_columns.h"
#include "feed/offer_parts.h"
#include "text/value_key.h"

#include <inttypes.h>

enum { POSITION_DIGITS = 16, HEXADECIMAL = 16 };

void joiner_free(joiner *self)
{
    snapshot_reader_free(self->reader);
    offer_maker_free(&self->maker);
    free(self->values.items);
    location_builder_free(&self->locations);
    buffer_free(&self->key);
}

/* Values join if a filter would find them equal. No text holds the byte that ends a key. */
static void write_key(buffer *out, field which, slice value)
{
    value_key_write(out, field_type_of(which.id), value);
    buffer_append_byte(out, '\r');
}

bool supplement_write_key(buffer *out, editor *edited, const offer *item)
{
    field which = target_field_of_offer(&edited->shaper->columns->recipe->join);
    slice_list values = editor_copy_values(edited, item, which);

    if (values.count == 0)
        return false;
    write_key(out, which, values.items[0]);
    return true;
}

void supplement_write_position(buffer *out, uint64_t position)
{
    buffer_printf(out, "%016" PRIx64, position);
}

slice supplement_key(slice id)
{
    return slice_first(id, id.length - MINIMUM(id.length, POSITION_DIGITS));
}

uint64_t supplement_position(slice id)
{
    char digits[POSITION_DIGITS + 1] = {0};

    if (id.length >= POSITION_DIGITS)
        memcpy(digits, id.data + id.length - POSITION_DIGITS, POSITION_DIGITS);
    return strtoull(digits, NULL, HEXADECIMAL);
}

/* An empty value takes the field away. */
static void collect(joiner *self, target_field which, slice value)
{
    VECTOR_PUSH(&self->values, (joined_value){which, value, self->values.count});
    self->bytes += value.length;
}

static void collect_role(joiner *self, editor *edited, const offer *item, role which)
{
    const target_field target = {.role = which};
    field given = target_field_of_offer(&target);
    slice_list values =
        given.id != FIELD_ATTRIBUTE ? editor_copy_values(edited, item, given) : (slice_list){0};
    bool is_price = (ROLE_BIT(which) & ROLES_OF_PRICES) != 0;

    for (size_t i = 0; i < values.count; i++)
        collect(self, target,
                is_price ? slice_trim(slice_of(arena_printf(&edited->shaper->text, "%s %s",
                                                            values.items[i].data,
                                                            currency_name(item->currency).letters)))
                         : values.items[i]);
    if (values.count == 0)
        return;
    /* What the offer's own feed said about the old value must not bear on the new one. */
    if (which == ROLE_PRICE)
        collect(self, (target_field){.role = ROLE_WAS_PRICE}, (slice){0});
    if (which == ROLE_SALE_STARTS || which == ROLE_SALE_ENDS)
        collect(self, (target_field){.role = ROLE_SALE_PERIOD}, (slice){0});
}

static void collect_row(joiner *self, editor *edited, const offer *item, const target_field *join)
{
    role_set left_out = ROLE_BIT(ROLE_ID) | ROLE_BIT(ROLE_STOCK_BY_LOCATION) |
                        (join->role < ROLE_COUNT ? ROLE_BIT(join->role) : 0);
    availability before = editor_offer(edited)->availability;

    if (join->role == ROLE_ID && !maker_has(&self->maker, ROLE_ID))
        left_out |= ROLE_BIT(maker_has(&self->maker, ROLE_SKU) ? ROLE_SKU : ROLE_GTIN);
    /* A count alone says in or out of stock, but does not end a preorder or a backorder. */
    if (!maker_has(&self->maker, ROLE_AVAILABILITY) &&
        (item->stock == STOCK_UNKNOWN || (item->stock <= 0 && before >= AVAILABILITY_PREORDER) ||
         before == AVAILABILITY_PREORDER))
        left_out |= ROLE_BIT(ROLE_AVAILABILITY);
    if (item->price == AMOUNT_NONE)
        left_out |= ROLE_BIT(ROLE_CURRENCY);
    for (role which = 0; which < ROLE_COUNT; which++) {
        if ((left_out & ROLE_BIT(which)) == 0)
            collect_role(self, edited, item, which);
    }
    if (self->maker.is_unpublished)
        collect(self, (target_field){.role = ROLE_PUBLISHED}, SLICE("false"));
    for (size_t i = 0; i < item->attribute_count; i++) {
        if (!slice_equals(item->attributes[i].name, join->attribute))
            collect(self, (target_field){ROLE_COUNT, item->attributes[i].name},
                    arena_copy(&edited->shaper->text, item->attributes[i].value));
    }
}

static void collect_locations(joiner *self, slice list, arena *pool)
{
    slice first;

    if (!packed_locations_unwrap(&first, self->first_locations)) {
        self->first_locations = packed_locations_wrap(list, pool);
        return;
    }
    if (self->locations.added.count == 0)
        location_builder_add_list(&self->locations, first);
    location_builder_add_list(&self->locations, list);
}

static void collect_rows(joiner *self, editor *edited, const offer_set *supplement)
{
    const snapshot *file = offer_set_snapshot(supplement);
    const mapping *columns = offer_set_mapping(supplement);
    reshaper *shaper = edited->shaper;
    slice key = buffer_slice(&self->key);

    /* Past the limits, the record will be rejected whatever else comes. */
    for (uint32_t entry = snapshot_lower_bound(file, key);
         shaper->result == STATUS_OK && self->values.count <= RECORD_MAX_FIELDS &&
         self->bytes <= RECORD_MAX_BYTES && entry < snapshot_count(file) &&
         slice_starts_with(snapshot_id(file, entry), key);
         entry++) {
        record fields;
        offer item;

        shaper->result = snapshot_read(&fields, self->reader, file, entry, &shaper->failure);
        if (shaper->result != STATUS_OK ||
            offer_make(&item, &self->maker, columns, &fields) != VERDICT_OFFER)
            continue;
        if (item.locations.length > 0)
            collect_locations(self, item.locations, &shaper->text);
        /* One store's price or availability is not the offer's. */
        if (self->maker.store == NULL)
            collect_row(self, edited, &item, &columns->recipe->join);
    }
}

static int compare_fields(const target_field *left, const target_field *right)
{
    return left->role != right->role ? COMPARE(left->role, right->role)
                                     : slice_compare(left->attribute, right->attribute);
}

static int compare_values(const void *left, const void *right)
{
    const joined_value *first = left;
    const joined_value *second = right;
    int order = compare_fields(&first->field, &second->field);

    return order != 0 ? order : COMPARE(first->order, second->order);
}

/* Lists and attributes take every row's values, and other fields the last row's. */
static void set_values(joiner *self, editor *edited)
{
    memory_sort(self->values.items, self->values.count, sizeof(joined_value), compare_values);
    edited->values.count = 0;
    for (size_t i = 0; i < self->values.count; i++) {
        const joined_value *next = &self->values.items[i];

        if (next->field.role != ROLE_COUNT && (ROLE_BIT(next->field.role) & ROLES_OF_LISTS) == 0)
            edited->values.count = 0;
        values_add_once(&edited->values, next->value);
        if (i + 1 < self->values.count && compare_fields(&next->field, &next[1].field) == 0)
            continue;
        editor_set(edited, &next->field,
                   (field_values){{edited->values.items, edited->values.count}, true});
        edited->values.count = 0;
    }
}

/* The offer keeps the stores that the rows do not name. */
static void set_locations(joiner *self, editor *edited, const offer_set *supplement)
{
    reshaper *shaper = edited->shaper;
    slice own = editor_offer(edited)->locations;
    slice value = self->first_locations;
    slice first;

    if (own.length > 0 && self->locations.added.count == 0 &&
        packed_locations_unwrap(&first, value))
        location_builder_add_list(&self->locations, first);
    if (self->locations.added.count > 0)
        value = packed_locations_wrap(location_builder_apply(&self->locations, own), &shaper->text);
    editor_set(edited, &(target_field){.role = ROLE_STOCK_BY_LOCATION},
               (field_values){{&value, 1}, true});
    reshape_number(shaper, SLICE(NAME_OF_LOCATIONS_FROM),
                   snapshot_labels_of(offer_set_snapshot(supplement))->source);
}

void supplement_join(joiner *self, editor *edited, const offer_set *supplement)
{
    field which = target_field_of_offer(&offer_set_mapping(supplement)->recipe->join);
    slice_list keys = editor_copy_values(edited, editor_offer(edited), which);

    if (self->reader == NULL)
        self->reader = snapshot_reader_new();
    self->values.count = 0;
    self->bytes = 0;
    self->first_locations = (slice){0};
    location_builder_clear(&self->locations);
    for (size_t i = 0; i < keys.count; i++) {
        buffer_clear(&self->key);
        write_key(&self->key, which, keys.items[i]);
        collect_rows(self, edited, supplement);
    }
    if (self->first_locations.length > 0)
        set_locations(self, edited, supplement);
    set_values(self, edited);
}
