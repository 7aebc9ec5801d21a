#include "sync/location_patch.h"

#include "base/utf8_text.h"
#include "feed/characters.h"
#include "feed/stored_locations.h"
#include "sync/offer_patch.h"

static bool is_location(slice name)
{
    for (size_t i = 0; i < name.length; i++) {
        if ((unsigned char)name.data[i] < ' ' && name.data[i] != '\t' && name.data[i] != '\n')
            return false;
    }
    return name.length > 0 && name.length <= LOCATION_MAX_BYTES && utf8_is_text(name);
}

static status add_store(location_builder *stores, slice name, json_object *value, error *err)
{
    offer_patch count = {0};
    slice text = json_slice(value);

    if (!is_location(name))
        return error_set(err, STATUS_INVALID,
                         "stock_by_location has a store whose name is blank, has a control "
                         "character or is over %d bytes; correct it",
                         LOCATION_MAX_BYTES);
    if (offer_patch_set(&count, QUICK_STOCK, value != NULL ? &text : NULL, err) != STATUS_OK)
        return error_set(err, STATUS_INVALID,
                         "stock_by_location.%.*s \"%.*s\" is not a count; write it like 12, or "
                         "null to take the store away",
                         SLICE_ARGUMENTS(slice_excerpt(name)),
                         SLICE_ARGUMENTS(slice_excerpt(text)));
    location_builder_add(stores, name, count.quick.values.of[QUICK_STOCK], 0);
    return STATUS_OK;
}

static status read_stores(change *made, json_object *members, arena *pool, error *err)
{
    location_builder stores = {0};
    status result = STATUS_OK;

    location_builder_add_list(&stores, made->locations);
    json_object_object_foreach (members, name, value) {
        if (result == STATUS_OK)
            result = add_store(&stores, characters_trim(slice_of(name)), value, err);
    }
    made->locations = arena_copy(pool, location_builder_finish(&stores));
    location_builder_free(&stores);
    return result;
}

/* As an attribute, `stock_by_location.berlin` would silently leave the store as it is. */
static status refuse_dotted(const char *typed, error *err)
{
    return error_set(err, STATUS_INVALID,
                     "a patch does not take `%.*s`; write {\"stock_by_location\": {\"STORE\": 3}}",
                     SLICE_ARGUMENTS(slice_excerpt(slice_of(typed))));
}

status location_patch_take(change *made, json_object *members, arena *pool, error *err)
{
    buffer name = {0};
    status result = STATUS_OK;

    json_object_object_foreach (members, typed, value) {
        buffer_clear(&name);
        field_write_name(&name, slice_of(typed));
        if (slice_starts_with(buffer_slice(&name), SLICE("stock_by_location.")))
            result = refuse_dotted(typed, err);
        if (result != STATUS_OK || !slice_is(buffer_slice(&name), "stock_by_location"))
            continue;
        if (value != NULL && !json_object_is_type(value, json_type_object))
            continue;
        made->removes_locations |= value == NULL;
        if (value != NULL)
            result = read_stores(made, value, pool, err);
        json_object_object_del(members, typed);
    }
    buffer_free(&name);
    return result;
}

static void add_removals(location_builder *out, slice list)
{
    location_cursor each;

    FOR_EACH_LOCATION (&each, list)
        location_builder_add(out, each.name, STOCK_UNKNOWN, 0);
}

status location_patch_remove_all(change *asked, const stored_place *place, const view *before,
                                 offer_reader *reader, arena *pool, error *err)
{
    location_builder removals = {0};
    offer current;
    status result = stored_offers_read(&current, reader, before->offers, place, err);

    if (result != STATUS_OK)
        return result;
    add_removals(&removals, current.locations);
    stored_locations_patch(&current, reader, before->offers, before->position);
    add_removals(&removals, current.locations);
    add_removals(&removals, place->state.locations.list);
    asked->locations = arena_copy(pool, location_builder_finish(&removals));
    location_builder_free(&removals);
    return STATUS_OK;
}

location_patches location_patches_change(location_patches before, const change *asked,
                                         int64_t position, arena *pool)
{
    location_patches after = before;

    if (before.patched_at != 0 && change_empties_locations(asked))
        after = (location_patches){before.patched_at, .emptied_at = position};
    if (asked->locations.length == 0)
        return after;
    after.patched_at = position;
    if (after.list.length == 0) {
        after.list = arena_copy(pool, asked->locations);
        return after;
    }

    location_builder both = {0};

    location_builder_add_list(&both, after.list);
    location_builder_add_list(&both, asked->locations);
    after.list = arena_copy(pool, location_builder_finish(&both));
    location_builder_free(&both);
    return after;
}
