/* Changes the synonyms or one rule of the section `search`, in one short transaction that builds no
 * release. The rest of the section stays as it is, so no edit can reach a plugin or its file. */
#ifndef AISLE_RELEASE_SEARCH_EDIT_H
#define AISLE_RELEASE_SEARCH_EDIT_H

#include "base/entity_tag.h"
#include "release/import.h"

typedef enum search_edit_kind {
    SEARCH_PUT_SYNONYMS,
    SEARCH_ADD_RULE,
    SEARCH_PUT_RULE,
    SEARCH_PATCH_RULE,
    SEARCH_DELETE_RULE,
} search_edit_kind;

typedef struct search_edit {
    search_edit_kind kind;
    const char *author;
    slice rule_id;      /* unless the rule is added */
    slice before;       /* unless empty, the id of the rule that this one is to stand in front of */
    json_object *value; /* {"synonyms"}, the rule or a merge patch; it may be changed */
    edit_conditions conditions;
} search_edit;

typedef struct search_outcome {
    precondition verdict; /* with STATUS_CONFLICT, why */
    bool is_new_rule;
    json_object *value; /* the synonyms or the rule as they now are, or NULL; the caller puts it */
} search_outcome;

status search_edit_run(search_outcome *out, const catalog_address *address, const search_edit *edit,
                       error *err);

/* The caller puts *out, which is NULL if there is no section. */
status search_read_section(json_object **out, const catalog_address *address, error *err);

/* {"synonyms": [...]}, of a section that may be NULL. The caller puts it. */
json_object *search_synonyms_of(json_object *section);

#endif
