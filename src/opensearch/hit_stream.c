#include "opensearch/hit_stream.h"

#include "base/clock.h"
#include "opensearch/query_dsl.h"
#include "opensearch/score_plan.h"

enum { MOST_PER_ROUND = 1250, LEAST_AFTER_FIRST = 100, MOST_ROUNDS = 100, SPARE_ONE_IN = 8 };

/* Longer than the embedded engine's positions are, with what follows it. */
#define POSITION_MARK SLICE("of a cluster")

bool hit_stream_made(slice position)
{
    return slice_starts_with(position, POSITION_MARK);
}

status hit_stream_start(hit_stream *out, cluster_search *within, error *err)
{
    const engine_query *query = within->query;
    unpacker from = {.rest = slice_after(query->after, POSITION_MARK.length)};

    *out = (hit_stream){
        .wanted = query->offset + query->limit, .is_done = query->limit == 0, .is_clean_cut = true};
    hit_order_prepare(&out->order, within);
    if (query->after.length == 0)
        return STATUS_OK;
    out->began_at = unpack_integer(&from);
    out->is_clean_cut = unpack_integer(&from) != 0;
    out->after = hit_order_unpack(&out->order, &from);
    if (!hit_stream_made(query->after) || from.is_damaged || from.rest.length > 0)
        return error_set(err, STATUS_EXPIRED, "the cursor is from another index; search again");
    return STATUS_OK;
}

void hit_stream_free(hit_stream *self)
{
    string_table_free(&self->seen);
    free(self->best.items);
    free(self->spans.items);
}

static bool has_more_than_wanted(const hit_stream *self)
{
    return self->best.count > self->wanted;
}

/* The offers that may yet be on the page. */
static slice hopeful_offers(hit_stream *self, buffer *text)
{
    cluster_search *within = self->order.within;
    bool skips_offers = !self->is_clean_cut && !within->query->by_product;

    if (!skips_offers && !has_more_than_wanted(self))
        return within->wanted;
    dsl(text, DSL_ALL_OF "$r", within->wanted);
    if (skips_offers) {
        dsl(text, DSL_NONE_OF);
        hit_order_write_up_to(text, &self->order, self->after, false);
        dsl(text, DSL_END);
    }
    if (has_more_than_wanted(self)) {
        hit_order_write_up_to(text, &self->order, self->best.items[self->wanted - 1].key, true);
        self->is_capped = true;
    }
    dsl(text, DSL_END);
    return cluster_search_keep(within, text);
}

static slice earlier_products(const hit_stream *self, buffer *text)
{
    cluster_search *within = self->order.within;

    if (self->is_clean_cut || !within->query->by_product)
        return SLICE("");
    dsl(text, "{'nested':{'path':'" DOCUMENT_OFFERS "','query':" DSL_ALL_OF "$r", within->wanted);
    hit_order_write_up_to(text, &self->order, self->after, false);
    dsl(text, DSL_END "}}");
    return cluster_search_keep(within, text);
}

void hit_stream_ask(hit_stream *self)
{
    cluster_search *within = self->order.within;
    buffer *out = &within->request;
    buffer text = {0};
    slice hopeful = hopeful_offers(self, &text);
    slice earlier = earlier_products(self, &text);

    self->asked = self->rounds == 0 ? self->wanted + self->wanted / SPARE_ONE_IN + 2
                                    : MAXIMUM(2 * self->asked, LEAST_AFTER_FIRST);
    self->asked = MINIMUM(self->asked, MOST_PER_ROUND);
    self->part = search_part_begin(within, false);

    /* Unless it has to count, OpenSearch tries to skip products by a nested sort's field, which
     * fails: https://github.com/opensearch-project/OpenSearch/issues/17140 */
    dsl(out, FOUND_PRODUCTS_DSL ",'track_total_hits':$r", self->asked,
        slice_of(self->order.levels->kind == LEVEL_POINTS ? "false" : "true"));
    if (within->scores != NULL)
        score_plan_write(&text, within, hopeful, NULL);
    search_part_write_query(within, within->scores != NULL ? buffer_slice(&text) : hopeful,
                            within->scores != NULL, earlier);
    hit_order_write_sort(out, &self->order, hopeful);
    if (self->resume.length > 0) {
        dsl(out, "'search_after':$r", self->resume);
    } else if (self->after != NULL && self->is_clean_cut) {
        dsl(out, "'search_after':");
        hit_order_write_after(out, &self->order, self->after);
    }
    search_part_end(within);
    buffer_free(&text);
}

static bool precedes(const hit_stream *self, const order_value *left, const order_value *right)
{
    return hit_order_compare(&self->order, left, right) < 0;
}

static void consider(hit_stream *self, ranked_offer hit)
{
    if (self->after == NULL || precedes(self, self->after, hit.key))
        VECTOR_PUSH(&self->best, hit);
}

static void rank_offers(hit_stream *self, const found_product *product, const order_value *bound)
{
    bool by_product = self->order.within->query->by_product;
    ranked_offer first = {0};
    const order_value *last = NULL;

    for (const found_offer *item = product->offers; item < product->offers + product->count;
         item++) {
        if (!item->matches)
            continue;

        ranked_offer hit = {item, hit_order_key(&self->order, item)};

        first = first.item == NULL || precedes(self, hit.key, first.key) ? hit : first;
        last = last == NULL || precedes(self, last, hit.key) ? hit.key : last;
        if (!by_product)
            consider(self, hit);
    }
    if (first.item == NULL)
        return;
    if (by_product)
        consider(self, first);
    VECTOR_PUSH(&self->spans, (product_span){bound, by_product ? first.key : last});
}

static status take_product(hit_stream *self, const reply *hit, const order_value *bound, error *err)
{
    cluster_search *within = self->order.within;
    size_t seen_count = string_table_count(&self->seen);
    found_product *product;
    float points = 0;

    /* With fewer of its offers in the running, a product has a later bound, and may come again. */
    if (string_table_add(&self->seen, reply_string(reply_at(hit, "_id"), within->pool)) <
        seen_count)
        return STATUS_OK;

    status result = found_product_read(&product, within, hit, err);

    if (result != STATUS_OK)
        return result;
    for (size_t i = 0; i < self->order.count; i++)
        points = self->order.levels[i].kind == LEVEL_POINTS ? (float)bound[i].real : points;
    found_product_judge(product, within, &points);
    rank_offers(self, product, bound);
    return STATUS_OK;
}

static int compare_ranked(const void *left, const void *right, void *order)
{
    return hit_order_compare(order, ((const ranked_offer *)left)->key,
                             ((const ranked_offer *)right)->key);
}

status hit_stream_take(hit_stream *self, const reply *const *parts, error *err)
{
    const order_value *bound = NULL;
    size_t count = 0;

    FOR_EACH_REPLY(hit, reply_at(parts[self->part], "hits.hits"))
    {
        const reply *sort = reply_at(hit, "sort");
        status result;

        bound = hit_order_bound(&self->order, sort);
        self->resume = sort != NULL ? sort->json : SLICE("");
        count++;
        if ((result = take_product(self, hit, bound, err)) != STATUS_OK)
            return result;
    }
    if (self->best.count > 0)
        qsort_r(self->best.items, self->best.count, sizeof(ranked_offer), compare_ranked,
                &self->order);
    self->best.count = MINIMUM(self->best.count, self->wanted + 1);
    self->is_done = bound == NULL || count < self->asked ||
                    (has_more_than_wanted(self) &&
                     !precedes(self, bound, self->best.items[self->wanted - 1].key));
    if (self->is_done || ++self->rounds < MOST_ROUNDS)
        return STATUS_OK;
    return error_set(err, STATUS_TOO_LARGE,
                     "too many offers are level in this order for the cluster to sort them; narrow "
                     "the search with a filter");
}

static bool is_clean_cut_at(const hit_stream *self, const order_value *key)
{
    bool is_clean = self->is_clean_cut && !self->is_capped && !self->order.has_distance;

    for (size_t i = 0; is_clean && i < self->spans.count; i++)
        is_clean = precedes(self, key, self->spans.items[i].bound) ||
                   !precedes(self, key, self->spans.items[i].last);
    return is_clean;
}

slice hit_stream_position(const hit_stream *self)
{
    cluster_search *within = self->order.within;
    buffer *made = &within->scratch;

    if (!has_more_than_wanted(self))
        return SLICE("");

    const order_value *last = self->best.items[self->wanted - 1].key;

    buffer_clear(made);
    buffer_append(made, POSITION_MARK);
    pack_integer(made, self->after != NULL ? self->began_at : clock_now_in_microseconds());
    pack_integer(made, is_clean_cut_at(self, last));
    hit_order_pack(made, &self->order, last);
    return cluster_search_keep(within, made);
}
