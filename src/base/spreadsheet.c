#include "base/spreadsheet.h"

static bool is_signed_number(slice text)
{
    size_t points = 0;
    size_t digits = 0;

    for (size_t i = 1; i < text.length; i++) {
        points += text.data[i] == '.' || text.data[i] == ',';
        digits += ascii_is_digit(text.data[i]);
    }
    return digits > 0 && points <= 1 && 1 + digits + points == text.length;
}

/* Some spreadsheets skip white space, and then find a formula. */
static bool starts_like_formula(slice text)
{
    slice trimmed = slice_trim(text);

    if (text.length > 0 && (text.data[0] == '\t' || text.data[0] == '\r'))
        return true;
    return trimmed.length > 0 && trimmed.data[0] != '\0' && strchr("=+-@", trimmed.data[0]) != NULL;
}

/* Whether a spreadsheet would run the cell instead of showing it. */
static bool is_formula(slice text)
{
    if (text.data[0] == '+' || text.data[0] == '-')
        return text.length > 1 && !is_signed_number(text);
    return starts_like_formula(text);
}

/* A text that only looks guarded gets a guard too, so that reading takes off just that one. */
static bool looks_guarded(slice text)
{
    slice rest = text;
    int64_t number;

    while (rest.length > 0 && rest.data[0] == '\'')
        rest = slice_after(rest, 1);
    return rest.length < text.length &&
           (starts_like_formula(rest) || slice_to_integer(&number, rest));
}

slice without_formula_guard(slice cell)
{
    return looks_guarded(cell) ? slice_after(cell, 1) : cell;
}

/* Spreadsheets in many countries also split at semicolons and tabs. */
static bool needs_quotes(slice text)
{
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.data[i];

        if (byte == '"' || byte == ',' || byte == ';' || (unsigned char)byte < ' ')
            return true;
    }
    return false;
}

void spreadsheet_write_cell(buffer *out, slice text)
{
    bool is_quoted = needs_quotes(text);

    if (text.length == 0)
        return;
    if (is_quoted)
        buffer_append_byte(out, '"');
    if (is_formula(text) || looks_guarded(text))
        buffer_append_byte(out, '\'');
    for (const char *quote; (quote = memchr(text.data, '"', text.length)) != NULL;) {
        size_t length = (size_t)(quote - text.data) + 1;

        buffer_append(out, slice_first(text, length));
        buffer_append_byte(out, '"');
        text = slice_after(text, length);
    }
    buffer_append(out, text);
    if (is_quoted)
        buffer_append_byte(out, '"');
}
