/* Deals invented products' offers to the merchants. As in sample_product.h, no expression draws
 * twice. */
#include "cli/sample_shop.h"

#include "cli/sample_choices.h"
#include "cli/sample_product.h"
#include "cli/sample_related.h"
#include "cli/sample_stores.h"
#include "model/gtin.h"

/* GS1 keeps this prefix for demonstrations, so no real product has one of these numbers. */
#define GTIN_PREFIX "952"

enum {
    GTINS_PER_PREFIX = 1000000000,
    MOST_COLORS = 4,
    MOST_STOCK = 120,
    PRICE_SPREAD_PERCENT = 6,
    LISTED_PERCENT = 75, /* of a shared product's other merchants */
    ON_SALE_PERCENT = 15,
    SOLD_OUT_PERCENT = 9,
    AWAITED_PERCENT = 3,
    IN_STORES_PERCENT = 70,
    PRODUCTS_PER_MISSING_IMAGE = 40,
};

typedef struct shop {
    sample_maker maker;
    size_t offers_left;
    sample_feed feeds[SAMPLE_MERCHANT_COUNT];
    sample_related related[SAMPLE_MERCHANT_COUNT];
} shop;

/* A product as one merchant sells it. */
typedef struct listing {
    const sample_product *item;
    sample_merchant_id merchant;
    const char *id;
    sample_row row;
} listing;

static slice gtin_for(sample_maker *maker, size_t number)
{
    for (int check_digit = 0;; check_digit++) {
        slice digits =
            SAMPLE_PRINTED(maker, GTIN_PREFIX "%09zu%d", number % GTINS_PER_PREFIX, check_digit);
        gtin parsed;

        if (gtin_parse(&parsed, digits))
            return digits;
    }
}

static void list_product(listing *out, sample_maker *maker, const sample_product *item,
                         sample_merchant_id seller)
{
    const sample_merchant *merchant = &sample_merchants[seller];
    unsigned percent = sample_between(&maker->dice, merchant->price_percent - PRICE_SPREAD_PERCENT,
                                      merchant->price_percent + PRICE_SPREAD_PERCENT);
    unsigned euros = item->list_euros * percent / 100;

    *out = (listing){item, .merchant = seller, .row = item->row};
    out->id = arena_printf(&maker->pool, "%s%zu", merchant->id_prefix, item->number);
    sample_row_add(&out->row, "link",
                   SAMPLE_PRINTED(maker, "https://%s.example/p/%s", merchant->name, out->id));
    sample_row_add(&out->row, "price",
                   SAMPLE_PRINTED(maker, "%u.%02u EUR", euros, merchant->last_cents));
    if (sample_chance(&maker->dice, ON_SALE_PERCENT)) {
        euros = euros * (90 - 5 * sample_skewed(&maker->dice, 8)) / 100;
        sample_row_add(&out->row, "sale_price",
                       SAMPLE_PRINTED(maker, "%u.%02u EUR", euros, merchant->last_cents));
    }
}

static void add_scratch(sample_row *row, sample_maker *maker, const char *name)
{
    sample_row_add(row, name, arena_copy(&maker->pool, buffer_slice(&maker->scratch)));
}

/* Each kind has a drawing in web/samples, which is named after its category and has a view for each
 * colour. A few products have no image, as in any real feed. */
static void add_image(sample_row *row, sample_maker *maker, const sample_product *item)
{
    const char *category = item->kind->category;
    const char *last_step = strrchr(category, '>');
    buffer *address = &maker->scratch;

    if (item->number % PRODUCTS_PER_MISSING_IMAGE == 0)
        return;
    buffer_clear(address);
    buffer_printf(address, "/assets/samples/%s.svg#%.*s",
                  last_step != NULL ? last_step + strlen("> ") : category,
                  SLICE_ARGUMENTS(sample_row_get(row, SLICE("color"))));
    for (size_t i = 0; i < address->length; i++) {
        if (address->data[i] == ' ')
            address->data[i] = '-';
        address->data[i] = ascii_lower(address->data[i]);
    }
    add_scratch(row, maker, "image_link");
}

static void add_stock(sample_row *row, sample_maker *maker)
{
    unsigned percent = sample_below(&maker->dice, 100);
    unsigned stock = 0;

    if (percent < SOLD_OUT_PERCENT) {
        sample_row_add(row, "availability", SLICE("out_of_stock"));
    } else if (percent < SOLD_OUT_PERCENT + AWAITED_PERCENT) {
        sample_row_add(row, "availability", sample_choose(&maker->dice, "preorder|backorder"));
    } else {
        sample_row_add(row, "availability", SLICE("in_stock"));
        stock = 1 + sample_skewed(&maker->dice, MOST_STOCK);
    }
    sample_row_add(row, "stock", SAMPLE_PRINTED(maker, "%u", stock));
    buffer_clear(&maker->scratch);
    if (sample_chance(&maker->dice, IN_STORES_PERCENT))
        sample_stores_deal_stock(&maker->scratch, &maker->dice, stock);
    add_scratch(row, maker, "stock_by_location");
}

/* Does nothing once the shop is full, so the last product may be cut short. */
static status write_offer(shop *self, const listing *listed, slice id, slice title, error *err)
{
    sample_maker *maker = &self->maker;
    sample_row row = {0};

    if (self->offers_left == 0)
        return STATUS_OK;
    self->offers_left--;
    sample_row_add(&row, "id", id);
    sample_row_add(&row, "title", title);
    for (size_t i = 0; i < listed->row.count; i++)
        sample_row_add(&row, listed->row.cells[i].name, listed->row.cells[i].value);
    add_image(&row, maker, listed->item);
    add_stock(&row, maker);
    buffer_clear(&maker->scratch);
    sample_related_add(&maker->scratch, &self->related[listed->merchant], listed->item->department,
                       listed->item->kind, id);
    add_scratch(&row, maker, "related");
    return sample_feed_write(&self->feeds[listed->merchant], &row, err);
}

static sample_merchant_id choose_merchant(sample_maker *maker, const sample_department *department)
{
    for (;;) {
        sample_merchant_id merchant = sample_below(&maker->dice, SAMPLE_MERCHANT_COUNT);

        if ((department->merchants & SOLD_BY(merchant)) != 0)
            return merchant;
    }
}

static status write_shared_offers(shop *self, sample_product *item, error *err)
{
    sample_maker *maker = &self->maker;
    sample_merchant_id certain = choose_merchant(maker, item->department);
    status result = STATUS_OK;

    sample_row_add(&item->row, "gtin", gtin_for(maker, item->number));
    sample_row_add(&item->row, "mpn",
                   SAMPLE_PRINTED(maker, "%s-%zu", item->model.data, item->number));
    sample_row_add(&item->row, "color",
                   sample_choose_skewed(&maker->dice, item->department->colors));
    for (sample_merchant_id id = 0; id < SAMPLE_MERCHANT_COUNT && result == STATUS_OK; id++) {
        listing listed;

        if ((item->department->merchants & SOLD_BY(id)) == 0 ||
            (id != certain && !sample_chance(&maker->dice, LISTED_PERCENT)))
            continue;
        list_product(&listed, maker, item, id);
        result = write_offer(self, &listed, slice_of(listed.id), item->title, err);
    }
    return result;
}

/* A run of the kind's sizes, which may lack the smallest and the largest. */
static status write_sizes(shop *self, const sample_product *item, const listing *colored,
                          slice title, error *err)
{
    sample_maker *maker = &self->maker;
    const char *sizes = item->kind->sizes;
    unsigned first = sample_below(&maker->dice, 2);
    unsigned end = sample_count_choices(sizes) - sample_below(&maker->dice, 2);
    status result = STATUS_OK;

    for (unsigned i = first; i < end && result == STATUS_OK; i++) {
        slice size = sample_choice_at(sizes, i);
        slice id = SAMPLE_PRINTED(maker, "%s-%.*s", colored->id, SLICE_ARGUMENTS(size));
        listing sized = *colored;

        sample_row_add(&sized.row, "size", size);
        result = write_offer(self, &sized, id, title, err);
    }
    return result;
}

static status write_variants(shop *self, const sample_product *item, error *err)
{
    sample_maker *maker = &self->maker;
    const char *colors = item->department->colors;
    unsigned position = sample_skewed(&maker->dice, sample_count_choices(colors));
    unsigned color_count = sample_between(&maker->dice, 1, MOST_COLORS);
    status result = STATUS_OK;
    listing listed;

    list_product(&listed, maker, item, choose_merchant(maker, item->department));
    sample_row_add(&listed.row, "item_group_id", slice_of(listed.id));
    for (unsigned i = 1; i <= color_count && result == STATUS_OK; i++) {
        slice color = sample_choice_at(colors, position);
        slice title = SAMPLE_PRINTED(maker, "%s, %.*s", item->title.data, SLICE_ARGUMENTS(color));
        listing colored = listed;

        colored.id = arena_printf(&maker->pool, "%s-%u", listed.id, i);
        sample_row_add(&colored.row, "color", color);
        if (item->kind->sizes != NULL)
            result = write_sizes(self, item, &colored, title, err);
        else
            result = write_offer(self, &colored, slice_of(colored.id), title, err);
        /* Steps this short never come round to a colour that the product has. */
        position += sample_between(&maker->dice, 1, sample_count_choices(colors) / MOST_COLORS);
    }
    return result;
}

status sample_shop_write(const char *folder, size_t offers, uint64_t seed, error *err)
{
    shop self = {.maker = {.dice = {seed}}, .offers_left = offers};
    status result = STATUS_OK;

    for (sample_merchant_id id = 0; id < SAMPLE_MERCHANT_COUNT; id++)
        self.feeds[id] = (sample_feed){.folder = folder, .merchant = id};
    while (self.offers_left > 0 && result == STATUS_OK) {
        sample_product item;

        arena_reset(&self.maker.pool);
        sample_product_invent(&item, &self.maker);
        if (item.department->trade == SAMPLE_SHARED)
            result = write_shared_offers(&self, &item, err);
        else
            result = write_variants(&self, &item, err);
    }
    for (size_t i = 0; i < SAMPLE_MERCHANT_COUNT; i++) {
        if (result == STATUS_OK)
            result = sample_feed_finish(&self.feeds[i], err);
        sample_feed_free(&self.feeds[i]);
    }
    arena_free(&self.maker.pool);
    buffer_free(&self.maker.scratch);
    return result;
}
