/* Changes the section `pricing` by itself, in one short transaction that builds no release. No
 * edit can touch a channel's `deliver` or `rates.fetch`, which reach outside the data folder. */
#ifndef AISLE_RELEASE_PRICING_EDIT_H
#define AISLE_RELEASE_PRICING_EDIT_H

#include "base/entity_tag.h"
#include "release/import.h"
#include "store/catalog.h"

typedef enum edit_kind {
    EDIT_REPLACE_ALL,
    EDIT_RESTORE,
    EDIT_ADD_RULE, /* this and those below leave the channels as they are */
    EDIT_PUT_RULE,
    EDIT_PATCH_RULE,
    EDIT_DELETE_RULE,
} edit_kind;

typedef struct pricing_edit {
    edit_kind kind;
    const char *author;
    slice rule_id;      /* unless the rule is added */
    json_object *value; /* the section, the rule or a merge patch; it may be changed */
    int64_t version;    /* to restore */
    edit_conditions conditions;
} pricing_edit;

typedef struct edit_outcome {
    precondition verdict; /* with STATUS_CONFLICT, why */
    bool is_new;
    int64_t version;
    json_object *value; /* the section or the rule as it now is, or NULL; the caller puts it */
} edit_outcome;

status pricing_edit_run(edit_outcome *out, const catalog_address *address, const pricing_edit *edit,
                        error *err);

/* Within a transaction: stores the section as a new version, unchecked. */
status pricing_write_section(catalog *target, json_object *section, const char *author,
                             const char *cause, error *err);

/* The caller puts *out, which is an object even if there is no section. */
status pricing_read_section(json_object **out, const catalog_address *address, error *err);

#endif
