#include "release/flag_config.h"

#include "base/json_check.h"
#include "base/spelling.h"
#include "base/string_table.h"
#include "search/search_settings.h"
#include "store/config.h"

json_object *flag_config_list(json_object *section, const char *member)
{
    json_object *flags = json_member(section, "flags");
    json_object *all = json_object_new_array();

    if (flags == NULL)
        return all;
    json_object_object_foreach (flags, name, flag) {
        json_object *listed = json_member(flag, member);

        (void)name;
        for (size_t i = 0; i < listed_count(listed); i++)
            json_object_array_add(all, json_object_get(listed_item(listed, i)));
    }
    return all;
}

/* As it will be once the document is applied. The caller puts *out. */
static status coming_section(json_object **out, const section_change *change, const char *name,
                             error *err)
{
    if (!json_object_object_get_ex(change->options->document, name, out))
        return config_read(out, change->target, name, err);
    json_object_get(*out);
    return STATUS_OK;
}

/* The rule of that id, or else the one that is most like it among those that no flag lists. */
static slice closest_rule(slice id, json_object *rules, const string_table *flagged)
{
    spelling_guess guess = {.typed = id};
    uint32_t unused;

    for (size_t i = 0; i < listed_count(rules); i++) {
        slice candidate = json_slice(json_member(listed_item(rules, i), "id"));

        if (slice_equals(candidate, id))
            return id;
        if (!string_table_find(&unused, flagged, candidate))
            spelling_consider(&guess, candidate);
    }
    return guess.best;
}

static status audit_id(json_object *effects, slice id, slice closest, error *err)
{
    if (slice_equals(closest, id))
        return STATUS_OK;
    if (closest.length > 0)
        return error_set(err, STATUS_INVALID,
                         "api.flags: there is no search rule \"%.*s\", and no flag lists the rule "
                         "\"%.*s\", so everyone would get it; correct the id, or apply the flag "
                         "together with its rule",
                         SLICE_ARGUMENTS(id), SLICE_ARGUMENTS(closest));

    char *sentence = string_format("A flag lists the search rule \"%.*s\", which the catalog does "
                                   "not have.",
                                   SLICE_ARGUMENTS(slice_excerpt(id)));

    json_object_array_add(effects, json_object_new_string(sentence));
    free(sentence);
    return STATUS_OK;
}

status flag_config_audit_rules(json_object *effects, const section_change *change, error *err)
{
    json_object *api = NULL;
    json_object *search = NULL;
    string_table flagged = {0};
    status result = coming_section(&api, change, "api", err);
    json_object *ids = flag_config_list(api, "rules");

    for (size_t i = 0; i < json_length(ids); i++)
        string_table_add(&flagged, slice_trim(json_slice(json_object_array_get_idx(ids, i))));
    if (result == STATUS_OK && json_length(ids) > 0)
        result = coming_section(&search, change, SEARCH_SECTION, err);
    for (uint32_t i = 0; result == STATUS_OK && i < string_table_count(&flagged); i++) {
        slice id = string_table_get(&flagged, i);

        result =
            audit_id(effects, id, closest_rule(id, json_member(search, "rules"), &flagged), err);
    }
    string_table_free(&flagged);
    json_object_put(ids);
    json_object_put(search);
    json_object_put(api);
    return result;
}
