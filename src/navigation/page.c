#include "navigation/page.h"

#include "feed/characters.h"
#include "search/parameter.h"
#include "store/catalog.h"

enum { LONGEST_LINE = 500, LONGEST_PARAGRAPH = 2000 };

typedef enum text_kind { TEXT_LINE, TEXT_PARAGRAPH, TEXT_ADDRESS } text_kind;

static const search_parameter page_members[] = {
    {.name = "slug"},  {.name = "title"},  {.name = "status"},
    {.name = "seo"},   {.name = "body"},   {.name = "category"},
    {.name = "brand"}, {.name = "search"}, {0},
};

static const char *const shown_members[] = {"html",       "products",   "category_slug",
                                            "created_at", "updated_at", "warnings"};

static const search_parameter seo_members[] = {
    {.name = "title"},   {.name = "description"}, {.name = "canonical"},
    {.name = "noindex"}, {.name = "image"},       {0},
};

static const search_parameter search_members[] = {
    {.name = "q"},        {.name = "match"},
    {.name = "filter"},   {.name = "sort"},
    {.name = "facets"},   {.name = "facet_limit"},
    {.name = "variants"}, {.name = "group"},
    {.name = "limit"},    {0},
};

static status read_text(slice *out, json_object *given, const char *name, size_t longest,
                        error *err)
{
    *out = SLICE("");

    status result = parameter_text(out, given, name, err);

    if (result != STATUS_OK)
        return result;
    if (json_object_is_type(json_member(given, name), json_type_boolean))
        return parameter_error(err, name, "%s is text; put it in quotes", name);
    if (memchr(out->data, '\0', out->length) != NULL)
        return parameter_error(err, name, "%s holds a zero byte; remove it", name);
    if (out->length <= longest)
        return STATUS_OK;
    error_write(err, "%s is longer than %zu bytes; shorten it", name, longest);
    error_blame(err, name);
    return STATUS_TOO_LARGE;
}

/* A storefront puts it into an attribute, where `javascript:` would be a script. */
static bool is_web_address(slice text)
{
    for (size_t i = 0; i < text.length; i++) {
        if ((unsigned char)text.data[i] <= ' ' || strchr("\"<>\\", text.data[i]) != NULL)
            return false;
    }
    return text.data[0] == '/' ||
           slice_is_ignoring_case(slice_first(text, strlen("http://")), "http://") ||
           slice_is_ignoring_case(slice_first(text, strlen("https://")), "https://");
}

/* On one line. An empty one is `null`. */
static status copy_text(json_object *out, json_object *given, const char *name, text_kind kind,
                        error *err)
{
    buffer line = {0};
    slice text;
    status result =
        read_text(&text, given, name, kind == TEXT_LINE ? LONGEST_LINE : LONGEST_PARAGRAPH, err);

    characters_collapse_spaces(&line, text);
    line.length = characters_clean(line.data, line.length).written;
    if (result == STATUS_OK && kind == TEXT_ADDRESS && line.length > 0 &&
        !is_web_address(buffer_slice(&line)))
        result = parameter_error(
            err, name, "%s has to start with https://, http:// or /, and be percent-encoded", name);
    json_set_string(out, name, line.length > 0 ? buffer_string(&line) : NULL);
    buffer_free(&line);
    return result;
}

static status check_object(json_object *given, const search_parameter *known, error *err)
{
    if (given == NULL || json_object_is_type(given, json_type_object))
        return parameters_check(given, known, err);
    return error_set(err, STATUS_INVALID, "give an object, with members such as `%s`",
                     known[0].name);
}

static status blame_member(status outcome, const char *name, error *err)
{
    if (outcome != STATUS_OK) {
        error_prefix(err, "%s: ", name);
        error_blame(err, name);
    }
    return outcome;
}

static status copy_seo(json_object *out, json_object *given, error *err)
{
    bool is_unlisted = false;
    status result;

    if ((result = check_object(given, seo_members, err)) == STATUS_OK &&
        (result = copy_text(out, given, "title", TEXT_LINE, err)) == STATUS_OK &&
        (result = copy_text(out, given, "description", TEXT_PARAGRAPH, err)) == STATUS_OK &&
        (result = copy_text(out, given, "canonical", TEXT_ADDRESS, err)) == STATUS_OK &&
        (result = copy_text(out, given, "image", TEXT_ADDRESS, err)) == STATUS_OK)
        result = parameter_boolean(&is_unlisted, given, "noindex", err);
    json_set_boolean(out, "noindex", is_unlisted);
    return blame_member(result, "seo", err);
}

static status copy_search(json_object *out, json_object *given, error *err)
{
    status result = check_object(given, search_members, err);

    if (result != STATUS_OK || given == NULL) {
        json_set_string(out, "search", NULL);
        return blame_member(result, "search", err);
    }

    json_object *search = json_add_object(out, "search");

    for (const search_parameter *known = search_members; known->name != NULL; known++) {
        json_object *value = json_member(given, known->name);

        if (value != NULL)
            json_object_object_add(search, known->name, json_object_get(value));
    }
    return STATUS_OK;
}

static status copy_category(json_object *out, json_object *given, error *err)
{
    status result = copy_text(out, given, "category", TEXT_PARAGRAPH, err);
    buffer path = {0};

    category_write_path(&path, json_slice(json_member(out, "category")));
    json_set_string(out, "category", path.length > 0 ? buffer_string(&path) : NULL);
    buffer_free(&path);
    return result;
}

static status copy_names(json_object *out, json_object *given, slice slug, error *err)
{
    slice own = slug;
    status result;

    json_set_slice(out, "slug", slug);
    if ((result = name_check("page", slug, err)) != STATUS_OK ||
        (result = parameter_text(&own, given, "slug", err)) != STATUS_OK ||
        (result = copy_text(out, given, "title", TEXT_LINE, err)) != STATUS_OK)
        return result;
    if (!slice_equals(own, slug))
        return parameter_error(err, "slug",
                               "the page says that its slug is \"%.*s\", but is put as \"%.*s\"; "
                               "leave `slug` out, or make them the same",
                               SLICE_ARGUMENTS(slice_excerpt(own)), SLICE_ARGUMENTS(slug));
    if (json_member(out, "title") == NULL)
        return parameter_error(err, "title", "the page has no title; give it one");
    return STATUS_OK;
}

status page_read(json_object **out, json_object *given, slice slug, error *err)
{
    json_object *page = *out = json_object_new_object();
    bool is_published = false;
    slice body;
    status result;

    for (size_t i = 0; i < COUNT_OF(shown_members); i++)
        json_object_object_del(given, shown_members[i]);
    if ((result = parameters_check(given, page_members, err)) != STATUS_OK ||
        (result = copy_names(page, given, slug, err)) != STATUS_OK ||
        (result = parameter_either(&is_published, given, "status", "draft", "published", err)) !=
            STATUS_OK)
        return result;
    json_set_string(page, "status", is_published ? "published" : "draft");
    if ((result = copy_category(page, given, err)) == STATUS_OK &&
        (result = copy_text(page, given, "brand", TEXT_LINE, err)) == STATUS_OK &&
        (result = copy_seo(json_add_object(page, "seo"), json_member(given, "seo"), err)) ==
            STATUS_OK &&
        (result = copy_search(page, json_member(given, "search"), err)) == STATUS_OK &&
        (result = read_text(&body, given, "body", (size_t)PAGE_MAX_BODY_KIB * KIB, err)) ==
            STATUS_OK)
        json_set_slice(page, "body", body);
    return result;
}
