#include "replica/edition.h"

static shared_text *find_part(const edition *self, const char *name)
{
    uint32_t number;

    return name != NULL && string_table_find(&number, &self->names, slice_of(name))
               ? self->parts.items[number]
               : NULL;
}

status edition_fetch(edition *out, json_object *head, const edition *earlier,
                     const control_index *index, error *err)
{
    status result = STATUS_OK;

    *out = (edition){.head = head};
    control_head_list_parts(&out->names, head);
    for (size_t i = 0; result == STATUS_OK && i < string_table_count(&out->names); i++) {
        char *name = string_format("%.*s", SLICE_ARGUMENTS(string_table_get(&out->names, i)));
        shared_text *known = find_part(earlier, name);

        VECTOR_PUSH(&out->parts,
                    known != NULL ? shared_text_retain(known) : shared_text_for_writing(NULL));
        if (known == NULL)
            result = control_part_read(&out->parts.items[i]->text, index, name, err);
        free(name);
    }
    return result;
}

void edition_free(edition *self)
{
    for (size_t i = 0; i < self->parts.count; i++)
        shared_text_release(self->parts.items[i]);
    free(self->parts.items);
    string_table_free(&self->names);
    json_object_put(self->head);
    *self = (edition){0};
}

shared_text *edition_part(const edition *self, const char *group, const char *role)
{
    return find_part(self, control_head_part(self->head, group, role));
}

status edition_parse(json_object **out, const edition *self, const char *group, const char *role,
                     error *err)
{
    const shared_text *part = edition_part(self, group, role);

    *out = NULL;
    return part != NULL ? json_parse(out, buffer_slice(&part->text), err) : STATUS_OK;
}

bool edition_shares(const edition *self, const edition *other, const char *group, const char *role)
{
    return other != NULL && edition_part(self, group, role) == edition_part(other, group, role);
}
