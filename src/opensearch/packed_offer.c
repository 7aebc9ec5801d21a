/* libsodium's base64 takes the same time whatever the bytes, and so several times as long as all
 * else that a document or a hit needs. */
#include "opensearch/packed_offer.h"

#include "base/json_writer.h"
#include "base/packing.h"
#include "model/offer_bytes.h"

#include <pthread.h>

enum { DIGIT_BITS = 6, DIGIT_MASK = 63, GROUP_BYTES = 3, GROUP_DIGITS = 4, NO_DIGIT = 64 };

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
static uint8_t digit_values[UINT8_MAX + 1];

static void fill_digit_values(void)
{
    memset(digit_values, NO_DIGIT, sizeof digit_values);
    for (unsigned value = 0; value <= DIGIT_MASK; value++)
        digit_values[(unsigned char)digits[value]] = (uint8_t)value;
}

/* The bytes are whole groups. */
static void encode(buffer *out, slice bytes)
{
    const unsigned char *from = (const unsigned char *)bytes.data;
    size_t length = bytes.length / GROUP_BYTES * GROUP_DIGITS;
    char *to = buffer_reserve(out, length);

    for (const char *end = to + length; to < end; to += GROUP_DIGITS, from += GROUP_BYTES) {
        unsigned group = (unsigned)from[0] << 16 | (unsigned)from[1] << 8 | from[2];

        to[0] = digits[group >> 3 * DIGIT_BITS];
        to[1] = digits[group >> 2 * DIGIT_BITS & DIGIT_MASK];
        to[2] = digits[group >> DIGIT_BITS & DIGIT_MASK];
        to[3] = digits[group & DIGIT_MASK];
    }
    out->length += length;
}

static bool decode(slice *out, slice text, arena *pool)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const unsigned char *from = (const unsigned char *)text.data;
    size_t length = text.length / GROUP_DIGITS * GROUP_BYTES;
    char *to = ARENA_ARRAY(pool, char, length);
    unsigned seen = 0;

    pthread_once(&once, fill_digit_values);
    *out = (slice){to, length};
    for (const char *end = to + length; to < end; to += GROUP_BYTES) {
        unsigned group = 0;

        for (size_t i = 0; i < GROUP_DIGITS; i++, from++) {
            group = group << DIGIT_BITS | digit_values[*from];
            seen |= digit_values[*from];
        }
        to[0] = (char)(group >> 16);
        to[1] = (char)(group >> 8);
        to[2] = (char)group;
    }
    return seen < NO_DIGIT && text.length % GROUP_DIGITS == 0;
}

void packed_offer_write(buffer *out, const document_offer *item, size_t channel_count,
                        buffer *scratch)
{
    buffer_clear(scratch);
    pack_text(scratch, item->item.source);
    pack_text(scratch, item->item.id);
    pack_integer(scratch, item->score);
    pack_integer(scratch, (int64_t)channel_count);
    for (size_t i = 0; i < channel_count; i++) {
        pack_integer(scratch, item->prices[i].is_sold);
        pack_integer(scratch, item->prices[i].prices.price);
        pack_integer(scratch, item->prices[i].prices.regular);
    }
    offer_pack(scratch, &item->item);
    while (scratch->length % GROUP_BYTES != 0)
        buffer_append_byte(scratch, '\0');
    json_write_open(out, '"');
    encode(out, buffer_slice(scratch));
    json_write_close(out, '"');
}

bool packed_offer_read(document_offer *out, slice text, size_t channel_number, arena *pool)
{
    unpacker from = {0};

    if (!decode(&from.rest, text, pool))
        return false;

    slice source = unpack_text(&from);
    slice id = unpack_text(&from);
    channel_price *chosen = ARENA_NEW(pool, channel_price);

    out->score = unpack_integer(&from);
    out->prices = chosen;
    for (size_t i = 0, count = unpack_count(&from); i < count; i++) {
        channel_price next = {.is_sold = unpack_integer(&from) != 0};

        next.prices.price = unpack_integer(&from);
        next.prices.regular = unpack_integer(&from);
        *chosen = i == channel_number ? next : *chosen;
    }
    if (from.is_damaged || !offer_unpack(&out->item, from.rest, pool))
        return false;
    out->item.source = source;
    out->item.id = id;
    return true;
}
