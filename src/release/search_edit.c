#include "release/search_edit.h"

#include "base/json_check.h"
#include "release/apply.h"
#include "release/config_changes.h"
#include "release/flag_config.h"
#include "release/rule_list.h"
#include "search/parameter.h"
#include "search/search_settings.h"
#include "store/config.h"

status search_read_section(json_object **out, const catalog_address *address, error *err)
{
    catalog *target;
    status result =
        catalog_open(&target, address->data_folder, slice_of(address->name), CATALOG_EXISTING, err);

    *out = NULL;
    if (result == STATUS_OK)
        result = config_read(out, target, SEARCH_SECTION, err);
    catalog_close(target);
    return result;
}

json_object *search_synonyms_of(json_object *section)
{
    json_object *listed = json_member(section, "synonyms");
    json_object *wrapped = json_object_new_object();

    json_object_object_add(wrapped, "synonyms",
                           listed != NULL ? json_object_get(listed) : json_object_new_array());
    return wrapped;
}

static status put_synonyms(search_outcome *out, json_object *section, const search_edit *edit,
                           error *err)
{
    static const json_rule members[] = {{"synonyms", RULE_LIST, .is_required = true}, {0}};
    json_object *current = search_synonyms_of(section);
    bool has_some = json_length(json_member(current, "synonyms")) > 0;
    status result = edit_conditions_check(&out->verdict, &edit->conditions, current, has_some, err);

    json_object_put(current);
    if (result != STATUS_OK ||
        (result = json_check_members(edit->value, members, "", err)) != STATUS_OK)
        return result;
    json_object_object_add(section, "synonyms",
                           json_object_get(json_member(edit->value, "synonyms")));
    out->value = search_synonyms_of(section);
    return STATUS_OK;
}

/* The rule is not in the list. `*at` starts as the place that it had, or else as the end. */
static status choose_position(size_t *at, json_object *rules, slice id, slice before, error *err)
{
    if (before.length == 0 || slice_equals(before, id))
        return STATUS_OK;
    *at = rule_list_position(rules, before);
    if (*at < json_length(rules))
        return STATUS_OK;
    return parameter_error(err, "before", "there is no rule \"%.*s\" to put this one before",
                           SLICE_ARGUMENTS(slice_excerpt(before)));
}

static void insert_rule(json_object *rules, size_t at, json_object *rule)
{
    for (size_t i = json_length(rules); i > at; i--)
        json_object_array_put_idx(rules, i,
                                  json_object_get(json_object_array_get_idx(rules, i - 1)));
    json_object_array_put_idx(rules, at, json_object_get(rule));
}

/* The caller puts the result. */
static json_object *edited_rule(json_object *current, const search_edit *edit)
{
    json_object *patched = NULL;

    if (edit->kind != SEARCH_PATCH_RULE)
        return json_object_get(edit->value);
    json_object_deep_copy(current, &patched, NULL);
    json_merge_patch(patched, edit->value);
    return patched;
}

static status edit_rule(search_outcome *out, json_object *section, const search_edit *edit,
                        error *err)
{
    json_object *rules = json_member(section, "rules") != NULL ? json_member(section, "rules")
                                                               : json_add_array(section, "rules");
    slice id =
        edit->kind == SEARCH_ADD_RULE ? json_slice(json_member(edit->value, "id")) : edit->rule_id;
    size_t at = rule_list_position(rules, id);
    json_object *current;
    status result = rule_list_find(&current, rules, id, SEARCH_SECTION, err);

    if (edit->kind == SEARCH_ADD_RULE)
        result = rule_list_check_free(rules, id, err);
    else if (result == STATUS_OK || edit->kind == SEARCH_PUT_RULE)
        result =
            edit_conditions_check(&out->verdict, &edit->conditions, current, current != NULL, err);
    if (result != STATUS_OK)
        return result;

    out->is_new_rule = current == NULL;
    out->value = edited_rule(current, edit);
    if (current != NULL)
        json_object_array_del_idx(rules, at, 1);
    if (edit->kind != SEARCH_DELETE_RULE &&
        (result = rule_keep_id(out->value, id, err)) == STATUS_OK &&
        (result = choose_position(&at, rules, id, edit->before, err)) == STATUS_OK)
        insert_rule(rules, at, out->value);
    return result;
}

/* As `apply` does, but for loading the plugins: a broken one is no reason to refuse a synonym. */
static status check_section(json_object *section, catalog *target, const catalog_address *address,
                            error *err)
{
    const apply_options options = {.document = json_object_new_object()};
    const section_change change = {target, &options, .after = section};
    json_object *notes = json_object_new_array();

    json_object_object_add(options.document, SEARCH_SECTION, json_object_get(section));

    status result = apply_check(options.document, address, NULL, err);

    if (result == STATUS_OK)
        result = flag_config_audit_rules(notes, &change, err);
    json_object_put(notes);
    json_object_put(options.document);
    return result;
}

static status store_section(catalog *target, json_object *section, const char *author, error *err)
{
    config_edit edit = {.author = author};
    status result = config_revision(&edit.revision, target, err);

    edit.revision++;
    return result == STATUS_OK ? config_write(target, &edit, SEARCH_SECTION, section, err) : result;
}

static status change(search_outcome *out, catalog *target, const catalog_address *address,
                     const search_edit *edit, error *err)
{
    json_object *stored;
    json_object *section = NULL;
    status result = config_read(&stored, target, SEARCH_SECTION, err);

    if (stored == NULL)
        stored = json_object_new_object();
    json_object_deep_copy(stored, &section, NULL);
    if (result == STATUS_OK)
        result = edit->kind == SEARCH_PUT_SYNONYMS ? put_synonyms(out, section, edit, err)
                                                   : edit_rule(out, section, edit, err);
    if (result == STATUS_OK && !config_values_equal(stored, section) &&
        (result = check_section(section, target, address, err)) == STATUS_OK)
        result = store_section(target, section, edit->author, err);
    json_object_put(section);
    json_object_put(stored);
    return result;
}

status search_edit_run(search_outcome *out, const catalog_address *address, const search_edit *edit,
                       error *err)
{
    catalog *target;
    status result =
        catalog_open(&target, address->data_folder, slice_of(address->name), CATALOG_EXISTING, err);

    *out = (search_outcome){0};
    if (result == STATUS_OK && (result = database_begin(target->db, err)) == STATUS_OK)
        result = database_end(target->db, change(out, target, address, edit, err), err);
    catalog_close(target);
    return result;
}
