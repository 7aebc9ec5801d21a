#include "release/search_section.h"

#include "release/flag_config.h"
#include "search/view.h"
#include "store/config.h"

enum { MOST_NOTES = 20 };

typedef struct rule_audit {
    json_object *effects;
    const view *live;      /* NULL before the first import */
    json_object *channels; /* as they will be */
    slice rule_id;
    size_t notes;
} rule_audit;

static void note(rule_audit *self, const char *kind, slice name)
{
    if (self->notes++ >= MOST_NOTES)
        return;

    char *sentence = string_format(
        "The rule \"%.*s\" names the %s %.*s, which the catalog does not have.",
        SLICE_ARGUMENTS(slice_excerpt(self->rule_id)), kind, SLICE_ARGUMENTS(slice_excerpt(name)));

    json_object_array_add(self->effects, json_object_new_string(sentence));
    free(sentence);
}

static void audit_offers(rule_audit *self, json_object *given)
{
    offer_name name;

    for (size_t i = 0; self->live != NULL && i < listed_count(given); i++) {
        json_object *item = listed_item(given, i);

        if (json_object_is_type(item, json_type_object)) {
            audit_offers(self, json_member(item, "offer"));
            audit_offers(self, json_member(item, "offers"));
        } else if (offer_name_parse(&name, json_slice(item)) &&
                   !view_has_offer(self->live, name.source, name.id)) {
            note(self, "offer", json_slice(item));
        }
    }
}

static void audit_rule(rule_audit *self, json_object *rule)
{
    static const char *const actions[] = {"pin", "hide", "boost", "bury"};
    json_object *channels = json_member(rule, "channels");

    self->rule_id = json_slice(json_member(rule, "id"));
    for (size_t i = 0; i < listed_count(channels); i++) {
        slice name = json_slice(listed_item(channels, i));

        if (!slice_is(name, CHANNEL_DEFAULT) &&
            !json_object_object_get_ex(self->channels, name.data, NULL))
            note(self, "channel", name);
    }
    for (size_t i = 0; i < COUNT_OF(actions); i++)
        audit_offers(self, json_member(rule, actions[i]));
}

static status audit_rules(json_object *effects, const section_change *change, const manifest *live,
                          error *err)
{
    json_object *rules = json_member(change->after, "rules");
    json_object *pricing = json_object_get(json_member(change->options->document, "pricing"));
    status result =
        pricing == NULL ? config_read(&pricing, change->target, "pricing", err) : STATUS_OK;
    view *opened = NULL;
    error unused;

    /* An index that does not open is no reason to refuse the rules. */
    if (live->release > 0)
        (void)view_open(&opened, change->target, VIEW_LIVE, NULL, &unused);

    rule_audit audit = {effects, opened, .channels = json_member(pricing, "channels")};

    for (size_t i = 0; result == STATUS_OK && i < json_length(rules); i++)
        audit_rule(&audit, json_object_array_get_idx(rules, i));
    if (audit.notes > MOST_NOTES)
        json_object_array_add(effects, json_object_new_string("More rules do the like."));
    view_release(opened);
    json_object_put(pricing);
    return result;
}

status search_section_preview(json_object *effects, const section_change *change,
                              const manifest *live, error *err)
{
    plugin_set trial;

    plugin_set_open(&trial, json_member(change->after, "plugins"), change->target->plugins_folder,
                    live->release > 0 ? live->language : LANGUAGE_DEFAULT);

    status result = plugin_set_refuse_faults(&trial, err);

    plugin_set_close(&trial);

    /* Where `api` is given too, its own preview does this. */
    if (result == STATUS_OK && !json_object_object_get_ex(change->options->document, "api", NULL))
        result = flag_config_audit_rules(effects, change, err);
    if (result != STATUS_OK || json_length(json_member(change->after, "rules")) == 0)
        return result;
    return audit_rules(effects, change, live, err);
}
