#include "search/rule_actions.h"

#include "base/json_check.h"
#include "search/search_request.h"

#include <strings.h>

enum { USUAL_BOOST = 2, USUAL_BURIAL = 100, STRONGEST = 1000 };

static const json_rule text_rule = {.kind = RULE_TEXT};

static status read_name(offer_name *out, json_object *given, arena *pool, error *err)
{
    if (offer_name_parse(out, arena_copy(pool, json_slice(given))))
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "\"%.*s\" names no offer; write SOURCE/ID, such as acme/A1",
                     SLICE_ARGUMENTS(slice_excerpt(json_slice(given))));
}

static status read_filter(filter *out, json_object *given, const field_schema *schema, arena *pool,
                          error *err)
{
    slice text = slice_trim(json_slice(given));

    if (text.length == 0)
        return error_set(err, STATUS_INVALID,
                         "the condition is empty; write one such as brand = Sony");
    return filter_parse_in(out, arena_copy(pool, text), schema, pool, err);
}

/* The offers that several items of a list choose together. */
typedef struct selection {
    VECTOR(offer_name) names;
    VECTOR(filter) filters;
} selection;

static status select_by_text(selection *chosen, json_object *given, const field_schema *schema,
                             arena *pool, error *err)
{
    offer_name name;
    filter condition;
    status result = json_check(given, &text_rule, "", err);

    if (result != STATUS_OK)
        return result;
    if (offer_name_parse(&name, arena_copy(pool, json_slice(given)))) {
        VECTOR_PUSH(&chosen->names, name);
        return STATUS_OK;
    }
    if ((result = read_filter(&condition, given, schema, pool, err)) == STATUS_OK)
        VECTOR_PUSH(&chosen->filters, condition);
    else
        error_prefix(err, "\"%.*s\" is neither SOURCE/ID nor a condition: ",
                     SLICE_ARGUMENTS(slice_excerpt(json_slice(given))));
    return result;
}

/* Of the items that are text, each an offer's name or a condition. */
static status read_selection(filter *out, json_object *given, bool skips_objects,
                             const field_schema *schema, arena *pool, error *err)
{
    selection chosen = {0};
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < listed_count(given); i++) {
        if (!skips_objects || !json_object_is_type(listed_item(given, i), json_type_object))
            result = select_by_text(&chosen, listed_item(given, i), schema, pool, err);
    }
    if (chosen.names.count > 0)
        VECTOR_PUSH(&chosen.filters,
                    offer_names_filter(chosen.names.items, chosen.names.count, pool));
    *out = (filter){FILTER_OR, chosen.filters.count,
                    .operands = ARENA_ARRAY(pool, filter, chosen.filters.count)};
    for (size_t i = 0; i < out->count; i++)
        out->operands[i] = chosen.filters.items[i];
    free(chosen.names.items);
    free(chosen.filters.items);
    return result;
}

static status check_strength(json_object *value, error *err)
{
    if (json_object_get_double(value) > 1 && json_object_get_double(value) <= STRONGEST)
        return STATUS_OK;
    return error_set(
        err, STATUS_INVALID,
        "give a number above 1 and at most %d; boost multiplies by it, and bury divides",
        STRONGEST);
}

static status read_weighted(score_boost *out, json_object *given, const field_schema *schema,
                            arena *pool, error *err)
{
    static const json_rule members[] = {
        {"offers", RULE_LIST, .each = &text_rule, .takes_one = true},
        {"filter", .kind = RULE_TEXT},
        {"by", RULE_NUMBER, .check = check_strength},
        {0},
    };
    json_object *offers = json_member(given, "offers");
    json_object *condition = json_member(given, "filter");
    status result = json_check_members(given, members, "", err);

    if (result != STATUS_OK)
        return result;
    if ((offers == NULL) == (condition == NULL))
        return error_set(err, STATUS_INVALID, "give either `filter` or `offers`");
    if (json_member(given, "by") != NULL)
        out->factor = (float)json_object_get_double(json_member(given, "by"));
    return offers != NULL ? read_selection(&out->condition, offers, false, schema, pool, err)
                          : read_filter(&out->condition, condition, schema, pool, err);
}

/* Adds at most one more than there are items. */
static status read_boosts(score_boost *out, size_t *count, json_object *given, score_boost usual,
                          const field_schema *schema, arena *pool, error *err)
{
    out[*count] = usual;

    status result = read_selection(&out[*count].condition, given, true, schema, pool, err);

    *count += out[*count].condition.count > 0;
    for (size_t i = 0; result == STATUS_OK && i < listed_count(given); i++) {
        if (!json_object_is_type(listed_item(given, i), json_type_object))
            continue;
        out[*count] = usual;
        result = read_weighted(&out[(*count)++], listed_item(given, i), schema, pool, err);
    }
    return result;
}

static status read_pin(pin *out, json_object *given, arena *pool, error *err)
{
    static const json_rule members[] = {
        {"offer", RULE_TEXT, .is_required = true},
        {"position", RULE_INTEGER, .least = 1, .most = DEEPEST_PIN},
        {0},
    };
    bool is_object = json_object_is_type(given, json_type_object);
    status result = is_object ? json_check_members(given, members, "", err)
                              : json_check(given, &text_rule, "", err);

    if (result != STATUS_OK)
        return result;
    out->position = is_object ? (size_t)json_member_integer(given, "position") : 0;
    return read_name(&out->offer, is_object ? json_member(given, "offer") : given, pool, err);
}

static status read_pins(pin_list *out, json_object *given, arena *pool, error *err)
{
    pin *pins = ARENA_ARRAY(pool, pin, listed_count(given));
    status result = STATUS_OK;

    *out = (pin_list){pins, listed_count(given)};
    if (out->count > MOST_PINS)
        return error_set(err, STATUS_INVALID, "a rule pins at most %d offers; boost the rest",
                         MOST_PINS);
    for (size_t i = 0; result == STATUS_OK && i < out->count; i++)
        result = read_pin(&pins[i], listed_item(given, i), pool, err);
    return result;
}

/* Browsers read `//host` and `/\host` as another site, and drop tabs and line ends. */
static bool is_safe_link(slice link)
{
    size_t skipped = link.data[0] == '/' ? 1 : 0;

    if (strncasecmp(link.data, "http://", strlen("http://")) == 0 ||
        strncasecmp(link.data, "https://", strlen("https://")) == 0)
        skipped = (size_t)(strchr(link.data, '/') - link.data) + 2;
    for (size_t i = 0; i < link.length; i++) {
        if ((unsigned char)link.data[i] <= ' ' || link.data[i] == '\\')
            return false;
    }
    return skipped > 0 && link.data[skipped] != '/' && (skipped == 1 || skipped < link.length);
}

static status read_redirect(slice *out, json_object *given, arena *pool, error *err)
{
    if (given == NULL)
        return STATUS_OK;
    *out = arena_copy(pool, slice_trim(json_slice(given)));
    if (is_safe_link(*out))
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "\"%.*s\" is no link; write one like /help or https://shop.example/help, "
                     "without spaces",
                     SLICE_ARGUMENTS(slice_excerpt(*out)));
}

static status read_rewrite(rule_actions *out, json_object *rule, arena *pool, error *err)
{
    json_object *whole = json_member(rule, "rewrite");
    json_object *words = json_member(rule, "replace_words");
    bool removes = json_object_get_boolean(json_member(rule, "remove_words"));

    if ((whole != NULL) + (words != NULL) + removes > 1)
        return error_set(err, STATUS_INVALID,
                         "rewrite, replace_words and remove_words exclude each other; keep one");
    if (whole != NULL)
        out->rewrites = REWRITE_QUERY;
    else if (words != NULL || removes)
        out->rewrites = REWRITE_WORDS;
    if (out->rewrites == REWRITE_WORDS && json_member(rule, "query") == NULL)
        return error_set(err, STATUS_INVALID, "%s: it acts on the words of `query`; add that",
                         removes ? "remove_words" : "replace_words");
    out->replacement = arena_copy(pool, slice_trim(json_slice(whole != NULL ? whole : words)));
    if (out->replacement.length > QUERY_MAX_BYTES)
        return error_set(err, STATUS_INVALID, "the new words are over %d bytes; shorten them",
                         QUERY_MAX_BYTES);
    return STATUS_OK;
}

static status at_member(status outcome, const char *name, error *err)
{
    if (outcome != STATUS_OK)
        error_prefix(err, "%s: ", name);
    return outcome;
}

static status read_condition(filter *out, json_object *rule, const field_schema *schema,
                             arena *pool, error *err)
{
    json_object *kept = json_member(rule, "filter");
    filter terms[] = {FILTER_EVERYTHING, FILTER_EVERYTHING};
    filter hidden;
    status result = read_selection(&hidden, json_member(rule, "hide"), false, schema, pool, err);

    if (result != STATUS_OK)
        return at_member(result, "hide", err);
    if (kept != NULL && (result = read_filter(&terms[0], kept, schema, pool, err)) != STATUS_OK)
        return at_member(result, "filter", err);
    if (hidden.count > 0)
        terms[1] = filter_not(hidden, pool);
    *out = filter_all_of(terms, COUNT_OF(terms), pool);
    return STATUS_OK;
}

static status read_scoring(boost_list *out, json_object *rule, slice id, const field_schema *schema,
                           arena *pool, error *err)
{
    json_object *raised = json_member(rule, "boost");
    json_object *buried = json_member(rule, "bury");
    score_boost *all =
        ARENA_ARRAY(pool, score_boost, listed_count(raised) + listed_count(buried) + 1);
    size_t count = 0;
    status result = read_boosts(
        all, &count, raised, (score_boost){.factor = USUAL_BOOST, .name = id}, schema, pool, err);
    size_t first_buried = count;

    if (result != STATUS_OK)
        return at_member(result, "boost", err);
    result = read_boosts(all, &count, buried, (score_boost){.factor = USUAL_BURIAL, .name = id},
                         schema, pool, err);
    for (size_t i = first_buried; i < count; i++)
        all[i].factor = 1 / all[i].factor;
    *out = (boost_list){all, count};
    return at_member(result, "bury", err);
}

status rule_actions_read(rule_actions *out, json_object *rule, slice id, const field_schema *schema,
                         arena *pool, error *err)
{
    status result;

    *out = (rule_actions){0};
    if ((result = read_rewrite(out, rule, pool, err)) != STATUS_OK ||
        (result = read_condition(&out->condition, rule, schema, pool, err)) != STATUS_OK ||
        (result = read_scoring(&out->boosts, rule, id, schema, pool, err)) != STATUS_OK)
        return result;
    if ((result = read_pins(&out->pins, json_member(rule, "pin"), pool, err)) != STATUS_OK)
        return at_member(result, "pin", err);
    if ((result = read_redirect(&out->redirect, json_member(rule, "redirect"), pool, err)) !=
        STATUS_OK)
        return at_member(result, "redirect", err);
    if (out->rewrites == REWRITE_NOTHING && out->condition.count == 0 && out->boosts.count == 0 &&
        out->pins.count == 0 && out->redirect.length == 0)
        return error_set(err, STATUS_INVALID,
                         "it does nothing; give it rewrite, replace_words, remove_words, filter, "
                         "boost, bury, pin, hide or redirect");
    return STATUS_OK;
}
