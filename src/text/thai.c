#include "text/thai.h"

#include "text/unicode.h"

enum { THAI_BYTES = 3, FIRST_THAI = 0x0E00, LAST_THAI = 0x0E7F };
enum { SARA_AA = 0x0E32, SARA_AM = 0x0E33, NIKHAHIT = 0x0E4D, FIRST_MARK = 0x0E31 };

/* Zero for any other character. */
static int thai_at(slice text, size_t at)
{
    if (at + THAI_BYTES > text.length || (unsigned char)text.data[at] != 0xE0)
        return 0;

    int character = (text.data[at + 1] & 0x3F) << 6 | (text.data[at + 2] & 0x3F);

    return character >= FIRST_THAI && character <= LAST_THAI ? character : 0;
}

static bool is_mark(int character)
{
    return character == FIRST_MARK || (character >= SARA_AM && character <= 0x0E3A) ||
           (character >= 0x0E47 && character <= 0x0E4E);
}

static uint32_t bit_of(int mark)
{
    return (uint32_t)1 << (mark - FIRST_MARK);
}

bool thai_starts(slice text)
{
    return thai_at(text, 0) != 0;
}

/* Returns the end of the cluster that starts the text. */
static size_t read_marks(uint32_t *marks, slice text)
{
    size_t end = THAI_BYTES;

    for (*marks = 0;; end += THAI_BYTES) {
        int next = thai_at(text, end);

        if (next == SARA_AA && (*marks & bit_of(NIKHAHIT)) != 0)
            *marks = (*marks & ~bit_of(NIKHAHIT)) | bit_of(SARA_AM);
        else if (is_mark(next))
            *marks |= bit_of(next);
        else
            return end;
    }
}

size_t thai_cluster_length(slice text)
{
    uint32_t marks;

    return thai_starts(text) ? read_marks(&marks, text) : unicode_cluster_length(text);
}

static void append_thai(buffer *out, int character)
{
    const char bytes[] = {(char)0xE0, (char)(0x80 | character >> 6),
                          (char)(0x80 | (character & 0x3F))};

    buffer_append(out, (slice){bytes, sizeof bytes});
}

void thai_mend(buffer *out, slice text)
{
    for (size_t end; text.length > 0; text = slice_after(text, end)) {
        uint32_t marks = 0;

        end = thai_starts(text) ? read_marks(&marks, text) : unicode_step(text);
        buffer_append(out, slice_first(text, marks != 0 ? THAI_BYTES : end));

        /* Unicode has them in the order of writing, vowels before tones, but for sara am. */
        for (uint32_t left = marks & ~bit_of(SARA_AM); left != 0; left &= left - 1)
            append_thai(out, FIRST_MARK + __builtin_ctz(left));
        if ((marks & bit_of(SARA_AM)) != 0)
            append_thai(out, SARA_AM);
    }
}
