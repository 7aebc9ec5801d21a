#include "feed/role.h"

static const char *const names[ROLE_COUNT] = {
    [ROLE_ID] = "id",
    [ROLE_GROUP_ID] = "group_id",
    [ROLE_TITLE] = "title",
    [ROLE_DESCRIPTION] = "description",
    [ROLE_BRAND] = "brand",
    [ROLE_CATEGORIES] = "categories",
    [ROLE_PRICE] = "price",
    [ROLE_WAS_PRICE] = "was_price",
    [ROLE_CURRENCY] = "currency",
    [ROLE_SALE_PRICE] = "sale_price",
    [ROLE_SALE_DISCOUNT] = "sale_discount",
    [ROLE_SALE_PERCENT] = "sale_percent",
    [ROLE_SALE_STARTS] = "sale_starts",
    [ROLE_SALE_ENDS] = "sale_ends",
    [ROLE_SALE_PERIOD] = "sale_period",
    [ROLE_AVAILABILITY] = "availability",
    [ROLE_STOCK] = "stock",
    [ROLE_STOCK_BY_LOCATION] = "stock_by_location",
    [ROLE_SKU] = "sku",
    [ROLE_GTIN] = "gtin",
    [ROLE_MPN] = "mpn",
    [ROLE_LINK] = "link",
    [ROLE_IMAGES] = "images",
    [ROLE_RELATED] = "related",
    [ROLE_POPULARITY] = "popularity",
    [ROLE_UPDATED_AT] = "updated_at",
    [ROLE_PUBLISHED] = "published",
    [ROLE_DECLARED_MONEY] = "fields of money",
    [ROLE_DECLARED_NUMBER] = "fields of numbers",
    [ROLE_DECLARED_TIME] = "fields of times",
};

const char *role_name(role which)
{
    return names[which];
}

bool role_find(role *out, slice name)
{
    static const struct {
        const char *name;
        role which;
    } aliases[] = {
        {"category", ROLE_CATEGORIES},
        {"image", ROLE_IMAGES},
        {"regular_price", ROLE_WAS_PRICE},
    };

    for (size_t i = 0; i < sizeof aliases / sizeof aliases[0]; i++) {
        if (slice_is(name, aliases[i].name)) {
            *out = aliases[i].which;
            return true;
        }
    }
    for (*out = 0; *out < ROLE_COUNT; (*out)++) {
        if (slice_is(name, names[*out]))
            return true;
    }
    return false;
}
