#include "model/field_schema.h"

const char *declared_type_name(declared_type type)
{
    static const char *const names[DECLARED_COUNT] = {
        [DECLARED_TEXT] = "text", [DECLARED_NUMBER] = "number",   [DECLARED_MONEY] = "money",
        [DECLARED_TIME] = "time", [DECLARED_BOOLEAN] = "boolean", [DECLARED_GEO] = "geo",
    };

    ASSERT(type > DECLARED_NONE && type < DECLARED_COUNT);
    return names[type];
}

field field_schema_resolve(const field_schema *schema, slice name)
{
    field found = field_resolve(name);
    bool is_kept = found.id == FIELD_ATTRIBUTE || found.id == FIELD_SOURCE || found.id == FIELD_ID;

    return is_kept || !schema->is_records ? found : (field){FIELD_ATTRIBUTE, name};
}

/* What follows the field's name in its entry. Empty if it has none. */
static slice find_declaration(const field_schema *schema, field which)
{
    if (schema->declared == NULL || which.id != FIELD_ATTRIBUTE)
        return SLICE("");
    for (slice rest = slice_of(schema->declared), entry; slice_split(&entry, &rest, ',');) {
        slice name;

        if (slice_split(&name, &entry, ':') && slice_equals(name, which.name))
            return entry;
    }
    return SLICE("");
}

declared_type field_schema_type(const field_schema *schema, field which)
{
    slice rest = find_declaration(schema, which);
    slice name = SLICE("");

    slice_split(&name, &rest, ':');
    for (declared_type type = DECLARED_TEXT; type < DECLARED_COUNT; type++) {
        if (slice_is(name, declared_type_name(type)))
            return type;
    }
    return DECLARED_NONE;
}

field field_schema_currency(const field_schema *schema, field money)
{
    slice rest = find_declaration(schema, money);
    slice type;

    slice_split(&type, &rest, ':');
    return field_schema_resolve(schema, rest.length > 0 ? rest : SLICE("currency"));
}
