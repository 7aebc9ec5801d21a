#include "navigation/page_file.h"

#include "base/yaml_json.h"
#include "feed/characters.h"
#include "feed/whole_file.h"
#include "navigation/markdown.h"

enum { LARGEST_FILE_MIB = 2 };

#define FENCE "---"

/* Spaces may follow it, but one that is indented is part of a YAML value. */
static bool is_fence(slice line)
{
    return slice_starts_with(line, SLICE(FENCE)) && slice_is(slice_trim(line), FENCE);
}

typedef struct markdown_file {
    bool opens_front;
    slice front; /* from the file's start, so that its lines have their numbers; or empty */
    slice body;
} markdown_file;

static markdown_file split_front(slice text)
{
    markdown_file file = {.body = text};
    slice rest = text;
    slice line = {0};

    while (slice_split(&line, &rest, '\n') && slice_trim(line).length == 0)
        continue;
    file.opens_front = is_fence(line);
    while (file.opens_front && slice_split(&line, &rest, '\n')) {
        if (is_fence(line)) {
            file.front = slice_first(text, (size_t)(line.data - text.data));
            file.body = rest;
            break;
        }
    }
    return file;
}

static status read_object(json_object **out, slice text, const char *name, error *err)
{
    status result = yaml_read(out, text, name, err);

    if (result != STATUS_OK || json_object_is_type(*out, json_type_object))
        return result;
    if (*out != NULL)
        return error_set(err, STATUS_INVALID,
                         "%s: a page has members such as `title: Sale`; in Markdown, put them "
                         "first, between two lines of " FENCE,
                         name);
    *out = json_object_new_object();
    return STATUS_OK;
}

static status read_markdown(json_object **out, markdown_file file, const char *name, error *err)
{
    buffer title = {0};

    if (file.opens_front && file.front.length == 0)
        return error_set(err, STATUS_INVALID,
                         "%s: the front matter never ends; put a line of " FENCE " after it", name);

    status result = read_object(out, file.opens_front ? file.front : SLICE(""), name, err);

    if (result != STATUS_OK)
        return result;
    if (json_member(*out, "body") != NULL)
        return error_set(err, STATUS_INVALID,
                         "%s: the body is what follows the front matter; take `body` out of that",
                         name);
    json_set_slice(*out, "body", file.body);
    if (json_member(*out, "title") == NULL) {
        markdown_write_heading(&title, file.body);
        json_set_slice(*out, "title", buffer_slice(&title));
    }
    buffer_free(&title);
    return STATUS_OK;
}

static bool is_markdown(const char *path, markdown_file file)
{
    static const char *const of_markdown[] = {".md", ".markdown", NULL};
    static const char *const of_data[] = {".yaml", ".yml", ".json", NULL};
    slice ending = slice_of(strrchr(path, '.'));

    return characters_are_one_of(ending, of_markdown) ||
           (file.front.length > 0 && !characters_are_one_of(ending, of_data));
}

status page_file_read(json_object **out, const char *path, const char *encoding, error *err)
{
    const char *name = strcmp(path, "-") == 0 ? "standard input" : path;
    buffer text = {0};
    status result = whole_file_read(&text, path, encoding, LARGEST_FILE_MIB, err);
    markdown_file file = split_front(buffer_slice(&text));

    *out = NULL;
    if (result != STATUS_OK)
        error_prefix(err, "%s: ", name);
    else if (is_markdown(path, file))
        result = read_markdown(out, file, name, err);
    else
        result = read_object(out, buffer_slice(&text), name, err);
    buffer_free(&text);
    return result;
}

/* Without the members that say nothing. */
static void copy_set_members(json_object *out, json_object *from, const char *const *names)
{
    for (; *names != NULL; names++) {
        json_object *value = json_member(from, *names);

        if (value != NULL && !slice_is(json_text(value), "false"))
            json_object_object_add(out, *names, json_object_get(value));
    }
}

void page_file_write(buffer *out, json_object *page)
{
    static const char *const own[] = {"slug",  "title",  "status", "category",
                                      "brand", "search", NULL};
    static const char *const of_seo[] = {"title", "description", "canonical",
                                         "image", "noindex",     NULL};
    json_object *front = json_object_new_object();

    copy_set_members(front, page, own);
    copy_set_members(json_add_object(front, "seo"), json_member(page, "seo"), of_seo);
    if (json_object_object_length(json_member(front, "seo")) == 0)
        json_object_object_del(front, "seo");
    buffer_append_string(out, FENCE "\n");
    yaml_write(out, front);
    buffer_append_string(out, FENCE "\n");
    buffer_append(out, json_slice(json_member(page, "body")));
    json_object_put(front);
}
