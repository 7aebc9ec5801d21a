#include "algolia/expression.h"

#include "query/filter_tokens.h"
#include "text/unicode.h"

typedef struct parser {
    condition_maker *maker;
    slice rest;
    token next;
    const char *blamed; /* where an error is */
    size_t depth;
} parser;

static status parse_series(filter *out, parser *self, filter_kind kind);

static bool is_sign(char byte)
{
    return byte == '<' || byte == '>' || byte == '=' || byte == '!';
}

static bool is_symbol(char byte)
{
    return is_sign(byte) || byte == '(' || byte == ')' || byte == ':';
}

/* A backslash takes the next character as it is. */
static status take_string(parser *self, slice text)
{
    buffer plain = {0};
    size_t end = 1;

    for (; end < text.length && text.data[end] != text.data[0]; end++) {
        end += text.data[end] == '\\' && end + 1 < text.length;
        buffer_append_byte(&plain, text.data[end]);
    }
    self->next = (token){TOKEN_STRING, arena_copy(self->maker->pool, buffer_slice(&plain)),
                         slice_first(text, end + 1)};
    buffer_free(&plain);
    if (end < text.length)
        return STATUS_OK;
    return error_set(self->maker->err, STATUS_INVALID,
                     "this text is never closed; add a %c after it", text.data[0]);
}

static token unquoted_token(slice text)
{
    size_t length = 1;

    if (is_symbol(text.data[0])) {
        length += is_sign(text.data[0]) && text.length > 1 && text.data[1] == '=';
        return (token){TOKEN_SYMBOL, slice_first(text, length), slice_first(text, length)};
    }
    while (length < text.length && !ascii_is_space(text.data[length]) &&
           !is_symbol(text.data[length]))
        length++;
    return (token){TOKEN_WORD, slice_first(text, length), slice_first(text, length)};
}

static status advance(parser *self)
{
    slice text = self->rest;
    status result = STATUS_OK;

    while (text.length > 0 && ascii_is_space(text.data[0]))
        text = (slice){text.data + 1, text.length - 1};
    self->blamed = text.data;
    if (text.length == 0)
        self->next = (token){TOKEN_END, text, text};
    else if (text.data[0] == '"' || text.data[0] == '\'')
        result = take_string(self, text);
    else
        self->next = unquoted_token(text);
    self->rest =
        (slice){text.data + self->next.typed.length, text.length - self->next.typed.length};
    return result;
}

static bool next_is(const parser *self, const char *spelling)
{
    return self->next.kind != TOKEN_STRING && slice_is_ignoring_case(self->next.text, spelling);
}

static status expected(const parser *self, const char *what)
{
    return error_set(self->maker->err, STATUS_INVALID, "expected %s", what);
}

static status take_text(slice *out, parser *self, const char *what)
{
    *out = self->next.text;
    if (self->next.kind != TOKEN_WORD && self->next.kind != TOKEN_STRING)
        return expected(self, what);
    return advance(self);
}

/* What follows the name, which starts at `start`. */
static status parse_comparison(filter *out, parser *self, slice name, const char *start)
{
    slice sign = self->next.text;
    slice value;
    slice most;
    status result;

    if ((result = advance(self)) != STATUS_OK ||
        (result = take_text(&value, self, "a value, such as \"Sony\" or 50")) != STATUS_OK)
        return result;
    if (!slice_is(sign, ":")) {
        result = condition_of_number(out, self->maker, name, sign, value);
    } else if (!next_is(self, "TO")) {
        result = condition_of_value(out, self->maker, name, value);
    } else {
        if ((result = advance(self)) != STATUS_OK ||
            (result = take_text(&most, self, "a number, as in price:10 TO 50")) != STATUS_OK)
            return result;
        result = condition_of_range(out, self->maker, name, value, most);
    }
    if (result != STATUS_OK)
        self->blamed = start;
    return result;
}

static status parse_condition(filter *out, parser *self)
{
    static const char *const example = "a condition, such as brand:Sony or price <= 50";
    const char *start = self->next.typed.data;
    slice name;

    if (next_is(self, "AND") || next_is(self, "OR"))
        return expected(self, example);

    status result = take_text(&name, self, example);

    if (result != STATUS_OK)
        return result;
    if (self->next.kind == TOKEN_SYMBOL && !next_is(self, "(") && !next_is(self, ")"))
        return parse_comparison(out, self, name, start);
    return condition_of_value(out, self->maker, TAGS_ATTRIBUTE, name);
}

static status parse_term(filter *out, parser *self)
{
    bool negates = next_is(self, "NOT");
    status result;

    if (!negates && !next_is(self, "("))
        return parse_condition(out, self);
    if (self->depth == FILTER_MAX_DEPTH)
        return error_set(self->maker->err, STATUS_INVALID, "it nests deeper than %d; flatten it",
                         FILTER_MAX_DEPTH);
    if ((result = advance(self)) != STATUS_OK)
        return result;
    self->depth++;
    result = negates ? parse_term(out, self) : parse_series(out, self, FILTER_AND);
    self->depth--;
    if (result != STATUS_OK)
        return result;
    if (!negates)
        return next_is(self, ")") ? advance(self) : expected(self, "AND, OR or a closing )");
    *out = filter_not(*out, self->maker->pool);
    return STATUS_OK;
}

static status parse_series(filter *out, parser *self, filter_kind kind)
{
    VECTOR(filter) operands = {0};
    status result;

    do {
        filter operand = FILTER_NOTHING;

        result = kind == FILTER_OR ? parse_term(&operand, self)
                                   : parse_series(&operand, self, FILTER_OR);
        VECTOR_PUSH(&operands, operand);
    } while (result == STATUS_OK && next_is(self, kind == FILTER_AND ? "AND" : "OR") &&
             (result = advance(self)) == STATUS_OK);
    *out = conditions_join(kind, operands.items, operands.count, self->maker->pool);
    free(operands.items);
    return result;
}

status expression_read(filter *out, condition_maker *maker, slice text)
{
    parser self = {maker, text, .blamed = text.data};
    status result;

    *out = FILTER_EVERYTHING;
    if (text.length > FILTER_MAX_BYTES)
        return error_set(maker->err, STATUS_INVALID, "it is longer than %d KiB; shorten it",
                         FILTER_MAX_BYTES / KIB);
    if (slice_trim(text).length == 0)
        return STATUS_OK;
    if ((result = advance(&self)) == STATUS_OK &&
        (result = parse_series(out, &self, FILTER_AND)) == STATUS_OK && self.next.kind != TOKEN_END)
        result = expected(&self, "AND or OR; put a value with spaces or symbols in quotes");
    if (result != STATUS_OK)
        error_prefix(maker->err, "at character %zu: ",
                     unicode_character_count(slice_first(text, (size_t)(self.blamed - text.data))) +
                         1);
    return result;
}
