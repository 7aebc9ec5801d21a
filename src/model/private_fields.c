#include "model/private_fields.h"

enum {
    PRIVATE_MARK = '+',
    PUBLIC_MARK = '-',
    BUILTIN_MARK = '!',
    UNSEARCHED_MARK = '?',
    UNSEARCHED_BUILTIN_MARK = '~',
};

bool private_fields_may_take(field_id id)
{
    return id == FIELD_STOCK || id == FIELD_STOCK_BY_LOCATION || id == FIELD_SKU ||
           id == FIELD_MPN || id == FIELD_RELATED || id == FIELD_UPDATED_AT;
}

static void append_entry(buffer *setting, int mark, slice name)
{
    buffer_printf(setting, "%s%c%.*s", setting->length > 0 ? "," : "", mark, SLICE_ARGUMENTS(name));
}

void private_fields_append(buffer *setting, field which, bool is_private)
{
    int of_attribute = is_private ? PRIVATE_MARK : PUBLIC_MARK;

    append_entry(setting, which.id == FIELD_ATTRIBUTE ? of_attribute : BUILTIN_MARK, which.name);
}

void private_fields_append_unsearched(buffer *setting, field which)
{
    if (which.id == FIELD_ATTRIBUTE)
        append_entry(setting, UNSEARCHED_MARK, which.name);
    else if (which.id == FIELD_SKU || which.id == FIELD_MPN)
        append_entry(setting, UNSEARCHED_BUILTIN_MARK, which.name);
}

typedef enum listing { LISTED_NOWHERE, LISTED_BY_PARENT, LISTED_ITSELF } listing;

static listing find_entry(const char *setting, int mark, slice name)
{
    listing found = LISTED_NOWHERE;

    for (slice rest = slice_of(setting), entry; slice_split(&entry, &rest, ',');) {
        slice listed = slice_after(entry, 1);

        if (entry.data[0] != mark || !slice_starts_with(name, listed))
            continue;
        if (name.length == listed.length)
            return LISTED_ITSELF;
        if (name.data[listed.length] == '.')
            found = LISTED_BY_PARENT;
    }
    return found;
}

bool private_fields_have_attribute(const char *setting, slice name, bool by_name)
{
    /* In a record, a field such as `sku` is an attribute. */
    listing as_builtin = find_entry(setting, BUILTIN_MARK, name);
    listing as_private =
        as_builtin != LISTED_NOWHERE ? as_builtin : find_entry(setting, PRIVATE_MARK, name);

    return as_private == LISTED_ITSELF || ((by_name || as_private == LISTED_BY_PARENT) &&
                                           find_entry(setting, PUBLIC_MARK, name) != LISTED_ITSELF);
}

bool private_fields_have_builtin(const char *setting, field_id id)
{
    return find_entry(setting, BUILTIN_MARK, field_builtin(id).name) == LISTED_ITSELF;
}

bool private_fields_search_attribute(const char *setting, slice name, bool by_name)
{
    return !private_fields_have_attribute(setting, name, by_name) &&
           find_entry(setting, UNSEARCHED_MARK, name) == LISTED_NOWHERE &&
           find_entry(setting, UNSEARCHED_BUILTIN_MARK, name) == LISTED_NOWHERE;
}

bool private_fields_search_builtin(const char *setting, field_id id)
{
    return !private_fields_have_builtin(setting, id) &&
           find_entry(setting, UNSEARCHED_BUILTIN_MARK, field_builtin(id).name) == LISTED_NOWHERE;
}

void private_fields_blank(offer *item, const char *setting)
{
    if (setting == NULL || strchr(setting, BUILTIN_MARK) == NULL)
        return;
    if (private_fields_have_builtin(setting, FIELD_STOCK))
        item->stock = STOCK_UNKNOWN;
    if (private_fields_have_builtin(setting, FIELD_STOCK_BY_LOCATION))
        item->locations = SLICE("");
    if (private_fields_have_builtin(setting, FIELD_SKU))
        item->sku = SLICE("");
    if (private_fields_have_builtin(setting, FIELD_MPN))
        item->mpn = SLICE("");
    if (private_fields_have_builtin(setting, FIELD_RELATED))
        item->related.count = 0;
    if (private_fields_have_builtin(setting, FIELD_UPDATED_AT))
        item->updated_at = MOMENT_NONE;
}
