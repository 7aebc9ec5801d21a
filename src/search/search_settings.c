#include "search/search_settings.h"

#include "base/json_check.h"

#include <stdio.h>

static const json_rule members[] = {
    {0},
};

status search_settings_check(json_object *section, error *err)
{
    search_settings *compiled = NULL;
    status result = json_check_members(section, members, SEARCH_SECTION, err);

    if (result == STATUS_OK)
        result = search_settings_compile(&compiled, section, LANGUAGE_DEFAULT, err);
    search_settings_release(compiled);
    return result;
}

static status compile_parts(search_settings *self, json_object *section, error *err)
{
    (void)self;
    (void)section;
    (void)err;
    return STATUS_OK;
}

status search_settings_compile(search_settings **out, json_object *section,
                               const char *language_code, error *err)
{
    search_settings *self = NEW(search_settings);

    self->holders = 1;
    snprintf(self->spoken.code, sizeof self->spoken.code, "%s", language_code);

    status result = compile_parts(self, section, err);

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
    arena_free(&self->pool);
    free(self);
}
