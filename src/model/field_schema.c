#include "model/field_schema.h"

#include <pthread.h>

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

bool field_declaration_take(field_declaration *out, slice *list)
{
    slice type = {0};
    slice entry;

    *out = (field_declaration){0};
    if (list->length == 0 || !slice_split(&entry, list, ','))
        return false;
    slice_split(&out->name, &entry, ':');
    slice_split(&type, &entry, ':');
    slice_split(&out->details[0], &entry, ':');
    slice_split(&out->details[1], &entry, ':');
    for (declared_type known = DECLARED_TEXT; known < DECLARED_COUNT; known++)
        out->type = slice_is(type, declared_type_name(known)) ? known : out->type;
    return true;
}

bool field_schema_equals(const field_schema *left, const field_schema *right)
{
    return left->is_records == right->is_records &&
           slice_equals(slice_of(left->declared), slice_of(right->declared)) &&
           slice_equals(slice_of(left->time_zone), slice_of(right->time_zone));
}

static const char *copy_text(const char *text, arena *pool)
{
    return text != NULL ? arena_copy(pool, slice_of(text)).data : NULL;
}

field_schema field_schema_copy(const field_schema *schema, arena *pool)
{
    return (field_schema){schema->is_records, copy_text(schema->declared, pool),
                          copy_text(schema->time_zone, pool)};
}

/* Of DECLARED_NONE if it has none. */
static field_declaration find_declaration(const field_schema *schema, field which)
{
    slice rest = slice_of(which.id == FIELD_ATTRIBUTE ? schema->declared : NULL);
    field_declaration found = {0};

    for (slice entry; rest.length > 0 && slice_split(&entry, &rest, ',');) {
        if (slice_starts_with(entry, which.name) &&
            slice_starts_with(slice_after(entry, which.name.length), SLICE(":"))) {
            field_declaration_take(&found, &entry);
            break;
        }
    }
    return found;
}

declared_type field_schema_type(const field_schema *schema, field which)
{
    return find_declaration(schema, which).type;
}

field field_schema_currency(const field_schema *schema, field money)
{
    slice named = find_declaration(schema, money).details[0];

    return field_schema_resolve(schema, named.length > 0 ? named : SLICE("currency"));
}

typedef struct opened_zone {
    char *name;
    time_zone *zone;
} opened_zone;

status field_schema_zone(const time_zone **out, const field_schema *schema, error *err)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static VECTOR(opened_zone) opened;
    status result = STATUS_OK;
    time_zone *zone = NULL;
    size_t at = 0;

    *out = NULL;
    if (schema->time_zone == NULL)
        return STATUS_OK;
    pthread_mutex_lock(&lock);
    while (at < opened.count && strcmp(opened.items[at].name, schema->time_zone) != 0)
        at++;
    if (at < opened.count)
        zone = opened.items[at].zone;
    else if ((result = time_zone_open(&zone, slice_of(schema->time_zone), err)) == STATUS_OK)
        VECTOR_PUSH(&opened, (opened_zone){memory_copy_string(schema->time_zone), zone});
    pthread_mutex_unlock(&lock);
    *out = zone;
    return result;
}
