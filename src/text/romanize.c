#include "text/romanize.h"

#include "base/arena.h"
#include "base/string_table.h"
#include "text/unicode.h"

#include <pthread.h>
#include <unicode/utrans.h>

enum { LONGEST_TEXT = 120, MOST_GROWTH = 32, LARGEST_MEMO = 4 * MIB, ASCII_END = 0x80 };

/* ICU takes far longer over a name than a search takes, so each is spelled once. */
static struct {
    pthread_mutex_t lock;
    UTransliterator *rules;
    string_table texts;
    VECTOR(slice) spellings; /* beside the texts */
    arena copies;
} memo = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Letters that are written as a mark within a word, such as Russian's soft sign. */
static bool is_sign(UChar character)
{
    return (character >= u'ʹ' && character <= u'˿') || character == u'"';
}

static slice spell(slice text)
{
    UErrorCode outcome = U_ZERO_ERROR;
    utf16_text wide = {0};

    if (memo.rules == NULL)
        memo.rules = utrans_openU(u"Any-Latin; Latin-ASCII; Lower", -1, UTRANS_FORWARD, NULL, 0,
                                  NULL, &outcome);
    unicode_to_utf16(&wide, text);

    int32_t length = (int32_t)MINIMUM(wide.count, LONGEST_TEXT);
    int32_t limit = length;
    int32_t room = length * MOST_GROWTH;

    VECTOR_RESERVE(&wide, (size_t)room);
    utrans_transUChars(memo.rules, wide.items, &length, room, 0, &limit, &outcome);
    length = MINIMUM(length, room);

    char *ascii = ARENA_ARRAY(&memo.copies, char, (size_t)length);

    for (int32_t i = 0; i < length; i++) {
        UChar next = is_sign(wide.items[i]) ? u'\'' : wide.items[i];

        ascii[i] = (char)(next < ASCII_END ? next : u' ');
    }
    free(wide.items);
    return (slice){ascii, (size_t)length};
}

void romanize(buffer *out, slice text)
{
    if (slice_is_ascii(text)) {
        buffer_append(out, text);
        return;
    }
    pthread_mutex_lock(&memo.lock);
    if (memo.texts.bytes.length > LARGEST_MEMO) {
        string_table_clear(&memo.texts);
        arena_free(&memo.copies);
        memo.spellings.count = 0;
    }

    uint32_t number = string_table_add(&memo.texts, text);

    if (number == memo.spellings.count)
        VECTOR_PUSH(&memo.spellings, spell(text));
    buffer_append(out, memo.spellings.items[number]);
    pthread_mutex_unlock(&memo.lock);
}
