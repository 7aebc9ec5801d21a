#include "search/steering.h"

#include "base/json_writer.h"
#include "search/page_head.h"
#include "search/plugin_hooks.h"
#include "search/rule_firing.h"
#include "search/text_search.h"

static bool overlaps(slice left, slice right)
{
    return left.data < right.data + right.length && right.data < left.data + left.length;
}

static int compare_places(const void *left, const void *right)
{
    return COMPARE(((const fired_rule *)left)->matched.data,
                   ((const fired_rule *)right)->matched.data);
}

/* Those that replace words which no earlier one has, from left to right. */
static fired_rules choose_replacements(fired_rules fired, arena *pool)
{
    fired_rules chosen = {ARENA_ARRAY(pool, fired_rule, fired.count), 0, fired.text};

    for (size_t i = 0; i < fired.count; i++) {
        const fired_rule *next = &fired.items[i];
        bool is_free = next->rule->does.rewrites == REWRITE_WORDS && next->matched.length > 0;

        for (size_t at = 0; is_free && at < chosen.count; at++)
            is_free = !overlaps(chosen.items[at].matched, next->matched);
        if (is_free)
            chosen.items[chosen.count++] = *next;
    }
    memory_sort(chosen.items, chosen.count, sizeof(fired_rule), compare_places);
    return chosen;
}

static void append_words(buffer *out, slice words)
{
    words = slice_trim(words);
    buffer_append_string(out, out->length > 0 && words.length > 0 ? " " : "");
    buffer_append(out, words);
}

static slice rewritten_text(reading *within, slice text, fired_rules fired)
{
    arena *pool = &within->desk->pool;
    buffer *made = &within->desk->scratch;
    const char *rest = text.data;

    for (size_t i = 0; i < fired.count; i++) {
        if (fired.items[i].rule->does.rewrites == REWRITE_QUERY)
            return fired.items[i].rule->does.replacement;
    }

    fired_rules chosen = choose_replacements(fired, pool);

    if (chosen.count == 0)
        return text;
    buffer_clear(made);
    for (size_t i = 0; i < chosen.count; i++) {
        slice matched = chosen.items[i].matched;

        append_words(made, (slice){rest, (size_t)(matched.data - rest)});
        append_words(made, chosen.items[i].rule->does.replacement);
        rest = matched.data + matched.length;
    }
    append_words(made, slice_after(text, (size_t)(rest - text.data)));
    text = arena_copy(pool, buffer_slice(made));

    /* What is left of "cheap!" has to find everything, and not nothing. */
    return plain_terms_of(reading_analyzer(within), text, pool).count > 0 ? text : SLICE("");
}

static void rewrite(search_request *request, reading *within, fired_rules fired)
{
    slice text = rewritten_text(within, fired.text, fired);

    if (slice_equals(text, request->text))
        return;
    if (search_text_fits(within, text))
        request->text = text;
    else
        search_request_warn(request, within, "the rules made q too long, so it stays as typed");
}

static fired_rules each_once(fired_rules fired)
{
    size_t kept = 0;

    for (size_t i = 0; i < fired.count; i++) {
        if (kept == 0 || fired.items[kept - 1].rule != fired.items[i].rule)
            fired.items[kept++] = fired.items[i];
    }
    return (fired_rules){fired.items, kept, fired.text};
}

static void note_rules(steering_notes *notes, fired_rules fired, arena *pool)
{
    slice *ids = ARENA_ARRAY(pool, slice, fired.count);

    for (size_t i = 0; i < fired.count; i++) {
        ids[i] = fired.items[i].rule->id;
        if (notes->redirect.length == 0)
            notes->redirect = fired.items[i].rule->does.redirect;
    }
    notes->rule_ids = (slice_list){ids, fired.count};
}

static void add_conditions(engine_query *query, fired_rules fired, arena *pool)
{
    filter *terms = ARENA_ARRAY(pool, filter, fired.count);

    for (size_t i = 0; i < fired.count; i++)
        terms[i] = fired.items[i].rule->does.condition;

    filter all = filter_all_of(terms, fired.count, pool);

    if (all.count > 0)
        query->condition = filter_and_fixed(query->condition, all, pool);
}

static boost_list gather_boosts(fired_rules fired, arena *pool)
{
    size_t count = 0;

    for (size_t i = 0; i < fired.count; i++)
        count += fired.items[i].rule->does.boosts.count;

    score_boost *all = ARENA_ARRAY(pool, score_boost, count);

    for (size_t i = 0, used = 0; i < fired.count; i++) {
        boost_list boosts = fired.items[i].rule->does.boosts;

        for (size_t at = 0; at < boosts.count; at++)
            all[used++] = boosts.items[at];
    }
    return (boost_list){all, count};
}

static pin_list gather_pins(fired_rules fired, arena *pool)
{
    pin *all = ARENA_ARRAY(pool, pin, fired.count > 0 ? MOST_PINS : 0);
    size_t count = 0;

    for (size_t i = 0; i < fired.count; i++) {
        pin_list pins = fired.items[i].rule->does.pins;

        for (size_t at = 0; at < pins.count && count < MOST_PINS; at++)
            all[count++] = pins.items[at];
    }
    return (pin_list){all, count};
}

status steering_run(engine_result *out, reading *within, search_request *request, error *err)
{
    static const sort_term by_relevance = {.by_relevance = true};

    if (!request->is_steered ||
        (within->view->settings->rules.count == 0 && within->view->plugins.count == 0))
        return text_search_run(out, within, request, err);

    engine_query *query = &request->query;
    arena *pool = &within->desk->pool;
    const filter shoppers_own = query->condition;
    const slice typed = request->text;
    head_plan plan = {0};
    fired_rules fired;
    status result = rules_fire_corrected(&fired, within, request, err);

    if (result != STATUS_OK)
        return result;
    rewrite(request, within, fired);
    fired = each_once(fired);
    note_rules(&request->notes, fired, pool);
    add_conditions(query, fired, pool);
    query->boosts = gather_boosts(fired, pool);
    plan.fingerprint = within->is_degraded ? 0 : plugins_rewrite(within, request);
    request->notes.is_rewritten = !slice_equals(request->text, typed);
    if (query->sort_count == 0 && (query->boosts.count > 0 || request->notes.is_rewritten)) {
        query->sort = &by_relevance;
        query->sort_count = 1;
    }
    if (query->sort_count == 0 || query->sort[0].by_relevance) {
        plan.pins = gather_pins(fired, pool);
        plan.window = within->is_degraded ? 0 : within->view->plugins.widest_window;
    }
    result = page_head_search(out, within, request, &plan, err);
    query->condition = shoppers_own; /* warnings must not name a rule's private fields */
    return result;
}

void steering_write(buffer *out, const search_request *request)
{
    const steering_notes *notes = &request->notes;

    if (notes->rule_ids.count > 0) {
        JSON_WRITE_KEY(out, "rules");
        json_write_open(out, '[');
        for (size_t i = 0; i < notes->rule_ids.count; i++)
            json_write_string(out, notes->rule_ids.items[i]);
        json_write_close(out, ']');
    }
    if (notes->is_rewritten) {
        JSON_WRITE_KEY(out, "rewritten");
        json_write_string(out, request->text);
    }
    if (notes->redirect.length > 0) {
        JSON_WRITE_KEY(out, "redirect");
        json_write_string(out, notes->redirect);
    }
}
