/* The part of facets.h that writes the answer. */
#include "algolia/facets.h"
#include "base/json_writer.h"
#include "model/decimal.h"
#include "text/value_key.h"

static bool has_prices(const asked_facet *facet)
{
    return field_type_of(facet->of.which.id) == FIELD_TYPE_PRICE &&
           facet->counted.range.least != AMOUNT_NONE;
}

static void write_counts(buffer *out, const asked_facet *facet, value_listing listing, desk *at)
{
    facet_result listed = facet_values_pick(facet->counted, &facet->of, listing, at);

    /* The widgets read a range only of an attribute that is among the facets too. */
    if (listed.count == 0 && !has_prices(facet) && !asked_facet_has_numbers(facet))
        return;
    json_write_key(out, facet->of.name);
    json_write_open(out, '{');
    for (size_t i = 0; i < listed.count; i++) {
        json_write_key(out, listed.values[i].value);
        json_write_integer(out, (int64_t)listed.values[i].count);
    }
    json_write_close(out, '}');
}

static void write_price_range(buffer *out, const asked_facet *facet)
{
    json_write_key(out, facet->of.name);
    json_write_open(out, '{');
    JSON_WRITE_KEY(out, "min");
    amount_write(out, facet->counted.range.least, 0);
    JSON_WRITE_KEY(out, "max");
    amount_write(out, facet->counted.range.most, 0);
    json_write_close(out, '}');
}

static void write_number_range(buffer *out, const asked_facet *facet)
{
    decimal least = 0;
    decimal most = 0;
    size_t numbers = 0;

    for (size_t i = 0; i < facet->counted.count; i++) {
        slice value = facet->counted.values[i].value;
        decimal number;

        if (!value_is_number(value) || !decimal_parse(&number, value))
            continue;
        least = numbers == 0 ? number : MINIMUM(least, number);
        most = numbers == 0 ? number : MAXIMUM(most, number);
        numbers++;
    }
    if (numbers == 0)
        return;
    json_write_key(out, facet->of.name);
    json_write_open(out, '{');
    JSON_WRITE_KEY(out, "min");
    decimal_write(out, (decimal_sum){.low = least}, 0);
    JSON_WRITE_KEY(out, "max");
    decimal_write(out, (decimal_sum){.low = most}, 0);
    json_write_close(out, '}');
}

void algolia_facets_write(buffer *out, const algolia_facets *self, const reading *within)
{
    const asked_facet *end = self->items + self->count;

    if (self->count == 0)
        return;
    JSON_WRITE_KEY(out, "facets");
    json_write_open(out, '{');
    for (const asked_facet *each = self->items; each < end; each++)
        write_counts(out, each, self->listing, within->desk);
    json_write_close(out, '}');
    JSON_WRITE_KEY(out, "facets_stats");
    json_write_open(out, '{');
    for (const asked_facet *each = self->items; each < end; each++) {
        if (has_prices(each))
            write_price_range(out, each);
        else if (asked_facet_has_numbers(each))
            write_number_range(out, each);
    }
    json_write_close(out, '}');
}

/* A hierarchical menu goes by its first level alone. */
void algolia_facets_write_order(buffer *out, const algolia_facets *self)
{
    if (!self->has_wildcard)
        return;
    JSON_WRITE_KEY(out, "facetOrdering");
    json_write_open(out, '{');
    JSON_WRITE_KEY(out, "facets");
    json_write_open(out, '{');
    JSON_WRITE_KEY(out, "order");
    json_write_open(out, '[');
    for (const asked_facet *each = self->items; each < self->items + self->count; each++) {
        if (each->of.level <= 0 && (each->counted.count > 0 || has_prices(each)))
            json_write_string(out, each->of.name);
    }
    json_write_close(out, ']');
    json_write_close(out, '}');
    json_write_close(out, '}');
}
