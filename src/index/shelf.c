#include "index/shelf.h"

#include "base/prefetch.h"
#include "base/string_sort.h"

enum { TITLE_BYTES_SORTED = 24 };

static void *allocate(shelf *self, size_t count, size_t size)
{
    self->bytes += count * size;
    return arena_allocate(&self->text, count, size);
}

/* Variants share most of their text, which is then kept once. */
static void keep_text(slice *text, shelf *self, slice previous)
{
    if (slice_equals(*text, previous))
        *text = previous;
    else if (text->length > 0)
        text->data = memcpy(allocate(self, text->length, 1), text->data, text->length);
}

static void keep_list(slice_list *list, shelf *self, slice_list previous)
{
    slice *items = allocate(self, list->count, sizeof *items);

    for (size_t i = 0; i < list->count; i++) {
        items[i] = list->items[i];
        keep_text(&items[i], self, i < previous.count ? previous.items[i] : SLICE(""));
    }
    list->items = items;
}

static void keep_attributes(offer *item, shelf *self, const offer *previous)
{
    attribute *attributes = allocate(self, item->attribute_count, sizeof *attributes);

    for (size_t i = 0; i < item->attribute_count; i++) {
        attribute before = i < previous->attribute_count ? previous->attributes[i] : (attribute){0};

        attributes[i] = item->attributes[i];
        keep_text(&attributes[i].name, self, before.name);
        keep_text(&attributes[i].value, self, before.value);
    }
    item->attributes = attributes;
}

static void start_product(shelf *self, const offer *item)
{
    slice category = item->categories.count > 0 ? item->categories.items[0] : SLICE("");
    slice title = item->title.length > 0 ? slice_first(item->title, TITLE_BYTES_SORTED) : SLICE("");
    size_t length = category.length + 1 + title.length;
    char *key = allocate(self, length, 1);

    memcpy(mempcpy(mempcpy(key, category.data, category.length), "", 1), title.data, title.length);
    VECTOR_PUSH(&self->product_starts, self->offers.count);
    VECTOR_PUSH(&self->product_keys, (slice){key, length});
}

void shelf_add(shelf *self, const offer *item, uint64_t hash, bool starts_product)
{
    static const offer none;

    if (starts_product || self->offers.count == 0)
        start_product(self, item);
    VECTOR_PUSH(&self->offers, (shelved_offer){*item, hash});

    size_t at = self->offers.count - 1;
    offer *copy = &self->offers.items[at].item;
    const offer *previous = at > 0 ? &self->offers.items[at - 1].item : &none;

    keep_text(&copy->source, self, previous->source);
    keep_text(&copy->id, self, previous->id);
    keep_text(&copy->group_id, self, previous->group_id);
    keep_text(&copy->title, self, previous->title);
    keep_text(&copy->description, self, previous->description);
    keep_text(&copy->brand, self, previous->brand);
    keep_text(&copy->sku, self, previous->sku);
    keep_text(&copy->gtin, self, previous->gtin);
    keep_text(&copy->mpn, self, previous->mpn);
    keep_text(&copy->link, self, previous->link);
    keep_text(&copy->popularity, self, previous->popularity);
    keep_text(&copy->locations, self, previous->locations);
    keep_list(&copy->categories, self, previous->categories);
    keep_list(&copy->images, self, previous->images);
    keep_list(&copy->related, self, previous->related);
    keep_attributes(copy, self, previous);
}

static slice key_of(const void *self, uint32_t product)
{
    return ((const shelf *)self)->product_keys.items[product];
}

uint32_t *shelf_order(const shelf *self)
{
    size_t product_count = self->product_starts.count;
    uint32_t *products = string_sort(product_count, key_of, self);
    uint32_t *order = NEW_ARRAY(uint32_t, self->offers.count);

    for (size_t i = 0, at = 0; i < product_count; i++) {
        size_t next = (size_t)products[i] + 1;
        size_t end = next < product_count ? self->product_starts.items[next] : self->offers.count;

        for (size_t number = self->product_starts.items[products[i]]; number < end; number++)
            order[at++] = (uint32_t)number;
    }
    free(products);
    return order;
}

void shelf_prefetch(const shelf *self, const uint32_t *order, size_t at)
{
    enum { OFFERS_AHEAD = 4, TEXTS_AHEAD = 2, USUAL_TEXT_BYTES = 1024 };

    if (at + OFFERS_AHEAD >= self->offers.count)
        return;

    prefetch_bytes(&self->offers.items[order[at + OFFERS_AHEAD]], sizeof(shelved_offer));
    prefetch_bytes(self->offers.items[order[at + TEXTS_AHEAD]].item.id.data, USUAL_TEXT_BYTES);
}

void shelf_free(shelf *self)
{
    free(self->offers.items);
    free(self->product_starts.items);
    free(self->product_keys.items);
    arena_free(&self->text);
    *self = (shelf){0};
}
