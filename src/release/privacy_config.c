#include "release/privacy_config.h"

#include "base/json_check.h"
#include "base/string_table.h"
#include "model/item_noun.h"
#include "model/private_fields.h"
#include "release/flag_config.h"
#include "store/config.h"

enum { MOST_NAMES = 200 };

static status check_name(slice typed, bool is_private, const field_schema *schema, error *err)
{
    buffer name = {0};

    field_write_name(&name, typed);

    field which = field_schema_resolve(schema, buffer_slice(&name));
    bool is_named = which.name.length > 0 && memchr(typed.data, '*', typed.length) == NULL &&
                    memchr(typed.data, ',', typed.length) == NULL &&
                    !slice_is(buffer_slice(&name), "attributes");

    buffer_free(&name);
    if (!is_named)
        return error_set(err, STATUS_INVALID,
                         "\"%.*s\" is not one field's name; list them like [supplier, stock]",
                         SLICE_ARGUMENTS(slice_excerpt(typed)));
    if (which.id == FIELD_ATTRIBUTE || (is_private && private_fields_may_take(which.id)))
        return STATUS_OK;
    return error_set(err, STATUS_INVALID, "%.*s is a built-in field; %s",
                     SLICE_ARGUMENTS(which.name),
                     is_private ? "of those, only " PRIVATE_BUILTIN_NAMES " can be private"
                                : "it is public unless private_fields lists it");
}

static status check_names(json_object *names, bool is_private, const field_schema *schema,
                          error *err)
{
    static const json_rule text = {.kind = RULE_TEXT};
    static const json_rule list = {.kind = RULE_LIST, .each = &text, .takes_one = true};
    status result = json_check(names, &list, "", err);

    if (result == STATUS_OK && listed_count(names) > MOST_NAMES)
        return error_set(err, STATUS_INVALID,
                         "there are over %d names; nest the fields under one, and list that",
                         MOST_NAMES);
    for (size_t i = 0; result == STATUS_OK && i < listed_count(names); i++)
        result = check_name(json_slice(listed_item(names, i)), is_private, schema, err);
    return result;
}

status privacy_config_check(json_object *section, const field_schema *schema, error *err)
{
    static const char *const lists[] = {"private_fields", "public_fields"};

    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        json_object *names = json_member(section, lists[i]);

        if (names != NULL && check_names(names, i == 0, schema, err) != STATUS_OK) {
            error_prefix(err, "api.%s: ", lists[i]);
            return STATUS_INVALID;
        }
    }
    return STATUS_OK;
}

typedef enum name_kind { NAMES_PRIVATE, NAMES_PUBLIC, NAMES_FLAGGED } name_kind;

/* In byte order, so that the same names in another order need no new index. */
static void append_names(buffer *setting, json_object *names, name_kind kind)
{
    string_table distinct = {0};
    buffer name = {0};

    for (size_t i = 0; i < listed_count(names); i++) {
        buffer_clear(&name);
        field_write_name(&name, json_slice(listed_item(names, i)));
        string_table_add(&distinct, buffer_slice(&name));
    }

    uint32_t *order = string_table_order(&distinct);

    for (size_t i = 0; i < string_table_count(&distinct); i++) {
        slice listed = string_table_get(&distinct, order[i]);
        field which = field_resolve(listed);

        /* Only a catalog of records takes such a name, and has it as an attribute's. */
        if (which.id != FIELD_ATTRIBUTE &&
            (kind == NAMES_PUBLIC || !private_fields_may_take(which.id)))
            which = (field){FIELD_ATTRIBUTE, listed};
        if (kind == NAMES_FLAGGED)
            private_fields_append_unsearched(setting, which);
        else
            private_fields_append(setting, which, kind == NAMES_PRIVATE);
    }
    free(order);
    buffer_free(&name);
    string_table_free(&distinct);
}

static const char *setting_of(json_object *section, arena *pool)
{
    json_object *flagged = flag_config_list(section, "fields");
    buffer setting = {0};

    append_names(&setting, json_member(section, "private_fields"), NAMES_PRIVATE);
    append_names(&setting, json_member(section, "public_fields"), NAMES_PUBLIC);
    append_names(&setting, flagged, NAMES_FLAGGED);
    json_object_put(flagged);

    const char *text = arena_copy(pool, buffer_slice(&setting)).data;

    buffer_free(&setting);
    return text;
}

status privacy_config_start(manifest *fresh, catalog *target, error *err)
{
    json_object *section = NULL;
    status result = config_read(&section, target, "api", err);

    fresh->private_fields = setting_of(section, &fresh->strings);
    json_object_put(section);
    return result;
}

status privacy_config_preview(json_object *effects, const section_change *change,
                              const manifest *live, error *err)
{
    arena pool = {0};

    (void)err;
    if (live->release > 0 &&
        !slice_is(slice_of(live->private_fields), setting_of(change->after, &pool)))
        json_object_array_add(
            effects, json_object_new_string(arena_printf(
                         &pool, "The private or flagged fields change: every %s is indexed again.",
                         item_noun_of(live->schema.is_records).one)));
    arena_free(&pool);
    return STATUS_OK;
}

status privacy_config_edit(manifest *next, const section_change *change, error *err)
{
    (void)err;
    next->private_fields = setting_of(change->after, &next->strings);
    return STATUS_OK;
}
