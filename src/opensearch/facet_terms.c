#include "opensearch/facet_terms.h"

#include "opensearch/keyword.h"
#include "opensearch/query_dsl.h"
#include "query/name_index.h"
#include "text/value_key.h"

/* A cluster gives 65,535 buckets at most, and takes patterns of 1,000 characters. */
enum { MOST_SIZE = 30000, LEAST_WIDE_SIZE = 200, WIDENING = 5, SIZE_GROWTH = 16 };
enum { LONGEST_PATTERN = 1000, SEARCHED_SIZE = 2000 };

#define LEVEL_MARK "\x01"

/* The cluster gives the ends of a range as doubles. */
#define EXACT_AMOUNTS_END 9007199254740992.0

typedef VECTOR(slice) keyword_vector;

static void list_named(keyword_vector *out, cluster_search *within, const filter *node)
{
    for (size_t i = 0; node->kind != FILTER_NOT && i < node->count; i++) {
        if (filter_has_operands(node)) {
            list_named(out, within, &node->operands[i]);
        } else if (node->keys[i].low.length > 0) {
            buffer_clear(&within->scratch);
            keyword_write(&within->scratch, node->keys[i].low);
            VECTOR_PUSH(out, cluster_search_keep(within, &within->scratch));
        }
    }
}

static void write_literally(buffer *out, slice text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] > ' ' && !ascii_is_letter(text.data[i]) && !ascii_is_digit(text.data[i]) &&
            (unsigned char)text.data[i] <= '~')
            buffer_append_byte(out, '\\');
        buffer_append_byte(out, text.data[i]);
    }
}

static void choose_levels(facet_terms *self, cluster_search *within, const filter *own)
{
    keyword_vector named = {0};
    buffer *pattern = &within->scratch;

    list_named(&named, within, own);

    slice *parents = ARENA_ARRAY(within->pool, slice, named.count);

    buffer_clear(pattern);
    for (size_t i = 0; i < named.count; i++) {
        parents[i] = named.items[i];
        buffer_append_byte(pattern, i == 0 ? '(' : '|');
        write_literally(pattern, parents[i]);
    }
    buffer_append_string(pattern, named.count > 0 ? ")" LEVEL_MARK : "");
    buffer_append_string(pattern, "[^" LEVEL_MARK "]*");
    self->parents = (slice_list){parents, named.count};
    free(named.items);
}

static bool lists_levels(const facet_terms *self, const cluster_search *within)
{
    return self->of.which.id == FIELD_CATEGORIES && within->query->facet_values == NULL;
}

void facet_terms_prepare(facet_terms *out, cluster_search *within, field which, const filter *own)
{
    size_t limit = MINIMUM(within->query->facet_limit, MOST_SIZE);
    buffer *pattern = &within->scratch;

    *out =
        (facet_terms){searched_field_of(within, which, false), .result.range = PRICE_RANGE_EMPTY};
    buffer_clear(pattern);
    if (which.id == FIELD_CATEGORIES)
        out->of.home = (field_home){.path = OFFER_PATH(OFFER_TREE)};
    if (lists_levels(out, within))
        choose_levels(out, within, own);
    if (out->of.home.is_shared) {
        write_literally(pattern, out->of.prefix);
        buffer_append_string(pattern, "[1-4].*");
    }
    out->size = out->of.home.has_twins ? 2 * limit : limit + out->of.is_at_store;
    if (within->index.shards != 1)
        out->size = MAXIMUM(WIDENING * limit, LEAST_WIDE_SIZE);
    if (within->query->facet_values != NULL || pattern->length > LONGEST_PATTERN)
        out->size = MAXIMUM(out->size, SEARCHED_SIZE);
    out->size = MINIMUM(MAXIMUM(out->size, 1), MOST_SIZE);
    if (pattern->length <= LONGEST_PATTERN)
        out->pattern = cluster_search_keep(within, pattern);
}

/* The values at a store that no keyword stands for. Returns how many. */
static size_t list_unwritten(slice *out, const facet_terms *self, cluster_search *within)
{
    size_t count = 0;

    if (self->of.is_at_store && self->of.which.id == FIELD_STOCK)
        out[count++] = keyword_of(within, FIELD_TYPE_TEXT, SLICE("0"));
    for (availability state = 0; self->of.is_at_store && self->of.which.id == FIELD_AVAILABILITY &&
                                 state <= AVAILABILITY_BACKORDER;
         state++)
        out[count++] = keyword_of(within, FIELD_TYPE_TEXT, availability_name(state));
    return count;
}

/* Several shards could not say how far such a list may be off. */
static bool is_ordered_by_products(const cluster_search *within)
{
    return within->query->by_product && within->index.shards == 1;
}

static void end_buckets(buffer *out, const cluster_search *within)
{
    if (within->query->by_product)
        dsl(out, COUNT_PRODUCTS_DSL);
    dsl(out, "}");
}

void facet_terms_write(buffer *out, const facet_terms *self, cluster_search *within)
{
    slice unwritten[AVAILABILITY_BACKORDER + 1];
    size_t unwritten_count = list_unwritten(unwritten, self, within);

    if (field_type_of(self->of.which.id) == FIELD_TYPE_PRICE) {
        const char *path = price_field_path(within, self->of.which.id);

        dsl(out, "'least':{'min':{'field':$c}},'most':{'max':{'field':$c}}", path, path);
        return;
    }
    if (unwritten_count > 0) {
        dsl(out, "'unwritten':{'filters':{'filters':[");
        for (size_t i = 0; i < unwritten_count; i++) {
            keyword_range range = keyword_range_of(unwritten[i], within->pool);

            filter_json_write_keywords(out, within, &self->of, &range, 1);
        }
        dsl(out, "]}");
        end_buckets(out, within);
    }
    if (self->of.is_at_store && self->of.which.id == FIELD_AVAILABILITY)
        return;
    dsl(out, "'listed':{'terms':{'field':$c,'size':$z,'shard_size':$z", self->of.home.path,
        self->size, self->size);
    dsl(out, "'order':[{$c:'desc'},{'_key':'asc'}]",
        is_ordered_by_products(within) ? "products" : "_count");
    if (within->index.shards != 1)
        dsl(out, "'show_term_doc_count_error':true");
    if (self->pattern.length > 0)
        dsl(out, "'include':$s", self->pattern);
    dsl(out, "}");
    end_buckets(out, within);
}

typedef struct counted_value {
    facet_value counted;
    uint64_t doubt; /* how many more it may have */
} counted_value;

static int compare_counts(const void *left_item, const void *right_item)
{
    const counted_value *left = left_item;
    const counted_value *right = right_item;
    int order = COMPARE(right->counted.count + right->doubt, left->counted.count + left->doubt);

    return order != 0 ? order : slice_compare(left->counted.value, right->counted.value);
}

static bool is_listed_level(const facet_terms *self, slice keyword)
{
    const char *mark = memrchr(keyword.data, VALUE_KEY_LEVEL, keyword.length);

    if (mark == NULL)
        return self->parents.count == 0;
    return slice_list_has(self->parents, slice_first(keyword, (size_t)(mark - keyword.data)));
}

typedef struct named_values {
    const counted_value *all;
    buffer *text;
} named_values;

static slice value_name_at(const void *context, uint32_t number)
{
    const named_values *values = context;

    buffer_clear(values->text);
    keyword_write_value(values->text, values->all[number].counted.value);
    return buffer_slice(values->text);
}

static size_t keep_sought(counted_value *all, size_t count, cluster_search *within)
{
    const name_query *sought = within->query->facet_values;
    size_t kept = 0;

    if (sought == NULL || sought->count == 0)
        return count;

    name_index *names = name_index_new(sought->reader, count, value_name_at,
                                       &(named_values){all, &within->scratch});
    const uint64_t *chosen = name_index_match(names, sought, within->pool);

    for (size_t i = 0; i < count; i++) {
        if (bitset_has(chosen, i))
            all[kept++] = all[i];
    }
    name_index_free(names);
    return kept;
}

static uint64_t doubt_of(const cluster_search *within, const reply *listed)
{
    int64_t bound = reply_integer(reply_at(listed, "doc_count_error_upper_bound"));

    if (within->index.shards == 1)
        return 0;
    return bound >= 0 ? (uint64_t)bound : UINT32_MAX;
}

/* *unlisted is the best that a value outside the list could be. Returns how many there are. */
static size_t gather(counted_value *all, counted_value *unlisted, const facet_terms *self,
                     cluster_search *within, const reply *bucket)
{
    const reply *listed = reply_at(bucket, "listed");
    slice unwritten[AVAILABILITY_BACKORDER + 1];
    slice_list apart = {unwritten, list_unwritten(unwritten, self, within)};
    size_t count = 0;
    size_t at = 0;

    FOR_EACH_REPLY(each, reply_at(bucket, "unwritten.buckets"))
    {
        if (at < apart.count && cluster_count_units(within, each) > 0)
            all[count++] = (counted_value){{unwritten[at], cluster_count_units(within, each)}, 0};
        at++;
    }
    FOR_EACH_REPLY(each, reply_at(listed, "buckets"))
    {
        slice key = reply_string(reply_at(each, "key"), within->pool);
        slice keyword = slice_after(key, self->of.prefix.length);
        uint64_t units = cluster_count_units(within, each);
        uint64_t offers = (uint64_t)reply_integer(reply_at(each, "doc_count"));

        *unlisted = (counted_value){{keyword, is_ordered_by_products(within) ? units : offers},
                                    doubt_of(within, listed)};
        if (slice_starts_with(key, self->of.prefix) && keyword.data[0] != KEYWORD_TWIN &&
            !slice_list_has(apart, keyword) &&
            (!lists_levels(self, within) || is_listed_level(self, keyword)))
            all[count++] = (counted_value){{keyword, units}, doubt_of(within, each)};
    }
    return keep_sought(all, count, within);
}

static void read_range(facet_terms *self, const reply *bucket)
{
    const reply *least = reply_at(bucket, "least.value");
    double most = reply_number(reply_at(bucket, "most.value"));

    self->is_settled = most < EXACT_AMOUNTS_END;
    if (least != NULL && !reply_is(least, "null"))
        self->result.range = (amount_range){(amount)reply_number(least), (amount)most};
}

bool facet_terms_read(facet_terms *self, cluster_search *within, const reply *bucket)
{
    const reply *buckets = reply_at(bucket, "listed.buckets");
    size_t limit = within->query->facet_limit;
    counted_value unlisted = {0};

    if (field_type_of(self->of.which.id) == FIELD_TYPE_PRICE) {
        read_range(self, bucket);
        return false;
    }

    counted_value *all =
        ARENA_ARRAY(within->pool, counted_value,
                    (buckets != NULL ? buckets->count : 0) + AVAILABILITY_BACKORDER + 1);
    size_t count = gather(all, &unlisted, self, within, bucket);
    bool is_whole = reply_integer(reply_at(bucket, "listed.sum_other_doc_count")) == 0;

    memory_sort(all, count, sizeof *all, compare_counts);
    self->result.count = MINIMUM(count, limit);
    self->result.values = ARENA_ARRAY(within->pool, facet_value, self->result.count);
    self->is_settled = is_whole || limit == 0 ||
                       (count >= limit && compare_counts(&all[limit - 1], &unlisted) <= 0);
    for (size_t i = 0; i < self->result.count; i++) {
        self->result.values[i] = all[i].counted;
        self->is_settled &= is_whole || all[i].doubt == 0;
    }
    if (self->is_settled || self->size == MOST_SIZE)
        return false;
    self->size = MINIMUM(MAXIMUM(self->size * SIZE_GROWTH, SEARCHED_SIZE), MOST_SIZE);
    return true;
}
