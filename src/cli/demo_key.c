#include "cli/demo_key.h"

#include "base/clock.h"
#include "store/keys.h"

status demo_key_revoke(json_object *key, const char *data_folder, error *err)
{
    json_object *report;
    status result = keys_revoke(&report, data_folder, json_slice(json_member(key, "id")), err);

    json_object_put(report);
    return result == STATUS_NOT_FOUND ? STATUS_OK : result;
}

static status revoke_earlier(const char *data_folder, const char *name, error *err)
{
    json_object *keys;
    status result = keys_list(&keys, data_folder, err);

    for (size_t i = 0; result == STATUS_OK && i < json_length(keys); i++) {
        json_object *key = json_object_array_get_idx(keys, i);

        if (slice_is(json_slice(json_member(key, "name")), name))
            result = demo_key_revoke(key, data_folder, err);
    }
    json_object_put(keys);
    return result;
}

status demo_key_create(json_object **out, const catalog_address *shop, error *err)
{
    char *name = string_format("The link of aisle demo (%s)", shop->name);
    const key_request wanted = {
        KEY_ADMIN, name, .expires_at = clock_now() + (int64_t)DEMO_KEY_DAYS * SECONDS_PER_DAY};
    status result = revoke_earlier(shop->data_folder, name, err);

    *out = NULL;
    if (result == STATUS_OK)
        result = keys_create(out, shop->data_folder, &wanted, err);
    free(name);
    return result;
}
