#include "text/unicode.h"

#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/uscript.h>
#include <unicode/ustring.h>
#include <unicode/utf16.h>
#include <unicode/utf8.h>

enum { UTF8_BYTES_PER_UNIT = 3, FOLDED_UNITS_PER_UNIT = 3, REPLACEMENT_CHARACTER = 0xFFFD };

typedef const UNormalizer2 *(*normalizer_getter)(UErrorCode *outcome);

void unicode_to_utf16(utf16_text *out, slice text)
{
    UErrorCode outcome = U_ZERO_ERROR;
    int32_t length;

    ASSERT(text.length < INT32_MAX / UTF8_BYTES_PER_UNIT);
    out->count = 0;
    VECTOR_RESERVE(out, text.length + 1);
    u_strFromUTF8WithSub(out->items, (int32_t)text.length + 1, &length, text.data,
                         (int32_t)text.length, REPLACEMENT_CHARACTER, NULL, &outcome);
    ASSERT(U_SUCCESS(outcome));
    out->count = (size_t)length;
}

/* Frees the text. */
static void append_utf16(buffer *out, utf16_text *text)
{
    size_t room = text->count * UTF8_BYTES_PER_UNIT + 1;
    UErrorCode outcome = U_ZERO_ERROR;
    int32_t length;

    u_strToUTF8(buffer_reserve(out, room), (int32_t)room, &length, text->items,
                (int32_t)text->count, &outcome);
    ASSERT(U_SUCCESS(outcome));
    out->length += (size_t)length;
    free(text->items);
}

static void normalize(utf16_text *text, normalizer_getter get)
{
    utf16_text result = {0};
    UErrorCode outcome = U_BUFFER_OVERFLOW_ERROR;
    int32_t length = (int32_t)text->count * 2;

    while (outcome == U_BUFFER_OVERFLOW_ERROR) {
        outcome = U_ZERO_ERROR;
        VECTOR_RESERVE(&result, (size_t)length + 1);

        const UNormalizer2 *form = get(&outcome);

        length = unorm2_normalize(form, text->items, (int32_t)text->count, result.items, length + 1,
                                  &outcome);
    }
    ASSERT(U_SUCCESS(outcome));
    result.count = (size_t)length;
    free(text->items);
    *text = result;
}

/* False, with nothing appended, unless the text is ASCII. */
static bool append_lower_ascii(buffer *out, slice text)
{
    char *restrict lowered = buffer_reserve(out, text.length);
    unsigned char seen = 0;

    for (size_t i = 0; i < text.length; i++) {
        seen |= (unsigned char)text.data[i];
        lowered[i] = ascii_lower(text.data[i]);
    }
    if (seen >= 0x80)
        return false;
    out->length += text.length;
    return true;
}

void unicode_fold_case(buffer *out, slice text)
{
    utf16_text wide = {0};
    utf16_text folded = {0};
    UErrorCode outcome = U_ZERO_ERROR;

    if (append_lower_ascii(out, text))
        return;
    unicode_to_utf16(&wide, text);
    VECTOR_RESERVE(&folded, wide.count * FOLDED_UNITS_PER_UNIT + 1);
    folded.count = (size_t)u_strFoldCase(folded.items, (int32_t)folded.capacity, wide.items,
                                         (int32_t)wide.count, U_FOLD_CASE_DEFAULT, &outcome);
    ASSERT(U_SUCCESS(outcome));
    free(wide.items);
    normalize(&folded, unorm2_getNFCInstance);
    append_utf16(out, &folded);
}

void unicode_fold_word(buffer *out, slice text)
{
    utf16_text wide = {0};

    if (append_lower_ascii(out, text))
        return;
    unicode_to_utf16(&wide, text);
    normalize(&wide, unorm2_getNFKCCasefoldInstance);
    for (size_t i = 0; i < wide.count; i++) {
        if (u_isdigit(wide.items[i]))
            wide.items[i] = (UChar)('0' + u_charDigitValue(wide.items[i]));
    }
    append_utf16(out, &wide);
}

/* For letters whose mark Unicode does not count as one, and katakana for hiragana. */
static UChar32 plain_letter(UChar32 letter)
{
    if (letter >= u'ぁ' && letter <= u'ゖ')
        return letter + (u'ァ' - u'ぁ');

    static const UChar marked[] = u"đðħıłøŧ";
    static const char plain[] = "ddhilot";
    const UChar *found = letter >= 0x80 ? u_strchr32(marked, letter) : NULL;

    return found != NULL ? plain[found - marked] : letter;
}

void unicode_strip_marks(buffer *out, slice text)
{
    utf16_text wide = {0};
    size_t kept = 0;
    bool drops_marks = false;

    if (append_lower_ascii(out, text))
        return;
    unicode_to_utf16(&wide, text);
    normalize(&wide, unorm2_getNFDInstance);
    for (size_t at = 0; at < wide.count;) {
        UChar32 character;

        U16_NEXT(wide.items, at, wide.count, character);
        if (u_charType(character) != U_NON_SPACING_MARK)
            drops_marks = uscript_hasScript(character, USCRIPT_LATIN) ||
                          uscript_hasScript(character, USCRIPT_GREEK);
        else if (drops_marks)
            continue;
        character = plain_letter(character);
        U16_APPEND_UNSAFE(wide.items, kept, character);
    }
    wide.count = kept;
    normalize(&wide, unorm2_getNFCInstance);
    append_utf16(out, &wide);
}

/* Negative at the end of the text, and for bytes that are not UTF-8. */
static UChar32 next_character(size_t *at, slice text)
{
    UChar32 character = -1;

    if (*at < text.length)
        U8_NEXT(text.data, *at, text.length, character);
    return character;
}

size_t unicode_step(slice text)
{
    size_t at = 0;

    next_character(&at, text);
    return at;
}

size_t unicode_cluster_length(slice text)
{
    size_t end = unicode_step(text);

    for (size_t at = end; u_charType(next_character(&at, text)) == U_NON_SPACING_MARK;)
        end = at;
    return end;
}

size_t unicode_character_count(slice text)
{
    size_t count = 0;

    for (size_t i = 0; i < text.length; i++)
        count += !U8_IS_TRAIL(text.data[i]);
    return count;
}

size_t unicode_cased_length(slice text)
{
    for (size_t end = 0, at = 0;; end = at) {
        UChar32 character = next_character(&at, text);

        if (character < 0x80 ? character < 0 || !ascii_is_letter((char)character)
                             : !u_islower(character) && !u_isupper(character))
            return end;
    }
}

script_kind unicode_script_kind(slice text)
{
    enum { FIRST_UNSPACED = 0x0E00 };
    size_t at = 0;
    UChar32 character = next_character(&at, text);

    if (character < FIRST_UNSPACED)
        return SCRIPT_SPACED;
    if (u_getIntPropertyValue(character, UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT)
        return SCRIPT_UNSPACED;
    return u_isalpha(character) && (uscript_hasScript(character, USCRIPT_HAN) ||
                                    uscript_hasScript(character, USCRIPT_HIRAGANA) ||
                                    uscript_hasScript(character, USCRIPT_KATAKANA))
               ? SCRIPT_IDEOGRAPHIC
               : SCRIPT_SPACED;
}
