#include "text/han.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unicode/utf8.h>
#include <unicode/utrans.h>

enum { FIRST_HAN = 0x4E00, LAST_HAN = 0x9FFF, HAN_BYTES = 3 };

/* ICU's transliterator is slow and not for several threads, so it sees each character once. */
static _Atomic UChar simplified[LAST_HAN - FIRST_HAN + 1];
static pthread_mutex_t asking = PTHREAD_MUTEX_INITIALIZER;
static UTransliterator *simplifier;

static bool is_han(UChar32 character)
{
    return character >= FIRST_HAN && character <= LAST_HAN;
}

static UChar ask_icu(UChar character)
{
    UErrorCode outcome = U_ZERO_ERROR;
    UChar text[4] = {character};
    int32_t length = 1;
    int32_t limit = 1;

    pthread_mutex_lock(&asking);
    if (simplifier == NULL)
        simplifier = utrans_openU(u"Hant-Hans", -1, UTRANS_FORWARD, NULL, 0, NULL, &outcome);
    utrans_transUChars(simplifier, text, &length, COUNT_OF(text), 0, &limit, &outcome);
    pthread_mutex_unlock(&asking);
    return U_SUCCESS(outcome) && length == 1 && is_han(text[0]) ? text[0] : character;
}

void han_simplify(buffer *text)
{
    for (size_t at = 0; at < text->length;) {
        UChar32 character;

        U8_NEXT(text->data, at, text->length, character);
        if (!is_han(character))
            continue;

        _Atomic UChar *known = &simplified[character - FIRST_HAN];

        if (*known == 0)
            *known = ask_icu((UChar)character);
        character = *known;
        at -= HAN_BYTES;
        U8_APPEND_UNSAFE(text->data, at, character);
    }
}
