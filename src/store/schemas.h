/* The tables of the control database and of each catalog's, as the scripts that make them. Each
 * list ends with NULL. A released script is never edited; a change is a further one. */
#ifndef AISLE_STORE_SCHEMAS_H
#define AISLE_STORE_SCHEMAS_H

extern const char *const control_migrations[];
extern const char *const catalog_migrations[];

#endif
