#include "model/offer.h"

static bool lists_equal(slice_list left, slice_list right)
{
    bool equal = left.count == right.count;

    for (size_t i = 0; equal && i < left.count; i++)
        equal = slice_equals(left.items[i], right.items[i]);
    return equal;
}

static bool has_name_at(const offer *item, size_t at, slice name)
{
    return at < item->attribute_count && slice_equals(item->attributes[at].name, name);
}

static void visit_attributes(const offer *left, const offer *right, offer_field_visitor visit,
                             void *context)
{
    for (size_t old = 0, new = 0; old < left->attribute_count || new < right->attribute_count;) {
        bool left_is_next =
            new == right->attribute_count ||
            (old < left->attribute_count &&
             slice_compare(left->attributes[old].name, right->attributes[new].name) < 0);
        slice name = left_is_next ? left->attributes[old].name : right->attributes[new].name;
        bool equal = true;

        while (has_name_at(left, old, name) || has_name_at(right, new, name)) {
            bool in_left = has_name_at(left, old, name);
            bool in_right = has_name_at(right, new, name);

            equal &= in_left && in_right &&
                     slice_equals(left->attributes[old].value, right->attributes[new].value);
            old += in_left;
            new += in_right;
        }
        if (!equal)
            visit(context, (field){FIELD_ATTRIBUTE, name});
    }
}

void offer_visit_differences(const offer *left, const offer *right, offer_field_visitor visit,
                             void *context)
{
    const bool differs[FIELD_ATTRIBUTE] = {
        [FIELD_GROUP_ID] = !slice_equals(left->group_id, right->group_id),
        [FIELD_TITLE] = !slice_equals(left->title, right->title),
        [FIELD_DESCRIPTION] = !slice_equals(left->description, right->description),
        [FIELD_BRAND] = !slice_equals(left->brand, right->brand),
        [FIELD_CATEGORIES] = !lists_equal(left->categories, right->categories),
        [FIELD_PRICE] = left->price != right->price,
        [FIELD_CURRENCY] = left->currency != right->currency,
        [FIELD_SALE_PRICE] = left->sale_price != right->sale_price,
        [FIELD_SALE_STARTS] = left->sale_starts != right->sale_starts,
        [FIELD_SALE_ENDS] = left->sale_ends != right->sale_ends,
        [FIELD_AVAILABILITY] = left->availability != right->availability,
        [FIELD_STOCK] = left->stock != right->stock,
        [FIELD_STOCK_BY_LOCATION] = !slice_equals(left->locations, right->locations),
        [FIELD_SKU] = !slice_equals(left->sku, right->sku),
        [FIELD_GTIN] = !slice_equals(left->gtin, right->gtin),
        [FIELD_MPN] = !slice_equals(left->mpn, right->mpn),
        [FIELD_LINK] = !slice_equals(left->link, right->link),
        [FIELD_IMAGES] = !lists_equal(left->images, right->images),
        [FIELD_RELATED] = !lists_equal(left->related, right->related),
        [FIELD_POPULARITY] = !slice_equals(left->popularity, right->popularity),
        [FIELD_UPDATED_AT] = left->updated_at != right->updated_at,
    };

    for (field_id id = 0; id < FIELD_ATTRIBUTE; id++) {
        if (differs[id])
            visit(context, field_builtin(id));
    }
    visit_attributes(left, right, visit, context);
}
