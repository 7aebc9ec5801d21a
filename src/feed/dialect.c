#include "feed/dialect.h"

#include "feed/byte_scan.h"

/* In the order in which their signs are tried. */
static const dialect *const dialects[] = {
    &shopify_dialect, &woocommerce_dialect, &magento_dialect,     &prestashop_dialect,
    &awin_dialect,    &heureka_dialect,     &skroutz_dialect,     &ceneo_dialect,
    &yandex_dialect,  &aisle_json_dialect,  &aisle_csv_dialect,   &aisle_xml_dialect,
    &common_dialect,  &records_dialect,     &records_csv_dialect, &records_json_dialect,
};

static const xml_shape shapes[] = {
    {"rss", "item", NULL, &aisle_xml_dialect, "<description>Offers exported by Aisle<"},
    {"rss", "item", NULL, NULL, NULL},
    {"rdf", "item", NULL, NULL, NULL},
    {"feed", "entry", NULL, NULL, NULL},
    {"yml_catalog", "offer", "category", &yandex_dialect, NULL},
    {"shop", "shopitem", NULL, &heureka_dialect, NULL},
    {"offers", "o", NULL, &ceneo_dialect, NULL},
    {"mywebstore", "product", NULL, &skroutz_dialect, NULL},
    {"cafproductfeed", "prod", NULL, &awin_dialect, NULL},
    {"merchantproductfeed", "prod", NULL, &awin_dialect, NULL},
};

enum { MARK_WITHIN_BYTES = 4 * KIB };

const dialect *dialect_named(slice name)
{
    for (size_t i = 0; i < COUNT_OF(dialects); i++) {
        if (slice_is(name, dialects[i]->name))
            return dialects[i];
    }
    return NULL;
}

const xml_shape *dialect_find_shape(slice root, slice head)
{
    head = slice_first(head, MARK_WITHIN_BYTES);
    for (const xml_shape *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++) {
        if (slice_is_ignoring_case(root, shape->root) &&
            (shape->mark == NULL || find_text(head, 0, slice_of(shape->mark)) < head.length))
            return shape;
    }
    return NULL;
}

static bool pattern_matches(const char *pattern, slice text)
{
    size_t at = 0;

    for (; *pattern != '\0' && *pattern != '*'; pattern++) {
        size_t start = at;

        while (*pattern == '#' && ascii_is_digit(byte_at(text, at)))
            at++;
        if (at == start && (*pattern == '#' || *pattern != ascii_lower(byte_at(text, at++))))
            return false;
    }
    return *pattern == '*' || at == text.length;
}

bool patterns_match(unsigned *position, pattern_list patterns, slice text)
{
    for (unsigned i = 0; patterns != NULL && patterns[i] != NULL; i++) {
        if (!pattern_matches(patterns[i], text))
            continue;
        if (position != NULL)
            *position = i;
        return true;
    }
    return false;
}

static bool has_any(slice_list keys, pattern_list patterns)
{
    for (size_t i = 0; patterns != NULL && i < keys.count; i++) {
        if (patterns_match(NULL, patterns, keys.items[i]))
            return true;
    }
    return false;
}

static bool is_exported_name(slice name)
{
    return field_resolve(name).id != FIELD_ATTRIBUTE ||
           slice_starts_with(name, SLICE("attributes.")) ||
           slice_starts_with(name, SLICE("stock_by_location."));
}

static const dialect *recognise_export(slice_list names)
{
    size_t in_order = 0;
    bool has_other_names = false;

    for (size_t i = 0; i < names.count; i++) {
        has_other_names |= !is_exported_name(names.items[i]);
        in_order += i < FIELD_PRICE && slice_equals(names.items[i], field_builtin(i).name);
    }
    if (names.count == 0 || !slice_is(names.items[0], "source") ||
        !has_any(names, NAMES("availability")))
        return NULL;
    /* Only a table has a name for a value that is absent, or one for all locations. */
    if (in_order == FIELD_PRICE && has_any(names, NAMES("stock_by_location")))
        return &aisle_csv_dialect;
    return has_other_names ? NULL : &aisle_json_dialect;
}

const dialect *dialect_recognise(slice_list names, slice_list keys)
{
    const dialect *found = recognise_export(names);

    for (size_t i = 0; found == NULL && i < COUNT_OF(dialects); i++) {
        const pattern_list *signs = dialects[i]->signs;

        if (has_any(keys, signs[0]) && has_any(keys, signs[1]) &&
            (signs[2] == NULL || has_any(keys, signs[2])))
            found = dialects[i];
    }
    return found != NULL ? found : &common_dialect;
}

const dialect *dialect_recognise_records(slice_list names)
{
    bool is_export =
        names.count > 1 && slice_is(names.items[0], "source") && slice_is(names.items[1], "id");

    return is_export ? &records_json_dialect : &records_dialect;
}
