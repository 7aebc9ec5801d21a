/* What a column can mean to an offer. Most roles are the offer's own fields. */
#ifndef AISLE_FEED_ROLE_H
#define AISLE_FEED_ROLE_H

#include "base/slice.h"

typedef enum role {
    ROLE_ID,
    ROLE_GROUP_ID,
    ROLE_TITLE,
    ROLE_DESCRIPTION,
    ROLE_BRAND,
    ROLE_CATEGORIES,
    ROLE_PRICE,
    ROLE_WAS_PRICE,
    ROLE_CURRENCY,
    ROLE_SALE_PRICE,
    ROLE_SALE_DISCOUNT, /* an amount off the price */
    ROLE_SALE_PERCENT,
    ROLE_SALE_STARTS,
    ROLE_SALE_ENDS,
    ROLE_SALE_PERIOD,
    ROLE_AVAILABILITY,
    ROLE_STOCK,
    ROLE_STOCK_BY_LOCATION,
    ROLE_SKU,
    ROLE_GTIN,
    ROLE_MPN,
    ROLE_LINK,
    ROLE_IMAGES,
    ROLE_RELATED,
    ROLE_POPULARITY,
    ROLE_UPDATED_AT,
    ROLE_PUBLISHED,
    /* No column has these. They stand for the declared fields when notations are worked out. */
    ROLE_DECLARED_MONEY,
    ROLE_DECLARED_NUMBER,
    ROLE_DECLARED_TIME,
    ROLE_COUNT,
} role;

typedef uint32_t role_set;

#define ROLE_BIT(which) ((role_set)1 << (which))

enum {
    ROLES_OF_IDS = 1 << ROLE_ID | 1 << ROLE_SKU | 1 << ROLE_GTIN,
    ROLES_OF_PRICES = 1 << ROLE_PRICE | 1 << ROLE_WAS_PRICE | 1 << ROLE_SALE_PRICE,
    ROLES_OF_DISCOUNTS = 1 << ROLE_SALE_DISCOUNT | 1 << ROLE_SALE_PERCENT,
    ROLES_OF_LISTS =
        1 << ROLE_CATEGORIES | 1 << ROLE_IMAGES | 1 << ROLE_RELATED | 1 << ROLE_STOCK_BY_LOCATION,
    ROLES_OF_NUMBERS = ROLES_OF_PRICES | ROLES_OF_DISCOUNTS | 1 << ROLE_STOCK |
                       1 << ROLE_STOCK_BY_LOCATION | 1 << ROLE_POPULARITY |
                       1 << ROLE_DECLARED_MONEY | 1 << ROLE_DECLARED_NUMBER,
    ROLES_OF_DATES = 1 << ROLE_SALE_STARTS | 1 << ROLE_SALE_ENDS | 1 << ROLE_SALE_PERIOD |
                     1 << ROLE_UPDATED_AT | 1 << ROLE_DECLARED_TIME,
};

/* Removes the lowest role from a set that is not empty. */
static inline role role_set_take(role_set *roles)
{
    role lowest = (role)__builtin_ctz(*roles);

    *roles &= *roles - 1;
    return lowest;
}

/* As `--map` and messages have it. */
const char *role_name(role which);

/* False for the name of an attribute. */
bool role_find(role *out, slice name);

#endif
