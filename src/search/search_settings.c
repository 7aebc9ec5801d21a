#include "search/search_settings.h"

#include "base/json_check.h"
#include "search/plugin_set.h"
#include "search/popularity_settings.h"

#include <stdio.h>

static const json_rule members[] = {
    {"ranking", RULE_OBJECT, .members = ranking_members},
    {"relax", RULE_OBJECT, .members = relax_members},
    {"synonyms", .kind = RULE_LIST},
    {"stop_words", RULE_LIST, .each = &(const json_rule){.kind = RULE_TEXT}, .takes_one = true},
    {"popular_queries", .kind = RULE_LIST},
    {POPULARITY_SETTING, RULE_OBJECT, .members = popularity_members},
    {"rules", .kind = RULE_LIST},
    {"plugins", .kind = RULE_LIST},
    {0},
};

status search_settings_check(json_object *section, error *err)
{
    search_settings *compiled = NULL;
    status result = json_check_members(section, members, SEARCH_SECTION, err);

    if (result == STATUS_OK)
        result = plugin_set_check(json_member(section, "plugins"), err);
    if (result == STATUS_OK)
        result = search_settings_compile(&compiled, section, LANGUAGE_DEFAULT, NULL, err);
    search_settings_release(compiled);
    return result;
}

static status compile_parts(search_settings *self, json_object *section, const field_schema *schema,
                            error *err)
{
    status result =
        text_settings_compile(&self->text, section, self->spoken.code, &self->pool, err);

    if (result != STATUS_OK ||
        (result = popular_queries_compile(&self->popular, json_member(section, "popular_queries"),
                                          self->spoken.code, err)) != STATUS_OK)
        return result;
    self->uses_scores = popularity_is_enabled(section) && (schema == NULL || !schema->is_records);
    self->plugins = json_object_get(json_member(section, "plugins"));
    return rule_set_compile(&self->rules, json_member(section, "rules"), self->spoken.code, schema,
                            &self->pool, err);
}

status search_settings_compile(search_settings **out, json_object *section,
                               const char *language_code, const field_schema *schema, error *err)
{
    search_settings *self = NEW(search_settings);

    self->holders = 1;
    snprintf(self->spoken.code, sizeof self->spoken.code, "%s", language_code);

    status result = compile_parts(self, section, schema, err);

    if (result != STATUS_OK) {
        search_settings_release(self);
        self = NULL;
    }
    *out = self;
    return result;
}

search_settings *search_settings_retain(search_settings *self)
{
    self->holders++;
    return self;
}

void search_settings_release(search_settings *self)
{
    if (self == NULL || --self->holders > 0)
        return;
    text_settings_free(&self->text);
    popular_queries_free(self->popular);
    rule_set_free(&self->rules);
    json_object_put(self->plugins);
    arena_free(&self->pool);
    free(self);
}
