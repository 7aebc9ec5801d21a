#include "publishing/control_draft.h"

#include <inttypes.h>
#include <stdio.h>

bool control_draft_reuse(control_draft *self, const char *role, const char *name)
{
    uint32_t unused;

    if (name == NULL || !string_table_find(&unused, &self->stored, slice_of(name)))
        return false;
    json_set_string(self->parts, role, name);
    return true;
}

const char *control_draft_add(control_draft *self, const char *role, slice bytes)
{
    char *name = control_part_name(bytes);

    if (!control_draft_reuse(self, role, name) && self->outcome == STATUS_OK) {
        self->outcome = control_part_write(self->index, name, bytes, self->err);
        string_table_add(&self->stored, slice_of(name));
        json_set_string(self->parts, role, name);
    }
    free(name);
    return json_member_string(self->parts, role);
}

void control_draft_add_json(control_draft *self, const char *role, json_object *value)
{
    buffer text = {0};

    json_write_tree(&text, value);
    control_draft_add(self, role, buffer_slice(&text));
    buffer_free(&text);
    json_object_put(value);
}

numbered_role control_role(const char *kind, uint64_t number)
{
    numbered_role role;

    snprintf(role.text, sizeof role.text, "%s.%" PRIu64, kind, number);
    return role;
}
