#include "opensearch/offer_fields.h"

/* Doc values serve sorts and facets, and the inverted index serves filters. */
typedef enum field_use { FOR_FILTERS, FOR_VALUES, FOR_BOTH } field_use;

static json_object *add_field(json_object *fields, const char *name, const char *type,
                              field_use use)
{
    json_object *added = json_add_object(fields, name);

    json_set_string(added, "type", type);
    if (use == FOR_VALUES)
        json_set_boolean(added, "index", false);
    if (use == FOR_FILTERS)
        json_set_boolean(added, "doc_values", false);
    return added;
}

static void add_numbered(json_object *fields, const char *name, size_t count, const char *type)
{
    for (size_t i = 0; i < count; i++) {
        char *numbered = string_format("%s%zu", name, i);

        add_field(fields, numbered, type, FOR_BOTH);
        free(numbered);
    }
}

/* Aisle has made the terms already, and scores by their places alone. */
static void add_terms(json_object *fields, const char *name)
{
    json_object *added = add_field(fields, name, "text", FOR_BOTH);

    json_set_string(added, "analyzer", "whitespace");
    json_set_string(added, "index_options", "docs");
    json_set_boolean(added, "norms", false);
}

static void add_offer_fields(json_object *fields, const index_layout *layout)
{
    add_terms(fields, OFFER_WORDS);
    add_terms(fields, OFFER_PLACED);
    add_field(fields, OFFER_POPULAR, "integer", FOR_VALUES);
    add_field(fields, OFFER_BRIEF, "integer", FOR_VALUES);
    add_field(fields, OFFER_NAME, "keyword", FOR_BOTH);
    add_field(fields, OFFER_PRODUCT, "keyword", FOR_FILTERS);
    add_field(fields, OFFER_SLICE, "long", FOR_VALUES);
    add_field(fields, OFFER_TREE, "keyword", FOR_BOTH);
    add_field(fields, OFFER_OTHERS, "keyword", FOR_BOTH);
    add_field(fields, OFFER_UNSOLD, "keyword", FOR_FILTERS);
    for (field_id id = 0; id < FIELD_ATTRIBUTE; id++) {
        if (field_type_of(id) == FIELD_TYPE_PRICE)
            add_numbered(fields, offer_price_field(id), layout->channels.count, "long");
        else
            add_field(fields, field_builtin(id).name.data, "keyword",
                      field_type_of(id) == FIELD_TYPE_PRESENCE ? FOR_FILTERS : FOR_BOTH);
    }
    add_numbered(fields, OFFER_SLOT, string_table_count(&layout->slots), "keyword");
    add_numbered(fields, OFFER_PLACE, string_table_count(&layout->places), "geo_point");
}

static void add_product_fields(json_object *fields, const index_layout *layout, const char *owner)
{
    buffer guard = {0};

    add_field(fields, DOCUMENT_PRODUCT, "keyword", FOR_BOTH);
    add_field(fields, DOCUMENT_SHARE, "integer", FOR_BOTH);
    add_field(fields, DOCUMENT_OFFER_COUNT, "integer", FOR_BOTH);
    add_field(fields, DOCUMENT_DIGEST_HIGH, "long", FOR_VALUES);
    add_field(fields, DOCUMENT_DIGEST_LOW, "long", FOR_VALUES);
    json_set_boolean(add_field(fields, DOCUMENT_PACKED, "binary", FOR_FILTERS), "store", true);
    add_offer_fields(
        json_add_object(add_field(fields, DOCUMENT_OFFERS, "nested", FOR_BOTH), "properties"),
        layout);
    layout_write_guard(&guard, layout, owner);
    add_field(fields, buffer_string(&guard), "nested", FOR_BOTH);
    buffer_free(&guard);
}

json_object *layout_index_body(const index_layout *self, const char *owner)
{
    json_object *body = json_object_new_object();
    json_object *settings = json_add_object(body, "settings");
    json_object *mappings = json_add_object(body, "mappings");

    json_set_integer(settings, "index.mapping.nested_objects.limit", DOCUMENT_MOST_OFFERS);
    json_set_string(mappings, "dynamic", "strict");
    json_object_object_add(mappings, "_meta", layout_meta(self));
    json_set_string(json_member(mappings, "_meta"), "owner", owner);
    json_set_boolean(json_add_object(mappings, "_source"), "enabled", false);
    add_product_fields(json_add_object(mappings, "properties"), self, owner);
    return body;
}
