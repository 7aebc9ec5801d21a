#include "index/id_terms.h"

#include "text/value_key.h"

enum { LONGEST_ID = 64, CASE_COUNT = 2 };

/* With letters of one case, it has only two spellings to look for. Turkish makes `I` another
 * letter. */
bool id_is_own_term(slice id)
{
    size_t digits = 0;
    size_t capitals = 0;

    if (id.length < SHORTEST_CODE || id.length > LONGEST_ID)
        return false;
    for (size_t i = 0; i < id.length; i++) {
        char byte = id.data[i];

        if (byte == 'I' || !(ascii_is_digit(byte) || ascii_is_letter(byte)))
            return false;
        digits += ascii_is_digit(byte);
        capitals += ascii_lower(byte) != byte;
    }
    return digits > 0 && (capitals == 0 || digits + capitals == id.length);
}

/* The keys of the ids that would give a term. */
typedef struct id_keys {
    char room[CASE_COUNT][1 + LONGEST_ID];
    slice items[CASE_COUNT];
    size_t count;
} id_keys;

static void spell(id_keys *out, slice term)
{
    out->count = 0;
    if (term.length > LONGEST_ID)
        return;
    for (size_t i = 0; i < CASE_COUNT; i++) {
        out->room[i][0] = VALUE_KEY_TEXTS.data[0];
        out->items[i] = (slice){out->room[i], 1 + term.length};
    }
    for (size_t i = 0; i < term.length; i++) {
        out->room[0][1 + i] = term.data[i];
        out->room[1][1 + i] = ascii_upper(term.data[i]);
    }
    out->count = slice_equals(out->items[0], out->items[1]) ? 1 : CASE_COUNT;
}

/* Returns whether there are any now. */
static bool add_offers(uint64_t *bits, bool has_any, const segment *offers, uint32_t value)
{
    const column *ids = &offers->builtins[FIELD_ID];

    if (!id_is_own_term(value_entry_spelling(column_entry(ids, value))))
        return has_any;
    if (!has_any)
        bitset_clear(bits, offers->words);
    holders_add_to(bits, offers->words, column_holders(ids, value));
    return true;
}

bool id_terms_find(uint64_t *bits, const segment *offers, slice term)
{
    bool has_any = false;
    id_keys keys;

    if (!id_is_own_term(term))
        return false;
    spell(&keys, term);
    for (size_t i = 0; i < keys.count; i++) {
        uint32_t value;

        if (segment_find_id(&value, offers, slice_after(keys.items[i], 1)))
            has_any = add_offers(bits, has_any, offers, value);
    }
    return has_any;
}

bool id_terms_find_starting(uint64_t *bits, const segment *offers, slice prefix)
{
    const column *ids = &offers->builtins[FIELD_ID];
    bool has_any = false;
    id_keys keys;

    spell(&keys, prefix);
    for (size_t i = 0; i < keys.count; i++) {
        for (uint32_t value = column_find_value(ids, keys.items[i]);
             value < ids->value_count && slice_starts_with(column_entry(ids, value), keys.items[i]);
             value++)
            has_any = add_offers(bits, has_any, offers, value);
    }
    return has_any;
}
