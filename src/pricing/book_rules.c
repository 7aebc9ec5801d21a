/* Compiles the rules, and hands each to the channels that it names. */
#include "base/string_table.h"
#include "pricing/book_parts.h"
#include "pricing/section_shape.h"

enum { MOST_PERCENT = 100000, ANY_DEPTH = 0 };

typedef struct rule_reader {
    rule_book *book;
    string_table ids;
    VECTOR(rule_vector *) homes; /* of the rule being read */
    buffer scratch;
} rule_reader;

static status read_percent(price_rule *rule, slice text, error *err)
{
    bool is_negative = slice_starts_with(text, SLICE("-"));
    amount most = rule->type == TYPE_DISCOUNT ? FACTOR_ONE : (amount)MOST_PERCENT * AMOUNT_UNIT;
    amount millionths;

    if (slice_ends_with(text, SLICE("%")))
        text = slice_trim(slice_first(text, text.length - 1));
    if (!typed_amount_parse(&millionths, slice_after(text, is_negative)))
        return error_set(
            err, STATUS_INVALID,
            "percent: \"%.*s\" is not a percentage; write it like 12.5, with at most 4 decimals",
            SLICE_ARGUMENTS(slice_excerpt(text)));
    if (is_negative ? rule->type != TYPE_MARKUP || millionths >= FACTOR_ONE : millionths > most)
        return error_set(
            err, STATUS_INVALID, "percent: a %s is %s and at most %d", rule_type_names[rule->type],
            rule->type == TYPE_MARKUP ? "above -100" : "at least 0", (int)(most / AMOUNT_UNIT));
    rule->factor =
        (int32_t)(FACTOR_ONE +
                  (is_negative || rule->type == TYPE_DISCOUNT ? -millionths : millionths));
    return STATUS_OK;
}

static status read_effect(price_rule *rule, json_object *given, error *err)
{
    const char *type = rule_type_names[rule->type];
    bool has_percent = json_member(given, "percent") != NULL;
    bool has_amount = typed_amount_parse(&rule->amount, json_slice(json_member(given, "amount")));
    bool takes_percent = rule->type >= TYPE_MARKUP;
    bool takes_amount = rule->type == TYPE_PRICE || rule->type == TYPE_DISCOUNT;

    if ((has_percent && !takes_percent) || (has_amount && !takes_amount))
        return error_set(err, STATUS_INVALID, "%s: a rule of type %s has none; remove it",
                         has_percent && !takes_percent ? "percent" : "amount", type);
    if (has_percent && has_amount)
        return error_set(err, STATUS_INVALID,
                         "amount: a discount has a percent or an amount, not both");
    if ((takes_percent || takes_amount) && !has_percent && !has_amount)
        return error_set(err, STATUS_INVALID, "%s: a rule of type %s needs one%s",
                         takes_percent ? "percent" : "amount", type,
                         takes_percent && takes_amount ? ", or an amount" : "");
    if (json_member(given, "discountable") != NULL && rule->type != TYPE_PRICE)
        return error_set(err, STATUS_INVALID,
                         "discountable: only a rule of type price has it; remove it");
    rule->is_discountable = json_object_get_boolean(json_member(given, "discountable"));
    return has_percent ? read_percent(rule, json_slice(json_member(given, "percent")), err)
                       : STATUS_OK;
}

static status read_homes(rule_reader *reader, const price_rule *rule, json_object *names,
                         error *err)
{
    const channel *first = NULL;
    const channel *named;
    int64_t minor;

    reader->homes.count = 0;
    if (names == NULL && rule->amount == AMOUNT_NONE) {
        VECTOR_PUSH(&reader->homes, &reader->book->general_rules);
        return STATUS_OK;
    }
    if (listed_count(names) == 0)
        return error_set(err, STATUS_INVALID, "channels: %s",
                         rule->amount != AMOUNT_NONE
                             ? "a rule with an amount has to name channels, all of one currency"
                             : "name at least one, or remove it to mean all");
    for (size_t i = 0; i < listed_count(names); i++) {
        if (rule_book_find_channel(&named, reader->book, json_slice(listed_item(names, i)), true,
                                   err) != STATUS_OK) {
            error_prefix(err, "channels: ");
            return STATUS_INVALID;
        }
        first = first != NULL && first->currency != CURRENCY_NONE ? first : named;
        if (rule->amount != AMOUNT_NONE && named->currency != CURRENCY_NONE &&
            named->currency != first->currency)
            return error_set(
                err, STATUS_INVALID,
                "channels: %s and %s have different currencies; an amount needs a rule for each",
                first->name.data, named->name.data);
        if (rule->amount != AMOUNT_NONE &&
            channel_minor_units(&minor, named, rule->amount, err) != STATUS_OK) {
            error_prefix(err, "amount: ");
            return STATUS_INVALID;
        }
        VECTOR_PUSH(&reader->homes, &book_find_channel(reader->book, named->name)->rules);
    }
    return STATUS_OK;
}

static size_t depth_of(slice path)
{
    size_t depth = 0;

    for (slice name; slice_split(&name, &path, '>');)
        depth += slice_trim(name).length > 0;
    return depth;
}

/* Of categories, only those of `depth`, unless that is ANY_DEPTH. */
static status read_key(filter *out, rule_reader *reader, const char *name, json_object *given,
                       size_t depth, error *err)
{
    arena *pool = &reader->book->pool;
    slice *values = ARENA_ARRAY(pool, slice, listed_count(given));
    size_t count = 0;

    buffer_clear(&reader->scratch);
    field_write_name(&reader->scratch, slice_of(name));

    field which = field_resolve(arena_copy(pool, buffer_slice(&reader->scratch)));
    field_type type = field_type_of(which.id);

    if (which.name.length == 0 || type == FIELD_TYPE_PRICE || type == FIELD_TYPE_PRESENCE ||
        type == FIELD_TYPE_TIME)
        return error_set(err, STATUS_INVALID,
                         "a rule cannot match on that; use source, id, group_id, brand, category "
                         "or an attribute");
    for (size_t i = 0; i < MAXIMUM(listed_count(given), 1); i++) {
        json_object *item = listed_count(given) > 0 ? listed_item(given, i) : NULL;
        slice text = slice_trim(json_slice(item));

        if (json_object_is_type(item, json_type_object) ||
            json_object_is_type(item, json_type_array) || text.length == 0 ||
            (type == FIELD_TYPE_CATEGORY && depth_of(text) == 0))
            return error_set(err, STATUS_INVALID, "give a value or a list of them, none empty");
        buffer_clear(&reader->scratch);
        if (type == FIELD_TYPE_CATEGORY)
            category_write_path(&reader->scratch, text);
        if (type != FIELD_TYPE_CATEGORY)
            values[count++] = text;
        else if (depth == ANY_DEPTH || depth_of(text) == depth)
            values[count++] = arena_copy(pool, buffer_slice(&reader->scratch));
    }
    return filter_any_of(out, which, (slice_list){values, count}, pool, err);
}

static uint64_t hash_key(const filter *key)
{
    uint64_t hash = hash_pair(key->which.id, slice_hash(key->which.name));

    for (size_t i = 0; i < key->count; i++)
        hash = hash_pair(hash, slice_hash(key->keys[i].low));
    return hash;
}

static status read_match(price_rule *rule, rule_reader *reader, json_object *match, error *err)
{
    filter *all = &rule->match.condition;

    *all = FILTER_EVERYTHING;
    if (match == NULL)
        return STATUS_OK;
    all->operands =
        ARENA_ARRAY(&reader->book->pool, filter, (size_t)json_object_object_length(match));
    json_object_object_foreach (match, name, given) {
        filter *key = &all->operands[all->count++];
        status result = read_key(key, reader, name, given, rule->category_depth, err);

        if (result != STATUS_OK) {
            error_prefix(err, "match.%.*s: ", SLICE_ARGUMENTS(slice_excerpt(slice_of(name))));
            return result;
        }
        rule->is_on_id |= key->which.id == FIELD_ID;
        rule->is_on_group |= key->which.id == FIELD_GROUP_ID;
        rule->is_on_brand |= key->which.id == FIELD_BRAND;
        rule->match.hash += hash_key(key);
    }
    rule->key_count = all->count;
    return STATUS_OK;
}

static status add_at_depth(rule_reader *reader, const price_rule *common, json_object *match,
                           size_t depth, error *err)
{
    price_rule *rule = ARENA_NEW(&reader->book->pool, price_rule);

    *rule = *common;
    rule->category_depth = depth;

    status result = read_match(rule, reader, match, err);
    const uint64_t said[] = {rule->type,
                             (uint64_t)rule->priority,
                             (uint64_t)rule->factor,
                             (uint64_t)rule->amount,
                             rule->is_discountable,
                             rule->match.hash};

    rule->hash = hash_numbers(said, COUNT_OF(said));
    for (size_t i = 0; i < reader->homes.count; i++)
        VECTOR_PUSH(reader->homes.items[i], rule);
    return result;
}

/* A bit for each depth at which the rule has to be compiled. */
static uint64_t depths_of(const price_rule *rule, json_object *match, buffer *name)
{
    uint64_t depths = 0;

    if (match == NULL || rule->type < TYPE_PRICE || rule->type > TYPE_TAX)
        return 1 << ANY_DEPTH;
    json_object_object_foreach (match, typed, given) {
        buffer_clear(name);
        field_write_name(name, slice_of(typed));
        for (size_t i = 0;
             field_resolve(buffer_slice(name)).id == FIELD_CATEGORIES && i < listed_count(given);
             i++) {
            size_t depth = depth_of(json_slice(listed_item(given, i)));

            depths |= (uint64_t)1 << MINIMUM(depth, CATEGORY_MAX_DEPTH + 1);
        }
    }
    return depths != 0 ? depths : 1 << ANY_DEPTH;
}

static status read_rule(rule_reader *reader, json_object *given, error *err)
{
    price_rule rule = {.factor = FACTOR_ONE, .amount = AMOUNT_NONE};
    json_object *match = json_member(given, "match");
    size_t known = string_table_count(&reader->ids);
    status result = rule_check_shape(given, err);

    if (result != STATUS_OK)
        return result;
    rule.id = arena_copy(&reader->book->pool, json_slice(json_member(given, "id")));
    rule.priority = (int32_t)json_member_integer(given, "priority");
    while (!slice_is(json_slice(json_member(given, "type")), rule_type_names[rule.type]))
        rule.type++;
    if (string_table_add(&reader->ids, rule.id) < known)
        return error_set(err, STATUS_INVALID, "id: another rule has it; give each its own");
    if ((result = read_effect(&rule, given, err)) != STATUS_OK ||
        (result = rule_read_period(&rule.starts, &rule.ends, given, err)) != STATUS_OK ||
        (result = read_homes(reader, &rule, json_member(given, "channels"), err)) != STATUS_OK)
        return result;
    for (uint64_t depths = depths_of(&rule, match, &reader->scratch);
         result == STATUS_OK && depths != 0; depths &= depths - 1)
        result = add_at_depth(reader, &rule, match, (size_t)__builtin_ctzll(depths), err);
    return result;
}

status book_read_rules(rule_book *book, json_object *rules, error *err)
{
    rule_reader reader = {.book = book};
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < json_length(rules); i++) {
        json_object *given = json_object_array_get_idx(rules, i);

        if ((result = read_rule(&reader, given, err)) != STATUS_OK)
            rule_error_prefix(err, "pricing.rules", given, i);
    }
    string_table_free(&reader.ids);
    free(reader.homes.items);
    buffer_free(&reader.scratch);
    return result;
}
