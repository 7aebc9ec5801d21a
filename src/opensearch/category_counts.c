#include "opensearch/category_counts.h"

#include "opensearch/facet_terms.h"
#include "opensearch/keyword.h"
#include "opensearch/query_dsl.h"
#include "opensearch/spellings.h"
#include "query/category_census.h"
#include "query/made_census.h"
#include "text/value_key.h"

/* With its brands, a part stays below the cluster's limit of 65,535 buckets. Brands are exact
 * unless one shard has more of them than this in one category. */
enum { CATEGORIES_PER_PART = 1500, BRANDS_PER_SHARD = 10000, PARTITION_GROWTH = 4 };
enum { MOST_PARTITIONS = 1024 };

typedef struct found_category {
    slice key;
    slice path; /* a keyword until it is spelled, as are the brands */
    uint32_t products;
    amount_range prices;
    facet_value *brands;
    size_t brand_count;
} found_category;

/* A region is the categories that the same local conditions bear on. It is named after the highest
 * of them, and that of the roots has the empty key. */
typedef struct counting {
    cluster_search *within;
    const census_request *wanted;
    VECTOR(found_category) found;
} counting;

static bool is_at_or_below(slice key, slice above)
{
    return slice_starts_with(key, above) &&
           (key.length == above.length || key.data[above.length] == VALUE_KEY_LEVEL);
}

static slice region_of(const census_request *wanted, slice key)
{
    slice region = SLICE("");

    for (size_t i = 0; i < wanted->local_count; i++) {
        slice above = wanted->locals[i].category_key;

        region = above.length > region.length && is_at_or_below(key, above) ? above : region;
    }
    return region;
}

static slice offers_of(const counting *self, slice region)
{
    buffer query = {0};

    dsl(&query, DSL_ALL_OF "$r", self->within->wanted);
    for (size_t i = 0; i < self->wanted->local_count; i++) {
        if (is_at_or_below(region, self->wanted->locals[i].category_key))
            filter_json_write(&query, self->within, &self->wanted->locals[i].condition);
    }
    if (region.length > 0) {
        buffer_clear(&self->within->scratch);
        keyword_write(&self->within->scratch, region);
        dsl(&query, "{'term':{'" OFFER_PATH(OFFER_TREE) "':$s}}",
            buffer_slice(&self->within->scratch));
    }
    dsl(&query, DSL_END);

    slice kept = cluster_search_keep(self->within, &query);

    buffer_free(&query);
    return kept;
}

static void ask(cluster_search *within, slice offers, size_t partition, size_t partitions)
{
    const char *price = price_field_path(within, FIELD_PRICE);
    field_home brand = field_home_of(within->index.layout, field_builtin(FIELD_BRAND));
    buffer *out = &within->request;

    search_part_begin(within, true);
    search_part_write_query(within, offers, false, SLICE(""));
    dsl(out,
        "'track_total_hits':false,'aggs':{'offers':{'nested':{'path':'" DOCUMENT_OFFERS "'},"
        "'aggs':{'found':{'filter':$r,'aggs':{'tree':{",
        offers);
    dsl(out,
        "'terms':{'field':'" OFFER_PATH(
            OFFER_TREE) "','size':$z,'shard_size':$z,"
                        "'order':{'_key':'asc'},'include':{'partition':$z,'num_partitions':$z}}",
        (size_t)CATEGORIES_PER_PART, (size_t)CATEGORIES_PER_PART, partition, partitions);
    dsl(out,
        "'aggs':{'products':{'reverse_nested':{}},'least':{'min':{'field':$c}},"
        "'most':{'max':{'field':$c}}",
        price, price);
    dsl(out,
        "'brands':{'terms':{'field':$c,'size':$z,'shard_size':$z,"
        "'order':[{'products':'desc'},{'_key':'asc'}]}," COUNT_PRODUCTS_DSL "}}}}}}}}",
        brand.path, (size_t)CENSUS_MOST_BRANDS * (brand.has_twins ? 2 : 1),
        (size_t)BRANDS_PER_SHARD);
    search_part_end(within);
}

static uint32_t products_of(const reply *bucket)
{
    return (uint32_t)reply_integer(reply_at(bucket, "products.doc_count"));
}

static void take_category(counting *self, slice region, const reply *bucket)
{
    cluster_search *within = self->within;
    const reply *least = reply_at(bucket, "least.value");
    found_category found = {.path = reply_string(reply_at(bucket, "key"), within->pool),
                            .products = products_of(bucket),
                            .prices = PRICE_RANGE_EMPTY,
                            .brands = ARENA_ARRAY(within->pool, facet_value, CENSUS_MOST_BRANDS)};

    buffer_clear(&within->scratch);
    keyword_write_key(&within->scratch, found.path);
    found.key = cluster_search_keep(within, &within->scratch);
    if (!slice_equals(region_of(self->wanted, found.key), region))
        return;
    if (least != NULL && !reply_is(least, "null"))
        found.prices = (amount_range){(amount)reply_number(least),
                                      (amount)reply_number(reply_at(bucket, "most.value"))};
    FOR_EACH_REPLY(each, reply_at(bucket, "brands.buckets"))
    {
        slice keyword = reply_string(reply_at(each, "key"), within->pool);

        if (keyword.length > 0 && keyword.data[0] != KEYWORD_TWIN &&
            found.brand_count < CENSUS_MOST_BRANDS)
            found.brands[found.brand_count++] = (facet_value){keyword, products_of(each)};
    }
    VECTOR_PUSH(&self->found, found);
}

/* It starts again with more partitions whenever one has too many categories. */
static status count_region(counting *self, slice region, error *err)
{
    slice offers = offers_of(self, region);
    size_t before = self->found.count;

    for (size_t partition = 0, partitions = 1; partition < partitions;) {
        const reply **parts;

        ask(self->within, offers, partition++, partitions);

        status result = search_parts_send(&parts, self->within, err);

        if (result != STATUS_OK)
            return result;

        const reply *tree = reply_at(parts[0], "aggregations.offers.found.tree");

        FOR_EACH_REPLY(each, reply_at(tree, "buckets"))
        {
            take_category(self, region, each);
        }
        if (reply_integer(reply_at(tree, "sum_other_doc_count")) == 0)
            continue;
        if (partitions == MOST_PARTITIONS)
            return error_set(err, STATUS_TOO_LARGE,
                             "there are too many categories to count here; ask the primary");
        self->found.count = before;
        partitions *= PARTITION_GROWTH;
        partition = 0;
    }
    return STATUS_OK;
}

static status spell(counting *self, error *err)
{
    spelling_requests paths = {0};
    spelling_requests brands = {0};
    string_table distinct = {0};
    slice *spelled = ARENA_ARRAY(self->within->pool, slice, self->found.count * CENSUS_MOST_BRANDS);
    uint32_t number;

    for (size_t i = 0; i < self->found.count; i++) {
        found_category *found = &self->found.items[i];

        VECTOR_PUSH(&paths, (spelling_request){field_builtin(FIELD_CATEGORIES), &found->path});
        for (size_t at = 0; at < found->brand_count; at++) {
            if ((number = string_table_add(&distinct, found->brands[at].value)) < brands.count)
                continue;
            spelled[number] = found->brands[at].value;
            VECTOR_PUSH(&brands, (spelling_request){field_builtin(FIELD_BRAND), &spelled[number]});
        }
    }

    status result = spellings_find(&paths, self->within, err);

    if (result == STATUS_OK)
        result = spellings_find(&brands, self->within, err);
    else
        free(brands.items);
    for (size_t i = 0; i < self->found.count; i++) {
        for (size_t at = 0; at < self->found.items[i].brand_count; at++) {
            slice *brand = &self->found.items[i].brands[at].value;

            *brand = spelled[string_table_add(&distinct, *brand)];
        }
    }
    string_table_free(&distinct);
    return result;
}

static int compare_keys(const void *left, const void *right)
{
    return slice_compare(((const found_category *)left)->key, ((const found_category *)right)->key);
}

static void add_to_census(category_census *census, const found_category *found)
{
    const char *mark = memrchr(found->path.data, '>', found->path.length);
    size_t skipped = mark != NULL ? (size_t)(mark - found->path.data) + 1 : 0;
    const value_name named = {found->key, slice_trim(slice_after(found->path, skipped))};

    if (!made_census_add(census, named, found->products, found->prices))
        return;
    for (size_t i = 0; i < found->brand_count; i++)
        made_census_add_brand(census, found->brands[i].value, (uint32_t)found->brands[i].count);
}

status category_counts_run(cluster_search *within, error *err)
{
    counting self = {within, .wanted = within->query->census};
    category_census *made = made_census_new(SLICE(""));
    string_table regions = {0};
    status result = STATUS_OK;

    string_table_add(&regions, SLICE(""));
    for (size_t i = 0; i < self.wanted->local_count; i++)
        string_table_add(&regions, self.wanted->locals[i].category_key);
    for (size_t i = 0; result == STATUS_OK && i < string_table_count(&regions); i++)
        result = count_region(&self, string_table_get(&regions, i), err);
    memory_sort(self.found.items, self.found.count, sizeof(found_category), compare_keys);
    if (result == STATUS_OK)
        result = spell(&self, err);
    for (size_t i = 0; result == STATUS_OK && i < self.found.count; i++)
        add_to_census(made, &self.found.items[i]);
    string_table_free(&regions);
    free(self.found.items);
    return made_census_keep(self.wanted->kept, made, result);
}
