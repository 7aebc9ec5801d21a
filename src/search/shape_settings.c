#include "search/shape_settings.h"

#include "base/variables.h"
#include "model/private_fields.h"
#include "search/image_template.h"
#include "search/offer_json.h"
#include "search/parameter.h"
#include "store/keys.h"

enum { MOST_FLAGS = 64, MOST_IMAGES = 1000, LONGEST_VERSION_NAME = 64 };

#define NAME(literal)                                                                              \
    {                                                                                              \
        literal, sizeof(literal) - 1                                                               \
    }

static const slice listed_fields[] = {
    NAME("title"),         NAME("brand"),      NAME("price"),
    NAME("regular_price"), NAME("sale_price"), NAME("currency"),
    NAME("availability"),  NAME("link"),       NAME("images"),
};

const named_view built_in_views[] = {
    {"list", {listed_fields, COUNT_OF(listed_fields)}, .max_images = 1},
    {.name = "detail"},
    {0},
};

static const json_rule text = {.kind = RULE_TEXT};

typedef status (*entry_reader)(shape_settings *self, const char *name, json_object *given,
                               error *err);

static slice_list copy_list(json_object *given, arena *pool)
{
    slice *items = ARENA_ARRAY(pool, slice, listed_count(given));

    for (size_t i = 0; i < listed_count(given); i++)
        items[i] = arena_copy(pool, slice_trim(json_slice(listed_item(given, i))));
    return (slice_list){items, listed_count(given)};
}

/* What it expands to goes into the hash, since a server may restart with other variables. */
static slice expand_image_url(shape_settings *self, const char *pattern)
{
    const char *expanded;
    error unset;

    if (variables_expand(&expanded, pattern, &self->pool, &unset) != STATUS_OK) {
        self->warning = arena_printf(
            &self->pool, "images keep their stored URLs, since in an image_url of `api` %s",
            unset.message);
        expanded = "{url}";
    }
    self->hash += slice_hash(slice_of(expanded));
    return slice_of(expanded);
}

static status read_image_url(slice *out, shape_settings *self, json_object *holder, error *err)
{
    json_object *given = json_member(holder, "image_url");
    status result = given != NULL ? image_template_check(given, err) : STATUS_OK;

    if (result != STATUS_OK)
        error_prefix(err, "image_url: ");
    else if (given != NULL)
        *out = expand_image_url(self, json_object_get_string(given));
    return result;
}

static status read_view(shape_settings *self, const char *name, json_object *given, error *err)
{
    static const json_rule members[] = {
        {"fields", RULE_LIST, .each = &text, .takes_one = true},
        {"max_images", RULE_INTEGER, .least = 1, .most = MOST_IMAGES},
        {"image_url", .kind = RULE_TEXT},
        {0},
    };
    arena *pool = &self->pool;
    bool is_list = !json_object_is_type(given, json_type_object);
    json_object *fields = is_list ? given : json_member(given, "fields");
    named_view view = {name, .max_images = (size_t)json_member_integer(given, "max_images")};
    status result;

    if ((result = name_check("view", slice_of(name), err)) != STATUS_OK ||
        (result = is_list ? json_check(given, &members[0], "", err)
                          : json_check_members(given, members, "", err)) != STATUS_OK ||
        (result = read_image_url(&view.image_url, self, given, err)) != STATUS_OK)
        return result;
    view.fields = copy_list(fields, pool);
    if (view.fields.count > MOST_CHOSEN_FIELDS || (fields != NULL && view.fields.count == 0))
        return error_set(err, STATUS_INVALID, "list from 1 to %d fields", MOST_CHOSEN_FIELDS);
    for (size_t i = 0; result == STATUS_OK && i < view.fields.count; i++)
        result = parameter_field(&(field){0}, "the view", view.fields.items[i], pool, err);
    VECTOR_PUSH(&self->views, view);
    return result;
}

static status read_version(shape_settings *self, const char *name, json_object *given, error *err)
{
    size_t length = strlen(name);
    response_version version;
    bool is_token = length > 0 && length <= LONGEST_VERSION_NAME;

    for (size_t i = 0; i < length; i++)
        is_token &=
            ascii_is_letter(name[i]) || ascii_is_digit(name[i]) || strchr("._-", name[i]) != NULL;
    if (!is_token)
        return error_set(err, STATUS_INVALID,
                         "a version's name has 1 to %d letters, digits, dots, _ and -",
                         LONGEST_VERSION_NAME);

    status result = response_version_read(&version, given, &self->pool, err);

    version.name = name;
    VECTOR_PUSH(&self->versions, version);
    return result;
}

static void flag_name(flagged_names *flagged, slice name, flag_set bit)
{
    size_t number = string_table_add(&flagged->names, name);

    if (number == flagged->flags.count)
        VECTOR_PUSH(&flagged->flags, 0);
    flagged->flags.items[number] |= bit;
}

static status flag_field(shape_settings *self, slice typed, flag_set bit, error *err)
{
    field which;
    status result = parameter_field(&which, "fields", typed, &self->pool, err);

    if (result != STATUS_OK)
        return result;
    if (which.id != FIELD_ATTRIBUTE && !private_fields_may_take(which.id))
        return error_set(
            err, STATUS_INVALID,
            "fields: %.*s cannot be hidden; attributes can, and " PRIVATE_BUILTIN_NAMES,
            SLICE_ARGUMENTS(which.name));

    size_t at = 0;

    while (at < self->fields.count && !field_equals(self->fields.items[at].which, which))
        at++;
    if (at == self->fields.count)
        VECTOR_PUSH(&self->fields, (flagged_field){which, 0});
    self->fields.items[at].flags |= bit;
    return STATUS_OK;
}

static status read_flag(shape_settings *self, const char *name, json_object *given, error *err)
{
    static const json_rule members[] = {
        {"description", .kind = RULE_TEXT},
        {"environments", RULE_LIST, .each = &text, .takes_one = true},
        {"keys", RULE_LIST, .each = &text, .takes_one = true},
        {"fields", RULE_LIST, .each = &text, .takes_one = true},
        {"views", RULE_LIST, .each = &text, .takes_one = true},
        {"rules", RULE_LIST, .each = &text, .takes_one = true},
        {0},
    };
    status result;

    if ((result = name_check("flag", slice_of(name), err)) != STATUS_OK ||
        (result = json_check_members(given, members, "", err)) != STATUS_OK)
        return result;
    if (self->flags.count == MOST_FLAGS)
        return error_set(err, STATUS_INVALID,
                         "a catalog has at most %d flags; remove finished ones", MOST_FLAGS);

    flag_set bit = (flag_set)1 << self->flags.count;
    slice_list fields = copy_list(json_member(given, "fields"), &self->pool);
    slice_list views = copy_list(json_member(given, "views"), &self->pool);
    slice_list rules = copy_list(json_member(given, "rules"), &self->pool);
    feature_flag flag = {copy_list(json_member(given, "environments"), &self->pool),
                         copy_list(json_member(given, "keys"), &self->pool)};

    VECTOR_PUSH(&self->flags, flag);
    for (size_t i = 0; i < flag.keys.count; i++) {
        if (slice_starts_with(flag.keys.items[i], SLICE(KEY_PREFIX)))
            return error_set(err, STATUS_INVALID,
                             "keys[%zu]: never write a key itself here; give its id or its name",
                             i);
    }
    for (size_t i = 0; i < views.count; i++) {
        if (shape_settings_view(self, views.items[i]) == NULL)
            return error_set(err, STATUS_INVALID, "there is no view \"%.*s\"; add it to api.views",
                             SLICE_ARGUMENTS(slice_excerpt(views.items[i])));
        flag_name(&self->view_names, views.items[i], bit);
    }
    for (size_t i = 0; i < rules.count; i++)
        flag_name(&self->rule_ids, rules.items[i], bit);
    for (size_t i = 0; result == STATUS_OK && i < fields.count; i++)
        result = flag_field(self, fields.items[i], bit, err);
    return result;
}

static status read_each(shape_settings *self, json_object *section, const char *member,
                        entry_reader read, error *err)
{
    json_object *entries = json_member(section, member);

    if (entries == NULL)
        return STATUS_OK;
    json_object_object_foreach (entries, name, given) {
        status result = read(self, arena_copy(&self->pool, slice_of(name)).data, given, err);

        if (result != STATUS_OK) {
            error_prefix(err, "%s.%.*s: ", member, SLICE_ARGUMENTS(slice_excerpt(slice_of(name))));
            return result;
        }
    }
    return STATUS_OK;
}

static status read_choice_of_version(shape_settings *self, json_object *section, error *err)
{
    json_object *named = json_member(section, "default_version");

    self->requires_version = json_object_get_boolean(json_member(section, "require_version"));
    self->default_version = shape_settings_version(self, json_slice(named));
    if (named != NULL && self->default_version == NULL)
        return error_set(err, STATUS_INVALID,
                         "default_version: there is no version \"%.*s\"; add it to api.versions",
                         SLICE_ARGUMENTS(slice_excerpt(json_slice(named))));
    if (self->requires_version && (named != NULL || self->versions.count == 0))
        return error_set(err, STATUS_INVALID,
                         "require_version: it needs api.versions, and no default_version");
    return STATUS_OK;
}

static status compile(shape_settings **out, json_object *section, error *err)
{
    shape_settings *self = NEW(shape_settings);
    status result;

    self->holders = 1;
    self->hash = slice_hash(json_text(section));
    if ((result = read_image_url(&self->image_url, self, section, err)) != STATUS_OK ||
        (result = read_each(self, section, "views", read_view, err)) != STATUS_OK ||
        (result = read_each(self, section, "versions", read_version, err)) != STATUS_OK ||
        (result = read_each(self, section, "flags", read_flag, err)) != STATUS_OK ||
        (result = read_choice_of_version(self, section, err)) != STATUS_OK) {
        error_prefix(err, "api.");
        shape_settings_release(self);
        self = NULL;
    }
    *out = self;
    return result;
}

status shape_settings_check(json_object *section, error *err)
{
    shape_settings *compiled;
    status result = compile(&compiled, section, err);

    shape_settings_release(compiled);
    return result;
}

status shape_settings_compile(shape_settings **out, json_object *section, error *err)
{
    static const json_rule members[] = {SHAPE_SETTINGS_MEMBERS};
    bool has_any = false;

    *out = NULL;
    for (size_t i = 0; i < COUNT_OF(members); i++)
        has_any |= json_member(section, members[i].name) != NULL;
    return has_any ? compile(out, section, err) : STATUS_OK;
}

shape_settings *shape_settings_retain(shape_settings *self)
{
    if (self != NULL)
        self->holders++;
    return self;
}

static void free_flagged(flagged_names *flagged)
{
    string_table_free(&flagged->names);
    free(flagged->flags.items);
}

void shape_settings_release(shape_settings *self)
{
    if (self == NULL || --self->holders > 0)
        return;
    free(self->views.items);
    free(self->versions.items);
    free(self->flags.items);
    free(self->fields.items);
    free_flagged(&self->view_names);
    free_flagged(&self->rule_ids);
    arena_free(&self->pool);
    free(self);
}

const named_view *shape_settings_view(const shape_settings *self, slice name)
{
    for (size_t i = 0; self != NULL && i < self->views.count; i++) {
        if (slice_is(name, self->views.items[i].name))
            return &self->views.items[i];
    }
    for (const named_view *view = built_in_views; view->name != NULL; view++) {
        if (slice_is(name, view->name))
            return view;
    }
    return NULL;
}

const response_version *shape_settings_version(const shape_settings *self, slice name)
{
    for (size_t i = 0; self != NULL && i < self->versions.count; i++) {
        if (slice_is(name, self->versions.items[i].name))
            return &self->versions.items[i];
    }
    return NULL;
}
