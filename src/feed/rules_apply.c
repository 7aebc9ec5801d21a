#include "feed/byte_scan.h"
#include "feed/editor.h"
#include "feed/offer_parts.h"
#include "feed/rules.h"
#include "text/value_key.h"

/* `price` is what a shopper would pay while the sale lasts, so that the clock decides nothing. */
static bool holds(const filter *condition, editor *edited)
{
    const offer *item = editor_offer(edited);
    bool is_reduced = item->sale_price != AMOUNT_NONE && item->sale_price < item->price;

    return matcher_takes(&edited->tester, condition, item,
                         (offer_prices){is_reduced ? item->sale_price : item->price, item->price});
}

static void apply_default(const rule_term *term, editor *edited)
{
    field_values found = editor_get(edited, &term->field);

    /* A count of stock says what the availability is. */
    if (term->field.role == ROLE_AVAILABILITY && editor_offer(edited)->stock != STOCK_UNKNOWN)
        return;
    if (found.list.count == 0 ||
        (found.list.count == 1 && value_is_placeholder(found.list.items[0])))
        editor_set(edited, &term->field, (field_values){term->values, true});
}

static void apply_rename(const rule_term *term, editor *edited)
{
    field_values found = editor_get(edited, &term->field);

    if (found.list.count == 0)
        return;
    editor_set(edited, &term->field, (field_values){0});
    editor_set(edited, &term->renamed, found);
}

static slice replaced(reshaper *shaper, slice text, const rule_term *term)
{
    for (size_t at; (at = find_text(text, 0, term->sought)) < text.length &&
                    shaper->scratch.length <= RECORD_MAX_BYTES;) {
        buffer_append(&shaper->scratch, slice_first(text, at));
        buffer_append(&shaper->scratch, term->values.items[0]);
        text = slice_after(text, at + term->sought.length);
    }
    buffer_append(&shaper->scratch, text);
    return reshape_take_scratch(shaper);
}

static void apply_replace(const rule_term *term, editor *edited)
{
    field_values found = editor_get(edited, &term->field);
    slice *values = ARENA_ARRAY(&edited->shaper->text, slice, found.list.count);
    bool differs = false;

    for (size_t i = 0; i < found.list.count; i++) {
        values[i] = replaced(edited->shaper, found.list.items[i], term);
        differs |= !slice_equals(values[i], found.list.items[i]);
    }
    found.list.items = values;
    if (differs)
        editor_set(edited, &term->field, found);
}

static int compare_with_term(const void *key, const void *term)
{
    return slice_compare(*(const slice *)key, ((const rule_term *)term)->sought);
}

/* The line for the path, else for its nearest ancestor, else NULL. */
static const rule_term *find_line(const rule *table, slice path, buffer *scratch)
{
    const rule_term *found = NULL;

    buffer_clear(scratch);
    value_key_write(scratch, FIELD_TYPE_CATEGORY, path);
    for (slice key = buffer_slice(scratch); found == NULL && key.length > 0;) {
        const char *level = memrchr(key.data, VALUE_KEY_LEVEL, key.length);

        found =
            bsearch(&key, table->terms, table->term_count, sizeof(rule_term), compare_with_term);
        key.length = level != NULL ? (size_t)(level - key.data) : 0;
    }
    return found;
}

static void apply_table(const rule *table, editor *edited)
{
    const target_field categories = {.role = ROLE_CATEGORIES};
    slice_list paths = editor_get(edited, &categories).list;
    bool differs = false;

    edited->values.count = 0;
    for (size_t i = 0; i < paths.count; i++) {
        const rule_term *line = find_line(table, paths.items[i], &edited->scratch);
        slice_list own = line != NULL ? line->values : (slice_list){&paths.items[i], 1};

        differs |= line != NULL;
        for (size_t value = 0; value < own.count; value++)
            values_add_once(&edited->values, own.items[value]);
    }
    if (differs)
        editor_set(edited, &categories,
                   (field_values){{edited->values.items, edited->values.count}, true});
}

static void apply_term(edit_kind kind, const rule_term *term, editor *edited)
{
    if (kind == EDIT_SET)
        editor_set(edited, &term->field, (field_values){term->values, true});
    else if (kind == EDIT_DEFAULT)
        apply_default(term, edited);
    else if (kind == EDIT_RENAME)
        apply_rename(term, edited);
    else
        apply_replace(term, edited);
}

bool rules_apply(const rule_list *rules, editor *edited)
{
    for (size_t i = 0; i < rules->count; i++) {
        const rule *next = &rules->items[i];

        if (next->condition != NULL && !holds(next->condition, edited))
            continue;
        if (next->kind == EDIT_DROP)
            return false;
        if (next->kind == EDIT_CATEGORIES)
            apply_table(next, edited);
        for (size_t term = 0; next->kind != EDIT_CATEGORIES && term < next->term_count; term++)
            apply_term(next->kind, &next->terms[term], edited);
    }
    return true;
}
