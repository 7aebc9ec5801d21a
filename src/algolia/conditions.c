#include "algolia/conditions.h"

#include "algolia/attribute.h"
#include "base/utf8_text.h"
#include "query/condition.h"
#include "search/offer_names.h"

static status compile(filter *out, condition_maker *self, slice name, comparison how, literal value)
{
    algolia_attribute named;
    offer_name *one = ARENA_NEW(self->pool, offer_name);

    if (++self->count > MOST_CONDITIONS)
        return error_set(self->err, STATUS_INVALID, "the query has over %d conditions; send fewer",
                         MOST_CONDITIONS);
    if (!utf8_is_text(value.text))
        return error_set(self->err, STATUS_INVALID, "no value holds a zero byte; remove it");
    if (slice_is(name, "objectID") && value.is_quoted) {
        *out = offer_name_parse(one, value.text) ? offer_names_filter(one, 1, self->pool)
                                                 : FILTER_NOTHING;
        return STATUS_OK;
    }

    status result = algolia_attribute_read(&named, self->within, name, self->err);

    if (result != STATUS_OK)
        return result;
    return condition_compile(out, &(condition){named.which, how, &value, 1},
                             reading_schema(self->within), self->pool, self->err);
}

status condition_of_value(filter *out, condition_maker *self, slice name, slice value)
{
    return compile(out, self, name, COMPARISON_EQUAL, (literal){value, true});
}

status condition_of_number(filter *out, condition_maker *self, slice name, slice sign, slice number)
{
    static const struct {
        const char *sign;
        comparison how;
    } signs[] = {
        {"<", COMPARISON_LESS},   {"<=", COMPARISON_AT_MOST},  {"=", COMPARISON_EQUAL},
        {"!=", COMPARISON_EQUAL}, {">=", COMPARISON_AT_LEAST}, {">", COMPARISON_MORE},
    };

    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (!slice_is(sign, signs[i].sign))
            continue;

        status result = compile(out, self, name, signs[i].how, (literal){number, false});

        if (result == STATUS_OK && slice_is(sign, "!="))
            *out = filter_not(*out, self->pool);
        return result;
    }
    return error_set(self->err, STATUS_INVALID, "expected <, <=, =, !=, >= or >, as in price<=50");
}

status condition_of_range(filter *out, condition_maker *self, slice name, slice least, slice most)
{
    filter ends[2];
    status result;

    if ((result = condition_of_number(&ends[0], self, name, SLICE(">="), least)) != STATUS_OK ||
        (result = condition_of_number(&ends[1], self, name, SLICE("<="), most)) != STATUS_OK)
        return result;
    if (ends[0].kind != FILTER_VALUES) {
        *out = filter_all_of(ends, COUNT_OF(ends), self->pool);
        return STATUS_OK;
    }

    /* As two conditions, the sizes 30 and 50 would pass for one from 38 to 42. */
    key_range *keys = ends[0].keys;

    keys->high = ends[1].keys->high;
    *out = slice_compare(keys->low, keys->high) < 0 ? ends[0] : FILTER_NOTHING;
    return STATUS_OK;
}

filter conditions_join(filter_kind kind, const filter *operands, size_t count, arena *pool)
{
    if (count == 1)
        return operands[0];
    if (kind == FILTER_AND || count == 0)
        return filter_all_of(operands, count, pool);

    filter any = {FILTER_OR, count, .operands = ARENA_ARRAY(pool, filter, count)};

    memcpy(any.operands, operands, count * sizeof *operands);
    return any;
}
