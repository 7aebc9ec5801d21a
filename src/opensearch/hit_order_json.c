/* The part of hit_order.h that writes queries. */
#include "opensearch/hit_order.h"

#include "opensearch/keyword.h"
#include "opensearch/query_dsl.h"
#include "opensearch/score_plan.h"

#include <math.h>

/* A shared field has no order of its own for any one attribute. Doc values come sorted. */
static const char shared_script[] =
    "String found = params.none;"
    "for (String value : doc['" OFFER_PATH(
        OFFER_OTHERS) "']) {"
                      " if (value.startsWith(params.prefix)) {"
                      "  found = value.substring(params.prefix.length());"
                      "  if (params.first) { break; } } }"
                      "if (!params.availability) { return found; }"
                      "String own = doc['" OFFER_PATH(
                          "availability") "'].value;"
                                          "if (found.startsWith('3') && own != '4preorder') { "
                                          "return '4in_stock'; }"
                                          "return own == '4in_stock' ? '4out_of_stock' : own;";

static slice missing_keyword(const order_level *level)
{
    return level->descending ? SLICE(KEYWORDS_START) : SLICE(KEYWORDS_END);
}

static void open_shared_sort(buffer *out, cluster_search *within, const order_level *level)
{
    const searched_field *of = &level->of;

    dsl(out,
        "{'_script':{'type':'string','script':{'source':$c,"
        "'params':{'prefix':$s,'none':$s,'first':$r,'availability':$r}}",
        shared_script, of->prefix,
        of->is_at_store ? keyword_of(within, FIELD_TYPE_TEXT, SLICE("0")) : missing_keyword(level),
        slice_of(level->descending ? "false" : "true"),
        slice_of(of->which.id == FIELD_AVAILABILITY ? "true" : "false"));
}

void hit_order_write_sort(buffer *out, const hit_order *self, slice among)
{
    dsl(out, "'sort':[");
    for (const order_level *level = self->levels; level < self->levels + self->count; level++) {
        if (level->kind == LEVEL_POINTS) {
            dsl(out, "'_score'");
            continue;
        }
        if (level->kind == LEVEL_DISTANCE)
            dsl(out, "{'_geo_distance':{$c:[$f,$f],'unit':'km'",
                place_field_path(self->within, level->of.which), level->origin->longitude,
                level->origin->latitude);
        else if (level->of.home.is_shared)
            open_shared_sort(out, self->within, level);
        else
            dsl(out, "{$c:{'missing':'_last'",
                level->kind == LEVEL_AMOUNT ? price_field_path(self->within, level->of.which.id)
                                            : level->of.home.path);
        dsl(out, level->descending ? "'order':'desc','mode':'max'" : "'order':'asc','mode':'min'");
        dsl(out, "'nested':{'path':'" DOCUMENT_OFFERS "','filter':$r}}}", among);
    }
    dsl(out, "]");
}

void hit_order_write_after(buffer *out, const hit_order *self, const order_value *key)
{
    dsl(out, "[");
    for (size_t i = 0; i < self->count; i++) {
        const order_level *level = &self->levels[i];
        int64_t last = level->descending ? INT64_MIN : INT64_MAX;

        if (level->kind == LEVEL_POINTS)
            dsl(out, "$f", key[i].real);
        else if (level->kind == LEVEL_AMOUNT)
            dsl(out, "$i", key[i].is_missing ? last : key[i].price);
        else if (key[i].is_missing && !level->of.home.is_shared)
            dsl(out, "null");
        else
            dsl(out, "$s", key[i].is_missing ? missing_keyword(level) : key[i].keyword);
    }
    dsl(out, "]");
}

static void write_points_before(buffer *out, cluster_search *within, const order_value *value,
                                bool takes_equal)
{
    float least = takes_equal ? (float)value->real : nextafterf((float)value->real, INFINITY);

    score_plan_write(out, within, SLICE("{\"match_all\":{}}"), &least);
}

static void write_amounts_before(buffer *out, cluster_search *within, const order_level *level,
                                 const order_value *value, bool takes_equal)
{
    amount_range range = {0, AMOUNT_LIMIT};

    if (!value->is_missing && level->descending)
        range.least = value->price + !takes_equal;
    else if (!value->is_missing)
        range.most = value->price - !takes_equal;
    filter_json_write(out, within,
                      &(filter){FILTER_AMOUNTS, 1, level->of.which, .amounts = &range});
}

static void write_keywords_before(buffer *out, cluster_search *within, const order_level *level,
                                  const order_value *value, bool takes_equal)
{
    keyword_range range = {SLICE(KEYWORDS_START), SLICE(KEYWORDS_END)};

    if (!value->is_missing) {
        keyword_range equal = keyword_range_of(value->keyword, within->pool);

        if (level->descending)
            range.low = takes_equal ? equal.low : equal.high;
        else
            range.high = takes_equal ? equal.high : equal.low;
    }
    filter_json_write_keywords(out, within, &level->of, &range, 1);
}

static void write_places_before(buffer *out, cluster_search *within, const order_level *level,
                                const order_value *value, bool takes_doubtful)
{
    double doubt = takes_doubtful != level->descending ? DISTANCE_DOUBT_KM : -DISTANCE_DOUBT_KM;
    const geo_circle circle = {*level->origin, value->real + doubt};

    dsl(out, "{'bool':{'filter':[{'exists':{'field':$c}}",
        place_field_path(within, level->of.which));
    if (!value->is_missing) {
        dsl(out, level->descending ? DSL_NONE_OF : DSL_ALL_OF);
        if (circle.kilometres > 0)
            filter_json_write(out, within,
                              &(filter){FILTER_NEAR, 0, level->of.which, .circle = &circle});
        else
            dsl(out, DSL_NOTHING);
        dsl(out, DSL_END);
    }
    dsl(out, DSL_END);
}

typedef struct key_limit {
    const hit_order *order;
    const order_value *key;
    bool takes_doubtful;
} key_limit;

/* The offers whose value at this level alone comes before the key's. */
static void write_before(buffer *out, const key_limit *limit, size_t at, bool takes_equal)
{
    cluster_search *within = limit->order->within;
    const order_level *level = &limit->order->levels[at];
    const order_value *value = &limit->key[at];

    if (value->is_missing && takes_equal)
        dsl(out, DSL_EVERYTHING);
    else if (level->kind == LEVEL_POINTS)
        write_points_before(out, within, value, takes_equal);
    else if (level->kind == LEVEL_DISTANCE)
        write_places_before(out, within, level, value, limit->takes_doubtful);
    else if (level->kind == LEVEL_AMOUNT)
        write_amounts_before(out, within, level, value, takes_equal);
    else
        write_keywords_before(out, within, level, value, takes_equal);
}

void hit_order_write_up_to(buffer *out, const hit_order *self, const order_value *key,
                           bool takes_doubtful)
{
    const key_limit limit = {self, key, takes_doubtful};
    size_t last = self->count - 1;

    for (size_t at = 0; at < last; at++) {
        dsl(out, DSL_ANY_OF);
        write_before(out, &limit, at, false);
        dsl(out, DSL_ALL_OF);
        write_before(out, &limit, at, true);
    }
    write_before(out, &limit, last, true);
    for (size_t at = 0; at < last; at++)
        dsl(out, DSL_END DSL_END);
}
