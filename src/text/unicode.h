/* Case and accent folding, through ICU with a fast path for ASCII. Text is UTF-8. */
#ifndef AISLE_TEXT_UNICODE_H
#define AISLE_TEXT_UNICODE_H

#include "base/buffer.h"

#include <unicode/utypes.h>

typedef VECTOR(UChar) utf16_text;

/* Replaces the contents of `out`. Invalid bytes become U+FFFD. */
void unicode_to_utf16(utf16_text *out, slice text);

/* Appends the form in which brands, categories and attribute values compare. */
void unicode_fold_case(buffer *out, slice text);

/* Appends the form in which words compare: also without widths, ligatures and the like,
 * and with the digits of any script as ASCII. */
void unicode_fold_word(buffer *out, slice text);

/* Appends folded text without the marks on Latin and Greek letters. Other scripts keep theirs,
 * because in Thai or kana they change the meaning. Hiragana become katakana. */
void unicode_strip_marks(buffer *out, slice text);

/* The bytes of the text's first character; zero for no text. */
size_t unicode_step(slice text);

/* The same with the marks that follow it. */
size_t unicode_cluster_length(slice text);

size_t unicode_character_count(slice text);

/* The bytes at the text's start that are letters of an alphabet with capitals. */
size_t unicode_cased_length(slice text);

typedef enum script_kind {
    SCRIPT_SPACED,
    SCRIPT_UNSPACED,    /* an alphabet that is written without spaces, such as Thai */
    SCRIPT_IDEOGRAPHIC, /* Chinese and Japanese */
} script_kind;

/* Of the text's first character. */
script_kind unicode_script_kind(slice text);

#endif
