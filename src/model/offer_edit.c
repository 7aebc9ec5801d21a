#include "model/offer_edit.h"

#define MEMBER(id, name)                                                                           \
    {                                                                                              \
        id, offsetof(offer, name), sizeof(((offer *)0)->name)                                      \
    }

/* An amount is nothing without its currency. */
static const struct {
    field_id id;
    size_t offset;
    size_t size;
} members[] = {
    MEMBER(FIELD_GROUP_ID, group_id),
    MEMBER(FIELD_TITLE, title),
    MEMBER(FIELD_DESCRIPTION, description),
    MEMBER(FIELD_BRAND, brand),
    MEMBER(FIELD_CATEGORIES, categories),
    MEMBER(FIELD_PRICE, price),
    MEMBER(FIELD_PRICE, currency),
    MEMBER(FIELD_CURRENCY, currency),
    MEMBER(FIELD_CURRENCY, price),
    MEMBER(FIELD_CURRENCY, sale_price),
    MEMBER(FIELD_SALE_PRICE, sale_price),
    MEMBER(FIELD_SALE_STARTS, sale_starts),
    MEMBER(FIELD_SALE_ENDS, sale_ends),
    MEMBER(FIELD_AVAILABILITY, availability),
    MEMBER(FIELD_STOCK, stock),
    MEMBER(FIELD_STOCK_BY_LOCATION, locations),
    MEMBER(FIELD_SKU, sku),
    MEMBER(FIELD_GTIN, gtin),
    MEMBER(FIELD_MPN, mpn),
    MEMBER(FIELD_LINK, link),
    MEMBER(FIELD_IMAGES, images),
    MEMBER(FIELD_RELATED, related),
    MEMBER(FIELD_POPULARITY, popularity),
    MEMBER(FIELD_UPDATED_AT, updated_at),
};

static bool edited_fields_have(slice list, field which)
{
    for (slice name; slice_split(&name, &list, '\n');) {
        if (field_equals(field_resolve(name), which))
            return true;
    }
    return false;
}

static void add_field(void *list, field which)
{
    if (!edited_fields_have(buffer_slice(list), which))
        buffer_printf(list, "%s%.*s\n", which.id == FIELD_ATTRIBUTE ? "attributes." : "",
                      SLICE_ARGUMENTS(which.name));
}

void edited_fields_add(buffer *list, const offer *before, const offer *after)
{
    add_field(list, field_builtin(FIELD_ID));
    offer_visit_differences(before, after, add_field, list);
}

static bool is_edited(slice list, const attribute *each)
{
    return edited_fields_have(list, (field){FIELD_ATTRIBUTE, each->name});
}

offer offer_redo_edit(offer base, const offer *edited, slice list, arena *pool)
{
    attribute *merged =
        ARENA_ARRAY(pool, attribute, base.attribute_count + edited->attribute_count);
    size_t count = 0;

    for (size_t old = 0, own = 0; old < base.attribute_count || own < edited->attribute_count;) {
        bool is_own = old == base.attribute_count ||
                      (own < edited->attribute_count &&
                       slice_compare(edited->attributes[own].name, base.attributes[old].name) < 0);
        const attribute *next = is_own ? &edited->attributes[own++] : &base.attributes[old++];

        if (is_edited(list, next) == is_own)
            merged[count++] = *next;
    }
    base.attributes = merged;
    base.attribute_count = count;
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        if (edited_fields_have(list, field_builtin(members[i].id)))
            memcpy((char *)&base + members[i].offset, (const char *)edited + members[i].offset,
                   members[i].size);
    }
    return base;
}
