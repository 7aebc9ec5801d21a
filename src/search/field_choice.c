#include "search/field_choice.h"

#include "search/parameter.h"

static status choose_fields(field_choice *out, slice_list typed, const field_schema *schema,
                            arena *pool, error *err)
{
    status result = STATUS_OK;
    slice *attributes = ARENA_ARRAY(pool, slice, typed.count);
    uint32_t chosen = 1U << FIELD_SOURCE | 1U << FIELD_ID;
    bool has_all_attributes = false;
    size_t count = 0;

    for (size_t i = 0; result == STATUS_OK && i < typed.count; i++) {
        field which;

        result = parameter_field_in(&which, "fields", typed.items[i], schema, pool, err);
        chosen |= 1U << which.id;
        has_all_attributes |= slice_is(which.name, "attributes");
        if (which.id == FIELD_ATTRIBUTE)
            attributes[count++] = which.name;
    }
    out->omitted = typed.count > 0 ? ~chosen : 0;
    out->attributes = (slice_list){attributes, has_all_attributes ? 0 : count};
    return result;
}

status field_choice_read(field_choice *out, json_object *parameters, const response_shape *shape,
                         const field_schema *schema, arena *pool, error *err)
{
    const named_view *view = &(const named_view){0};
    slice_list typed = {0};
    slice name = {0};
    status result;

    if ((result = parameter_list(&typed, parameters, "fields", MOST_CHOSEN_FIELDS, pool, err)) !=
            STATUS_OK ||
        (result = parameter_text(&name, parameters, "view", err)) != STATUS_OK ||
        (name.length > 0 &&
         (result = response_shape_find_view(&view, shape, name, err)) != STATUS_OK))
        return result;
    *out = (field_choice){
        .is_view = typed.count == 0, .max_images = view->max_images, .image_url = view->image_url};
    if (shape != NULL && shape->settings != NULL) {
        out->version = shape->version;
        out->image_url = view->image_url.length > 0 ? view->image_url : shape->settings->image_url;
    }

    /* The built-in views list the fields of offers. */
    if (out->is_view && !(schema->is_records && view == shape_settings_view(NULL, name)))
        typed = view->fields;
    return choose_fields(out, typed, schema, pool, err);
}
