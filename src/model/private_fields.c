#include "model/private_fields.h"

enum { PRIVATE_MARK = '+', PUBLIC_MARK = '-', BUILTIN_MARK = '!' };

bool private_fields_may_take(field_id id)
{
    return id == FIELD_STOCK || id == FIELD_STOCK_BY_LOCATION || id == FIELD_SKU ||
           id == FIELD_MPN || id == FIELD_RELATED || id == FIELD_UPDATED_AT;
}

void private_fields_append(buffer *setting, field which, bool is_private)
{
    int of_attribute = is_private ? PRIVATE_MARK : PUBLIC_MARK;

    buffer_printf(setting, "%s%c%.*s", setting->length > 0 ? "," : "",
                  which.id == FIELD_ATTRIBUTE ? of_attribute : BUILTIN_MARK,
                  SLICE_ARGUMENTS(which.name));
}

bool private_fields_have_attribute(const char *setting, slice name, bool by_name)
{
    bool is_private = by_name;
    bool is_made_public = false;

    for (slice rest = slice_of(setting), entry; slice_split(&entry, &rest, ',');) {
        slice listed = slice_after(entry, 1);

        if (entry.data[0] == BUILTIN_MARK || !slice_starts_with(name, listed))
            continue;
        if (name.length > listed.length)
            is_private |= entry.data[0] == PRIVATE_MARK && name.data[listed.length] == '.';
        else if (entry.data[0] == PRIVATE_MARK)
            return true;
        else
            is_made_public = true;
    }
    return is_private && !is_made_public;
}

bool private_fields_have_builtin(const char *setting, field_id id)
{
    for (slice rest = slice_of(setting), entry; slice_split(&entry, &rest, ',');) {
        if (entry.data[0] == BUILTIN_MARK &&
            slice_equals(slice_after(entry, 1), field_builtin(id).name))
            return true;
    }
    return false;
}

void private_fields_blank(offer *item, const char *setting)
{
    if (setting == NULL || strchr(setting, BUILTIN_MARK) == NULL)
        return;
    if (private_fields_have_builtin(setting, FIELD_STOCK))
        item->stock = STOCK_UNKNOWN;
    if (private_fields_have_builtin(setting, FIELD_STOCK_BY_LOCATION))
        item->location_count = 0;
    if (private_fields_have_builtin(setting, FIELD_SKU))
        item->sku = SLICE("");
    if (private_fields_have_builtin(setting, FIELD_MPN))
        item->mpn = SLICE("");
    if (private_fields_have_builtin(setting, FIELD_RELATED))
        item->related.count = 0;
    if (private_fields_have_builtin(setting, FIELD_UPDATED_AT))
        item->updated_at = MOMENT_NONE;
}
