/*   any        all (OR all)*
 *   all        term (AND term)*
 *   term       NOT term | ( any ) | FIELD condition
 *   condition  = != < <= > >= VALUE | [NOT] IN [VALUE, ...] | [NOT] EXISTS */
#include "query/condition.h"
#include "query/filter_tokens.h"
#include "text/unicode.h"

typedef struct parser {
    slice rest;
    token next;
    token blamed; /* where an error is */
    size_t depth;
    const field_schema *schema; /* or NULL */
    arena *pool;
    error *err;
} parser;

static status parse_any(filter *out, parser *self);

static status advance(parser *self)
{
    status result = token_take(&self->next, &self->rest, self->pool, self->err);

    self->blamed = self->next;
    return result;
}

static bool next_is(const parser *self, const char *spelling)
{
    return self->next.kind != TOKEN_STRING && slice_is_ignoring_case(self->next.text, spelling);
}

static status expected(parser *self, const char *what)
{
    return error_set(self->err, STATUS_INVALID, "expected %s", what);
}

static status skip(parser *self, const char *spelling, const char *what)
{
    return next_is(self, spelling) ? advance(self) : expected(self, what);
}

static filter negation_of(filter node, arena *pool)
{
    filter *operand = ARENA_NEW(pool, filter);

    *operand = node;
    return (filter){.kind = FILTER_NOT, .count = 1, .operands = operand};
}

static bool next_is_name(const parser *self)
{
    return self->next.kind == TOKEN_STRING ||
           (self->next.kind == TOKEN_WORD && !next_is(self, "AND") && !next_is(self, "OR"));
}

static status parse_literal(literal *out, parser *self)
{
    if (!next_is_name(self))
        return expected(self, "a value, such as \"Sony\" or 500");
    *out = (literal){self->next.text, self->next.kind == TOKEN_STRING};
    return advance(self);
}

/* A wrong value is reported at `start`, since the parser has moved past it. */
static status compile(filter *out, parser *self, token start, field which, comparison how,
                      const literal *literals, size_t count)
{
    const condition asked = {which, how, literals, count};
    status result = condition_compile(out, &asked, self->schema, self->pool, self->err);

    if (result != STATUS_OK)
        self->blamed = start;
    return result;
}

static status parse_list(filter *out, parser *self, field which)
{
    VECTOR(literal) values = {0};
    token start = self->next;
    const char *closer = next_is(self, "(") ? ")" : "]";
    status result = skip(self, *closer == ')' ? "(" : "[", "a list, such as [\"Sony\", \"LG\"]");

    while (result == STATUS_OK && !next_is(self, closer)) {
        VECTOR_RESERVE(&values, 1);
        result = parse_literal(&values.items[values.count++], self);
        if (result == STATUS_OK && !next_is(self, closer))
            result = skip(self, ",", *closer == ')' ? "a comma or )" : "a comma or ]");
    }
    if (result == STATUS_OK && (result = advance(self)) == STATUS_OK)
        result = compile(out, self, start, which, COMPARISON_EQUAL, values.items, values.count);
    free(values.items);
    return result;
}

static status parse_comparison(filter *out, parser *self, field which)
{
    static const struct {
        const char *spelling;
        comparison how;
        bool negates;
    } operators[] = {
        {"=", COMPARISON_EQUAL, false}, {"==", COMPARISON_EQUAL, false},
        {"!=", COMPARISON_EQUAL, true}, {"<>", COMPARISON_EQUAL, true},
        {"<", COMPARISON_LESS, false},  {"<=", COMPARISON_AT_MOST, false},
        {">", COMPARISON_MORE, false},  {">=", COMPARISON_AT_LEAST, false},
    };
    size_t found = 0;
    literal value;
    status result;

    while (found < COUNT_OF(operators) && !next_is(self, operators[found].spelling))
        found++;
    if (found == COUNT_OF(operators))
        return expected(self, "=, !=, <, <=, >, >=, IN or EXISTS, as in brand = \"Sony\"");
    if ((result = advance(self)) != STATUS_OK)
        return result;

    token start = self->next;

    if ((result = parse_literal(&value, self)) == STATUS_OK)
        result = compile(out, self, start, which, operators[found].how, &value, 1);
    if (result == STATUS_OK && operators[found].negates)
        *out = negation_of(*out, self->pool);
    return result;
}

static status parse_field(field *out, parser *self)
{
    buffer name = {0};

    if (next_is_name(self))
        field_write_name(&name, self->next.text);

    slice kept = arena_copy(self->pool, buffer_slice(&name));

    *out = self->schema != NULL ? field_schema_resolve(self->schema, kept) : field_resolve(kept);
    buffer_free(&name);
    if (out->name.length == 0)
        return expected(self, "a field's name, as in brand = \"Sony\"");
    return advance(self);
}

static status parse_condition(filter *out, parser *self)
{
    field which;
    status result = parse_field(&which, self);
    bool negates = next_is(self, "NOT");

    if (result != STATUS_OK || (negates && (result = advance(self)) != STATUS_OK))
        return result;
    if (next_is(self, "EXISTS")) {
        *out = filter_exists(which, self->pool);
        result = advance(self);
    } else if (next_is(self, "IN")) {
        if ((result = advance(self)) == STATUS_OK)
            result = parse_list(out, self, which);
    } else {
        return negates ? expected(self, "IN or EXISTS after NOT; for a single value, write !=")
                       : parse_comparison(out, self, which);
    }
    if (result == STATUS_OK && negates)
        *out = negation_of(*out, self->pool);
    return result;
}

/* Other engines write `brand:Sony`, which reads here as a field's name and nothing more. */
static status parse_condition_or_explain(filter *out, parser *self)
{
    token name = self->next;
    const char *colon =
        name.kind == TOKEN_WORD ? memchr(name.typed.data, ':', name.typed.length) : NULL;
    status result = parse_condition(out, self);

    if (result == STATUS_OK || colon == NULL)
        return result;
    self->blamed = (token){TOKEN_SYMBOL, {colon, 1}, {colon, 1}};
    return expected(self, "= in place of the colon, as in brand = \"Sony\"");
}

static status parse_term(filter *out, parser *self)
{
    bool negates = next_is(self, "NOT");
    status result;

    if (!negates && !next_is(self, "("))
        return parse_condition_or_explain(out, self);
    if (self->depth == FILTER_MAX_DEPTH)
        return error_set(self->err, STATUS_INVALID, "it nests deeper than %d; flatten it",
                         FILTER_MAX_DEPTH);
    if ((result = advance(self)) != STATUS_OK)
        return result;
    self->depth++;
    result = negates ? parse_term(out, self) : parse_any(out, self);
    self->depth--;
    if (result != STATUS_OK)
        return result;
    if (!negates)
        return skip(self, ")", "AND, OR or a closing )");
    *out = negation_of(*out, self->pool);
    return STATUS_OK;
}

static status parse_series(filter *out, parser *self, filter_kind kind)
{
    VECTOR(filter) operands = {0};
    status result;

    do {
        filter operand = FILTER_NOTHING;

        result = kind == FILTER_AND ? parse_term(&operand, self)
                                    : parse_series(&operand, self, FILTER_AND);
        VECTOR_PUSH(&operands, operand);
    } while (result == STATUS_OK && next_is(self, kind == FILTER_AND ? "AND" : "OR") &&
             (result = advance(self)) == STATUS_OK);
    if (operands.count == 1) {
        *out = operands.items[0];
    } else if (kind == FILTER_AND) {
        *out = filter_all_of(operands.items, operands.count, self->pool);
    } else {
        *out = (filter){.kind = kind, .count = operands.count};
        out->operands = ARENA_ARRAY(self->pool, filter, operands.count);
        memcpy(out->operands, operands.items, operands.count * sizeof(filter));
    }
    free(operands.items);
    return result;
}

static status parse_any(filter *out, parser *self)
{
    return parse_series(out, self, FILTER_OR);
}

static void name_the_place(slice text, token blamed, error *err)
{
    if (blamed.kind == TOKEN_END) {
        error_prefix(err, "filter, at its end: ");
        return;
    }

    slice before = slice_first(text, (size_t)(blamed.typed.data - text.data));

    error_prefix(err, "filter, at character %zu (%.*s): ", unicode_character_count(before) + 1,
                 SLICE_ARGUMENTS(slice_excerpt(blamed.typed)));
}

status filter_parse_in(filter *out, slice text, const field_schema *schema, arena *pool, error *err)
{
    parser self = {.rest = text, .schema = schema, .pool = pool, .err = err};
    status result;

    *out = FILTER_EVERYTHING;
    if (text.length > FILTER_MAX_BYTES)
        return error_set(err, STATUS_INVALID, "filter is longer than %d KiB; shorten it",
                         FILTER_MAX_BYTES / KIB);
    if (slice_trim(text).length == 0)
        return STATUS_OK;
    if ((result = advance(&self)) == STATUS_OK && (result = parse_any(out, &self)) == STATUS_OK &&
        self.next.kind != TOKEN_END)
        result = expected(&self, "AND or OR; put a value with spaces or symbols in quotes");
    if (result != STATUS_OK)
        name_the_place(text, self.blamed, err);
    return result;
}
