/* The views, versions, feature flags and image template of the section `api`, compiled. They never
 * change, and are counted. */
#ifndef AISLE_SEARCH_SHAPE_SETTINGS_H
#define AISLE_SEARCH_SHAPE_SETTINGS_H

#include "base/json_check.h"
#include "base/string_table.h"
#include "model/field.h"
#include "search/response_version.h"

#include <stdatomic.h>

/* Lines for the table of the section's members. shape_settings_check looks into them. */
#define SHAPE_SETTINGS_MEMBERS                                                                     \
    {"views", .kind = RULE_MAP}, {"versions", .kind = RULE_MAP},                                   \
        {"default_version", .kind = RULE_TEXT}, {"require_version", .kind = RULE_BOOLEAN},         \
        {"flags", .kind = RULE_MAP},                                                               \
    {                                                                                              \
        "image_url", .kind = RULE_TEXT                                                             \
    }

typedef struct named_view {
    const char *name;
    slice_list fields; /* none for all */
    size_t max_images; /* zero for all */
    slice image_url;   /* empty for the catalog's */
} named_view;

typedef struct feature_flag {
    slice_list environments;
    slice_list keys; /* ids or names */
} feature_flag;

/* A bit for each flag. */
typedef uint64_t flag_set;

/* Names, each of which is exposed only where one of its flags is on. */
typedef struct flagged_names {
    string_table names;
    VECTOR(flag_set) flags;
} flagged_names;

typedef struct flagged_field {
    field which;
    flag_set flags;
} flagged_field;

typedef struct shape_settings {
    atomic_size_t holders;
    arena pool;
    uint64_t hash;
    const char *warning; /* or NULL: an image template is left out, for want of a variable */
    VECTOR(named_view) views;
    VECTOR(response_version) versions;
    const response_version *default_version; /* or NULL */
    bool requires_version;
    slice image_url;
    VECTOR(feature_flag) flags;
    VECTOR(flagged_field) fields;
    flagged_names view_names;
    flagged_names rule_ids;
} shape_settings;

/* Of the whole section, which has passed its table of members. */
status shape_settings_check(json_object *section, error *err);

/* The caller releases *out, which is NULL after a failure, and if the section sets none. */
status shape_settings_compile(shape_settings **out, json_object *section, error *err);

/* Both accept NULL. */
shape_settings *shape_settings_retain(shape_settings *self);
void shape_settings_release(shape_settings *self);

/* These accept NULL for `self`, and give NULL if there is none. Built-in views count. */
const named_view *shape_settings_view(const shape_settings *self, slice name);
const response_version *shape_settings_version(const shape_settings *self, slice name);

/* Ends with a NULL name. */
extern const named_view built_in_views[];

#endif
