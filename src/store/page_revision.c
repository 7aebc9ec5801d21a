#include "store/page_revision.h"

status page_revision_read(int64_t *out, catalog *target, error *err)
{
    json_object *row;
    status result =
        database_select_one(&row, target->db, SQL("SELECT number FROM page_revision"), err);

    *out = json_member_integer(row, "number");
    json_object_put(row);
    return result;
}

status page_revision_raise(catalog *target, error *err)
{
    return database_execute(target->db, SQL("UPDATE page_revision SET number = number + 1"), err);
}
