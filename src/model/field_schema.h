/* What a catalog says of its fields: whether it holds offers or other records, and the types that
 * it declares. A record is an offer whose only built-in fields are `source` and `id`. */
#ifndef AISLE_MODEL_FIELD_SCHEMA_H
#define AISLE_MODEL_FIELD_SCHEMA_H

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

/* Starts as {0}, which is a catalog of offers that declares nothing. */
typedef struct field_schema {
    bool is_records;
    /* NULL, or a list such as `amount:money:currency,created_at:time`. The third part names the
     * field that has the currency, and may be left out where that is `currency`. */
    const char *declared;
} field_schema;

/* As in the configuration. Not for DECLARED_NONE. */
const char *declared_type_name(declared_type type);

/* As field_resolve, but in records only `source` and `id` are built in. */
field field_schema_resolve(const field_schema *schema, slice name);

declared_type field_schema_type(const field_schema *schema, field which);

/* The field that holds the currency of one of DECLARED_MONEY. It borrows from the schema. */
field field_schema_currency(const field_schema *schema, field money);

#endif
