#include "release/rule_list.h"

#include "base/entity_tag.h"

size_t rule_list_position(json_object *rules, slice id)
{
    size_t at = 0;

    while (at < json_length(rules) &&
           !slice_equals(json_slice(json_member(json_object_array_get_idx(rules, at), "id")), id))
        at++;
    return at;
}

status rule_list_find(json_object **out, json_object *rules, slice id, const char *section,
                      error *err)
{
    size_t at = rule_list_position(rules, id);

    *out = at < json_length(rules) ? json_object_array_get_idx(rules, at) : NULL;
    if (*out != NULL)
        return STATUS_OK;
    return error_set(err, STATUS_NOT_FOUND, "there is no rule \"%.*s\"; GET /%s/rules lists them",
                     SLICE_ARGUMENTS(slice_excerpt(id)), section);
}

status rule_list_check_free(json_object *rules, slice id, error *err)
{
    if (rule_list_position(rules, id) == json_length(rules))
        return STATUS_OK;
    return error_set(
        err, STATUS_CONFLICT,
        "there is already a rule \"%.*s\"; choose another id, or change that rule with PUT",
        SLICE_ARGUMENTS(id));
}

status rule_keep_id(json_object *rule, slice id, error *err)
{
    if (json_member(rule, "id") == NULL && id.length > 0)
        json_set_slice(rule, "id", id);
    if (slice_equals(json_slice(json_member(rule, "id")), id))
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "id: it differs from the one in the path; to rename a rule, add it anew "
                     "and delete the old one");
}

json_object *rule_list_with_tags(json_object *rules)
{
    json_object *report = json_object_new_object();
    json_object *listed = json_add_array(report, "rules");
    json_object *tags = json_add_object(report, "etags");

    for (size_t i = 0; i < json_length(rules); i++) {
        json_object *rule = json_object_array_get_idx(rules, i);

        json_object_array_add(listed, json_object_get(rule));
        json_set_string(tags, json_object_get_string(json_member(rule, "id")),
                        entity_tag_of(rule).text);
    }
    return report;
}
