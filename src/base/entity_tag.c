#include "base/entity_tag.h"

#include <inttypes.h>
#include <stdio.h>

entity_tag entity_tag_of(json_object *value)
{
    entity_tag tag;

    snprintf(tag.text, sizeof tag.text, "\"%016" PRIx64 "\"", slice_hash(json_text(value)));
    return tag;
}

/* Proxies that compress mark a tag as weak, and shells eat its quotes. Neither changes it. */
static bool is_listed(slice tags, json_object *current)
{
    entity_tag tag = entity_tag_of(current);

    return slice_is(slice_trim(tags), "*") ||
           memmem(tags.data, tags.length, tag.text + 1, strlen(tag.text) - 2) != NULL;
}

status edit_conditions_check(precondition *verdict, const edit_conditions *conditions,
                             json_object *current, bool exists, error *err)
{
    bool has_tag = conditions->if_match.length > 0;

    if ((exists && conditions->must_be_new) ||
        (has_tag && (current == NULL || !is_listed(conditions->if_match, current)))) {
        *verdict = PRECONDITION_FAILED;
        return error_set(
            err, STATUS_CONFLICT,
            "someone else has changed this meanwhile; GET it again, and make your change to that");
    }
    if (exists && !has_tag) {
        *verdict = PRECONDITION_MISSING;
        return error_set(err, STATUS_CONFLICT,
                         "If-Match is missing; send the ETag that GET gave you, or * to overwrite "
                         "whatever is there");
    }
    return STATUS_OK;
}
