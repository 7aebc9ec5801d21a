#include "navigation/tree_reading.h"

#include "base/clock.h"
#include "navigation/page_store.h"
#include "query/filter_identity.h"
#include "search/rule_firing.h"

/* As for a search without words in each of the categories that some rule is kept to. */
static fired_rules fire_rules(reading *within)
{
    const rule_set *rules = &within->view->settings->rules;
    filter named = {FILTER_VALUES, 0, field_builtin(FIELD_CATEGORIES), .keys = NULL};
    search_request request = {.query.condition = {FILTER_AND, 1, .operands = &named}};
    VECTOR(key_range) keys = {0};

    for (const search_rule *rule = rules->items; rule < rules->items + rules->count; rule++) {
        for (size_t i = 0; rule->does.condition.count > 0 && i < rule->category_keys.count; i++)
            VECTOR_PUSH(&keys, (key_range){.low = rule->category_keys.items[i]});
    }
    named.keys = keys.items;
    named.count = keys.count;

    fired_rules fired = rules->count > 0 ? rules_fire(within, &request) : (fired_rules){0};
    size_t kept = 0;

    for (size_t i = 0; i < fired.count; i++) {
        const search_rule *rule = fired.items[i].rule;

        if (rule->does.condition.count > 0 && (kept == 0 || fired.items[kept - 1].rule != rule))
            fired.items[kept++] = fired.items[i];
    }
    fired.count = kept;
    free(keys.items);
    return fired;
}

static slice name_tree(reading *within, fired_rules fired)
{
    buffer *name = &within->desk->scratch;

    buffer_clear(name);
    identity_add_text(name, within->sold_on->name);
    identity_add_number(name, reading_is_narrowed(within) ? within->scope_hash : 0);
    for (size_t i = 0; i < fired.count; i++)
        identity_add_text(name, fired.items[i].rule->id);
    return buffer_slice(name);
}

static engine_query query_under(fired_rules fired, census_request *wanted, arena *pool)
{
    filter *terms = ARENA_ARRAY(pool, filter, fired.count);
    size_t term_count = 0;
    size_t most_locals = 0;

    for (size_t i = 0; i < fired.count; i++)
        most_locals += fired.items[i].rule->category_keys.count;

    local_condition *locals = ARENA_ARRAY(pool, local_condition, most_locals);

    wanted->locals = locals;
    for (size_t i = 0; i < fired.count; i++) {
        const search_rule *rule = fired.items[i].rule;

        if (rule->category_keys.count == 0)
            terms[term_count++] = rule->does.condition;
        for (size_t at = 0; at < rule->category_keys.count; at++)
            locals[wanted->local_count++] =
                (local_condition){rule->category_keys.items[at], rule->does.condition};
    }
    return (engine_query){.condition = filter_all_of(terms, term_count, pool), .census = wanted};
}

engine_query tree_reading_query(census_request *wanted, reading *within)
{
    return query_under(fire_rules(within), wanted, &within->desk->pool);
}

static status take_census(category_tree *tree, reading *within, fired_rules fired, error *err)
{
    census_request wanted = {.kept = &tree->census};
    const engine_query query = query_under(fired, &wanted, &within->desk->pool);
    engine_result unused;

    return reading_search(&unused, within, &query, err);
}

static status attach_pages(shelved_tree *kept, navigator *self, const reading *within, error *err)
{
    json_object *pages;
    catalog *store;

    if (kept->pages_revision == within->view->pages_revision)
        return STATUS_OK;

    status result = navigator_take_store(&store, self, within, err);

    if (result == STATUS_OK &&
        (result = page_store_read_attached(&pages, store, err)) == STATUS_OK) {
        category_tree_set_pages(&kept->tree, pages);
        kept->pages_revision = within->view->pages_revision;
    }
    navigator_return_store(self, store);
    return result;
}

static status bring_up_to_date(shelved_tree *kept, navigator *self, reading *within,
                               fired_rules fired, error *err)
{
    status result;

    kept->view_stamp = 0;
    if ((result = take_census(&kept->tree, within, fired, err)) != STATUS_OK ||
        (result = attach_pages(kept, self, within, err)) != STATUS_OK)
        return result;
    category_tree_refresh(&kept->tree, within->prices->decimals);
    kept->view_stamp = view_stamp_of(within->view);
    kept->made_at = within->now;
    kept->holds_until = within->prices->holds_until(within->prices);
    return STATUS_OK;
}

status tree_reading_take(shelved_tree **out, navigator *self, reading *within, error *err)
{
    fired_rules fired = fire_rules(within);
    shelved_tree *kept = tree_shelf_take(self->trees, within->catalog, name_tree(within, fired));

    *out = kept;
    if (kept->view_stamp != view_stamp_of(within->view) || within->now < kept->made_at ||
        within->now >= kept->holds_until)
        return bring_up_to_date(kept, self, within, fired, err);
    read_trace_end_by(within->trace, kept->holds_until);
    return STATUS_OK;
}

/* A failure is left for the first request to tell of. */
static void warm_channel(navigator *self, const reading *original, const channel *sold_on)
{
    shelved_tree *kept;
    reading within;
    error ignored;

    reading_fork(&within, original);
    reading_open_prices(&within, sold_on);
    (void)tree_reading_take(&kept, self, &within, &ignored);
    tree_shelf_return(self->trees, kept, true);
    reading_end(&within);
}

static void warm_channels(navigator *self, const reading *within, const atomic_bool *is_stopping)
{
    const rule_book *book = within->view->prices;
    const channel *first;
    error ignored;

    tree_shelf_cool(self->trees, within->catalog);
    if (!reading_has_field(within, field_builtin(FIELD_CATEGORIES)) ||
        reading_find_channel(&first, within, SLICE(CHANNEL_DEFAULT), &ignored) != STATUS_OK)
        return;
    warm_channel(self, within, first);
    for (size_t i = 0; i < rule_book_channel_count(book) && !*is_stopping; i++) {
        const channel *next = rule_book_channel(book, i);

        if (next != first && next->is_public && tree_shelf_can_warm_more(self->trees))
            warm_channel(self, within, next);
    }
}

/* Live changes are left to requests, so that a catalog whose tree nobody wants pays nothing. */
static uint64_t basis_of(const view *live)
{
    view_name name = view_name_of(live);

    name.position = live->release.folded_at;
    return slice_hash((slice){(const char *)&name, sizeof name});
}

static bool is_still_warm(const tree_warmth *warmth, served_catalog *served, int64_t now)
{
    view *live = served_catalog_live(served);
    bool is_warm = warmth->basis == basis_of(live) && now < warmth->holds_until;

    view_release(live);
    return is_warm;
}

void tree_reading_warm(tree_warmth *warmth, navigator *self, served_catalog *served,
                       const atomic_bool *is_stopping)
{
    read_trace trace = READ_TRACE_NEW;
    const read_request request = {slice_of(served->store->name), .now = clock_now(),
                                  .trace = &trace};
    reading within;
    error ignored;

    if (is_still_warm(warmth, served, request.now))
        return;
    if (reading_begin(&within, self->service, &request, &ignored) == STATUS_OK) {
        warm_channels(self, &within, is_stopping);
        *warmth = (tree_warmth){basis_of(within.view), trace.holds_until};
    }
    reading_end(&within);
}
