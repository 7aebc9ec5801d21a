/* Chooses the category trees that are published, and counts them. */
#include "base/json_texts.h"
#include "navigation/tree_reading.h"
#include "publishing/control_tree.h"
#include "publishing/control_view.h"

enum { PRICES_MIB = 256 };

typedef struct tree_writer {
    control_draft *draft;
    control_memory *kept;
    const held_view *held;
    size_t count;
    desk borrowed;
} tree_writer;

/* As reading_search narrows it, so that a replica's query for it has the same role. */
static engine_query query_of(census_request *wanted, reading *within, filter scope)
{
    engine_query query = tree_reading_query(wanted, within);

    scope.ignores_location = true;
    if (scope.count > 0)
        query.condition = filter_and_fixed(query.condition, scope, &within->desk->pool);
    return query;
}

static void add_tree(tree_writer *self, const channel *sold_on, filter scope)
{
    control_draft *draft = self->draft;

    if (self->count == CONTROL_MOST_TREES || draft->outcome != STATUS_OK)
        return;

    int64_t now = self->held->priced_at;
    reading within = {.view = self->held->source,
                      .desk = &self->borrowed,
                      .clock_time = now,
                      .now = now,
                      .sold_on = sold_on};
    census_request wanted = {.kept = &self->kept->censuses[self->count]};
    const engine_query query = query_of(&wanted, &within, scope);
    numbered_role role = control_tree_role(&query, sold_on->name, &self->borrowed.pool);
    engine_result unused;
    buffer text = {0};

    if (json_member(draft->parts, role.text) != NULL)
        return;
    self->count++;
    within.prices = pricing_open(self->kept->prices, within.view->prices, sold_on, now);
    if (control_draft_holds(draft, reading_search(&unused, &within, &query, draft->err))) {
        control_tree_write(&text, *wanted.kept);
        control_draft_add(draft, role.text, buffer_slice(&text));
    }
    within.prices->close(within.prices);
    buffer_free(&text);
}

static void add_named(tree_writer *self, slice channel_name, filter scope)
{
    const channel *sold_on;
    error unknown;

    if (rule_book_find_channel(&sold_on, self->held->source->prices, channel_name, false,
                               &unknown) == STATUS_OK)
        add_tree(self, sold_on, scope);
}

static void add_for_key(tree_writer *self, json_object *key)
{
    arena *pool = &self->borrowed.pool;
    read_scope scope = {.channels = json_copy_texts(json_member(key, "channels"), pool),
                        .forced = json_slice(json_member(key, "filter")),
                        .sources = json_copy_texts(json_member(key, "sources"), pool)};
    error unfit;

    if (read_scope_compile(&scope, &self->held->source->release.schema, pool, &unfit) != STATUS_OK)
        return;
    if (scope.channels.count == 0)
        add_named(self, SLICE(CHANNEL_DEFAULT), scope.offers);
    for (size_t i = 0; i < scope.channels.count; i++)
        add_named(self, scope.channels.items[i], scope.offers);
}

void control_trees_write(control_draft *draft, control_memory *kept, const held_view *held,
                         json_object *keys)
{
    const rule_book *book = held->source->prices;
    tree_writer self = {draft, kept, .held = held};

    if (kept->prices == NULL)
        kept->prices = price_cache_new((size_t)PRICES_MIB * MIB);
    add_named(&self, SLICE(CHANNEL_DEFAULT), FILTER_EVERYTHING);
    for (size_t i = 0; i < rule_book_channel_count(book); i++) {
        if (rule_book_channel(book, i)->is_public)
            add_tree(&self, rule_book_channel(book, i), FILTER_EVERYTHING);
    }
    for (size_t i = 0; i < json_length(keys) && self.count < CONTROL_MOST_TREES; i++) {
        add_for_key(&self, json_object_array_get_idx(keys, i));
        arena_reset(&self.borrowed.pool);
    }
    arena_free(&self.borrowed.pool);
    analyzer_free(self.borrowed.words);
    buffer_free(&self.borrowed.scratch);
}
