#include "feed/json_records.h"

#include "feed/byte_scan.h"
#include "feed/json_scan.h"
#include "feed/mapping.h"

enum { DEEPEST_SEARCH = 8, LONGEST_KEY_LIST = 400 };

/* From the least to the most convincing. */
typedef enum merit {
    MERIT_NONE,
    MERIT_EMPTY_ARRAY,
    MERIT_OBJECTS,
    MERIT_USUAL_KEY,
    MERIT_OFFERS,
    MERIT_PRICED_OFFERS,
    MERIT_LONE_OFFER,
    MERIT_OFFERS_UNDER_USUAL_KEY,
} merit;

typedef struct search {
    slice head;
    const recipe *rules;
    json_records best;
    merit best_merit;
} search;

static role_set roles_of_object(const search *state, size_t opening)
{
    role_set roles = 0;
    size_t at = opening + 1;
    slice key;

    for (size_t count = 0;
         at > 0 && count < RECORD_MAX_FIELDS && json_next_member(&key, &at, state->head); count++) {
        roles |= mapping_roles_of(state->rules, slice_first(key, NAME_MAX_BYTES));
        at = json_skip_value(state->head, at);
    }
    return roles;
}

static merit judge_array(const search *state, slice key, size_t opening)
{
    static const char *const usual[] = {"products", "items",   "offers",  "data",     "results",
                                        "records",  "entries", "product", "articles", "hits",
                                        "rows",     "item",    NULL};
    bool is_usual = characters_are_one_of(key, usual);
    size_t first = skip_spaces(state->head, opening + 1);

    if (byte_at(state->head, first) != '{')
        return is_usual && byte_at(state->head, first) == ']' ? MERIT_EMPTY_ARRAY : MERIT_NONE;

    role_set roles = roles_of_object(state, first);

    if (!recipe_is_satisfied(state->rules, roles))
        return is_usual ? MERIT_USUAL_KEY : MERIT_OBJECTS;
    /* A lone order has `items` of its own. */
    if (is_usual && recipe_is_for_records(state->rules) &&
        characters_are_one_of(key,
                              NAMES("items", "item", "products", "product", "articles", "offers")))
        return MERIT_PRICED_OFFERS;
    if (is_usual)
        return MERIT_OFFERS_UNDER_USUAL_KEY;
    return (roles & ROLES_OF_PRICES) != 0 ? MERIT_PRICED_OFFERS : MERIT_OFFERS;
}

static void search_object(search *state, size_t opening, size_t depth)
{
    size_t at = opening + 1;
    slice key;

    while (at > 0 && json_next_member(&key, &at, state->head)) {
        merit found = byte_at(state->head, at) == '[' ? judge_array(state, key, at) : MERIT_NONE;

        if (found > state->best_merit) {
            state->best = (json_records){at + 1, depth + 1};
            state->best_merit = found;
        }
        if (byte_at(state->head, at) == '{' && depth < DEEPEST_SEARCH)
            search_object(state, at, depth + 1);
        at = json_skip_value(state->head, at);
    }
}

/* Moves *at from an object to the value of one of its members. */
static status enter_member(size_t *at, slice head, slice wanted, error *err)
{
    buffer keys = {0};
    size_t next = byte_at(head, *at) == '{' ? *at + 1 : 0;

    for (slice key; next > 0 && json_next_member(&key, &next, head);) {
        if (slice_equals(key, wanted)) {
            buffer_free(&keys);
            *at = next;
            return STATUS_OK;
        }
        if (keys.length < LONGEST_KEY_LIST)
            buffer_printf(&keys, "%s%.*s", keys.length > 0 ? ", " : "",
                          SLICE_ARGUMENTS(slice_excerpt(key)));
        next = json_skip_value(head, next);
    }
    error_write(err, "--record-path names \"%.*s\", and the keys there are: %s; correct it",
                SLICE_ARGUMENTS(slice_excerpt(wanted)),
                keys.length > 0 ? buffer_string(&keys) : "none");
    buffer_free(&keys);
    return STATUS_INVALID;
}

static status follow_path(json_records *out, slice head, size_t at, slice path, error *err)
{
    out->depth = 1;
    for (slice step; record_path_next(&step, &path); out->depth++) {
        status result = enter_member(&at, head, step, err);

        if (result != STATUS_OK)
            return result;
    }
    if (byte_at(head, at) != '[')
        return error_set(err, STATUS_INVALID,
                         "--record-path does not lead to an array; name the keys down to the "
                         "array of offers, as in --record-path data.products");
    out->offset = at + 1;
    return STATUS_OK;
}

status json_records_find(json_records *out, slice head, const format_guide *guide, error *err)
{
    size_t start = skip_spaces(head, 0);
    search state = {.head = head, .rules = guide->rules, .best.offset = start};

    if (byte_at(head, start) != '{' && byte_at(head, start) != '[')
        return error_set(err, STATUS_INVALID,
                         "JSON starts with [ or {, and this does not; name the right --format");
    if (head.data[start] == '[' || guide->record_path.length > 0)
        return follow_path(out, head, start, guide->record_path, err);

    size_t end = json_skip_value(head, start);
    bool is_sequence = end > 0 && skip_spaces(head, end) < head.length;

    if (recipe_is_satisfied(state.rules, roles_of_object(&state, start)))
        state.best_merit = MERIT_LONE_OFFER;
    if (!is_sequence)
        search_object(&state, start, 1);
    *out = state.best;
    return STATUS_OK;
}
