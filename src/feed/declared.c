#include "feed/declared.h"

#include "feed/characters.h"
#include "feed/dialect.h"

status declared_fields_compile(declared_fields *out, const field_schema *schema, arena *pool,
                               error *err)
{
    field_declaration next;
    size_t count = 0;

    *out = (declared_fields){field_schema_copy(schema, pool), .count = 0};
    for (slice rest = slice_of(schema->declared); field_declaration_take(&next, &rest);)
        count++;

    declared_field *items = ARENA_ZEROED(pool, declared_field, count);

    out->items = items;
    for (slice rest = slice_of(out->schema.declared); field_declaration_take(&next, &rest);) {
        if (next.type == DECLARED_TEXT)
            continue;

        declared_field *added = &items[out->count++];

        *added = (declared_field){next.name, next.type, .is_whole = false};
        if (next.type == DECLARED_NUMBER) {
            added->is_whole = next.details[0].length > 0;
        } else if (next.type == DECLARED_MONEY) {
            added->currency_field =
                field_schema_currency(&out->schema, (field){FIELD_ATTRIBUTE, next.name});
        } else if (next.type == DECLARED_GEO) {
            added->latitude = next.details[0];
            added->longitude = next.details[1];
        }
    }
    return field_schema_zone(&out->zone, schema, err);
}

int declared_field_half(const declared_field *place, slice name)
{
    slice member =
        slice_starts_with(name, place->name) ? slice_after(name, place->name.length) : SLICE("");

    if (slice_equals(name, place->latitude) ||
        characters_are_one_of(member, NAMES(".lat", ".latitude")))
        return 0;
    if (slice_equals(name, place->longitude) ||
        characters_are_one_of(member, NAMES(".lon", ".lng", ".long", ".longitude")))
        return 1;
    return -1;
}
