#include "api/openapi.h"

#include "analytics/aggregate.h"
#include "api/replica_routes.h"
#include "api/shaper.h"
#include "base/yaml_json.h"
#include "events/event_report.h"
#include "navigation/categories.h"
#include "navigation/pages.h"

#include <microhttpd.h>
#include <pthread.h>

#define CATALOG "/v1/catalogs/{catalog}"

/* The build makes it from openapi.yaml, whose first lines say what an operation's entry has. */
extern const char openapi_source[];

typedef struct description {
    const route *described;
    json_object *entry;
    json_object *source; /* the whole file */
    json_object *made;
    json_object *parameters;
    json_object *responses;
} description;

static json_object *copy_of(json_object *value)
{
    json_object *copy = NULL;
    int outcome = json_object_deep_copy(value, &copy, NULL);

    ASSERT(outcome == 0);
    return copy;
}

static json_object *reference_to(const char *kind, slice name)
{
    json_object *made = json_object_new_object();
    char *target = string_format("#/components/%s/%.*s", kind, SLICE_ARGUMENTS(name));

    json_set_string(made, "$ref", target);
    free(target);
    return made;
}

/* `given` is a schema's name, or else a schema. */
static json_object *schema_of(json_object *given)
{
    return json_object_is_type(given, json_type_string) ? reference_to("schemas", json_slice(given))
                                                        : json_object_get(given);
}

static void add_content(json_object *holder, const char *type, json_object *schema)
{
    json_object *content = json_member(holder, "content");

    if (content == NULL)
        content = json_add_object(holder, "content");
    json_object_object_add(json_add_object(content, type), "schema", schema);
}

static void add_contents(json_object *holder, json_object *by_type)
{
    if (by_type == NULL)
        return;
    json_object_object_foreach (by_type, type, given)
        add_content(holder, type, schema_of(given));
}

static bool is_listed(json_object *names, const char *name)
{
    for (size_t i = 0; i < json_length(names); i++) {
        if (slice_is(json_slice(json_object_array_get_idx(names, i)), name))
            return true;
    }
    return names == NULL;
}

static json_object *declared_schema(const search_parameter *known, json_object *refinements)
{
    static const char *const types[] = {
        [PARAMETER_TEXT] = "string",
        [PARAMETER_LIST] = "array",
        [PARAMETER_INTEGER] = "integer",
        [PARAMETER_BOOLEAN] = "boolean",
    };
    json_object *schema = json_object_new_object();

    json_set_string(schema, "description", known->help);
    json_set_string(schema, "type", types[known->kind]);
    if (known->kind == PARAMETER_LIST)
        json_set_string(json_add_object(schema, "items"), "type", "string");
    if (known->kind == PARAMETER_INTEGER)
        json_set_integer(schema, "minimum", 0);
    if (json_member(refinements, known->name) != NULL)
        json_merge_patch(schema, json_member(refinements, known->name));
    return schema;
}

/* A schema under each name. The caller puts it. */
static json_object *gather_parameters(json_object *entry, json_object *source)
{
    static const struct {
        const char *name;
        const search_parameter *items;
    } tables[] = {
        {"search", search_parameters},       {"suggest", suggest_parameters},
        {"lookup", lookup_parameters},       {"aggregate", aggregate_parameters},
        {"report", event_report_parameters}, {"categories", category_parameters},
        {"pages", page_list_parameters},
    };
    json_object *all = json_object_new_object();

    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        json_object *refinements = json_member(json_member(source, "tables"), tables[i].name);

        if (!slice_is(json_slice(json_member(entry, "table")), tables[i].name))
            continue;
        for (const search_parameter *known = tables[i].items; known->name != NULL; known++) {
            if (is_listed(json_member(entry, "only"), known->name))
                json_object_object_add(all, known->name, declared_schema(known, refinements));
        }
    }
    if (json_member(entry, "parameters") != NULL)
        json_merge_patch(all, json_member(entry, "parameters"));
    return all;
}

static json_object *object_schema(json_object *properties, json_object *required)
{
    json_object *schema = json_object_new_object();

    json_set_string(schema, "type", "object");
    json_object_object_add(schema, "properties", json_object_get(properties));
    if (required != NULL)
        json_object_object_add(schema, "required", json_object_get(required));
    json_set_boolean(schema, "additionalProperties", false);
    return schema;
}

static void add_parameter(description *self, const char *place, const char *name,
                          json_object *given, bool is_required)
{
    json_object *added = json_append_object(self->parameters);
    json_object *schema = copy_of(given);

    json_set_string(added, "name", name);
    json_set_string(added, "in", place);
    json_set_string(added, "description", json_member_string(schema, "description"));
    json_object_object_del(schema, "description");
    json_set_boolean(added, "required", is_required);
    if (slice_is(json_slice(json_member(schema, "type")), "array"))
        json_set_boolean(added, "explode", false);
    json_object_object_add(added, "schema", schema);
}

static void add_placeholders(description *self)
{
    for (slice rest = slice_of(self->described->path), part; slice_split(&part, &rest, '/');) {
        if (!slice_starts_with(part, SLICE("{")))
            continue;

        char *name = string_format("%.*s", (int)part.length - 2, part.data + 1);
        json_object *given = json_member(json_member(self->entry, "path"), name);

        if (given == NULL)
            given = json_member(json_member(self->source, "placeholders"), name);
        if (given != NULL)
            add_parameter(self, "path", name, given, true);
        free(name);
    }
}

static void add_inputs(description *self)
{
    const route *described = self->described;
    json_object *named = gather_parameters(self->entry, self->source);
    json_object *required = json_member(self->entry, "required");
    json_object *headers = json_member(self->entry, "headers");
    bool is_posted = strcmp(described->method, "POST") == 0 && !described->has_own_body;

    add_placeholders(self);
    if (is_posted && json_object_object_length(named) > 0) {
        json_object *body = json_add_object(self->made, "requestBody");

        json_set_boolean(body, "required", required != NULL);
        add_content(body, JSON_TYPE, object_schema(named, required));
    } else {
        json_object_object_foreach (named, name, schema)
            add_parameter(self, "query", name, schema,
                          required != NULL && is_listed(required, name));
    }
    if (json_member(self->entry, "body") != NULL) {
        json_object *body = json_add_object(self->made, "requestBody");

        json_set_boolean(body, "required", true);
        add_contents(body, json_member(self->entry, "body"));
    }
    if (shaping_applies(described) && json_member(self->entry, "answer") != NULL)
        json_object_array_add(self->parameters, reference_to("parameters", SLICE("format")));
    if (described->access == ACCESS_SHOPPER && shaping_applies(described))
        json_object_array_add(self->parameters, reference_to("parameters", SLICE(VERSION_HEADER)));
    for (size_t i = 0; i < json_length(headers); i++)
        json_object_array_add(
            self->parameters,
            reference_to("parameters", json_slice(json_object_array_get_idx(headers, i))));
    json_object_put(named);
}

static void add_success(description *self, unsigned code, const char *digits)
{
    json_object *response = json_add_object(self->responses, digits);
    json_object *answer = json_member(self->entry, "answer");

    json_set_string(response, "description", MHD_get_reason_phrase_for(code));
    if (self->described->access == ACCESS_SHOPPER)
        json_object_object_add(response, "headers",
                               json_object_get(json_member(self->source, "shoppers_headers")));
    if (code == HTTP_NO_CONTENT || code == MHD_HTTP_NOT_MODIFIED)
        return;
    if (answer != NULL)
        add_content(response, JSON_TYPE, schema_of(answer));
    if (answer != NULL && shaping_applies(self->described))
        add_content(response, XML_TYPE, reference_to("schemas", SLICE("Xml")));
    add_contents(response, json_member(self->entry, "gives"));
}

/* The library answers the others, at least at times. */
static bool is_our_own_error(json_object *code)
{
    return json_object_get_int(code) != HTTP_URI_TOO_LONG &&
           json_object_get_int(code) != MHD_HTTP_REQUEST_HEADER_FIELDS_TOO_LARGE;
}

static void add_responses(description *self, json_object *codes)
{
    for (size_t i = 0; i < json_length(codes); i++) {
        json_object *code = json_object_array_get_idx(codes, i);
        const char *digits = json_object_get_string(code);

        if (json_object_get_int(code) < HTTP_BAD_REQUEST)
            add_success(self, (unsigned)json_object_get_int(code), digits);
        else if (self->described->speaks_algolia && is_our_own_error(code))
            json_object_object_add(self->responses, digits,
                                   reference_to("responses", SLICE("AlgoliaError")));
        else
            json_object_object_add(self->responses, digits,
                                   reference_to("responses", slice_of(digits)));
    }
}

static void add_outputs(description *self)
{
    const route *described = self->described;
    json_object *usual = json_member(self->source, "statuses");
    json_object *own = json_member(self->entry, "success");
    json_object *security = json_add_array(self->made, "security");

    add_responses(self, own != NULL ? own : json_member(usual, "success"));
    add_responses(self, json_member(usual, "any"));
    add_responses(self, json_member(self->entry, "errors"));
    if (strchr(described->path, '{') != NULL)
        add_responses(self, json_member(usual, "with_placeholders"));
    if (described->read != 0 && strcmp(described->method, "GET") == 0)
        add_responses(self, json_member(usual, "for_caches"));
    if (described->access == ACCESS_ANYONE)
        return;
    add_responses(self, json_member(usual, "with_keys"));
    if (route_needs_primary(described))
        add_responses(self, json_member(usual, "for_the_primary"));
    json_add_array(json_append_object(security), "key");
    if (described->access == ACCESS_SHOPPER) {
        add_responses(self, json_member(usual, "for_shoppers"));
        json_append_object(security);
    }
}

static const char *tag_of(const route *described)
{
    if (described->access == ACCESS_SHOPPER)
        return "search";
    if (strstr(described->path, "{catalog}") == NULL)
        return "server";
    return described->access == ACCESS_WRITE ? "write" : "admin";
}

/* A route without an entry is left out, which a test notices. */
static void describe(json_object *paths, const route *described, json_object *source)
{
    slice path = slice_of(described->path);
    slice tail = slice_after(path, slice_starts_with(path, SLICE(CATALOG)) ? strlen(CATALOG) : 0);
    char *key = string_format("%s %.*s", described->method, SLICE_ARGUMENTS(tail));
    description self = {described, json_member(json_member(source, "operations"), key), source,
                        .made = NULL};

    if (self.entry != NULL) {
        json_object *item = json_member(paths, described->path);

        key[strlen(described->method)] = '\0';
        for (char *letter = key; *letter != '\0'; letter++)
            *letter = ascii_lower(*letter);
        self.made = json_add_object(item != NULL ? item : json_add_object(paths, path.data), key);
        json_set_string(self.made, "operationId", json_member_string(self.entry, "id"));
        json_set_string(self.made, "summary", described->summary);
        json_object_array_add(json_add_array(self.made, "tags"),
                              json_object_new_string(tag_of(described)));
        self.parameters = json_add_array(self.made, "parameters");
        add_inputs(&self);
        self.responses = json_add_object(self.made, "responses");
        add_outputs(&self);
    }
    free(key);
}

/* Kept for as long as the process lives. */
static buffer document_text;

static void make_document(void)
{
    json_object *source;
    error err;
    status parsed = yaml_read(&source, slice_of(openapi_source), "openapi.yaml", &err);

    if (parsed != STATUS_OK)
        assertion_failed(err.message, __FILE_NAME__, __LINE__);

    json_object *document = json_member(source, "document");
    json_object *search =
        gather_parameters(json_member(json_member(source, "operations"), "POST /search"), source);

    json_set_string(json_member(document, "info"), "version", AISLE_VERSION);
    json_object_object_add(json_member(json_member(document, "components"), "schemas"), "Search",
                           object_schema(search, NULL));
    for (const route *described = routes; described->method != NULL; described++)
        describe(json_member(document, "paths"), described, source);
    json_write_tree(&document_text, document);
    json_object_put(search);
    json_object_put(source);
}

status answer_openapi(http_reply *reply, const route_call *call, error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    (void)call;
    (void)err;
    pthread_once(&once, make_document);
    buffer_append(&reply->body, buffer_slice(&document_text));
    return STATUS_OK;
}
