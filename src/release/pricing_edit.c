#include "release/pricing_edit.h"

#include "release/pricing_history.h"
#include "release/pricing_reserved.h"
#include "release/pricing_state.h"
#include "release/rule_list.h"
#include "release/stored_rules.h"
#include "store/config.h"

static status read_section(json_object **out, catalog *target, error *err)
{
    status result = config_read(out, target, "pricing", err);

    if (*out == NULL)
        *out = json_object_new_object();
    return result;
}

status pricing_read_section(json_object **out, const catalog_address *address, error *err)
{
    catalog *target;
    status result =
        catalog_open(&target, address->data_folder, slice_of(address->name), CATALOG_EXISTING, err);

    *out = NULL;
    if (result == STATUS_OK)
        result = read_section(out, target, err);
    catalog_close(target);
    return result;
}

static status check_precondition(edit_outcome *out, const pricing_edit *edit, json_object *current,
                                 bool exists, error *err)
{
    out->is_new = !exists;
    if (edit->kind == EDIT_RESTORE && edit->conditions.if_match.length == 0 &&
        !edit->conditions.must_be_new)
        return STATUS_OK;
    return edit_conditions_check(&out->verdict, &edit->conditions, current, exists, err);
}

static bool has_keys(json_object *value)
{
    return json_object_is_type(value, json_type_object) && json_object_object_length(value) > 0;
}

static status patch_rule(json_object *rule, json_object *patch, error *err)
{
    json_merge_patch(rule, patch);
    if (has_keys(json_member(patch, "match")) && !has_keys(json_member(rule, "match")))
        return error_set(err, STATUS_INVALID,
                         "match: this leaves it empty, so the rule would take every offer; if you "
                         "mean that, send {\"match\": null}");
    return STATUS_OK;
}

static status edit_rule(edit_outcome *out, json_object *section, const pricing_edit *edit, slice id,
                        error *err)
{
    json_object *rules = json_member(section, "rules") != NULL ? json_member(section, "rules")
                                                               : json_add_array(section, "rules");
    json_object *current;
    status result = rule_list_find(&current, rules, id, "pricing", err);

    if (result != STATUS_OK && edit->kind >= EDIT_PATCH_RULE)
        return result;
    if (edit->kind == EDIT_ADD_RULE && (result = rule_list_check_free(rules, id, err)) != STATUS_OK)
        return result;
    if ((result = check_precondition(out, edit, current, current != NULL, err)) != STATUS_OK)
        return result;

    size_t at = rule_list_position(rules, id);

    if (edit->kind == EDIT_DELETE_RULE) {
        json_object_array_del_idx(rules, at, 1);
        return STATUS_OK;
    }
    if (edit->kind == EDIT_PATCH_RULE)
        result = patch_rule(current, edit->value, err);
    else
        json_object_array_put_idx(rules, at, json_object_get(edit->value));
    if (result != STATUS_OK)
        return result;
    out->value = json_object_get(json_object_array_get_idx(rules, at));
    return rule_keep_id(out->value, id, err);
}

status pricing_write_section(catalog *target, json_object *section, const char *author,
                             const char *cause, error *err)
{
    config_edit edit = {.author = author};
    status result = config_revision(&edit.revision, target, err);

    edit.revision++;
    if (result != STATUS_OK ||
        (result = config_write(target, &edit, "pricing", section, err)) != STATUS_OK)
        return result;
    return pricing_add_version(target, &(pricing_change){author, .cause = cause}, err);
}

static status change_rule(edit_outcome *out, catalog *target, json_object *section,
                          const pricing_edit *edit, error *err)
{
    slice id =
        edit->kind == EDIT_ADD_RULE ? json_slice(json_member(edit->value, "id")) : edit->rule_id;
    status result = edit_rule(out, section, edit, id, err);

    if (result != STATUS_OK ||
        (out->value != NULL && (result = stored_rules_check(target, out->value, err)) != STATUS_OK))
        return result;

    const char *verb = out->is_new ? "add" : "change";
    char *cause = string_format("%s rule %.*s", edit->kind == EDIT_DELETE_RULE ? "delete" : verb,
                                SLICE_ARGUMENTS(id));

    result = stored_rules_write(target, json_member(section, "rules"), edit->author, cause, err);
    free(cause);
    return result;
}

/* For the history: "change rates", or "replace" unless just one part differs. */
static char *describe_replacement(json_object *before, json_object *after)
{
    static const char *const parts[] = {"channels", "rates", "feed_tax_channel", "rules"};
    const char *changed = NULL;
    size_t count = 0;

    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!json_object_equal(json_member(before, parts[i]), json_member(after, parts[i]))) {
            changed = parts[i];
            count++;
        }
    }
    return count == 1 ? string_format("change %s", changed) : memory_copy_string("replace");
}

static status change_all(edit_outcome *out, catalog *target, json_object *stored,
                         const pricing_edit *edit, error *err)
{
    bool restores = edit->kind == EDIT_RESTORE;
    pricing_state state = {0};
    currency unit;
    status result =
        check_precondition(out, edit, stored, json_object_object_length(stored) > 0, err);

    if (result == STATUS_OK && restores)
        result = pricing_history_section(&out->value, target, edit->version, err);
    else
        out->value = json_object_get(edit->value);
    if (result == STATUS_OK && restores)
        pricing_reserved_remove(out->value);
    if (result == STATUS_OK)
        result = pricing_reserved_keep(out->value, stored, err);

    char *cause = restores ? string_format("restore version %" PRId64, edit->version)
                           : describe_replacement(stored, out->value);

    if (result == STATUS_OK &&
        (result = pricing_catalog_currency(&unit, target, err)) == STATUS_OK &&
        (result = pricing_state_load(&state, target, unit, out->value, err)) == STATUS_OK &&
        (result = pricing_state_check_fixed(&state, err)) == STATUS_OK &&
        !slice_equals(json_text(stored), json_text(out->value)))
        result = pricing_write_section(target, out->value, edit->author, cause, err);
    pricing_state_free(&state);
    free(cause);
    return result;
}

static status change(edit_outcome *out, catalog *target, const pricing_edit *edit, error *err)
{
    json_object *section;
    status result = edit->kind >= EDIT_ADD_RULE ? stored_rules_read(&section, target, err)
                                                : read_section(&section, target, err);

    if (result == STATUS_OK)
        result = edit->kind >= EDIT_ADD_RULE ? change_rule(out, target, section, edit, err)
                                             : change_all(out, target, section, edit, err);
    json_object_put(section);
    return result == STATUS_OK ? pricing_latest_version(&out->version, target, err) : result;
}

status pricing_edit_run(edit_outcome *out, const catalog_address *address, const pricing_edit *edit,
                        error *err)
{
    catalog *target;
    status result =
        catalog_open(&target, address->data_folder, slice_of(address->name), CATALOG_EXISTING, err);

    *out = (edit_outcome){0};
    if (result == STATUS_OK && (result = database_begin(target->db, err)) == STATUS_OK)
        result = database_end(target->db, change(out, target, edit, err), err);
    catalog_close(target);
    return result;
}
