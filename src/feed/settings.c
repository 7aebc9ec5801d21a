#include "feed/settings.h"

#include "base/utf8_text.h"
#include "feed/byte_scan.h"
#include "feed/text_stream.h"

#include <unicode/udat.h>
#include <unicode/uloc.h>
#include <unicode/unum.h>
#include <unicode/ustring.h>

enum { PATTERN_UNITS = 64 };

static status read_format(feed_settings *out, const char *value, error *err)
{
    if ((out->format = format_named(slice_of(value))) != NULL)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "unknown format \"%.*s\"; --format may be csv, tsv, json, jsonl, xml or hive",
                     SLICE_ARGUMENTS(slice_excerpt(slice_of(value))));
}

static status read_encoding(feed_settings *out, const char *value, error *err)
{
    out->encoding = value;
    return text_stream_check_encoding(value, err);
}

static status read_record_path(feed_settings *out, const char *value, error *err)
{
    (void)err;
    out->record_path = value;
    return STATUS_OK;
}

static status read_escape(feed_settings *out, const char *value, error *err)
{
    out->table.knows_quoting = true;
    out->table.quoting = strcmp(value, "backslash") == 0 ? CSV_BACKSLASH : CSV_DOUBLED;
    if (out->table.quoting == CSV_BACKSLASH || strcmp(value, "quote") == 0)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID, "unknown escape \"%.*s\"; it may be quote or backslash",
                     SLICE_ARGUMENTS(slice_excerpt(slice_of(value))));
}

/* A list of names, or one text with commas between them. `header` is for none. */
static status read_columns(feed_settings *out, json_object *value, arena *pool, error *err)
{
    bool is_list = json_object_is_type(value, json_type_array);
    slice rest = is_list ? SLICE("") : slice_trim(json_slice(value));
    size_t count = is_list ? json_length(value) : count_byte(rest, ',') + (rest.length > 0);
    slice *names = ARENA_ARRAY(pool, slice, count + 1);

    if (slice_is(rest, "header"))
        return STATUS_OK;
    out->table.columns = (slice_list){names, count};
    for (size_t i = 0; i < count; i++) {
        json_object *item = is_list ? json_object_array_get_idx(value, i) : value;
        slice name = is_list ? json_slice(item) : slice_first(rest, find_byte(rest, 0, ','));

        rest = slice_after(rest, name.length + 1);
        names[i] = arena_copy(pool, slice_trim(name));
        if (!json_object_is_type(item, json_type_string) || names[i].length == 0 ||
            !utf8_is_text(name))
            return error_set(err, STATUS_INVALID,
                             "columns needs a name for column %zu, as in id,title,price", i + 1);
    }
    return STATUS_OK;
}

static status read_category_separator(feed_settings *out, const char *value, error *err)
{
    slice mark = slice_trim(slice_of(value));

    if (mark.length != 1 || ascii_is_letter(mark.data[0]) || ascii_is_digit(mark.data[0]))
        return error_set(err, STATUS_INVALID,
                         "--category-separator takes one mark, such as / or |");
    out->rules.between_levels = mark.data[0];
    return STATUS_OK;
}

static status read_currency(feed_settings *out, const char *value, error *err)
{
    if ((out->rules.currency = currency_parse(slice_of(value))) != CURRENCY_NONE)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "unknown currency \"%.*s\"; --currency takes an ISO 4217 code such as EUR",
                     SLICE_ARGUMENTS(slice_excerpt(slice_of(value))));
}

static notation numbers_of(const char *locale, UErrorCode *outcome)
{
    UChar mark[PATTERN_UNITS] = {0};
    UNumberFormat *format = unum_open(UNUM_DECIMAL, NULL, 0, locale, NULL, outcome);

    unum_getSymbol(format, UNUM_DECIMAL_SEPARATOR_SYMBOL, mark, PATTERN_UNITS - 1, outcome);
    unum_close(format);
    return mark[0] == ',' ? NOTATION_DECIMAL_COMMA : NOTATION_DECIMAL_POINT;
}

static notation dates_of(const char *locale, UErrorCode *outcome)
{
    UChar pattern[PATTERN_UNITS] = {0};
    UDateFormat *format = udat_open(UDAT_NONE, UDAT_SHORT, locale, u"UTC", -1, NULL, 0, outcome);

    udat_toPattern(format, false, pattern, PATTERN_UNITS - 1, outcome);
    udat_close(format);
    return pattern[u_strcspn(pattern, u"dM")] == 'M' ? NOTATION_MONTH_FIRST : NOTATION_DAY_FIRST;
}

status feed_settings_read_locale(feed_settings *out, const char *value, error *err)
{
    UErrorCode outcome = U_ZERO_ERROR;

    if (value[0] != '\0' && uloc_getISO3Language(value)[0] != '\0') {
        out->numbers = numbers_of(value, &outcome);
        out->dates = dates_of(value, &outcome);
        if (U_SUCCESS(outcome))
            return STATUS_OK;
    }
    return error_set(err, STATUS_INVALID,
                     "unknown locale \"%.*s\"; --locale takes a tag such as de-DE or en-US",
                     SLICE_ARGUMENTS(slice_excerpt(slice_of(value))));
}

static status read_role(feed_settings *out, const char *value, error *err)
{
    out->rules.is_supplement = strcmp(value, "supplement") == 0;
    if (out->rules.is_supplement || strcmp(value, "offers") == 0 || strcmp(value, "records") == 0)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID, "unknown role \"%.*s\"; it may be offers or supplement",
                     SLICE_ARGUMENTS(slice_excerpt(slice_of(value))));
}

static status read_join(feed_settings *out, json_object *value, arena *pool, error *err)
{
    target_field *join = &out->rules.join;

    if (json_object_is_type(value, json_type_string) &&
        target_field_parse(join, json_slice(value), &out->rules.declared.schema, pool)) {
        field_id id = target_field_of_offer(join).id;
        field_type type = field_type_of(id);

        if (join->role == ROLE_COUNT || !out->knows_schema || id == FIELD_LINK ||
            (id != FIELD_ATTRIBUTE && type != FIELD_TYPE_PRICE && type != FIELD_TYPE_PRESENCE &&
             type != FIELD_TYPE_TIME))
            return STATUS_OK;
    }
    return error_set(
        err, STATUS_INVALID,
        "join cannot be \"%.*s\"; name a field such as id, sku or gtin, or an attribute",
        SLICE_ARGUMENTS(slice_excerpt(json_slice(value))));
}

static const struct {
    const char *name;
    status (*read)(feed_settings *out, const char *value, error *err);
} text_settings[] = {
    {"format", read_format},
    {"encoding", read_encoding},
    {"locale", feed_settings_read_locale},
    {"currency", read_currency},
    {"record_path", read_record_path},
    {"escape", read_escape},
    {"role", read_role},
    {"category_separator", read_category_separator},
};

static status read_setting(feed_settings *out, const char *name, json_object *value, arena *pool,
                           error *err)
{
    if (strcmp(name, "map") == 0)
        return recipe_set_map(&out->rules, value, pool, err);
    if (strcmp(name, "rules") == 0)
        return !out->knows_schema
                   ? STATUS_OK
                   : rules_read(&out->edits, value, &out->rules.declared.schema, pool, err);
    if (strcmp(name, "columns") == 0)
        return read_columns(out, value, pool, err);
    if (strcmp(name, "join") == 0)
        return read_join(out, value, pool, err);
    if (strcmp(name, "allow_free") == 0) {
        out->rules.allows_free = json_object_get_boolean(value) != 0;
        return json_object_is_type(value, json_type_boolean)
                   ? STATUS_OK
                   : error_set(err, STATUS_INVALID, "allow_free must be true or false");
    }
    for (size_t i = 0; i < COUNT_OF(text_settings); i++) {
        if (strcmp(name, text_settings[i].name) != 0)
            continue;
        if (!json_object_is_type(value, json_type_string))
            return error_set(err, STATUS_INVALID, "%s must be a string", name);
        return text_settings[i].read(out, json_object_get_string(value), err);
    }
    return error_set(
        err, STATUS_INVALID,
        "unknown setting \"%.*s\"; a source has format, encoding, locale, currency, "
        "allow_free, map, columns, escape, record_path, category_separator, rules, role and join",
        SLICE_ARGUMENTS(slice_excerpt(slice_of(name))));
}

status feed_settings_read(feed_settings *out, json_object *json, const field_schema *schema,
                          arena *pool, error *err)
{
    *out = (feed_settings){.rules = {.dialect = &common_dialect, .join.role = ROLE_ID}};
    out->knows_schema = schema != NULL;
    if (schema != NULL && schema->is_records)
        out->rules.dialect = &records_dialect;
    if (schema != NULL &&
        declared_fields_compile(&out->rules.declared, schema, pool, err) != STATUS_OK)
        return STATUS_INVALID;
    if (json == NULL)
        return STATUS_OK;
    if (!json_object_is_type(json, json_type_object))
        return error_set(err, STATUS_INVALID, "a source's settings must be an object");
    json_object_object_foreach (json, name, value) {
        status result = value != NULL ? read_setting(out, name, value, pool, err) : STATUS_OK;

        if (result != STATUS_OK)
            return result;
    }
    if (json_member(json, "join") != NULL && !out->rules.is_supplement)
        return error_set(err, STATUS_INVALID, "only a supplement has a join; add role: supplement");
    return STATUS_OK;
}
