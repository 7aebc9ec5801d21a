#include "feed/characters.h"
#include "feed/date.h"
#include "feed/number.h"
#include "feed/price.h"
#include "feed/rules.h"
#include "text/value_key.h"

enum { MOST_RULES = 1000 };

static const struct {
    const char *name;
    edit_kind kind;
    const char *example;
} verbs[] = {
    {"set", EDIT_SET, "{\"brand\": \"Acme\"}"},
    {"default", EDIT_DEFAULT, "{\"condition\": \"new\"}"},
    {"rename", EDIT_RENAME, "{\"colour\": \"color\"}"},
    {"replace", EDIT_REPLACE, "{\"field\": \"title\", \"find\": \"old\", \"with\": \"new\"}"},
    {"categories", EDIT_CATEGORIES, "{\"Fernseher\": \"TV\"}"},
    {"drop_if", EDIT_DROP, NULL},
    {"drop-if", EDIT_DROP, NULL},
};

static bool is_scalar(json_object *value)
{
    return value != NULL && !json_object_is_type(value, json_type_object) &&
           !json_object_is_type(value, json_type_array);
}

static slice keep_text(json_object *value, arena *pool)
{
    slice copy = arena_copy(pool, json_slice(value));

    return (slice){copy.data, characters_clean((char *)copy.data, copy.length).written};
}

static status read_field(target_field *out, slice typed, const field_schema *schema, arena *pool,
                         error *err)
{
    if (!target_field_parse(out, typed, schema, pool))
        return error_set(err, STATUS_INVALID,
                         "\"%.*s\" is no field that a feed has; name one such as brand, or an "
                         "attribute",
                         SLICE_ARGUMENTS(slice_excerpt(typed)));
    if (out->role == ROLE_ID)
        return error_set(err, STATUS_INVALID, "no rule may change the id; use --map id=COLUMN");
    return STATUS_OK;
}

/* What a value of the role must be like, if this one is not. */
static const char *complaint_about(role which, slice value)
{
    role_set roles = which < ROLE_COUNT ? ROLE_BIT(which) : 0;
    written_price price;
    notation_clue clue;
    decimal number;
    moment time;

    if ((roles & (ROLES_OF_PRICES | ROLES_OF_DISCOUNTS)) != 0)
        return price_read(&price, value, NOTATION_UNKNOWN) ? NULL : "an amount such as 19.99";
    if (which == ROLE_STOCK || which == ROLE_POPULARITY)
        return number_read(&number, value, NOTATION_UNKNOWN) ? NULL : "a number";
    if ((roles & ROLES_OF_DATES) != 0 && which != ROLE_SALE_PERIOD)
        return date_read(&time, &clue, value, NOTATION_UNKNOWN) && !clue.is_ambiguous
                   ? NULL
                   : "a date such as 2027-06-01";
    if (which == ROLE_CURRENCY)
        return currency_parse(value) != CURRENCY_NONE ? NULL : "an ISO 4217 code such as EUR";
    if (which == ROLE_AVAILABILITY &&
        !characters_are_one_of(value, NAMES("in_stock", "out_of_stock", "preorder", "backorder")))
        return "in_stock, out_of_stock, preorder or backorder";
    return NULL;
}

/* A value, a list of them, or null for none. */
static status read_values(rule_term *out, const char *name, json_object *json, arena *pool,
                          error *err)
{
    bool is_list = json_object_is_type(json, json_type_array);
    size_t count = is_list ? json_length(json) : json != NULL;
    slice *values = ARENA_ARRAY(pool, slice, count);

    out->values = (slice_list){values, count};
    if (count > 1 && out->field.role != ROLE_COUNT &&
        (ROLE_BIT(out->field.role) & ROLES_OF_LISTS) == 0)
        return error_set(err, STATUS_INVALID, "%s takes one value, not a list", name);
    for (size_t i = 0; i < count; i++) {
        json_object *value = is_list ? json_object_array_get_idx(json, i) : json;

        values[i] = characters_trim(keep_text(value, pool));

        const char *wanted = is_scalar(value) ? complaint_about(out->field.role, values[i])
                                              : "a text, a number or a list of them";

        if (wanted != NULL)
            return error_set(err, STATUS_INVALID, "%s is \"%.*s\"; make it %s", name,
                             SLICE_ARGUMENTS(slice_excerpt(values[i])), wanted);
    }
    return STATUS_OK;
}

static slice category_key(slice typed, arena *pool)
{
    buffer path = {0};
    buffer key = {0};

    category_write_path(&path, typed);
    value_key_write(&key, FIELD_TYPE_CATEGORY, buffer_slice(&path));

    slice kept = arena_copy(pool, buffer_slice(&key));

    buffer_free(&path);
    buffer_free(&key);
    return kept;
}

static status read_term(rule_term *out, edit_kind kind, const char *name, json_object *value,
                        const field_schema *schema, arena *pool, error *err)
{
    status result = STATUS_OK;

    if (kind == EDIT_CATEGORIES && schema->is_records)
        return error_set(err, STATUS_INVALID,
                         "records have no categories; use replace, or set with an if");
    if (kind == EDIT_CATEGORIES) {
        out->field.role = ROLE_CATEGORIES;
        out->sought = category_key(slice_of(name), pool);
    } else if ((result = read_field(&out->field, slice_of(name), schema, pool, err)) != STATUS_OK) {
        return result;
    }
    if (kind != EDIT_RENAME)
        return read_values(out, name, value, pool, err);
    if (!json_object_is_type(value, json_type_string))
        return error_set(err, STATUS_INVALID, "%s needs its new name, as a text", name);
    return read_field(&out->renamed, json_slice(value), schema, pool, err);
}

static status read_replacement(rule_term *out, json_object *json, const field_schema *schema,
                               arena *pool, error *err)
{
    slice *replacement = ARENA_NEW(pool, slice);

    json_object_object_foreach (json, name, value) {
        if (!characters_are_one_of(slice_of(name), NAMES("field", "find", "with")))
            return error_set(err, STATUS_INVALID, "\"%s\" is unknown; give field, find and with",
                             name);
        if (!is_scalar(value))
            return error_set(err, STATUS_INVALID, "%s must be a text", name);
    }
    out->sought = keep_text(json_member(json, "find"), pool);
    *replacement = keep_text(json_member(json, "with"), pool);
    out->values = (slice_list){replacement, 1};
    if (out->sought.length == 0 || json_member(json, "field") == NULL)
        return error_set(err, STATUS_INVALID, "give the field, and the text to find in it");
    return read_field(&out->field, json_slice(json_member(json, "field")), schema, pool, err);
}

static int compare_terms(const void *left, const void *right)
{
    return slice_compare(((const rule_term *)left)->sought, ((const rule_term *)right)->sought);
}

static status read_terms(rule *out, json_object *json, const field_schema *schema, arena *pool,
                         error *err)
{
    out->term_count = out->kind == EDIT_REPLACE ? 1 : (size_t)json_object_object_length(json);
    out->terms = ARENA_ZEROED(pool, rule_term, out->term_count);
    if (out->kind == EDIT_REPLACE)
        return read_replacement(out->terms, json, schema, pool, err);

    rule_term *next = out->terms;

    json_object_object_foreach (json, name, value) {
        status result = read_term(next++, out->kind, name, value, schema, pool, err);

        if (result != STATUS_OK)
            return result;
    }
    if (out->kind == EDIT_CATEGORIES)
        memory_sort(out->terms, out->term_count, sizeof(rule_term), compare_terms);
    return STATUS_OK;
}

static status read_condition(rule *out, json_object *json, const field_schema *schema, arena *pool,
                             error *err)
{
    filter *condition = ARENA_NEW(pool, filter);

    out->condition = condition;
    if (!json_object_is_type(json, json_type_string) || slice_trim(json_slice(json)).length == 0)
        return error_set(err, STATUS_INVALID,
                         "the condition must be a filter, as in \"stock = 0\"");
    return filter_parse_in(condition, arena_copy(pool, json_slice(json)), schema, pool, err);
}

static status read_rule(rule *out, json_object *json, size_t position, const field_schema *schema,
                        arena *pool, error *err)
{
    json_object *condition = json_member(json, "if");
    size_t verb = 0;
    status result;

    while (verb < COUNT_OF(verbs) && json_member(json, verbs[verb].name) == NULL)
        verb++;
    if (verb == COUNT_OF(verbs) ||
        json_object_object_length(json) != 1 + (condition != NULL && verbs[verb].kind != EDIT_DROP))
        return error_set(err, STATUS_INVALID,
                         "rule %zu must have one of set, default, rename, replace and categories, "
                         "with or without an if, or else a drop_if alone",
                         position);

    json_object *body = json_member(json, verbs[verb].name);

    out->kind = verbs[verb].kind;
    if (out->kind == EDIT_DROP)
        result = read_condition(out, body, schema, pool, err);
    else if (!json_object_is_type(body, json_type_object))
        result = error_set(err, STATUS_INVALID, "write it like %s", verbs[verb].example);
    else if ((result = read_terms(out, body, schema, pool, err)) == STATUS_OK && condition != NULL)
        result = read_condition(out, condition, schema, pool, err);
    if (result != STATUS_OK)
        error_prefix(err, "rule %zu (%s): ", position, verbs[verb].name);
    return result;
}

status rules_read(rule_list *out, json_object *json, const field_schema *schema, arena *pool,
                  error *err)
{
    if (!json_object_is_type(json, json_type_array) || json_length(json) > MOST_RULES)
        return error_set(
            err, STATUS_INVALID,
            "rules must be a list of up to 1,000, as in [{\"drop_if\": \"stock = 0\"}]");

    rule *items = ARENA_ZEROED(pool, rule, json_length(json));

    *out = (rule_list){items, json_length(json), 0};
    for (size_t i = 0; i < out->count; i++) {
        status result =
            read_rule(&items[i], json_object_array_get_idx(json, i), i + 1, schema, pool, err);

        if (result != STATUS_OK)
            return result;
        for (size_t term = 0; term < items[i].term_count; term++) {
            const rule_term *given = &items[i].terms[term];
            role which = items[i].kind == EDIT_RENAME ? given->renamed.role : given->field.role;

            out->supplied |= which < ROLE_COUNT ? ROLE_BIT(which) : 0;
        }
    }
    return STATUS_OK;
}
