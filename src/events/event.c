#include "events/event.h"

#include "base/packing.h"

enum { MARK_TRUSTED = 1, MARK_REFUND = 2 };

const char *event_type_name(event_type type)
{
    static const char *const names[EVENT_TYPE_COUNT] = {"search", "view", "click", "click_out",
                                                        "purchase"};

    return names[type];
}

void event_pack(buffer *out, const event *item)
{
    const int64_t marks =
        (item->is_trusted ? MARK_TRUSTED : 0) | (item->is_refund ? MARK_REFUND : 0);
    const int64_t numbers[] = {item->type,   item->results,  item->position, item->quantity,
                               item->amount, item->currency, marks};
    const slice texts[] = {item->visitor,   item->channel, item->query,
                           item->search_id, item->source,  item->offer_id,
                           item->product,   item->brand,   item->category};

    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        pack_integer(out, numbers[i]);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        pack_text(out, texts[i]);
}

bool event_unpack(event *out, slice packed)
{
    slice *const texts[] = {&out->visitor,   &out->channel, &out->query,
                            &out->search_id, &out->source,  &out->offer_id,
                            &out->product,   &out->brand,   &out->category};
    unpacker from = {.rest = packed};
    int64_t type = unpack_integer(&from);

    if (type < 0 || type >= EVENT_TYPE_COUNT)
        return false;
    out->type = (event_type)type;
    out->results = unpack_integer(&from);
    out->position = unpack_integer(&from);
    out->quantity = unpack_integer(&from);
    out->amount = unpack_integer(&from);
    out->currency = (currency)unpack_integer(&from);

    int64_t marks = unpack_integer(&from);

    out->is_trusted = (marks & MARK_TRUSTED) != 0;
    out->is_refund = (marks & MARK_REFUND) != 0;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = unpack_text(&from);
    return !from.is_damaged && from.rest.length == 0;
}
