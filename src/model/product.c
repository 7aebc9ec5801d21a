#include "model/product.h"

#include "model/gtin.h"
#include "model/quick_fields.h"

#include <xxhash.h>

enum { HALF_DIGITS = 16, KEY_DIGITS = 32 };

static const char hex_digits[] = "0123456789abcdef";

status product_grouping_parse(product_grouping *out, slice text, error *err)
{
    *out = (product_grouping){.text = text};
    for (slice name; slice_split(&name, &text, ',');) {
        field which = field_resolve(slice_trim(name));
        field_type type = field_type_of(which.id);

        if (out->count == PRODUCT_MAX_FIELDS)
            return error_set(err, STATUS_INVALID, "products_by takes at most %d fields",
                             PRODUCT_MAX_FIELDS);
        if (which.name.length == 0 || type == FIELD_TYPE_PRICE ||
            quick_field_of(which.id) != QUICK_COUNT)
            return error_set(err, STATUS_INVALID,
                             "products cannot be grouped by \"%.*s\"; try gtin or group_id",
                             SLICE_ARGUMENTS(name));
        out->fields[out->count++] = which;
    }
    return STATUS_OK;
}

/* Appends what the offer shares with the rest of its product. False if the field cannot say. */
static bool write_shared_value(buffer *out, const offer *item, field which)
{
    size_t start = out->length;
    gtin number;

    switch (which.id) {
    case FIELD_GTIN:
        if (!gtin_parse(&number, item->gtin) || gtin_is_restricted(&number))
            return false;
        buffer_append(out, gtin_slice(&number));
        return true;
    case FIELD_ID:
    case FIELD_GROUP_ID:
        buffer_append(out, item->source);
        buffer_append_byte(out, '\0');
        buffer_append(out, which.id == FIELD_ID ? item->id : item->group_id);
        return which.id == FIELD_ID || item->group_id.length > 0;
    default:
        offer_write_values(out, item, which, SLICE("\n"));
        for (size_t i = start; i < out->length; i++)
            out->data[i] = ascii_lower(out->data[i]);
        return out->length > start;
    }
}

product_key product_key_of(const offer *item, const product_grouping *grouping, buffer *scratch)
{
    for (size_t i = 0;; i++) {
        field which = i < grouping->count ? grouping->fields[i] : field_builtin(FIELD_ID);

        buffer_clear(scratch);
        buffer_append(scratch, which.name);
        buffer_append_byte(scratch, which.id == FIELD_ATTRIBUTE ? ':' : '=');
        if (write_shared_value(scratch, item, which)) {
            XXH128_hash_t hash = XXH3_128bits(scratch->data, scratch->length);

            return (product_key){hash.high64, hash.low64};
        }
    }
}

int product_key_order(const void *left, const void *right)
{
    return product_key_compare(*(const product_key *)left, *(const product_key *)right);
}

void product_key_write(buffer *out, product_key key)
{
    char *digits = buffer_reserve(out, KEY_DIGITS);

    for (size_t i = HALF_DIGITS; i-- > 0; key.high >>= 4, key.low >>= 4) {
        digits[i] = hex_digits[key.high % 16];
        digits[HALF_DIGITS + i] = hex_digits[key.low % 16];
    }
    out->length += KEY_DIGITS;
}

bool product_key_parse(product_key *out, slice text)
{
    *out = (product_key){0};
    for (size_t i = 0; i < text.length; i++) {
        const char *digit = memchr(hex_digits, text.data[i], sizeof hex_digits - 1);
        uint64_t *half = i < HALF_DIGITS ? &out->high : &out->low;

        if (digit == NULL)
            return false;
        *half = *half << 4 | (uint64_t)(digit - hex_digits);
    }
    return text.length == KEY_DIGITS;
}
