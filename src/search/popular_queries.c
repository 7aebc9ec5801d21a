#include "search/popular_queries.h"

#include "base/bitset.h"
#include "base/json_check.h"
#include "search/search_request.h"
#include "text/unicode.h"

enum { MOST_POPULAR_QUERIES = 100000 };

#define SETTING SEARCH_SECTION ".popular_queries"

typedef struct ranked_query {
    popular_query given;
    size_t arrival;
} ranked_query;

struct popular_queries {
    ranked_query *items; /* the heaviest first */
    size_t count;
    name_index *index;
    arena pool;
};

static int compare_weights(const void *left_item, const void *right_item)
{
    const ranked_query *left = left_item;
    const ranked_query *right = right_item;
    int order = COMPARE(right->given.weight, left->given.weight);

    return order != 0 ? order : COMPARE(left->arrival, right->arrival);
}

static slice text_of(const void *self, uint32_t number)
{
    return ((const popular_queries *)self)->items[number].given.text;
}

popular_queries *popular_queries_new(const popular_query *items, size_t count,
                                     const char *language_code)
{
    popular_queries *self = NEW(popular_queries);
    analyzer *reader = analyzer_new(language_code);
    string_table distinct = {0};
    buffer key = {0};

    self->items = ARENA_ARRAY(&self->pool, ranked_query, count);
    for (size_t i = 0; i < count; i++) {
        slice text = slice_trim(items[i].text);

        buffer_clear(&key);
        unicode_fold_case(&key, text);

        uint32_t number = string_table_add(&distinct, buffer_slice(&key));

        if (number == self->count)
            self->items[self->count++] = (ranked_query){{arena_copy(&self->pool, text), 0}, i};
        self->items[number].given.weight += items[i].weight;
    }
    memory_sort(self->items, self->count, sizeof(ranked_query), compare_weights);
    self->index = name_index_new(reader, self->count, text_of, self);
    buffer_free(&key);
    string_table_free(&distinct);
    analyzer_free(reader);
    return self;
}

void popular_queries_free(popular_queries *self)
{
    if (self == NULL)
        return;
    name_index_free(self->index);
    arena_free(&self->pool);
    free(self);
}

static status read_entry(popular_query *out, json_object *entry, const char *path, error *err)
{
    static const json_rule members[] = {
        {"q", RULE_TEXT, .is_required = true},
        {"weight", .kind = RULE_NUMBER},
        {0},
    };
    bool is_object = json_object_is_type(entry, json_type_object);
    status result = is_object ? json_check_members(entry, members, path, err)
                              : json_check(entry, &(json_rule){.kind = RULE_TEXT}, path, err);
    json_object *weight = is_object ? json_member(entry, "weight") : NULL;

    if (result != STATUS_OK)
        return result;
    *out = (popular_query){slice_trim(json_slice(is_object ? json_member(entry, "q") : entry)),
                           weight != NULL ? json_object_get_double(weight) : 1};
    if (out->text.length == 0 || out->text.length > QUERY_MAX_BYTES)
        return error_set(err, STATUS_INVALID,
                         "%s: write a query of 1 to %d bytes, alone or as {q: shoes, weight: 5}",
                         path, QUERY_MAX_BYTES);
    if (out->weight < 0)
        return error_set(err, STATUS_INVALID, "%s.weight: a weight is zero or more", path);
    return STATUS_OK;
}

status popular_queries_compile(popular_queries **out, json_object *listed,
                               const char *language_code, error *err)
{
    size_t count = json_length(listed);
    arena pool = {0};
    status result = STATUS_OK;

    *out = NULL;
    if (count > MOST_POPULAR_QUERIES)
        return error_set(err, STATUS_INVALID, SETTING ": there are over %d; keep the commonest",
                         MOST_POPULAR_QUERIES);

    popular_query *items = ARENA_ARRAY(&pool, popular_query, count);

    for (size_t i = 0; result == STATUS_OK && i < count; i++)
        result = read_entry(&items[i], json_object_array_get_idx(listed, i),
                            arena_printf(&pool, SETTING "[%zu]", i), err);
    if (result == STATUS_OK)
        *out = popular_queries_new(items, count, language_code);
    arena_free(&pool);
    return result;
}

slice_list popular_queries_match(const popular_queries *self, const name_query *query, size_t most,
                                 arena *pool)
{
    const uint64_t *matched = name_index_match(self->index, query, pool);
    slice *texts = ARENA_ARRAY(pool, slice, most);
    size_t count = 0;

    FOR_EACH_BIT (number, matched, bitset_words(self->count)) {
        if (count == most)
            break;
        texts[count++] = self->items[number].given.text;
    }
    return (slice_list){texts, count};
}

lexicon_list popular_queries_lexicons(const popular_queries *self)
{
    return name_index_lexicons(self->index);
}
