/* Prints back what has been applied. */
#include "release/apply.h"
#include "release/sources.h"
#include "store/config.h"

static status read_all(json_object **out, catalog *target, error *err)
{
    json_object *sources = NULL;
    status result = config_read_all(out, target, err);

    if (result == STATUS_OK &&
        (result = sources_section_read(&sources, target, err)) == STATUS_OK) {
        json_object_object_del(*out, "sources");
        if (json_object_object_length(sources) > 0)
            json_object_object_add(*out, "sources", json_object_get(sources));
    }
    json_object_put(sources);
    if (result != STATUS_OK) {
        json_object_put(*out);
        *out = NULL;
    }
    return result;
}

status apply_read_back(json_object **out, const catalog_address *address, bool wants_history,
                       error *err)
{
    catalog *target;
    status result =
        catalog_open(&target, address->data_folder, slice_of(address->name), CATALOG_EXISTING, err);

    *out = NULL;
    if (result == STATUS_NOT_FOUND) {
        *out = wants_history ? json_object_new_array() : json_object_new_object();
        if (!wants_history)
            json_set_integer(*out, "revision", 0);
        return STATUS_OK;
    }
    if (result == STATUS_OK)
        result = wants_history ? config_history(out, target, err) : read_all(out, target, err);
    catalog_close(target);
    return result;
}
