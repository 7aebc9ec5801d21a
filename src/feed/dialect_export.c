/* What `aisle export` writes. Columns are matched by their whole names. */
#include "feed/byte_scan.h"
#include "feed/reshaper.h"

#define SHARED_COLUMNS                                                                             \
    [ROLE_ID] = NAMES("id"), [ROLE_TITLE] = NAMES("title"),                                        \
    [ROLE_DESCRIPTION] = NAMES("description"), [ROLE_BRAND] = NAMES("brand"),                      \
    [ROLE_PRICE] = NAMES("price"), [ROLE_WAS_PRICE] = NAMES("regular_price"),                      \
    [ROLE_CURRENCY] = NAMES("currency"), [ROLE_SALE_PRICE] = NAMES("sale_price"),                  \
    [ROLE_SALE_STARTS] = NAMES("sale_starts"), [ROLE_SALE_ENDS] = NAMES("sale_ends"),              \
    [ROLE_AVAILABILITY] = NAMES("availability"), [ROLE_STOCK] = NAMES("stock"),                    \
    [ROLE_STOCK_BY_LOCATION] = NAMES("stock_by_location"), [ROLE_SKU] = NAMES("sku"),              \
    [ROLE_GTIN] = NAMES("gtin"), [ROLE_MPN] = NAMES("mpn"), [ROLE_LINK] = NAMES("link"),           \
    [ROLE_RELATED] = NAMES("related"), [ROLE_POPULARITY] = NAMES("popularity"),                    \
    [ROLE_UPDATED_AT] = NAMES("updated_at")

#define OWN_COLUMNS                                                                                \
    SHARED_COLUMNS, [ROLE_GROUP_ID] = NAMES("group_id"), [ROLE_CATEGORIES] = NAMES("categories"),  \
                    [ROLE_IMAGES] = NAMES("images")

static const column_note notes[] = {{NAMES("source"), DUTY_NONE, TRAIT_HIDDEN}, {0}};

/* Values have no outer spaces, so a bar beside a space is part of one. */
static size_t find_joint(slice cell)
{
    size_t at = 0;

    while ((at = find_byte(cell, at + 1, '|')) < cell.length &&
           (at + 1 == cell.length || ascii_is_space(cell.data[at - 1]) ||
            ascii_is_space(cell.data[at + 1])))
        ;
    return at;
}

static bool split_cells(reshaper *maker, const record *row)
{
    for (size_t i = 0; i < row->count; i++) {
        role_set roles = reshape_column(maker, &row->fields[i])->roles;
        slice cell = without_formula_guard(row->fields[i].value);

        while (cell.length > 0) {
            size_t end =
                roles == 0 || (roles & ROLES_OF_LISTS) != 0 ? find_joint(cell) : cell.length;

            reshape_keep(maker, (record_field){row->fields[i].name, slice_first(cell, end)});
            cell = slice_after(cell, end + 1);
        }
    }
    return true;
}

/* Google wants both ends of a sale, so the export writes a far one for an open one. */
static bool open_sale_ends(reshaper *maker, const record *row)
{
    const slice earliest = SLICE("1970-01-01T00:00:00Z");
    const slice latest = SLICE("9999-12-31T00:00:00Z");

    for (size_t i = 0; i < row->count; i++) {
        record_field kept = row->fields[i];

        if (reshape_column(maker, &kept)->roles == ROLE_BIT(ROLE_SALE_PERIOD)) {
            if (slice_starts_with(kept.value, earliest))
                kept.value = slice_after(kept.value, earliest.length);
            if (slice_ends_with(kept.value, latest))
                kept.value.length -= latest.length;
        }
        reshape_keep(maker, kept);
    }
    return true;
}

const dialect aisle_json_dialect = {
    .name = "aisle",
    .is_export = true,
    .columns = {OWN_COLUMNS},
    .notes = notes,
};

const dialect aisle_csv_dialect = {
    .name = "aisle-csv",
    .is_export = true,
    .columns = {OWN_COLUMNS},
    .notes = notes,
    .reshape = split_cells,
};

const dialect aisle_xml_dialect = {
    .name = "aisle-xml",
    .is_export = true,
    .columns =
        {
            SHARED_COLUMNS,
            [ROLE_GROUP_ID] = NAMES("item_group_id"),
            [ROLE_CATEGORIES] = NAMES("product_type"),
            [ROLE_IMAGES] = NAMES("image_link", "additional_image_link"),
            [ROLE_SALE_PERIOD] = NAMES("sale_price_effective_date"),
        },
    .notes = notes,
    .reshape = open_sale_ends,
};

const dialect records_dialect = {.name = "records"};
const dialect records_json_dialect = {.name = "aisle-records", .notes = notes};
const dialect records_csv_dialect = {
    .name = "aisle-records-csv", .notes = notes, .reshape = split_cells};
