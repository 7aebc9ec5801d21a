#include "search/response_shape.h"

#include "model/private_fields.h"
#include "search/parameter.h"

static bool lists(slice_list names, slice name)
{
    for (size_t i = 0; name.length > 0 && i < names.count; i++) {
        if (slice_equals(names.items[i], name))
            return true;
    }
    return false;
}

void response_shape_set_flags(response_shape *self, slice environment, slice key_id, slice key_name)
{
    for (size_t i = 0; self->settings != NULL && i < self->settings->flags.count; i++) {
        const feature_flag *flag = &self->settings->flags.items[i];

        if (lists(flag->environments, environment) || lists(flag->keys, key_id) ||
            lists(flag->keys, key_name))
            self->flags_on |= (flag_set)1 << i;
    }
    for (size_t i = 0; self->settings != NULL && i < self->settings->fields.count; i++) {
        const flagged_field *flagged = &self->settings->fields.items[i];

        if ((flagged->flags & self->flags_on) == 0)
            private_fields_append(&self->hidden_fields, flagged->which, true);
    }
    if (self->hidden_fields.length > 0)
        buffer_append_byte(&self->hidden_fields, '\0');
}

void response_shape_free(response_shape *self)
{
    shape_settings_release(self->settings);
    buffer_free(&self->hidden_fields);
    *self = (response_shape){0};
}

static bool has_ended(const response_version *version, int64_t now)
{
    return version->sunset_at != 0 && now >= version->sunset_at;
}

/* Adds the way out to the message. */
static status offer_versions(const shape_settings *settings, status failure, int64_t now,
                             error *err)
{
    buffer names = {0};

    for (size_t i = 0; settings != NULL && i < settings->versions.count; i++) {
        if (!has_ended(&settings->versions.items[i], now))
            buffer_printf(&names, "%s%s", names.length > 0 ? ", " : "",
                          settings->versions.items[i].name);
    }
    if (names.length > 0)
        error_append(err, "; send the header " VERSION_HEADER " with one of %s",
                     buffer_string(&names));
    else
        error_append(err, "; the catalog has none in use under api.versions");
    error_blame(err, VERSION_HEADER);
    buffer_free(&names);
    return failure;
}

status response_shape_set_version(response_shape *self, slice asked, int64_t now, error *err)
{
    const shape_settings *settings = self->settings;

    if (asked.length > 0) {
        if ((self->version = shape_settings_version(settings, asked)) == NULL) {
            error_write(err, "there is no version \"%.*s\"", SLICE_ARGUMENTS(slice_excerpt(asked)));
            return offer_versions(settings, STATUS_INVALID, now, err);
        }
    } else if (settings != NULL && settings->requires_version) {
        error_write(err, "a request has to name its version");
        return offer_versions(settings, STATUS_INVALID, now, err);
    } else if (settings != NULL) {
        self->version = settings->default_version;
    }
    if (self->version == NULL || !has_ended(self->version, now))
        return STATUS_OK;
    error_write(err, "the version %s is past its sunset", self->version->name);
    return offer_versions(settings, STATUS_EXPIRED, now, err);
}

uint64_t response_shape_hash(const response_shape *self)
{
    if (self == NULL || self->settings == NULL)
        return 0;

    const uint64_t parts[] = {self->settings->hash, self->flags_on, self->may_write,
                              self->version != NULL ? slice_hash(slice_of(self->version->name))
                                                    : 0};

    return slice_hash((slice){(const char *)parts, sizeof parts});
}

static bool has_flags(const response_shape *self)
{
    return self != NULL && self->settings != NULL && self->settings->flags.count > 0;
}

static bool is_off(const response_shape *self, const flagged_names *flagged, slice name)
{
    uint32_t number;

    return flagged->flags.count > 0 && string_table_find(&number, &flagged->names, name) &&
           (flagged->flags.items[number] & self->flags_on) == 0;
}

static bool hides_view(const response_shape *self, slice name)
{
    return has_flags(self) && is_off(self, &self->settings->view_names, name);
}

status response_shape_find_view(const named_view **out, const response_shape *self, slice name,
                                error *err)
{
    const shape_settings *settings = self != NULL ? self->settings : NULL;
    buffer names = {0};

    if ((*out = shape_settings_view(settings, name)) != NULL && !hides_view(self, name))
        return STATUS_OK;
    for (const named_view *view = built_in_views; view->name != NULL; view++) {
        if (shape_settings_view(settings, slice_of(view->name)) == view &&
            !hides_view(self, slice_of(view->name)))
            buffer_printf(&names, ", %s", view->name);
    }
    for (size_t i = 0; settings != NULL && i < settings->views.count; i++) {
        if (!hides_view(self, slice_of(settings->views.items[i].name)))
            buffer_printf(&names, ", %s", settings->views.items[i].name);
    }

    status result =
        parameter_error(err, "view", "there is no view \"%.*s\"; leave it out%s%.*s",
                        SLICE_ARGUMENTS(slice_excerpt(name)), names.length > 0 ? ", or use " : "",
                        SLICE_ARGUMENTS(slice_after(buffer_slice(&names), strlen(", "))));

    buffer_free(&names);
    return result;
}

const char *response_shape_hidden_fields(const response_shape *self)
{
    return self != NULL ? self->hidden_fields.data : NULL;
}

bool response_shape_hides_rule(const response_shape *self, slice id)
{
    return has_flags(self) && is_off(self, &self->settings->rule_ids, id);
}
