#include "search/rule_set.h"

#include "base/json_check.h"
#include "pricing/section_shape.h"
#include "search/search_request.h"
#include "text/value_key.h"

typedef struct rule_reader {
    rule_set *set;
    arena *pool;
    const field_schema *schema;
    analyzer *words;
    string_table ids;
    buffer key;
    buffer path;
} rule_reader;

/* Told without the analyzer, so that a stored rule stays valid in every language. */
static status check_phrase(json_object *value, error *err)
{
    slice text = slice_trim(json_slice(value));
    bool has_word = text.length == 0 || !slice_is_ascii(text);

    for (size_t i = 0; i < text.length; i++)
        has_word |= ascii_is_letter(text.data[i]) || ascii_is_digit(text.data[i]);
    if (text.length > QUERY_MAX_BYTES)
        return error_set(err, STATUS_INVALID, "no query has over %d bytes; shorten it",
                         QUERY_MAX_BYTES);
    if (!has_word)
        return error_set(err, STATUS_INVALID,
                         "\"%.*s\" has no word; write \"\" for the empty query, or leave `query` "
                         "out for all",
                         SLICE_ARGUMENTS(slice_excerpt(text)));
    return STATUS_OK;
}

static status check_filled(json_object *value, error *err)
{
    if (slice_trim(json_slice(value)).length > 0)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID, "it is empty; fill it in or remove it");
}

static status check_words(json_object *value, error *err)
{
    status result = check_filled(value, err);

    return result == STATUS_OK ? check_phrase(value, err) : result;
}

static status check_query(json_object *value, error *err)
{
    static const json_rule phrase = {.kind = RULE_TEXT, .check = check_phrase};
    static const json_rule words = {.kind = RULE_TEXT, .check = check_words};
    static const json_rule members[] = {
        {"is", RULE_LIST, .each = &phrase, .takes_one = true},
        {"starts_with", RULE_LIST, .each = &words, .takes_one = true},
        {"contains", RULE_LIST, .each = &words, .takes_one = true},
        {0},
    };
    size_t count = 0;

    if (!json_object_is_type(value, json_type_object))
        return json_check(value, &members[0], "", err);

    status result = json_check_members(value, members, "", err);

    for (const json_rule *member = members; member->name != NULL; member++)
        count += listed_count(json_member(value, member->name));
    if (result == STATUS_OK && count == 0)
        return error_set(err, STATUS_INVALID, "give `is`, `starts_with` or `contains`");
    return result;
}

static status check_shape(json_object *rule, error *err)
{
    static const json_rule filled = {.kind = RULE_TEXT, .check = check_filled};
    static const json_rule members[] = {
        {"id", RULE_TEXT, .is_required = true, .check = rule_check_id},
        {"description", .kind = RULE_TEXT},
        {"query", RULE_ANY, .check = check_query},
        {"category", RULE_LIST, .each = &filled, .takes_one = true},
        {"channels", RULE_LIST, .each = &filled, .takes_one = true},
        {"starts", RULE_TEXT, .check = rule_check_time},
        {"ends", RULE_TEXT, .check = rule_check_time},
        {"rewrite", .kind = RULE_TEXT},
        {"replace_words", .kind = RULE_TEXT},
        {"remove_words", .kind = RULE_BOOLEAN},
        {"filter", .kind = RULE_TEXT},
        {"boost", .kind = RULE_ANY},
        {"bury", .kind = RULE_ANY},
        {"pin", .kind = RULE_ANY},
        {"hide", .kind = RULE_ANY},
        {"redirect", .kind = RULE_TEXT},
        {0},
    };
    static const char *const triggers[] = {"query", "category", "channels"};

    /* Commenting out all that is under one of these must not widen the rule. */
    for (size_t i = 0; i < COUNT_OF(triggers); i++) {
        json_object *value;

        if (json_object_object_get_ex(rule, triggers[i], &value) && listed_count(value) == 0)
            return error_set(
                err, STATUS_INVALID,
                "%s: there is nothing under it; fill it in, or remove it to mean every search",
                triggers[i]);
    }
    return json_check_members(rule, members, "", err);
}

static void begin_key(rule_reader *reader, trigger_kind kind)
{
    buffer_clear(&reader->key);
    buffer_append_byte(&reader->key, (char)kind);
}

static void file_under_key(rule_reader *reader, const search_rule *rule)
{
    rule_set *set = reader->set;
    size_t number = string_table_add(&set->keys, buffer_slice(&reader->key));
    filed_rule *entry = ARENA_NEW(reader->pool, filed_rule);

    if (number == set->filed.count)
        VECTOR_PUSH(&set->filed, NULL);
    *entry = (filed_rule){rule, set->filed.items[number]};
    set->filed.items[number] = entry;
}

static void file_phrases(rule_reader *reader, const search_rule *rule, trigger_kind kind,
                         json_object *phrases)
{
    for (size_t i = 0; i < listed_count(phrases); i++) {
        slice text = slice_trim(json_slice(listed_item(phrases, i)));
        plain_terms terms = plain_terms_of(reader->words, text, reader->pool);

        begin_key(reader, kind);
        for (size_t at = 0; at < terms.count; at++)
            buffer_printf(&reader->key, "%.*s ", SLICE_ARGUMENTS(terms.items[at].term));
        if (terms.count > 0 || text.length == 0)
            file_under_key(reader, rule);
        reader->set->longest_phrase = MAXIMUM(reader->set->longest_phrase, terms.count);
    }
}

static void file_names(rule_reader *reader, const search_rule *rule, trigger_kind kind,
                       slice_list names)
{
    for (size_t i = 0; i < names.count; i++) {
        begin_key(reader, kind);
        buffer_append(&reader->key, names.items[i]);
        file_under_key(reader, rule);
    }
}

static void file_rule(rule_reader *reader, const search_rule *rule, json_object *query)
{
    if (json_object_is_type(query, json_type_object)) {
        file_phrases(reader, rule, TRIGGER_IS, json_member(query, "is"));
        file_phrases(reader, rule, TRIGGER_STARTS, json_member(query, "starts_with"));
        file_phrases(reader, rule, TRIGGER_CONTAINS, json_member(query, "contains"));
    } else if (query != NULL) {
        file_phrases(reader, rule, TRIGGER_IS, query);
    } else if (rule->category_keys.count > 0) {
        file_names(reader, rule, TRIGGER_CATEGORY, rule->category_keys);
    } else if (rule->channels.count > 0) {
        file_names(reader, rule, TRIGGER_CHANNEL, rule->channels);
    } else {
        begin_key(reader, TRIGGER_ALWAYS);
        file_under_key(reader, rule);
    }
}

static slice_list read_categories(rule_reader *reader, json_object *given)
{
    slice *keys = ARENA_ARRAY(reader->pool, slice, listed_count(given));

    for (size_t i = 0; i < listed_count(given); i++) {
        buffer_clear(&reader->path);
        buffer_clear(&reader->key);
        category_write_path(&reader->path, json_slice(listed_item(given, i)));
        value_key_write(&reader->key, FIELD_TYPE_CATEGORY, buffer_slice(&reader->path));
        keys[i] = arena_copy(reader->pool, buffer_slice(&reader->key));
    }
    return (slice_list){keys, listed_count(given)};
}

static slice_list read_channels(rule_reader *reader, json_object *given)
{
    slice *names = ARENA_ARRAY(reader->pool, slice, listed_count(given));

    for (size_t i = 0; i < listed_count(given); i++)
        names[i] = arena_copy(reader->pool, slice_trim(json_slice(listed_item(given, i))));
    return (slice_list){names, listed_count(given)};
}

static status read_rule(search_rule *rule, rule_reader *reader, json_object *given, error *err)
{
    size_t known = string_table_count(&reader->ids);
    status result = check_shape(given, err);

    if (result != STATUS_OK)
        return result;
    rule->id = arena_copy(reader->pool, json_slice(json_member(given, "id")));
    rule->category_keys = read_categories(reader, json_member(given, "category"));
    rule->channels = read_channels(reader, json_member(given, "channels"));
    if (string_table_add(&reader->ids, rule->id) < known)
        return error_set(err, STATUS_INVALID, "id: another rule has it; give each its own");
    if ((result = rule_read_period(&rule->starts, &rule->ends, given, err)) != STATUS_OK ||
        (result = rule_actions_read(&rule->does, given, rule->id, reader->schema, reader->pool,
                                    err)) != STATUS_OK)
        return result;
    file_rule(reader, rule, json_member(given, "query"));
    return STATUS_OK;
}

status rule_set_compile(rule_set *out, json_object *rules, const char *language_code,
                        const field_schema *schema, arena *pool, error *err)
{
    *out = (rule_set){.count = json_length(rules)};
    if (out->count == 0)
        return STATUS_OK;

    rule_reader reader = {out, pool, schema, .words = analyzer_new(language_code)};
    status result = STATUS_OK;

    out->items = ARENA_ZEROED(pool, search_rule, out->count);
    for (size_t i = 0; result == STATUS_OK && i < out->count; i++) {
        json_object *given = json_object_array_get_idx(rules, i);

        if ((result = read_rule(&out->items[i], &reader, given, err)) != STATUS_OK)
            rule_error_prefix(err, "search.rules", given, i);
    }
    analyzer_free(reader.words);
    string_table_free(&reader.ids);
    buffer_free(&reader.key);
    buffer_free(&reader.path);
    return result;
}

void rule_set_free(rule_set *self)
{
    string_table_free(&self->keys);
    free(self->filed.items);
}
