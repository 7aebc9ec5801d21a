#include "search/result_json.h"

#include "base/json_writer.h"
#include "search/highlight.h"
#include "search/hit_reader.h"
#include "search/related.h"
#include "search/score_json.h"

enum { PERCENT_DECIMALS = 2 };

void price_range_write(buffer *out, amount_range range, int decimals)
{
    json_write_open(out, '{');
    JSON_WRITE_KEY(out, "min");
    amount_write_json(out, range.least, decimals);
    JSON_WRITE_KEY(out, "max");
    amount_write_json(out, range.most, decimals);
    json_write_close(out, '}');
}

void product_id_write(buffer *out, product_key key)
{
    json_write_open(out, '"');
    product_key_write(out, key);
    json_write_close(out, '"');
}

static void write_variants(buffer *out, const search_request *request, const engine_hit *hit)
{
    JSON_WRITE_KEY(out, "variants");
    json_write_open(out, '{');
    for (size_t i = 0; i < request->query.variants.count; i++) {
        json_write_key(out, request->variant_names[i]);
        json_write_open(out, '[');
        for (size_t at = 0; at < hit->variants[i].count; at++) {
            json_write_open(out, '{');
            JSON_WRITE_KEY(out, "value");
            json_write_string(out, hit->variants[i].items[at].value);
            JSON_WRITE_KEY(out, "availability");
            json_write_string(out, availability_name(hit->variants[i].items[at].availability));
            json_write_close(out, '}');
        }
        json_write_close(out, ']');
    }
    json_write_close(out, '}');
}

static void write_product(buffer *out, const reading *within, const search_request *request,
                          const engine_hit *hit)
{
    JSON_WRITE_KEY(out, "product");
    product_id_write(out, hit->product);
    JSON_WRITE_KEY(out, "offers");
    json_write_integer(out, (int64_t)hit->offers);
    JSON_WRITE_KEY(out, "price_range");
    price_range_write(out, hit->price_range, within->prices->decimals);
    if (request->query.variants.count > 0)
        write_variants(out, request, hit);
}

static void write_pin(buffer *out, const search_request *request, size_t number)
{
    if (request->notes.is_pinned != NULL && request->notes.is_pinned[number]) {
        JSON_WRITE_KEY(out, "pinned");
        json_write_raw(out, SLICE("true"));
    }
}

status hits_write(buffer *out, reading *within, const search_request *request,
                  const engine_result *found, bool as_hits, error *err)
{
    match_finder *finder = NULL;
    hit_reader reader;
    status result = STATUS_OK;

    hit_reader_start(&reader, within->view, within->desk->reader, found);
    if (request->highlighted.count > 0)
        finder =
            match_finder_new(reading_analyzer(within), &request->query.text, &within->desk->pool);
    json_write_open(out, '[');
    for (size_t i = 0; i < found->hit_count; i++) {
        const engine_hit *hit = &found->hits[i];
        shown_offer shown;
        offer item;

        if ((result = hit_reader_read(&item, &reader, i, err)) != STATUS_OK)
            break;
        reading_show(&shown, within, &item, &hit->prices);

        size_t start = offer_write_open(out, &shown, &request->fields);

        if (as_hits && shown.as_record == NULL)
            write_product(out, within, request, hit);
        nearness_write(out, &request->near, &item);
        if (as_hits)
            explanation_write(out, within, &request->query, hit);
        if (finder != NULL || request->extension.write != NULL)
            reading_mark_private(&item, within);
        if (finder != NULL)
            highlight_write(out, finder, &item, request->highlighted);
        if (request->extension.write != NULL)
            request->extension.write(out, request->extension.context, &item);
        write_pin(out, request, i);
        if ((result = related_write(out, within, &shown, &request->fields, err)) != STATUS_OK)
            break;
        offer_write_close(out, start, &request->fields);
    }
    json_write_close(out, ']');
    match_finder_free(finder);
    return result == STATUS_NOT_FOUND ? STATUS_CORRUPT : result;
}

static void write_counts(buffer *out, const facet_result *facet)
{
    json_write_open(out, '[');
    for (size_t i = 0; i < facet->count; i++) {
        json_write_open(out, '{');
        JSON_WRITE_KEY(out, "value");
        json_write_string(out, facet->values[i].value);
        JSON_WRITE_KEY(out, "count");
        json_write_integer(out, (int64_t)facet->values[i].count);
        json_write_close(out, '}');
    }
    json_write_close(out, ']');
}

void facets_write(buffer *out, const reading *within, const search_request *request,
                  const engine_result *found)
{
    json_write_open(out, '{');
    for (size_t i = 0; i < request->query.facets.count; i++) {
        field_id id = request->query.facets.items[i].id;

        json_write_key(out, request->facet_names[i]);
        if (field_type_of(id) == FIELD_TYPE_PRICE)
            price_range_write(out, found->facets[i].range,
                              id == FIELD_DISCOUNT_PERCENT ? PERCENT_DECIMALS
                                                           : within->prices->decimals);
        else
            write_counts(out, &found->facets[i]);
    }
    json_write_close(out, '}');
}
