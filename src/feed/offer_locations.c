/* An offer's stock by location, and that of a supplement's row for one store. */
#include "feed/availability.h"
#include "feed/byte_scan.h"
#include "feed/location_columns.h"
#include "feed/offer_parts.h"

static void add_location(offer_maker *maker, slice location, int64_t stock)
{
    if (location.length <= LOCATION_MAX_BYTES)
        location_builder_add(&maker->locations, location, stock, 0);
    else
        maker_remark(maker, FAULT_LONG_LOCATION, ROLE_STOCK_BY_LOCATION, location);
}

static void read_location(offer_maker *maker, slice location, slice count)
{
    int64_t stock;

    if (location.length > 0 && maker_read_count(&stock, maker, ROLE_STOCK_BY_LOCATION, count))
        add_location(maker, location, stock);
    else if (!value_is_placeholder(count))
        maker_remark(maker, FAULT_BAD_NUMBER, ROLE_STOCK_BY_LOCATION, count);
}

static void read_field(offer_maker *maker, slice location, slice value)
{
    if (packed_locations_unwrap(&maker->packed_locations, value))
        return;
    if (location.length > 0) {
        read_location(maker, location, value);
        return;
    }
    /* One cell for all, as in `berlin:3|paris:0`. */
    while (value.length > 0) {
        slice pair = slice_first(value, find_any_of_three(value, 0, '|', ';', ','));
        const char *colon = memrchr(pair.data, ':', pair.length);
        size_t split = colon != NULL ? (size_t)(colon - pair.data) : 0;

        read_location(maker, characters_trim(slice_first(pair, split)),
                      characters_trim(slice_after(pair, split + (colon != NULL))));
        value = slice_after(value, pair.length + 1);
    }
}

static bool gives_locations(const offer_maker *maker, const record_field *item)
{
    return (maker_column(maker, item)->roles & ROLE_BIT(ROLE_STOCK_BY_LOCATION)) != 0;
}

static pair_member member_of(offer_maker *maker, const record_field *item)
{
    return gives_locations(maker, item)
               ? location_pair_member(maker_column(maker, item)->location, &maker->scratch)
               : PAIR_OTHER;
}

/* Which member comes first in a list of pairs. One store alone may well be called `store`. */
static pair_member find_pairs(offer_maker *maker, const record *fields)
{
    enum { MOST_MEMBERS = 8 };
    const record_field *first = maker->chosen[ROLE_STOCK_BY_LOCATION];
    size_t count = MINIMUM(fields->count - (size_t)(first - fields->fields), MOST_MEMBERS);
    pair_member leading = PAIR_OTHER;

    for (size_t i = 0; maker_column(maker, first)->location.length > 0 && i < count; i++) {
        pair_member next = member_of(maker, &first[i]);

        if (leading == PAIR_OTHER)
            leading = next;
        else if (next != PAIR_OTHER && next != leading)
            return leading;
    }
    return PAIR_OTHER;
}

static void read_fields(offer_maker *maker, const record *fields)
{
    pair_member leading = find_pairs(maker, fields);
    slice waiting = {0};

    for (const record_field *item = fields->fields; item < fields->fields + fields->count; item++) {
        slice location = maker_column(maker, item)->location;
        pair_member next = leading != PAIR_OTHER ? member_of(maker, item) : PAIR_OTHER;

        if (gives_locations(maker, item) && (leading == PAIR_OTHER || location.length == 0)) {
            read_field(maker, location, item->value);
        } else if (next != PAIR_OTHER && next == leading) {
            waiting = item->value;
        } else if (next != PAIR_OTHER && waiting.length > 0) {
            read_location(maker, next == PAIR_STORE ? item->value : waiting,
                          next == PAIR_STORE ? waiting : item->value);
            waiting = (slice){0};
        }
    }
}

static const record_field *find_store(const offer_maker *maker, const record *fields)
{
    const record_field *best = NULL;

    for (const record_field *item = fields->fields; item < fields->fields + fields->count; item++) {
        unsigned rank = maker_column(maker, item)->store_rank;

        if (rank > 0 && (best == NULL || rank < maker_column(maker, best)->store_rank))
            best = item;
    }
    return best;
}

static bool states_availability(const offer_maker *maker, role which)
{
    slice text = maker_value(maker, which);
    availability unused;

    return text.length > 0 && !value_is_placeholder(text) && availability_read(&unused, text);
}

/* "In stock" without a count promises one, and a count that is not for sale is none. */
static int64_t stock_of_store(const offer *row, const offer_maker *maker)
{
    int64_t stock = row->stock;

    if (stock == STOCK_UNKNOWN &&
        !maker_read_plain_count(&stock, maker_value(maker, ROLE_AVAILABILITY))) {
        if (!states_availability(maker, ROLE_AVAILABILITY) &&
            !states_availability(maker, ROLE_STOCK))
            return STOCK_UNKNOWN;
        stock = 1;
    }
    return row->availability == AVAILABILITY_IN_STOCK ? stock : MINIMUM(stock, 0);
}

void maker_read_locations(offer *out, offer_maker *maker, const record *fields)
{
    if (maker_has(maker, ROLE_STOCK_BY_LOCATION))
        read_fields(maker, fields);
    maker->store =
        fields->count > 0 && mapping_is_by_store(maker->columns) ? find_store(maker, fields) : NULL;
    if (maker->store != NULL && maker->packed_locations.length == 0) {
        int64_t stock = stock_of_store(out, maker);

        if (stock != STOCK_UNKNOWN)
            add_location(maker, maker->store->value, stock);
    }
    if (maker->locations.added.count == 0)
        out->locations = maker->packed_locations;
    else if (maker->packed_locations.length == 0)
        out->locations = location_builder_finish(&maker->locations);
    else
        out->locations = location_builder_apply(&maker->locations, maker->packed_locations);
}
