#include "opensearch/spellings.h"

#include "index/embedded.h"
#include "opensearch/filter_json.h"
#include "opensearch/found_product.h"
#include "opensearch/keyword.h"
#include "opensearch/query_dsl.h"

enum { SAMPLED_PRODUCTS = 20, MOST_PER_REQUEST = 50 };

static slice plain_value(cluster_search *within, slice keyword)
{
    buffer_clear(&within->scratch);
    keyword_write_value(&within->scratch, keyword);
    return cluster_search_keep(within, &within->scratch);
}

/* Borrowed from the search's scratch. */
static slice memo_key(cluster_search *within, field which, slice keyword)
{
    buffer_clear(&within->scratch);
    stored_field_write_name(&within->scratch, which);
    buffer_append_byte(&within->scratch, '=');
    buffer_append(&within->scratch, keyword);
    return buffer_slice(&within->scratch);
}

static bool find_at_hand(const spelling_request *asked, cluster_search *within)
{
    slice keyword = *asked->value;
    bool is_its_own = keyword_is_number(keyword) || asked->which.id == FIELD_AVAILABILITY ||
                      field_type_of(asked->which.id) == FIELD_TYPE_EXACT;

    if (within->query->spares_spellings || (is_its_own && !keyword_is_cut(keyword))) {
        *asked->value = plain_value(within, keyword);
        return true;
    }
    buffer_clear(&within->scratch);
    keyword_write_key(&within->scratch, keyword);
    return (within->embedded != NULL &&
            embedded_find_spelling(asked->value, within->embedded, asked->which,
                                   buffer_slice(&within->scratch), within->pool)) ||
           text_memo_find(asked->value, &within->link->spellings,
                          memo_key(within, asked->which, keyword), within->pool);
}

static void ask_for_sample(const spelling_request *asked, cluster_search *within)
{
    searched_field of = searched_field_of(within, asked->which, true);
    keyword_range range = keyword_range_of(*asked->value, within->pool);
    buffer offers = {0};

    if (asked->which.id == FIELD_CATEGORIES)
        of.home = (field_home){.path = OFFER_PATH(OFFER_TREE)};
    filter_json_write_keywords(&offers, within, &of, &range, 1);
    search_part_begin(within, false);
    dsl(&within->request,
        FOUND_PRODUCTS_DSL ",'track_total_hits':false,'sort':['" DOCUMENT_PRODUCT "']",
        (size_t)SAMPLED_PRODUCTS);
    search_part_write_query(within, buffer_slice(&offers), false, SLICE(""));
    search_part_end(within);
    buffer_free(&offers);
}

typedef struct sample {
    cluster_search *within;
    const spelling_request *asked;
    VECTOR(slice) spellings;
} sample;

static void note_spelling(void *context, slice value)
{
    sample *self = context;
    field_type type = field_type_of(self->asked->which.id);
    const char *mark = type == FIELD_TYPE_CATEGORY ? memrchr(value.data, '>', value.length) : NULL;

    if (slice_equals(keyword_of(self->within, type, value), *self->asked->value))
        VECTOR_PUSH(&self->spellings, arena_copy(self->within->pool, value));
    else if (mark != NULL)
        note_spelling(self, slice_trim(slice_first(value, (size_t)(mark - value.data))));
}

static int compare_spellings(const void *left, const void *right)
{
    return slice_compare(*(const slice *)left, *(const slice *)right);
}

static slice commonest(slice *all, size_t count)
{
    slice best = {0};

    memory_sort(all, count, sizeof *all, compare_spellings);
    for (size_t start = 0, end = 0, most = 0; start < count; start = end) {
        while (end < count && slice_equals(all[end], all[start]))
            end++;
        best = end - start > most ? all[start] : best;
        most = MAXIMUM(most, end - start);
    }
    return best;
}

static status take_sample(const spelling_request *asked, cluster_search *within, const reply *part,
                          error *err)
{
    sample self = {within, .asked = asked};
    status result = STATUS_OK;

    FOR_EACH_REPLY(hit, reply_at(part, "hits.hits"))
    {
        found_product *product;

        if ((result = found_product_read(&product, within, hit, err)) != STATUS_OK)
            break;
        for (size_t i = 0; i < product->count; i++)
            offer_visit_values(&product->offers[i].seen, asked->which, &within->tester.value,
                               note_spelling, &self);
    }
    if (self.spellings.count > 0) {
        slice best = commonest(self.spellings.items, self.spellings.count);

        text_memo_add(&within->link->spellings, memo_key(within, asked->which, *asked->value),
                      best);
        *asked->value = best;
    } else {
        *asked->value = plain_value(within, *asked->value);
    }
    free(self.spellings.items);
    return result;
}

status spellings_find(spelling_requests *asked, cluster_search *within, error *err)
{
    status result = STATUS_OK;

    for (size_t next = 0; result == STATUS_OK && next < asked->count;) {
        const spelling_request *sampled[MOST_PER_REQUEST];
        const reply **parts = NULL;
        size_t count = 0;

        for (; next < asked->count && count < MOST_PER_REQUEST; next++) {
            if (find_at_hand(&asked->items[next], within))
                continue;
            sampled[count++] = &asked->items[next];
            ask_for_sample(&asked->items[next], within);
        }
        if (count > 0)
            result = search_parts_send(&parts, within, err);
        for (size_t i = 0; result == STATUS_OK && i < count; i++)
            result = take_sample(sampled[i], within, parts[i], err);
    }
    free(asked->items);
    return result;
}
