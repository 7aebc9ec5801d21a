#include "search/highlight.h"

#include "base/json_writer.h"
#include "search/marks_html.h"
#include "search/parameter.h"
#include "search/text_terms.h"

enum { MOST_FIELDS = 50 };

static const field_id usual_fields[] = {FIELD_TITLE, FIELD_DESCRIPTION, FIELD_BRAND,
                                        FIELD_CATEGORIES};

static status read_names(slice_list *out, json_object *parameters, arena *pool, error *err)
{
    json_object *given = json_member(parameters, "highlight");
    slice *word = ARENA_NEW(pool, slice);

    if (!json_object_is_type(given, json_type_boolean))
        return parameter_list(out, parameters, "highlight", MOST_FIELDS, pool, err);
    *word = slice_of(json_object_get_string(given));
    *out = (slice_list){word, 1};
    return STATUS_OK;
}

status highlight_read(field_list *out, json_object *parameters, const field_schema *schema,
                      arena *pool, error *err)
{
    slice_list typed = {0};

    *out = (field_list){0};
    if (json_member(parameters, "highlight") == NULL)
        return STATUS_OK;

    status result = read_names(&typed, parameters, pool, err);
    field *fields = ARENA_ARRAY(pool, field, typed.count * COUNT_OF(usual_fields));

    out->items = fields;
    for (size_t i = 0; result == STATUS_OK && i < typed.count; i++) {
        field which;

        if (slice_is_ignoring_case(typed.items[i], "true") && schema->is_records) {
            fields[out->count++] = (field){FIELD_ATTRIBUTE, SLICE("attributes")};
        } else if (slice_is_ignoring_case(typed.items[i], "true")) {
            for (size_t at = 0; at < COUNT_OF(usual_fields); at++)
                fields[out->count++] = field_builtin(usual_fields[at]);
        } else if (!slice_is_ignoring_case(typed.items[i], "false") &&
                   (result = parameter_field_in(&which, "highlight", typed.items[i], schema, pool,
                                                err)) == STATUS_OK) {
            if (text_kind_of(which.id) == TEXT_UNSEARCHED)
                return parameter_error(err, "highlight",
                                       "cannot highlight %.*s, since q does not search it; give "
                                       "true, or fields such as title,description",
                                       SLICE_ARGUMENTS(which.name));
            fields[out->count++] = which;
        }
    }
    return result;
}

static bool is_asked_for(field_list fields, field which)
{
    for (size_t i = 0; i < fields.count; i++) {
        field asked = fields.items[i];

        if (field_equals(asked, which) ||
            (asked.id == which.id && slice_is(asked.name, "attributes")))
            return true;
    }
    return false;
}

static void write_text(buffer *out, match_finder *finder, slice text, field_id id)
{
    mark_list marks = match_finder_find(finder, text, id);

    marks_write_html(out, text, id == FIELD_DESCRIPTION ? marks_snippet(text, marks) : text, marks);
}

static void write_categories(buffer *out, match_finder *finder, slice_list paths)
{
    JSON_WRITE_KEY(out, "categories");
    json_write_open(out, '[');
    for (size_t i = 0; i < paths.count; i++)
        write_text(out, finder, paths.items[i], FIELD_CATEGORIES);
    json_write_close(out, ']');
}

/* As in the offer, a repeated name has a list. */
static void write_attributes(buffer *out, match_finder *finder, const offer *item,
                             field_list fields)
{
    const attribute *all = item->attributes;

    JSON_WRITE_KEY(out, "attributes");
    json_write_open(out, '{');
    for (size_t i = 0; i < item->attribute_count; i++) {
        bool is_first = i == 0 || !slice_equals(all[i - 1].name, all[i].name);
        bool is_last =
            i + 1 == item->attribute_count || !slice_equals(all[i + 1].name, all[i].name);

        if (all[i].is_private || !is_asked_for(fields, (field){FIELD_ATTRIBUTE, all[i].name}))
            continue;
        if (is_first)
            json_write_key(out, all[i].name);
        if (is_first && !is_last)
            json_write_open(out, '[');
        write_text(out, finder, all[i].value, FIELD_ATTRIBUTE);
        if (is_last && !is_first)
            json_write_close(out, ']');
    }
    json_write_close(out, '}');
}

void highlight_write(buffer *out, match_finder *finder, const offer *item, field_list fields)
{
    const slice texts[FIELD_ATTRIBUTE] = {
        [FIELD_ID] = item->id,       [FIELD_TITLE] = item->title,
        [FIELD_BRAND] = item->brand, [FIELD_DESCRIPTION] = item->description,
        [FIELD_SKU] = item->sku,     [FIELD_GTIN] = item->gtin,
        [FIELD_MPN] = item->mpn,
    };
    uint32_t asked = 0;

    for (size_t i = 0; i < fields.count; i++)
        asked |= 1U << fields.items[i].id;
    match_finder_enter(finder, item);
    JSON_WRITE_KEY(out, "highlight");
    json_write_open(out, '{');
    for (field_id id = 0; id <= FIELD_ATTRIBUTE; id++) {
        if ((asked >> id & 1) == 0)
            continue;
        if (id == FIELD_ATTRIBUTE) {
            write_attributes(out, finder, item, fields);
        } else if (id == FIELD_CATEGORIES) {
            write_categories(out, finder, item->categories);
        } else if (texts[id].length > 0) {
            json_write_key(out, field_builtin(id).name);
            write_text(out, finder, texts[id], id);
        }
    }
    json_write_close(out, '}');
}
