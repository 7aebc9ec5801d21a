#include "model/offer_copy.h"

static slice copy_text(slice text, arena *pool)
{
    return text.length > 0 ? arena_copy(pool, text) : (slice){0};
}

static slice_list copy_list(slice_list list, arena *pool)
{
    slice *items = ARENA_ARRAY(pool, slice, list.count);

    for (size_t i = 0; i < list.count; i++)
        items[i] = copy_text(list.items[i], pool);
    return (slice_list){items, list.count};
}

offer *offer_copy(const offer *item, arena *pool)
{
    offer *copy = ARENA_NEW(pool, offer);
    slice *const texts[] = {&copy->source, &copy->id,   &copy->group_id,   &copy->title,
                            &copy->brand,  &copy->sku,  &copy->gtin,       &copy->description,
                            &copy->mpn,    &copy->link, &copy->popularity, &copy->locations};
    attribute *attributes = ARENA_ARRAY(pool, attribute, item->attribute_count);

    *copy = *item;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = copy_text(*texts[i], pool);
    copy->categories = copy_list(item->categories, pool);
    copy->images = copy_list(item->images, pool);
    copy->related = copy_list(item->related, pool);
    for (size_t i = 0; i < item->attribute_count; i++)
        attributes[i] =
            (attribute){copy_text(item->attributes[i].name, pool),
                        copy_text(item->attributes[i].value, pool), item->attributes[i].is_private};
    copy->attributes = attributes;
    return copy;
}
