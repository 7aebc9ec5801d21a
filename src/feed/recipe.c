#include "feed/recipe.h"

#include "feed/byte_scan.h"
#include "model/field.h"

static const char *const notation_names[NOTATION_COUNT] = {
    [NOTATION_DECIMAL_POINT] = "decimal_point",
    [NOTATION_DECIMAL_COMMA] = "decimal_comma",
    [NOTATION_DAY_FIRST] = "day_first",
    [NOTATION_MONTH_FIRST] = "month_first",
};

/* The points in `Max. load` and `USB 3.0` are not levels. */
static size_t find_level_end(slice name)
{
    size_t at = 0;

    for (; (at = find_byte(name, at, '.')) < name.length; at++) {
        char next = byte_at(name, at + 1);

        if (at > 0 && next != ' ' && next != ')' &&
            !(ascii_is_digit(name.data[at - 1]) && ascii_is_digit(next)))
            break;
    }
    return at;
}

void recipe_write_name(buffer *out, slice name)
{
    size_t start = out->length;

    while (name.length > 0) {
        slice level = slice_first(name, find_level_end(name));
        size_t before = out->length;

        name = slice_after(name, level.length + 1);
        if (slice_starts_with(level, SLICE("g:")))
            level = slice_after(level, strlen("g:"));
        if (before > start)
            buffer_append_byte(out, '.');

        size_t level_start = out->length;

        field_write_name_part(out, level);
        if (out->length == level_start)
            out->length = before;
    }
}

void recipe_write_key(buffer *out, slice name)
{
    size_t start = out->length;
    size_t kept = start;

    recipe_write_name(out, name);
    for (size_t at = start; at < out->length; at++) {
        if (out->data[at] != '_')
            out->data[kept++] = out->data[at];
    }
    out->length = kept;
    if (kept == start)
        buffer_append(out, slice_trim(name)); /* such as `#` */
}

bool target_field_parse(target_field *out, slice typed, const field_schema *schema, arena *pool)
{
    buffer scratch = {0};

    field_write_name(&scratch, typed);

    slice name = arena_copy(pool, buffer_slice(&scratch));
    field resolved = field_schema_resolve(schema, name);

    buffer_free(&scratch);
    *out = (target_field){0};
    if (role_find(&out->role, name) && (!schema->is_records || out->role == ROLE_ID))
        return true;
    *out = (target_field){ROLE_COUNT, resolved.name};
    return resolved.id == FIELD_ATTRIBUTE && resolved.name.length > 0;
}

field target_field_of_offer(const target_field *target)
{
    if (target->role == ROLE_COUNT)
        return (field){FIELD_ATTRIBUTE, target->attribute};
    return field_resolve(slice_of(role_name(target->role)));
}

role_set recipe_derived_roles(const recipe *rules)
{
    role_set roles = 0;

    for (role which = 0; which < ROLE_COUNT; which++)
        roles |= rules->dialect->derived_from[which] != NULL ? ROLE_BIT(which) : 0;
    return roles & ~rules->mapped;
}

static status read_entry(map_entry *out, slice typed, json_object *column,
                         const field_schema *schema, arena *pool, error *err)
{
    buffer key = {0};

    *out = (map_entry){.field = arena_copy(pool, typed)};
    out->column = arena_copy(pool, slice_trim(json_slice(column)));
    recipe_write_key(&key, out->column);
    out->key = arena_copy(pool, buffer_slice(&key));
    buffer_free(&key);
    if (!json_object_is_type(column, json_type_string) &&
        !json_object_is_type(column, json_type_int))
        return error_set(err, STATUS_INVALID, "map: \"%.*s\" needs a column's name",
                         SLICE_ARGUMENTS(slice_excerpt(typed)));
    if (!target_field_parse(&out->target, typed, schema, pool))
        return error_set(err, STATUS_INVALID,
                         "map: a feed cannot set \"%.*s\"; name a field such as title, or an "
                         "attribute, as in --map FIELD=COLUMN",
                         SLICE_ARGUMENTS(slice_excerpt(typed)));
    return STATUS_OK;
}

status recipe_set_map(recipe *target, json_object *map, arena *pool, error *err)
{
    if (map == NULL)
        return STATUS_OK;
    if (!json_object_is_type(map, json_type_object))
        return error_set(err, STATUS_INVALID, "map must be an object of FIELD: COLUMN");

    map_entry *entries = ARENA_ARRAY(pool, map_entry, (size_t)json_object_object_length(map));

    target->map = entries;
    json_object_object_foreach (map, typed, column) {
        map_entry *entry = &entries[target->map_count++];
        status result =
            read_entry(entry, slice_of(typed), column, &target->declared.schema, pool, err);

        if (result != STATUS_OK)
            return result;
        if (entry->target.role != ROLE_COUNT)
            target->mapped |= ROLE_BIT(entry->target.role);
    }
    return STATUS_OK;
}

json_object *recipe_to_json(const recipe *source)
{
    json_object *json = json_object_new_object();

    json_set_string(json, "dialect", source->dialect->name);

    json_object *map = json_add_object(json, "map");

    for (size_t i = 0; i < source->map_count; i++)
        json_set_slice(map, source->map[i].field.data, source->map[i].column);
    json_set_string(json, "currency", currency_name(source->currency).letters);
    json_set_boolean(json, "allow_free", source->allows_free);
    if (source->between_levels != '\0')
        json_set_slice(json, "category_separator", (slice){&source->between_levels, 1});
    if (source->is_supplement) {
        char *join =
            source->join.role != ROLE_COUNT
                ? memory_copy_string(role_name(source->join.role))
                : string_format("attributes.%.*s", SLICE_ARGUMENTS(source->join.attribute));

        json_set_string(json, "join", join);
        free(join);
    }

    if (!field_schema_equals(&source->declared.schema, &(field_schema){0})) {
        json_set_boolean(json, "records", recipe_is_for_records(source));
        json_set_string(json, "fields", source->declared.schema.declared);
        json_set_string(json, "time_zone", source->declared.schema.time_zone);
    }

    json_object *notations = json_add_object(json, "notations");

    for (role which = 0; which < ROLE_COUNT; which++) {
        if (source->notations[which] != NOTATION_UNKNOWN)
            json_set_string(notations, role_name(which), notation_names[source->notations[which]]);
    }
    return json;
}

static void read_notations(recipe *out, json_object *notations)
{
    for (role which = 0; which < ROLE_COUNT; which++) {
        slice name = json_slice(json_member(notations, role_name(which)));

        for (notation kind = NOTATION_UNKNOWN + 1; kind < NOTATION_COUNT; kind++) {
            if (slice_is(name, notation_names[kind]))
                out->notations[which] = kind;
        }
    }
}

status recipe_parse(recipe *out, slice json, arena *pool, error *err)
{
    json_object *stored;

    if (json_parse(&stored, json, err) != STATUS_OK)
        return error_set(err, STATUS_CORRUPT, "its recipe is damaged; import the source again");
    *out = (recipe){
        .dialect = dialect_named(json_slice(json_member(stored, "dialect"))),
        .currency = currency_parse(json_slice(json_member(stored, "currency"))),
        .allows_free = json_object_get_boolean(json_member(stored, "allow_free")) != 0,
        .between_levels = byte_at(json_slice(json_member(stored, "category_separator")), 0),
    };

    const field_schema schema = {json_object_get_boolean(json_member(stored, "records")) != 0,
                                 json_member_string(stored, "fields"),
                                 json_member_string(stored, "time_zone")};
    status result = out->dialect != NULL
                        ? declared_fields_compile(&out->declared, &schema, pool, err)
                        : error_set(err, STATUS_TOO_NEW, "it needs a newer version of Aisle");

    out->is_supplement =
        target_field_parse(&out->join, json_slice(json_member(stored, "join")), &schema, pool);
    read_notations(out, json_member(stored, "notations"));
    if (result == STATUS_OK)
        result = recipe_set_map(out, json_member(stored, "map"), pool, err);
    json_object_put(stored);
    return result;
}
