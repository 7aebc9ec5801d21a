/* What a catalog says of its fields: whether it holds offers or other records, and the types that
 * it declares. A record is an offer whose only built-in fields are `source` and `id`. */
#ifndef AISLE_MODEL_FIELD_SCHEMA_H
#define AISLE_MODEL_FIELD_SCHEMA_H

#include "base/arena.h"
#include "base/time_zone.h"
#include "model/field.h"

/* Each has one form as an attribute's value. */
typedef enum declared_type {
    DECLARED_NONE,
    DECLARED_TEXT,
    DECLARED_NUMBER,  /* a plain decimal, such as -12.5 */
    DECLARED_MONEY,   /* likewise, with its currency in another field */
    DECLARED_TIME,    /* ISO 8601 in UTC, as moment_parse reads it */
    DECLARED_BOOLEAN, /* true or false */
    DECLARED_GEO,     /* LATITUDE,LONGITUDE in degrees */
    DECLARED_COUNT,
} declared_type;

/* Of money and numbers, before the point and again after it. */
enum { DECLARED_MOST_DIGITS = 18 };

/* Starts as {0}, which is a catalog of offers that declares nothing. */
typedef struct field_schema {
    bool is_records;
    /* NULL, or a list such as `amount:money:currency,created_at:time`, of declarations. */
    const char *declared;
    const char *time_zone; /* of times without an offset; NULL for UTC */
} field_schema;

/* One entry of the list: NAME:TYPE and up to two details. Money may name the field that has its
 * currency, a number may be `whole`, and a place may name its latitude's and longitude's fields. */
typedef struct field_declaration {
    slice name;
    declared_type type;
    slice details[2];
} field_declaration;

/* As in the configuration. Not for DECLARED_NONE. */
const char *declared_type_name(declared_type type);

/* Takes the first entry off the list. */
bool field_declaration_take(field_declaration *out, slice *list);

/* Whether it is that of offers, with nothing declared. */
static inline bool field_schema_is_plain(const field_schema *schema)
{
    return !schema->is_records && schema->declared == NULL;
}

bool field_schema_equals(const field_schema *left, const field_schema *right);
field_schema field_schema_copy(const field_schema *schema, arena *pool);

/* As field_resolve, but in records only `source` and `id` are built in. */
field field_schema_resolve(const field_schema *schema, slice name);

declared_type field_schema_type(const field_schema *schema, field which);

/* The field that holds the currency of one of DECLARED_MONEY. It borrows from the schema. */
field field_schema_currency(const field_schema *schema, field money);

/* *out lasts as long as the process. */
status field_schema_zone(const time_zone **out, const field_schema *schema, error *err);

#endif
