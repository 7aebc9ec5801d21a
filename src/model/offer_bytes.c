/* The texts, the numbers and the lists in the order of the tables below, then the stock by location
 * and the attributes. This is stored: whatever is added goes at the end, and may be absent. */
#include "model/offer_bytes.h"

#include "base/packing.h"
#include "model/stored_values.h"

#define MEMBER(type, item, offset) ((type *)((char *)(item) + (offset)))

static const size_t texts[] = {
    offsetof(offer, group_id), offsetof(offer, title), offsetof(offer, description),
    offsetof(offer, brand),    offsetof(offer, sku),   offsetof(offer, gtin),
    offsetof(offer, mpn),      offsetof(offer, link),  offsetof(offer, popularity),
};

static const size_t numbers[] = {
    offsetof(offer, price),     offsetof(offer, sale_price), offsetof(offer, sale_starts),
    offsetof(offer, sale_ends), offsetof(offer, stock),      offsetof(offer, updated_at),
};

static const size_t lists[] = {offsetof(offer, categories), offsetof(offer, images),
                               offsetof(offer, related)};

void offer_pack(buffer *out, const offer *item)
{
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        pack_text(out, *MEMBER(const slice, item, texts[i]));
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        pack_integer(out, *MEMBER(const int64_t, item, numbers[i]));
    pack_integer(out, item->currency);
    pack_integer(out, item->availability);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        slice_list list = *MEMBER(const slice_list, item, lists[i]);

        pack_integer(out, (int64_t)list.count);
        for (size_t at = 0; at < list.count; at++)
            pack_text(out, list.items[at]);
    }
    pack_text(out, item->locations);
    pack_integer(out, (int64_t)item->attribute_count);
    for (size_t i = 0; i < item->attribute_count; i++) {
        pack_text(out, item->attributes[i].name);
        pack_text(out, item->attributes[i].value);
        pack_integer(out, item->attributes[i].is_private);
    }
}

static slice_list unpack_list(unpacker *from, arena *pool)
{
    size_t count = unpack_count(from);
    slice *items = ARENA_ARRAY(pool, slice, count);

    for (size_t i = 0; i < count; i++)
        items[i] = unpack_text(from);
    return (slice_list){items, count};
}

static void unpack_attributes(offer *out, unpacker *from, arena *pool)
{
    out->attribute_count = unpack_count(from);

    attribute *attributes = ARENA_ARRAY(pool, attribute, out->attribute_count);

    for (size_t i = 0; i < out->attribute_count; i++) {
        attributes[i].name = unpack_text(from);
        attributes[i].value = unpack_text(from);
        attributes[i].is_private = unpack_integer(from) != 0;
    }
    out->attributes = attributes;
}

bool offer_unpack(offer *out, slice bytes, arena *pool)
{
    unpacker from = {.rest = bytes};

    *out = OFFER_EMPTY;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *MEMBER(slice, out, texts[i]) = unpack_text(&from);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        *MEMBER(int64_t, out, numbers[i]) = unpack_integer(&from);
    out->currency = (currency)unpack_integer(&from);
    out->availability = (availability)unpack_integer(&from);
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        *MEMBER(slice_list, out, lists[i]) = unpack_list(&from, pool);
    out->locations = unpack_text(&from);
    unpack_attributes(out, &from, pool);
    return !from.is_damaged && quick_values_fit(quick_values_of(out)) &&
           moment_fits(out->updated_at);
}
