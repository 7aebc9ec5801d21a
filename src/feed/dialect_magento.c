/* Magento 2's product CSV. A configurable lists its children, and a SKU comes again for each store
 * view that overrides something. */
#include "feed/byte_scan.h"
#include "feed/number.h"
#include "feed/reshaper.h"

enum { LINK_DEFAULT_VIEW = 'd', LINK_ANY_VIEW = 'a', LINK_PARENT = 'p' };

static const column_note notes[] = {
    {NAMES("producttype"), DUTY_KIND, TRAIT_PLAIN},
    {NAMES("storeviewcode"), DUTY_VIEW, TRAIT_HIDDEN},
    {NAMES("configurablevariations"), DUTY_CHILDREN, TRAIT_HIDDEN},
    {NAMES("additionalattributes"), DUTY_PAIRS, TRAIT_HIDDEN},
    /* Settings of the shop's software, and addresses that the shopper pays for. */
    {NAMES("useconfig*", "configurablevariationlabels", "customlayoutupdate", "productonline",
           "displayproductoptionsin", "productoptionscontainer", "msrpdisplayactualpricetype",
           "downloadablelinks"),
     DUTY_NONE, TRAIT_HIDDEN},
    {NAMES("tierprices", "mapprice", "msrpprice", "cost", "urlkey"), DUTY_NONE, TRAIT_OWN},
    {0},
};

/* Values may hold commas, so only one before `name=` ends a pair. Newer exports quote values. */
static size_t find_pair_end(slice pairs, size_t at)
{
    if (byte_at(pairs, at) == '"') {
        do
            at = find_byte(pairs, at + 1, '"') + 1;
        while (byte_at(pairs, at) == '"');
    }
    while ((at = find_byte(pairs, at, ',')) < pairs.length) {
        size_t end = at + 1;

        while (ascii_is_letter(byte_at(pairs, end)) || ascii_is_digit(byte_at(pairs, end)) ||
               byte_at(pairs, end) == '_')
            end++;
        if (end > at + 1 && byte_at(pairs, end) == '=')
            break;
        at = end;
    }
    return at;
}

/* Moves the first of `color=Red,size=M` out of *rest. */
static bool take_pair(slice *name, slice *value, slice *rest)
{
    size_t equals = find_byte(*rest, 0, '=');

    if (equals >= rest->length)
        return false;

    size_t end = find_pair_end(*rest, equals + 1);

    *name = slice_trim(slice_first(*rest, equals));
    *value = slice_trim(slice_between(*rest, equals + 1, end));
    *rest = slice_after(*rest, end + 1);
    return true;
}

static slice unquoted(reshaper *maker, slice value)
{
    if (value.length < 2 || value.data[0] != '"' || value.data[value.length - 1] != '"')
        return value;
    for (size_t at = 1; at < value.length - 1; at++) {
        buffer_append_byte(&maker->scratch, value.data[at]);
        at += value.data[at] == '"' && value.data[at + 1] == '"';
    }
    return reshape_take_scratch(maker);
}

static void add_pairs(reshaper *maker, slice pairs)
{
    for (slice name, values; take_pair(&name, &values, &pairs);) {
        if (characters_are_one_of(name, NAMES("sku", "default", "has_options", "required_options",
                                              "quantity_and_stock_status")))
            continue;
        for (slice value; slice_split(&value, &values, '|');)
            reshape_add_attribute(maker, name, unquoted(maker, value));
    }
}

static void introduce(relatives *kin, reshaper *maker, const record *row)
{
    slice sku = reshape_role(maker, row, ROLE_SKU);
    slice children = reshape_duty(maker, row, DUTY_CHILDREN);
    relative self = {.entry = maker->entry, .value = sku};

    relatives_add(kin, LINK_ANY_VIEW, sku, self);
    if (reshape_duty(maker, row, DUTY_VIEW).length == 0)
        relatives_add(kin, LINK_DEFAULT_VIEW, sku, self);
    while (slice_split(&self.other_value, &children, '|')) {
        for (slice name, value, pairs = self.other_value; take_pair(&name, &value, &pairs);) {
            if (slice_is(name, "sku"))
                relatives_add(kin, LINK_PARENT, unquoted(maker, value), self);
        }
    }
}

/* Where a SKU has no row for the default view, its first row stands in. */
static bool only_overrides(reshaper *maker, const record *row, slice sku)
{
    const relative *first = reshape_relative(maker, LINK_ANY_VIEW, sku);

    return first != NULL && reshape_duty(maker, row, DUTY_VIEW).length > 0 &&
           (first->entry != maker->entry ||
            reshape_relative(maker, LINK_DEFAULT_VIEW, sku) != NULL);
}

/* `is_in_stock` stays 1 for what may be ordered when none are left. */
static void derive_backorder(reshaper *maker, const record *row)
{
    decimal count;
    amount size;

    if (characters_are_one_of(reshape_attribute(maker, row, "allow_backorders"), NAMES("1", "2")) &&
        slice_is(reshape_role(maker, row, ROLE_AVAILABILITY), "1") &&
        number_read(&count, reshape_role(maker, row, ROLE_STOCK), NOTATION_UNKNOWN) &&
        number_to_amount(&size, &count) && (size == 0 || count.is_negative))
        reshape_derive(maker, ROLE_AVAILABILITY, availability_name(AVAILABILITY_BACKORDER));
}

static bool reshape(reshaper *maker, const record *row)
{
    slice sku = reshape_role(maker, row, ROLE_SKU);
    const relative *found = reshape_relative(maker, LINK_PARENT, sku);

    if (only_overrides(maker, row, sku) ||
        characters_are_one_of(reshape_duty(maker, row, DUTY_KIND),
                              NAMES("configurable", "grouped", "bundle")))
        return false;
    reshape_expand(maker, row);
    add_pairs(maker, reshape_duty(maker, row, DUTY_PAIRS));
    derive_backorder(maker, row);
    if (found == NULL)
        return true;

    record parent = reshape_read(maker, found);
    size_t first = maker->fields.count;

    add_pairs(maker, found->other_value);
    reshape_keep_new(maker, first);
    first = maker->fields.count;
    reshape_expand(maker, &parent);
    add_pairs(maker, reshape_duty(maker, &parent, DUTY_PAIRS));
    reshape_keep_new(maker, first);
    reshape_derive(maker, ROLE_GROUP_ID, found->value);
    return true;
}

const dialect magento_dialect = {
    .name = "magento",
    .signs = {NAMES("sku"), NAMES("attributesetcode", "storeviewcode", "productonline",
                                  "configurablevariations")},
    .columns =
        {
            [ROLE_ID] = NAMES("sku"),
            [ROLE_SKU] = NAMES("sku"),
            [ROLE_BRAND] =
                NAMES("brand", "manufacturer", "attributes.brand", "attributes.manufacturer"),
            [ROLE_SALE_STARTS] = NAMES("specialpricefromdate", "specialfromdate"),
            [ROLE_SALE_ENDS] = NAMES("specialpricetodate", "specialtodate"),
            [ROLE_GTIN] =
                NAMES("gtin", "ean", "upc", "attributes.gtin", "attributes.ean", "attributes.upc"),
            [ROLE_MPN] = NAMES("mpn", "attributes.mpn"),
            [ROLE_IMAGES] = NAMES("baseimage", "smallimage", "thumbnailimage", "additionalimages"),
            [ROLE_RELATED] = NAMES("relatedskus", "crosssellskus", "upsellskus"),
            [ROLE_PUBLISHED] = NAMES("productonline"),
        },
    .derived_from = {[ROLE_GROUP_ID] = "the configurable that lists the SKU"},
    .notes = notes,
    .between_paths = ',',
    .between_levels = '/',
    .category_root = "",
    .unpublished = NAMES("2"),
    .introduce = introduce,
    .reshape = reshape,
};
