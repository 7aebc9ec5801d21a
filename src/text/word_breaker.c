#include "text/word_breaker.h"

#include "base/memory.h"
#include "base/status.h"
#include "text/numeral.h"
#include "text/thai.h"
#include "text/unicode.h"

#include <unicode/ubrk.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { CHUNK_BYTES = 64 };

struct word_breaker {
    UBreakIterator *iterator; /* opened for the first text that needs it */
    VECTOR(slice) words;
    buffer mended;
};

/* A bit for each byte of a chunk. */
typedef struct byte_classes {
    uint64_t letters; /* with every byte beyond ASCII */
    uint64_t digits;
    uint64_t number_marks;
    uint64_t apostrophes;
    uint64_t beyond_ascii;
} byte_classes;

word_breaker *word_breaker_new(void)
{
    return NEW(word_breaker);
}

void word_breaker_free(word_breaker *self)
{
    if (self == NULL)
        return;
    ubrk_close(self->iterator);
    free(self->words.items);
    buffer_free(&self->mended);
    free(self);
}

typedef signed char byte_vector __attribute__((vector_size(16)));

static inline uint64_t sign_bits(byte_vector bytes)
{
#ifdef __SSE2__
    return (uint64_t)_mm_movemask_epi8((__m128i)bytes);
#else
    uint64_t bits = 0;

    for (size_t i = 0; i < sizeof bytes; i++)
        bits |= (uint64_t)(bytes[i] < 0) << i;
    return bits;
#endif
}

static inline byte_classes classify(slice text, size_t start)
{
    char padded[CHUNK_BYTES];
    const char *chunk = text.data + start;
    byte_classes classes = {0};

    if (text.length - start < CHUNK_BYTES) {
        memset(padded, ' ', sizeof padded);
        chunk = memcpy(padded, chunk, text.length - start);
    }
    for (size_t at = 0; at < CHUNK_BYTES; at += sizeof(byte_vector)) {
        byte_vector bytes;

        memcpy(&bytes, chunk + at, sizeof bytes);

        byte_vector lowered = bytes | ('a' - 'A');

        classes.letters |= sign_bits(((lowered >= 'a') & (lowered <= 'z')) | bytes) << at;
        classes.digits |= sign_bits((bytes >= '0') & (bytes <= '9')) << at;
        classes.number_marks |= sign_bits((bytes == '.') | (bytes == ',')) << at;
        classes.apostrophes |= sign_bits(bytes == '\'') << at;
        classes.beyond_ascii |= sign_bits(bytes) << at;
    }
    return classes;
}

static bool counts_as_letter(char byte)
{
    return ascii_is_letter(byte) || (signed char)byte < 0;
}

/* The bytes of the chunk whose two neighbours are both in a class. */
static inline uint64_t between(uint64_t members, bool (*is_member)(char), slice text, size_t start)
{
    uint64_t before = start > 0 && is_member(text.data[start - 1]);
    uint64_t after = start + CHUNK_BYTES < text.length && is_member(text.data[start + CHUNK_BYTES]);

    return (members << 1 | before) & (members >> 1 | after << (CHUNK_BYTES - 1));
}

/* Whether ICU would leave the run in one piece: it does so with letters of cased alphabets. */
static bool is_one_word(slice run)
{
    for (size_t at = 0; at < run.length;) {
        UChar32 character;

        U8_NEXT(run.data, at, run.length, character);
        if (character < 0 || !(u_islower(character) || u_isupper(character) ||
                               (character < 0x80 && ascii_is_digit((char)character))))
            return false;
    }
    return true;
}

static void split_with_icu(word_breaker *self, slice run)
{
    UErrorCode outcome = U_ZERO_ERROR;
    UText text = UTEXT_INITIALIZER;

    if (self->iterator == NULL)
        self->iterator = ubrk_open(UBRK_WORD, "", NULL, 0, &outcome);
    utext_openUTF8(&text, run.data, (int64_t)run.length, &outcome);
    ubrk_setUText(self->iterator, &text, &outcome);
    ASSERT(U_SUCCESS(outcome));
    for (int32_t start = 0, end; (end = ubrk_next(self->iterator)) != UBRK_DONE; start = end) {
        slice word = {run.data + start, (size_t)(end - start)};

        if (ubrk_getRuleStatus(self->iterator) >= UBRK_WORD_NONE_LIMIT ||
            numeral_fraction_sign(word) > 0)
            VECTOR_PUSH(&self->words, word);
    }
    utext_close(&text);
}

/* ICU's dictionary knows only the standard spelling, so that is split in the run's place. */
static void split_thai(word_breaker *self, slice run)
{
    size_t kept = self->words.count;

    buffer_clear(&self->mended);
    thai_mend(&self->mended, run);

    slice mended = buffer_slice(&self->mended);
    bool is_standard = slice_equals(mended, run);

    split_with_icu(self, is_standard ? run : mended);
    if (is_standard)
        return;
    for (size_t i = kept; i < self->words.count; i++) {
        slice word = self->words.items[i];
        slice typed = {run.data, 0};

        while (mended.length > 0 && mended.data < word.data + word.length) {
            size_t step = thai_cluster_length(run);

            typed = mended.data <= word.data ? (slice){run.data, step}
                                             : (slice){typed.data, typed.length + step};
            mended = slice_after(mended, thai_cluster_length(mended));
            run = slice_after(run, step);
        }
        if (typed.length > 0)
            self->words.items[kept++] = typed;
    }
    self->words.count = kept;
}

/* ICU leaves digits and Latin letters stuck to Thai. */
static void split_by_script(word_breaker *self, slice run)
{
    while (run.length > 0) {
        bool is_spaced = unicode_script_kind(run) == SCRIPT_SPACED;
        size_t end = 0;

        while (end < run.length &&
               (unicode_script_kind(slice_after(run, end)) == SCRIPT_SPACED) == is_spaced)
            end += unicode_cluster_length(slice_after(run, end));
        if (thai_starts(run))
            split_thai(self, slice_first(run, end));
        else
            split_with_icu(self, slice_first(run, end));
        run = slice_after(run, end);
    }
}

/* Replaces each run that goes beyond ASCII by its words. */
static void split_other_scripts(word_breaker *self)
{
    size_t run_count = self->words.count;

    for (size_t i = 0; i < run_count; i++) {
        slice run = self->words.items[i];

        if (slice_is_ascii(run) || is_one_word(run))
            VECTOR_PUSH(&self->words, run);
        else
            split_by_script(self, run);
    }
    self->words.count -= run_count;
    memmove(self->words.items, self->words.items + run_count, self->words.count * sizeof(slice));
}

slice_list word_breaker_split(word_breaker *self, slice text)
{
    uint64_t beyond_ascii = 0;
    uint64_t inside_before = 0;
    size_t ended = 0;

    self->words.count = 0;
    VECTOR_RESERVE(&self->words, text.length / 2 + 1);
    for (size_t start = 0; start < text.length; start += CHUNK_BYTES) {
        byte_classes is = classify(text, start);
        uint64_t inside = is.letters | is.digits |
                          (is.number_marks & between(is.digits, ascii_is_digit, text, start)) |
                          (is.apostrophes & between(is.letters, counts_as_letter, text, start));
        uint64_t edges = inside ^ (inside << 1 | inside_before);
        const char *chunk = text.data + start;
        slice *words = self->words.items;

        for (uint64_t bits = edges & inside; bits != 0; bits &= bits - 1)
            words[self->words.count++].data = chunk + __builtin_ctzll(bits);
        for (uint64_t bits = edges & ~inside; bits != 0; bits &= bits - 1, ended++)
            words[ended].length = (size_t)(chunk + __builtin_ctzll(bits) - words[ended].data);
        inside_before = inside >> (CHUNK_BYTES - 1);
        beyond_ascii |= is.beyond_ascii;
    }
    if (ended < self->words.count)
        self->words.items[ended].length =
            (size_t)(text.data + text.length - self->words.items[ended].data);
    if (beyond_ascii != 0)
        split_other_scripts(self);
    return (slice_list){self->words.items, self->words.count};
}
