/* A catalog's configuration: named sections of JSON, with every version of each. The revision
 * counts changes to any section, and is zero before the first. Values are stored as written, so
 * whoever uses a text expands it with variables_expand. Every call works inside a transaction. */
#ifndef AISLE_STORE_CONFIG_H
#define AISLE_STORE_CONFIG_H

#include "store/catalog.h"

/* One lookup. The caller puts *out, which is NULL if the section was never set. */
status config_read(json_object **out, catalog *target, const char *section, error *err);

/* {"revision", SECTION: ...}, all of one moment and without empty sections. The caller puts it. */
status config_read_all(json_object **out, catalog *target, error *err);

/* The revision that last changed the section, or zero. */
status config_section_revision(int64_t *out, catalog *target, const char *section, error *err);

/* As config_read, but of that revision. */
status config_read_at(json_object **out, catalog *target, const char *section, int64_t revision,
                      error *err);

status config_revision(int64_t *out, catalog *target, error *err);

typedef struct config_edit {
    int64_t revision; /* one more than config_revision gave in this transaction */
    const char *author;
} config_edit;

/* Only inside a transaction. Sections that change together share an edit. */
status config_write(catalog *target, const config_edit *edit, const char *section,
                    json_object *value, error *err);

/* [{"revision", "section", "author", "created_at"}], newest first. The caller puts it. */
status config_history(json_object **out, catalog *target, error *err);

#endif
