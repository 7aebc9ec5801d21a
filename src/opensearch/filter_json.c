#include "opensearch/filter_json.h"

#include "model/location_stock.h"
#include "opensearch/keyword.h"
#include "opensearch/query_dsl.h"
#include "text/value_key.h"

/* The cluster rounds a place to about a centimetre. */
#define ROUNDING_KM 0.00002

#define PAST_THE_KEY "\x01"
#define PAST_ITS_SUBTREE "\x02"

/* The cluster may also try it on products, which have no such field. */
static const char share_script[] = "def keys = doc['" OFFER_PATH(
    OFFER_SLICE) "'];"
                 "return keys.size() > 0 && Long.remainderUnsigned(keys.value, params.count) == "
                 "params.share;";

searched_field searched_field_of(cluster_search *self, field which, bool ignores_location)
{
    searched_field made = {which, field_home_of(self->index.layout, which),
                           .is_at_store = !ignores_location && self->query->location.length > 0 &&
                                          location_decides(which.id)};

    buffer_clear(&self->scratch);
    if (made.is_at_store) {
        made.home = (field_home){OFFER_PATH(OFFER_OTHERS), .is_shared = true};
        offer_write_store_prefix(&self->scratch, self->query->location);
    } else if (made.home.is_shared) {
        offer_write_attribute_prefix(&self->scratch, which.name);
    }
    made.prefix = cluster_search_keep(self, &self->scratch);
    return made;
}

static slice joined(slice first, slice second, arena *pool)
{
    if (first.length == 0)
        return second;

    char *bytes = ARENA_ARRAY(pool, char, first.length + second.length);

    memcpy(mempcpy(bytes, first.data, first.length), second.data, second.length);
    return (slice){bytes, first.length + second.length};
}

keyword_range keyword_range_of(slice keyword, arena *pool)
{
    return (keyword_range){keyword, joined(keyword, SLICE(PAST_THE_KEY), pool)};
}

static slice keyword_of_key(cluster_search *self, slice key)
{
    buffer_clear(&self->scratch);
    keyword_write(&self->scratch, key);
    return cluster_search_keep(self, &self->scratch);
}

slice keyword_of(cluster_search *self, field_type type, slice value)
{
    buffer_clear(&self->tester.key);
    value_key_write(&self->tester.key, type, value);
    return keyword_of_key(self, buffer_slice(&self->tester.key));
}

static bool is_followed_by(slice low, slice high, const char *ending)
{
    return slice_starts_with(high, low) && slice_is(slice_after(high, low.length), ending);
}

static bool is_one_keyword(keyword_range range)
{
    return is_followed_by(range.low, range.high, PAST_THE_KEY);
}

static void write_ranges(buffer *out, cluster_search *self, const searched_field *of,
                         const keyword_range *ranges, size_t count)
{
    size_t single_count = 0;

    for (size_t i = 0; i < count; i++)
        single_count += is_one_keyword(ranges[i]);

    size_t clause_count = count - single_count + (single_count > 0);

    if (clause_count != 1)
        dsl(out, clause_count == 0 ? DSL_NOTHING : DSL_ANY_OF);
    if (single_count > 0)
        dsl(out, single_count == 1 ? "{'term':{$c:" : "{'terms':{$c:[", of->home.path);
    for (size_t i = 0; i < count; i++) {
        if (is_one_keyword(ranges[i]))
            dsl(out, "$s", joined(of->prefix, ranges[i].low, self->pool));
    }
    if (single_count > 0)
        dsl(out, single_count == 1 ? "}}" : "]}}");
    for (size_t i = 0; i < count; i++) {
        if (!is_one_keyword(ranges[i]))
            dsl(out, "{'range':{$c:{'gte':$s,'lt':$s}}}", of->home.path,
                joined(of->prefix, ranges[i].low, self->pool),
                joined(of->prefix, ranges[i].high, self->pool));
    }
    if (clause_count > 1)
        dsl(out, DSL_END);
}

static bool ranges_have(const keyword_range *ranges, size_t count, slice keyword)
{
    for (size_t i = 0; i < count; i++) {
        if (slice_compare(keyword, ranges[i].low) >= 0 &&
            slice_compare(keyword, ranges[i].high) < 0)
            return true;
    }
    return false;
}

/* An offer that does not name the store has none there. */
static void write_store_stock(buffer *out, cluster_search *self, const searched_field *of,
                              const keyword_range *ranges, size_t count)
{
    dsl(out, DSL_ANY_OF);
    write_ranges(out, self, of, ranges, count);
    if (ranges_have(ranges, count, keyword_of(self, FIELD_TYPE_TEXT, SLICE("0")))) {
        dsl(out, DSL_NONE_OF);
        write_ranges(out, self, of, &(keyword_range){SLICE(KEYWORDS_START), SLICE(KEYWORDS_END)},
                     1);
        dsl(out, DSL_END);
    }
    dsl(out, DSL_END);
}

/* Of the offers that the store has some of, and then of the others: their own availabilities that
 * make one in the ranges. */
static void write_store_availability(buffer *out, cluster_search *self, const searched_field *of,
                                     const keyword_range *ranges, size_t count)
{
    const keyword_range positive = {SLICE("3"), SLICE("4")};

    dsl(out, DSL_ANY_OF);
    for (int64_t stock = 1; stock >= 0; stock--) {
        dsl(out, DSL_ALL_OF "{'terms':{'" OFFER_PATH("availability") "':[");
        for (availability own = 0; own <= AVAILABILITY_BACKORDER; own++) {
            slice there = availability_name(location_availability(own, stock));

            if (ranges_have(ranges, count, keyword_of(self, FIELD_TYPE_TEXT, there)))
                dsl(out, "$s", keyword_of(self, FIELD_TYPE_TEXT, availability_name(own)));
        }
        dsl(out, stock > 0 ? "]}}," DSL_ALL_OF : "]}}," DSL_NONE_OF);
        write_ranges(out, self, of, &positive, 1);
        dsl(out, DSL_END DSL_END);
    }
    dsl(out, DSL_END);
}

void filter_json_write_keywords(buffer *out, cluster_search *self, const searched_field *of,
                                const keyword_range *ranges, size_t count)
{
    if (!of->is_at_store)
        write_ranges(out, self, of, ranges, count);
    else if (of->which.id == FIELD_STOCK)
        write_store_stock(out, self, of, ranges, count);
    else
        write_store_availability(out, self, of, ranges, count);
}

static void write_values(buffer *out, cluster_search *self, const filter *node,
                         bool ignores_location)
{
    searched_field of = searched_field_of(self, node->which, ignores_location);
    keyword_range *ranges = ARENA_ARRAY(self->pool, keyword_range, node->count);

    if (node->which.id == FIELD_CATEGORIES)
        of.home = (field_home){.path = OFFER_PATH(OFFER_TREE)};
    for (size_t i = 0; i < node->count; i++) {
        key_range keys = node->keys[i];
        slice low = keyword_of_key(self, keys.low);

        if (is_followed_by(keys.low, keys.high, PAST_THE_KEY) ||
            (node->which.id == FIELD_CATEGORIES &&
             is_followed_by(keys.low, keys.high, PAST_ITS_SUBTREE)))
            ranges[i] = keyword_range_of(low, self->pool);
        else
            ranges[i] = (keyword_range){low, keyword_of_key(self, keys.high)};
    }
    filter_json_write_keywords(out, self, &of, ranges, node->count);
}

const char *price_field_path(cluster_search *self, field_id id)
{
    return arena_printf(self->pool, OFFER_PATH("%s%zu"), offer_price_field(id),
                        self->channel_number);
}

const char *place_field_path(cluster_search *self, field which)
{
    uint32_t number;

    return string_table_find(&number, &self->index.layout->places, which.name)
               ? arena_printf(self->pool, OFFER_PATH(OFFER_PLACE "%u"), number)
               : NULL;
}

static void write_amounts(buffer *out, cluster_search *self, const filter *node)
{
    const char *path = price_field_path(self, node->which.id);
    bool are_single = true;

    for (size_t i = 0; i < node->count; i++)
        are_single &= node->amounts[i].least == node->amounts[i].most;
    dsl(out, are_single ? "{'terms':{$c:[" : DSL_ANY_OF, path);
    for (const amount_range *each = node->amounts; each < node->amounts + node->count; each++) {
        if (are_single)
            dsl(out, "$i", each->least);
        else
            dsl(out, "{'range':{$c:{'gte':$i,'lte':$i}}}", path, each->least, each->most);
    }
    dsl(out, DSL_END);
}

static void write_circle(buffer *out, cluster_search *self, const filter *node)
{
    const char *path = place_field_path(self, node->which);
    const geo_circle *circle = node->circle;

    if (path == NULL)
        dsl(out, DSL_NOTHING);
    else
        dsl(out, "{'geo_distance':{'distance':'$fkm',$c:[$f,$f]}}",
            circle->kilometres + ROUNDING_KM, path, circle->centre.longitude,
            circle->centre.latitude);
}

static void write_node(buffer *out, cluster_search *self, const filter *node,
                       bool ignores_location);

static void write_operands(buffer *out, cluster_search *self, const filter *node,
                           bool ignores_location)
{
    static const char *const openings[] = {
        [FILTER_AND] = DSL_ALL_OF, [FILTER_OR] = DSL_ANY_OF, [FILTER_NOT] = DSL_NONE_OF};

    if (node->count == 0) {
        dsl(out, node->kind == FILTER_OR ? DSL_NOTHING : DSL_EVERYTHING);
    } else if (node->count == 1 && node->kind != FILTER_NOT) {
        write_node(out, self, node->operands, ignores_location);
    } else {
        dsl(out, openings[node->kind]);
        for (size_t i = 0; i < node->count; i++)
            write_node(out, self, &node->operands[i], ignores_location);
        dsl(out, DSL_END);
    }
}

static void write_node(buffer *out, cluster_search *self, const filter *node, bool ignores_location)
{
    ignores_location |= node->ignores_location;
    switch (node->kind) {
    case FILTER_VALUES:
        write_values(out, self, node, ignores_location);
        break;
    case FILTER_AMOUNTS:
        write_amounts(out, self, node);
        break;
    case FILTER_NEAR:
        write_circle(out, self, node);
        break;
    case FILTER_PRODUCT:
        buffer_clear(&self->scratch);
        product_key_write(&self->scratch, node->product);
        dsl(out, "{'term':{'" OFFER_PATH(OFFER_PRODUCT) "':$s}}", buffer_slice(&self->scratch));
        break;
    case FILTER_SHARE:
        dsl(out, "{'script':{'script':{'source':$c,'params':{'count':$z,'share':$z}}}}",
            share_script, node->count, node->share);
        break;
    default:
        write_operands(out, self, node, ignores_location);
    }
}

void filter_json_write(buffer *out, cluster_search *self, const filter *node)
{
    write_node(out, self, node, false);
}
