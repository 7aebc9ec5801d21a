#include "jobs/catalog_finder.h"

status catalog_finder_look(catalog_finder *self, const char *data_folder, catalog_visitor found,
                           void *context, error *err)
{
    json_object *rows = NULL;
    status result = STATUS_OK;
    int64_t mark;

    if (self->control == NULL)
        result = control_open(&self->control, data_folder, CATALOG_EXISTING, err);
    if (self->control == NULL ||
        (result = database_change_mark(&mark, self->control, err)) != STATUS_OK ||
        (self->has_looked && mark == self->change_mark) ||
        (result = database_select(&rows, self->control, SQL("SELECT name FROM catalogs"), err)) !=
            STATUS_OK)
        return result;
    self->has_looked = true;
    self->change_mark = mark;
    for (size_t i = 0; i < json_length(rows); i++) {
        const char *name = json_member_string(json_object_array_get_idx(rows, i), "name");
        size_t known = string_table_count(&self->names);

        if (string_table_add(&self->names, slice_of(name)) == known)
            found(context, name);
    }
    json_object_put(rows);
    return STATUS_OK;
}

void catalog_finder_close(catalog_finder *self)
{
    string_table_free(&self->names);
    database_close(self->control);
}
