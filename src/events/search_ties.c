#include "events/search_ties.h"

#include "base/clock.h"

enum { LONGEST_WAIT_FOR_PURCHASE = 7 * SECONDS_PER_DAY };

static void remember(tie_table *table, slice key, search_tie tie)
{
    if (key.length == 0)
        return;

    uint32_t number = string_table_add(&table->keys, key);

    if (number == table->ties.count)
        VECTOR_PUSH(&table->ties, tie);
    table->ties.items[number] = tie;
}

static search_tie recall(const tie_table *table, slice key)
{
    uint32_t number;

    return string_table_find(&number, &table->keys, key) ? table->ties.items[number]
                                                         : (search_tie){0};
}

/* Empty if either is. */
static slice visitor_key(search_ties *self, const event *item, slice second)
{
    buffer_clear(&self->key);
    if (item->visitor.length > 0 && second.length > 0) {
        buffer_append(&self->key, item->visitor);
        buffer_append_byte(&self->key, '\0');
        buffer_append(&self->key, second);
    }
    return buffer_slice(&self->key);
}

/* An offer that the catalog does not have is a product of its own. */
static slice product_key_of_visit(search_ties *self, const event *item)
{
    if (item->product.length > 0)
        return visitor_key(self, item, item->product);
    if (visitor_key(self, item, item->source).length > 0)
        buffer_printf(&self->key, "/%.*s", SLICE_ARGUMENTS(item->offer_id));
    return buffer_slice(&self->key);
}

void search_ties_introduce(search_ties *self, const event *search, uint32_t query_plus_one)
{
    remember(&self->by_id, search->search_id.length > 0 ? search->search_id : search->id,
             (search_tie){++self->search_count, query_plus_one, search->time});
}

static search_tie find_tie(search_ties *self, const event *item, uint32_t query_plus_one)
{
    search_tie found = recall(&self->by_id, item->search_id);

    if (found.search != 0)
        return found;
    if (item->query.length > 0) {
        found = recall(&self->by_visitor_and_query, visitor_key(self, item, item->query));
        found.query_plus_one = query_plus_one;
        return found;
    }
    if (item->type != EVENT_PURCHASE)
        return (search_tie){0};
    found = recall(&self->by_visitor_and_product, product_key_of_visit(self, item));
    return item->time - found.time <= LONGEST_WAIT_FOR_PURCHASE ? found : (search_tie){0};
}

search_tie search_ties_follow(search_ties *self, const event *item, uint32_t query_plus_one)
{
    if (item->type == EVENT_SEARCH) {
        const search_tie own = {++self->searches_passed, query_plus_one, item->time};

        remember(&self->by_visitor_and_query, visitor_key(self, item, item->query), own);
        return own;
    }

    search_tie found = find_tie(self, item, query_plus_one);

    found.time = item->time;
    if (item->type != EVENT_PURCHASE && found.query_plus_one != 0)
        remember(&self->by_visitor_and_product, product_key_of_visit(self, item), found);
    return found;
}

void search_ties_free(search_ties *self)
{
    tie_table *const tables[] = {&self->by_id, &self->by_visitor_and_query,
                                 &self->by_visitor_and_product};

    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        string_table_free(&tables[i]->keys);
        free(tables[i]->ties.items);
    }
    buffer_free(&self->key);
}
