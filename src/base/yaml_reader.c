#include "base/yaml_json.h"

#include "base/string_table.h"
#include "base/yaml_scalar.h"

#include <yaml.h>

/* Aliases may repeat this much in all, where a value weighs its text and the memory around it. */
enum { MOST_REPEATED_WEIGHT = 64 * MIB, SCALAR_WEIGHT = 128, COLLECTION_WEIGHT = 1024 };

typedef struct node {
    json_object *value;
    size_t weight;
    size_t height;
} node;

typedef struct reader {
    yaml_parser_t parser;
    yaml_event_t event;
    slice text;
    size_t line; /* of the event, or of the fault */
    string_table anchor_names;
    VECTOR(node) anchors;
    size_t repeated_weight;
} reader;

static status read_node(node *out, reader *self, size_t depth, error *err);

static status advance(reader *self, error *err)
{
    const yaml_parser_t *parser = &self->parser;

    yaml_event_delete(&self->event);
    if (yaml_parser_parse(&self->parser, &self->event)) {
        self->line = self->event.start_mark.line + 1;
        return STATUS_OK;
    }
    self->line = parser->problem_mark.line + 1;
    if (parser->error == YAML_READER_ERROR) {
        for (size_t i = 0; i < MINIMUM(parser->problem_offset, self->text.length); i++)
            self->line += self->text.data[i] == '\n';
        return error_set(err, STATUS_INVALID, "%s; save the file as UTF-8 text", parser->problem);
    }
    error_write(err, "%s", parser->problem);
    if (parser->context != NULL)
        error_append(err, " %s from line %zu", parser->context, parser->context_mark.line + 1);
    return error_set(err, STATUS_INVALID,
                     "not valid YAML or JSON: %s; indent with spaces, and put quotes around text "
                     "with any of : # { [ * &",
                     err->message);
}

static slice text_of(const yaml_event_t *scalar)
{
    return (slice){(const char *)scalar->data.scalar.value, scalar->data.scalar.length};
}

static status refuse_depth(error *err)
{
    return error_set(err, STATUS_TOO_LARGE, "values are nested over %d deep", JSON_MAX_DEPTH);
}

static status read_alias(node *out, reader *self, size_t depth, error *err)
{
    slice name = slice_of((const char *)self->event.data.alias.anchor);
    size_t at = string_table_add(&self->anchor_names, name);

    if (at >= self->anchors.count)
        return error_set(err, STATUS_INVALID,
                         "*%.*s has no &anchor that ends before it; put quotes around it if it is "
                         "text",
                         SLICE_ARGUMENTS(slice_excerpt(name)));

    const node *original = &self->anchors.items[at];

    if ((self->repeated_weight += original->weight) > MOST_REPEATED_WEIGHT)
        return error_set(err, STATUS_TOO_LARGE, "aliases repeat over %d MiB; use fewer of them",
                         MOST_REPEATED_WEIGHT / MIB);
    if (depth + original->height > JSON_MAX_DEPTH)
        return refuse_depth(err);
    *out = (node){NULL, original->weight, original->height};
    if (original->value != NULL)
        ASSERT(json_object_deep_copy(original->value, &out->value, NULL) == 0);
    return STATUS_OK;
}

static status read_child(json_object **out, node *parent, reader *self, size_t depth, error *err)
{
    node child = {0};
    status result = read_node(&child, self, depth + 1, err);

    parent->weight += child.weight;
    parent->height = MAXIMUM(parent->height, child.height + 1);
    *out = child.value;
    return result;
}

static status read_sequence(node *out, reader *self, size_t depth, error *err)
{
    status result;

    *out = (node){json_object_new_array(), COLLECTION_WEIGHT, 1};
    while ((result = advance(self, err)) == STATUS_OK &&
           self->event.type != YAML_SEQUENCE_END_EVENT) {
        json_object *item;

        result = read_child(&item, out, self, depth, err);
        json_object_array_add(out->value, item);
        if (result != STATUS_OK)
            break;
    }
    return result;
}

static status read_pair(node *out, reader *self, size_t depth, error *err)
{
    json_object *value = NULL;

    if (self->event.type != YAML_SCALAR_EVENT ||
        strlen(text_of(&self->event).data) != text_of(&self->event).length)
        return error_set(err, STATUS_INVALID,
                         "a name must be text; put quotes around text that has { or [");
    if (json_object_object_get_ex(out->value, text_of(&self->event).data, NULL))
        return error_set(err, STATUS_INVALID, "%.*s is given twice; keep one",
                         SLICE_ARGUMENTS(slice_excerpt(text_of(&self->event))));

    char *name = memory_copy_string(text_of(&self->event).data);
    status result = advance(self, err);

    if (result == STATUS_OK)
        result = read_child(&value, out, self, depth, err);
    out->weight += strlen(name);
    json_object_object_add(out->value, name, value);
    free(name);
    return result;
}

/* A mapping's own members win, and then those that were merged first. */
static status merge(json_object *mapping, json_object *merged, error *err)
{
    status result = STATUS_OK;

    if (json_object_is_type(merged, json_type_array)) {
        for (size_t i = 0; result == STATUS_OK && i < json_length(merged); i++)
            result = merge(mapping, json_object_array_get_idx(merged, i), err);
        return result;
    }
    if (!json_object_is_type(merged, json_type_object))
        return error_set(err, STATUS_INVALID, "<< takes names with values, as in <<: *defaults");
    json_object_object_foreach (merged, name, value) {
        if (!json_object_object_get_ex(mapping, name, NULL))
            json_object_object_add(mapping, name, json_object_get(value));
    }
    return STATUS_OK;
}

static status read_mapping(node *out, reader *self, size_t depth, error *err)
{
    json_object *merged = json_object_new_array();
    status result;

    *out = (node){json_object_new_object(), COLLECTION_WEIGHT, 1};
    while ((result = advance(self, err)) == STATUS_OK &&
           self->event.type != YAML_MAPPING_END_EVENT) {
        json_object *value;

        if (self->event.type != YAML_SCALAR_EVENT || !self->event.data.scalar.plain_implicit ||
            !slice_is(text_of(&self->event), "<<")) {
            result = read_pair(out, self, depth, err);
        } else if ((result = advance(self, err)) == STATUS_OK) {
            result = read_child(&value, out, self, depth, err);
            json_object_array_add(merged, value);
        }
        if (result != STATUS_OK)
            break;
    }
    if (result == STATUS_OK)
        result = merge(out->value, merged, err);
    json_object_put(merged);
    return result;
}

static status read_scalar(node *out, const yaml_event_t *event, error *err)
{
    const char *tag = (const char *)event->data.scalar.tag;
    slice text = text_of(event);
    bool is_bare = tag == NULL && event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;

    if (tag != NULL && strcmp(tag, YAML_STR_TAG) != 0)
        return error_set(
            err, STATUS_INVALID,
            "tags such as %.*s are not read; put quotes around text that starts with !",
            SLICE_ARGUMENTS(slice_excerpt(slice_of(tag))));
    *out = (node){is_bare ? yaml_bare_value(text) : json_new_slice(text),
                  SCALAR_WEIGHT + text.length, 1};
    return STATUS_OK;
}

static void keep_anchor(reader *self, const char *name, const node *anchored)
{
    size_t at = string_table_add(&self->anchor_names, slice_of(name));

    if (at == self->anchors.count)
        VECTOR_PUSH(&self->anchors, (node){0});
    json_object_put(self->anchors.items[at].value);
    self->anchors.items[at] = *anchored;
    json_object_get(anchored->value);
}

/* From the node's first event to its last. The caller puts the value whatever comes of it. */
static status read_node(node *out, reader *self, size_t depth, error *err)
{
    yaml_event_type_t type = self->event.type;

    if (depth >= JSON_MAX_DEPTH)
        return refuse_depth(err);
    if (type == YAML_ALIAS_EVENT)
        return read_alias(out, self, depth, err);

    /* Each kind of node starts with its anchor. */
    const char *given = (const char *)self->event.data.scalar.anchor;
    char *anchor = given != NULL ? memory_copy_string(given) : NULL;
    status result;

    if (type == YAML_SCALAR_EVENT)
        result = read_scalar(out, &self->event, err);
    else if (type == YAML_SEQUENCE_START_EVENT)
        result = read_sequence(out, self, depth, err);
    else
        result = read_mapping(out, self, depth, err);
    if (result == STATUS_OK && anchor != NULL)
        keep_anchor(self, anchor, out);
    free(anchor);
    return result;
}

static status read_stream(node *out, reader *self, error *err)
{
    bool has_document = false;
    status result;

    while ((result = advance(self, err)) == STATUS_OK &&
           self->event.type != YAML_STREAM_END_EVENT) {
        if (self->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        if (has_document)
            return error_set(err, STATUS_INVALID, "a second document starts here; remove the ---");
        has_document = true;
        if ((result = advance(self, err)) != STATUS_OK ||
            (result = read_node(out, self, 0, err)) != STATUS_OK)
            break;
    }
    return result;
}

status yaml_read(json_object **out, slice text, const char *name, error *err)
{
    reader self = {.text = text.length > 0 ? text : SLICE("")};
    buffer joined = {0};
    node root = {0};

    if (slice_starts_with(slice_trim(text), SLICE("{"))) {
        yaml_join_surrogates(&joined, text);
        self.text = buffer_slice(&joined);
    }
    ASSERT(yaml_parser_initialize(&self.parser));
    yaml_parser_set_input_string(&self.parser, (const yaml_char_t *)self.text.data,
                                 self.text.length);

    status result = read_stream(&root, &self, err);

    *out = result == STATUS_OK ? json_object_get(root.value) : NULL;
    if (result != STATUS_OK)
        error_prefix(err, "%s:%zu: ", name, self.line);
    json_object_put(root.value);
    for (size_t i = 0; i < self.anchors.count; i++)
        json_object_put(self.anchors.items[i].value);
    free(self.anchors.items);
    string_table_free(&self.anchor_names);
    yaml_event_delete(&self.event);
    yaml_parser_delete(&self.parser);
    buffer_free(&joined);
    return result;
}
