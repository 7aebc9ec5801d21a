#include "release/key_warnings.h"

#include "model/item_noun.h"
#include "release/field_notes.h"

static void note_fields(json_object *notes, const view *live, const filter *node)
{
    if (filter_has_field(node))
        field_notes_add(notes, live, "the filter", node->which);
    for (size_t i = 0; filter_has_operands(node) && i < node->count; i++)
        note_fields(notes, live, &node->operands[i]);
}

static void note_terms(json_object *notes, const view *live, const key_request *terms)
{
    arena pool = {0};
    const channel *found;
    filter condition;
    error fault;

    for (size_t i = 0; i < json_length(terms->channels); i++) {
        slice name = json_slice(json_object_array_get_idx(terms->channels, i));

        if (!slice_is(name, "*") &&
            rule_book_find_channel(&found, live->prices, name, true, &fault) != STATUS_OK)
            json_object_array_add(notes, json_object_new_string(fault.message));
    }

    /* A write key makes its sources. */
    for (size_t i = 0; terms->role == KEY_SEARCH && i < json_length(terms->sources); i++) {
        slice name = json_slice(json_object_array_get_idx(terms->sources, i));

        if (view_count_offers(live, name) == 0)
            json_object_array_add(notes,
                                  json_object_new_string(arena_printf(
                                      &pool, "the source \"%.*s\" has no %s", SLICE_ARGUMENTS(name),
                                      item_noun_of(live->release.schema.is_records).many)));
    }
    if (filter_parse_in(&condition, slice_of(terms->filter), &live->release.schema, &pool,
                        &fault) == STATUS_OK)
        note_fields(notes, live, &condition);
    else
        json_object_array_add(notes, json_object_new_string(arena_printf(
                                         &pool, "the key opens nothing: %s", fault.message)));
    arena_free(&pool);
}

static void add_warning(json_object *warnings, char *owned_text)
{
    json_object_array_add(warnings, json_object_new_string(owned_text));
    free(owned_text);
}

/* False if there is no such catalog. */
static bool warn_of_catalog(json_object *warnings, const char *data_folder, const char *name,
                            const key_request *terms)
{
    bool has_terms = terms->channels != NULL || terms->sources != NULL || terms->filter != NULL;
    json_object *notes = json_object_new_array();
    catalog *target;
    view *live = NULL;
    error unused;
    status result = catalog_open(&target, data_folder, slice_of(name), CATALOG_EXISTING, &unused);

    if (result == STATUS_OK && has_terms &&
        view_open(&live, target, VIEW_LIVE, NULL, &unused) == STATUS_OK)
        note_terms(notes, live, terms);
    for (size_t i = 0; i < json_length(notes); i++)
        add_warning(warnings,
                    string_format("in the catalog %s, %s", name,
                                  json_object_get_string(json_object_array_get_idx(notes, i))));
    view_release(live);
    catalog_close(target);
    json_object_put(notes);
    return result != STATUS_NOT_FOUND;
}

json_object *key_warnings_find(const catalog_address *address, const key_request *terms)
{
    json_object *warnings = json_object_new_array();

    if (terms->catalogs == NULL)
        (void)warn_of_catalog(warnings, address->data_folder, address->name, terms);
    for (size_t i = 0; i < json_length(terms->catalogs); i++) {
        const char *name = json_object_get_string(json_object_array_get_idx(terms->catalogs, i));

        if (!warn_of_catalog(warnings, address->data_folder, name, terms))
            add_warning(warnings, string_format("there is no catalog \"%s\" yet", name));
    }
    return warnings;
}
