#include "search/rule_firing.h"

#include "base/clock.h"
#include "pricing/plan.h"
#include "search/text_search.h"
#include "text/value_key.h"

typedef struct rule_finder {
    const rule_set *set;
    const reading *within;
    const time_zone *zone;
    buffer *key;
    string_table categories; /* the keys of the filter's, and of all above them */
    VECTOR(fired_rule) found;
} rule_finder;

static void add_with_ancestors(string_table *categories, slice key)
{
    for (size_t length = 1; length <= key.length; length++) {
        if (length == key.length || key.data[length] == VALUE_KEY_LEVEL)
            string_table_add(categories, slice_first(key, length));
    }
}

static void add_categories(string_table *categories, const filter *term)
{
    for (size_t i = 0; term->kind != FILTER_NOT && i < term->count; i++) {
        if (filter_has_operands(term))
            add_categories(categories, &term->operands[i]);
        else
            add_with_ancestors(categories, term->keys[i].low);
    }
}

static bool is_in_category(const search_rule *rule, const string_table *categories)
{
    uint32_t unused;

    for (size_t i = 0; i < rule->category_keys.count; i++) {
        if (string_table_find(&unused, categories, rule->category_keys.items[i]))
            return true;
    }
    return rule->category_keys.count == 0;
}

static bool is_on_channel(const search_rule *rule, const channel *sold_on)
{
    for (size_t i = 0; i < rule->channels.count; i++) {
        for (const channel *named = sold_on; named != NULL; named = named->parent) {
            if (slice_equals(named->name, rule->channels.items[i]))
                return true;
        }
    }
    return rule->channels.count == 0;
}

static bool is_in_force(const search_rule *rule, const time_zone *zone, const reading *within)
{
    /* No time zone moves a day's end further, so most past and future campaigns need none. */
    enum { MARGIN = 2 * SECONDS_PER_DAY };
    time_span holds = TIME_SPAN_ALL;
    bool is_on = false;

    if (rule->ends != MOMENT_NONE && moment_seconds(rule->ends) + MARGIN < within->now)
        return false;
    if (rule->starts != MOMENT_NONE && moment_seconds(rule->starts) - MARGIN > within->now)
        holds.end = moment_seconds(rule->starts) - MARGIN;
    else
        is_on = period_includes(&holds, rule->starts, rule->ends, zone, within->now);
    read_trace_end_by(within->trace, holds.end);
    return is_on;
}

/* The key's first byte is still to be set. */
static void look_up(rule_finder *finder, trigger_kind kind, slice matched)
{
    uint32_t number;

    finder->key->data[0] = (char)kind;
    if (!string_table_find(&number, &finder->set->keys, buffer_slice(finder->key)))
        return;
    for (const filed_rule *entry = finder->set->filed.items[number]; entry != NULL;
         entry = entry->next) {
        if (is_on_channel(entry->rule, finder->within->sold_on) &&
            is_in_category(entry->rule, &finder->categories) &&
            !response_shape_hides_rule(finder->within->shape, entry->rule->id) &&
            is_in_force(entry->rule, finder->zone, finder->within))
            VECTOR_PUSH(&finder->found, (fired_rule){entry->rule, matched});
    }
}

static void begin_key(rule_finder *finder)
{
    buffer_clear(finder->key);
    buffer_append_byte(finder->key, '\0');
}

static void look_up_name(rule_finder *finder, trigger_kind kind, slice name)
{
    begin_key(finder);
    buffer_append(finder->key, name);
    look_up(finder, kind, (slice){0});
}

static void look_up_phrases(rule_finder *finder, plain_terms terms, size_t first)
{
    const char *start = terms.items[first].typed.data;

    begin_key(finder);
    for (size_t last = first; last < MINIMUM(terms.count, first + finder->set->longest_phrase);
         last++) {
        slice typed = terms.items[last].typed;
        slice matched = {start, (size_t)(typed.data - start) + typed.length};

        buffer_append(finder->key, terms.items[last].term);
        buffer_append_byte(finder->key, ' ');
        look_up(finder, TRIGGER_CONTAINS, matched);
        if (first == 0)
            look_up(finder, TRIGGER_STARTS, matched);
        if (first == 0 && last + 1 == terms.count)
            look_up(finder, TRIGGER_IS, matched);
    }
}

static int compare_fired(const void *left_item, const void *right_item)
{
    const fired_rule *left = left_item;
    const fired_rule *right = right_item;

    if (left->rule != right->rule)
        return COMPARE(left->rule, right->rule);
    if (left->matched.length != right->matched.length)
        return COMPARE(right->matched.length, left->matched.length);
    return COMPARE((uintptr_t)left->matched.data, (uintptr_t)right->matched.data);
}

/* As they stand, and again without stop words. */
static void look_up_terms(rule_finder *finder, plain_terms terms)
{
    const string_table *stop_terms = &finder->within->view->settings->text.stop_terms;
    plain_term *kept = ARENA_ARRAY(&finder->within->desk->pool, plain_term, terms.count);
    size_t count = 0;
    uint32_t unused;

    for (size_t first = 0; first < terms.count; first++) {
        look_up_phrases(finder, terms, first);
        if (!string_table_find(&unused, stop_terms, terms.items[first].term))
            kept[count++] = terms.items[first];
    }
    for (size_t first = 0; count < terms.count && first < count; first++)
        look_up_phrases(finder, (plain_terms){kept, count}, first);
}

static bool has_unknown(const reading *within, plain_terms terms)
{
    for (size_t i = 0; i < terms.count; i++) {
        if (reading_count_term(within, terms.items[i].term) == 0)
            return true;
    }
    return false;
}

static bool rewrites(const fired_rule *fired)
{
    return fired->rule->does.rewrites != REWRITE_NOTHING;
}

/* Rewriting starts from one text, which is the corrected one only if no rule rewrites the typed. */
static status look_up_corrected(slice *text, rule_finder *finder, reading *within,
                                const search_request *request, error *err)
{
    size_t as_typed = finder->found.count;
    size_t kept = as_typed;
    bool is_rewritten = false;
    slice corrected;
    status result = text_search_correct(&corrected, within, request, err);

    for (size_t i = 0; i < as_typed; i++)
        is_rewritten |= rewrites(&finder->found.items[i]);
    look_up_terms(finder, plain_terms_of(reading_analyzer(within), corrected, &within->desk->pool));
    for (size_t i = as_typed; i < finder->found.count; i++) {
        fired_rule found = finder->found.items[i];

        if (rewrites(&found) && is_rewritten)
            continue;
        *text = rewrites(&found) ? corrected : *text;
        finder->found.items[kept++] = found;
    }
    finder->found.count = kept;
    return result;
}

static plain_terms find_rules(rule_finder *finder, reading *within, const search_request *request)
{
    const filter *condition = &request->query.condition;
    slice text = slice_trim(request->text);
    plain_terms terms = plain_terms_of(reading_analyzer(within), text, &within->desk->pool);

    for (size_t i = 0; i < condition->count; i++) {
        if (filter_mentions_only(&condition->operands[i], field_builtin(FIELD_CATEGORIES)))
            add_categories(&finder->categories, &condition->operands[i]);
    }
    look_up_terms(finder, terms);
    if (text.length == 0 || slice_is(text, "*"))
        look_up_name(finder, TRIGGER_IS, SLICE(""));
    for (size_t i = 0; i < string_table_count(&finder->categories); i++)
        look_up_name(finder, TRIGGER_CATEGORY, string_table_get(&finder->categories, i));
    for (const channel *named = within->sold_on; named != NULL; named = named->parent)
        look_up_name(finder, TRIGGER_CHANNEL, named->name);
    look_up_name(finder, TRIGGER_ALWAYS, SLICE(""));
    return terms;
}

static rule_finder open_finder(reading *within)
{
    return (rule_finder){&within->view->settings->rules, within, within->sold_on->zone,
                         .key = &within->desk->scratch};
}

static fired_rules close_finder(rule_finder *finder, slice text)
{
    fired_rules fired = {ARENA_ARRAY(&finder->within->desk->pool, fired_rule, finder->found.count),
                         finder->found.count, text};

    for (size_t i = 0; i < fired.count; i++)
        fired.items[i] = finder->found.items[i];
    memory_sort(fired.items, fired.count, sizeof(fired_rule), compare_fired);
    string_table_free(&finder->categories);
    free(finder->found.items);
    return fired;
}

fired_rules rules_fire(reading *within, const search_request *request)
{
    rule_finder finder = open_finder(within);

    if (finder.set->count > 0)
        find_rules(&finder, within, request);
    return close_finder(&finder, request->text);
}

status rules_fire_corrected(fired_rules *out, reading *within, const search_request *request,
                            error *err)
{
    rule_finder finder = open_finder(within);
    plain_terms terms =
        finder.set->count > 0 ? find_rules(&finder, within, request) : (plain_terms){0};
    slice text = request->text;
    status result = STATUS_OK;

    if (finder.set->longest_phrase > 0 && request->options.may_relax && !within->is_degraded &&
        has_unknown(within, terms))
        result = look_up_corrected(&text, &finder, within, request, err);
    *out = close_finder(&finder, text);
    return result;
}
