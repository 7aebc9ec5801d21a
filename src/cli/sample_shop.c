/* Invents products from the tables of sample_goods.h, and deals their offers to the merchants.
 * No expression draws twice, since C leaves the order of the draws to the compiler. */
#include "cli/sample_shop.h"

#include "base/arena.h"
#include "cli/sample_feed.h"
#include "cli/sample_random.h"
#include "cli/sample_related.h"
#include "cli/sample_stores.h"
#include "model/gtin.h"

/* GS1 keeps this prefix for demonstrations, so no real product has one of these numbers. */
#define GTIN_PREFIX "952"

enum {
    GTINS_PER_PREFIX = 1000000000,
    FIRST_NUMBER = 10001,
    MOST_COLORS = 4,
    MOST_STOCK = 120,
    MOST_POPULARITY = 1000,
    PRICE_SPREAD_PERCENT = 6,
    LISTED_PERCENT = 75, /* of a shared product's other merchants */
    ON_SALE_PERCENT = 15,
    SOLD_OUT_PERCENT = 9,
    AWAITED_PERCENT = 3,
    IN_STORES_PERCENT = 70,
    PRODUCTS_PER_MISSING_IMAGE = 40,
};

typedef struct shop {
    sample_random dice;
    size_t offers_left;
    size_t products;
    arena pool; /* holds the product at hand */
    buffer scratch;
    sample_feed feeds[SAMPLE_MERCHANT_COUNT];
    sample_related related[SAMPLE_MERCHANT_COUNT];
} shop;

typedef struct product {
    const sample_department *department;
    const sample_kind *kind;
    size_t number;
    slice series;
    slice model;
    slice title;
    unsigned list_euros;
    sample_row row; /* what all its offers have in common */
} product;

/* A product as one merchant sells it. */
typedef struct listing {
    const product *item;
    sample_merchant_id merchant;
    const char *id;
    sample_row row;
} listing;

static unsigned count_choices(const char *choices)
{
    unsigned count = 1;

    for (; *choices != '\0'; choices++)
        count += *choices == '|';
    return count;
}

/* Goes round past the last one. */
static slice choice_at(const char *choices, unsigned position)
{
    slice rest = slice_of(choices);
    slice choice = {0};

    for (unsigned left = position % count_choices(choices) + 1; left > 0; left--)
        slice_split(&choice, &rest, '|');
    return choice;
}

static slice choose(shop *maker, const char *choices)
{
    return choice_at(choices, sample_below(&maker->dice, count_choices(choices)));
}

static slice choose_skewed(shop *maker, const char *choices)
{
    return choice_at(choices, sample_skewed(&maker->dice, count_choices(choices)));
}

#define PRINTED(maker, ...) slice_of(arena_printf(&(maker)->pool, __VA_ARGS__))

static slice placeholder_value(const product *item, slice name)
{
    if (slice_is(name, "series"))
        return item->series;
    return slice_is(name, "model") ? item->model : sample_row_get(&item->row, name);
}

static slice fill_pattern(shop *maker, const product *item, const char *pattern)
{
    buffer *text = &maker->scratch;

    buffer_clear(text);
    for (; *pattern != '\0'; pattern++) {
        if (*pattern != '{' && *pattern != '[') {
            buffer_append_byte(text, *pattern);
            continue;
        }

        slice name = {pattern + 1, strcspn(pattern + 1, "}]")};
        slice value = placeholder_value(item, name);

        ASSERT(value.length > 0);
        buffer_append(text, value);
        for (size_t i = text->length - value.length; *pattern == '[' && i < text->length; i++)
            text->data[i] = ascii_lower(text->data[i]);
        pattern += name.length + 1;
    }
    return arena_copy(&maker->pool, buffer_slice(text));
}

static slice describe(shop *maker, const product *item)
{
    const char *features = item->kind->features;
    unsigned count = count_choices(features);
    unsigned position = sample_below(&maker->dice, count);
    slice first = choice_at(features, position);
    slice second = choice_at(features, position + sample_between(&maker->dice, 1, count - 1));
    slice pitch = fill_pattern(maker, item, item->kind->pitch);

    return PRINTED(maker, "%.*s %.*s %.*s", SLICE_ARGUMENTS(pitch), SLICE_ARGUMENTS(first),
                   SLICE_ARGUMENTS(second));
}

/* The first trait picks a band of the kind's prices. Squaring makes cheap products commoner. */
static void choose_traits_and_price(product *item, shop *maker)
{
    const sample_kind *kind = item->kind;
    unsigned bands = count_choices(kind->traits[0].choices);
    unsigned percent = sample_below(&maker->dice, 100);
    unsigned range = kind->highest_euros - kind->lowest_euros;

    item->list_euros = kind->lowest_euros + range * percent * percent / (100 * 100);
    sample_row_add(&item->row, kind->traits[0].name,
                   choice_at(kind->traits[0].choices, percent * bands / 100));
    for (size_t i = 1; i < SAMPLE_MAX_TRAITS && kind->traits[i].name != NULL; i++)
        sample_row_add(&item->row, kind->traits[i].name, choose(maker, kind->traits[i].choices));
}

static const sample_department *choose_department(shop *maker)
{
    const sample_department *chosen = sample_departments[0];
    unsigned total = chosen->weight;

    for (size_t i = 1; sample_departments[i] != NULL; i++) {
        total += sample_departments[i]->weight;
        if (sample_below(&maker->dice, total) < sample_departments[i]->weight)
            chosen = sample_departments[i];
    }
    return chosen;
}

static void invent_product(product *out, shop *maker)
{
    const sample_department *department = choose_department(maker);
    slice letter = choose(maker, "A|C|E|G|K|M|R|S|V|X");

    *out = (product){.department = department, .number = FIRST_NUMBER + maker->products++};
    out->kind = &department->kinds[sample_below(&maker->dice, department->kind_count)];
    out->series = choose(maker, department->series);
    out->model = PRINTED(maker, "%c%u", letter.data[0], sample_between(&maker->dice, 100, 999));
    sample_row_add(&out->row, "brand", choose_skewed(maker, department->brands));
    sample_row_add(&out->row, "product_type",
                   PRINTED(maker, "%s > %s", department->name, out->kind->category));
    choose_traits_and_price(out, maker);
    out->title = fill_pattern(maker, out, out->kind->title);
    sample_row_add(&out->row, "description", describe(maker, out));
    sample_row_add(&out->row, "popularity",
                   PRINTED(maker, "%u", sample_skewed(&maker->dice, MOST_POPULARITY)));
}

static slice gtin_for(shop *maker, size_t number)
{
    for (int check_digit = 0;; check_digit++) {
        slice digits =
            PRINTED(maker, GTIN_PREFIX "%09zu%d", number % GTINS_PER_PREFIX, check_digit);
        gtin parsed;

        if (gtin_parse(&parsed, digits))
            return digits;
    }
}

static void list_product(listing *out, shop *maker, const product *item, sample_merchant_id seller)
{
    const sample_merchant *merchant = &sample_merchants[seller];
    unsigned percent = sample_between(&maker->dice, merchant->price_percent - PRICE_SPREAD_PERCENT,
                                      merchant->price_percent + PRICE_SPREAD_PERCENT);
    unsigned euros = item->list_euros * percent / 100;

    *out = (listing){item, .merchant = seller, .row = item->row};
    out->id = arena_printf(&maker->pool, "%s%zu", merchant->id_prefix, item->number);
    sample_row_add(&out->row, "link",
                   PRINTED(maker, "https://%s.example/p/%s", merchant->name, out->id));
    sample_row_add(&out->row, "price", PRINTED(maker, "%u.%02u EUR", euros, merchant->last_cents));
    if (sample_chance(&maker->dice, ON_SALE_PERCENT)) {
        euros = euros * (90 - 5 * sample_skewed(&maker->dice, 8)) / 100;
        sample_row_add(&out->row, "sale_price",
                       PRINTED(maker, "%u.%02u EUR", euros, merchant->last_cents));
    }
}

static void add_scratch(sample_row *row, shop *maker, const char *name)
{
    sample_row_add(row, name, arena_copy(&maker->pool, buffer_slice(&maker->scratch)));
}

/* Each kind has a drawing in web/samples, which is named after its category and has a view for each
 * colour. A few products have no image, as in any real feed. */
static void add_image(sample_row *row, shop *maker, const product *item)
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

static void add_stock(sample_row *row, shop *maker)
{
    unsigned percent = sample_below(&maker->dice, 100);
    unsigned stock = 0;

    if (percent < SOLD_OUT_PERCENT) {
        sample_row_add(row, "availability", SLICE("out_of_stock"));
    } else if (percent < SOLD_OUT_PERCENT + AWAITED_PERCENT) {
        sample_row_add(row, "availability", choose(maker, "preorder|backorder"));
    } else {
        sample_row_add(row, "availability", SLICE("in_stock"));
        stock = 1 + sample_skewed(&maker->dice, MOST_STOCK);
    }
    sample_row_add(row, "stock", PRINTED(maker, "%u", stock));
    buffer_clear(&maker->scratch);
    if (sample_chance(&maker->dice, IN_STORES_PERCENT))
        sample_stores_deal_stock(&maker->scratch, &maker->dice, stock);
    add_scratch(row, maker, "stock_by_location");
}

/* Does nothing once the shop is full, so the last product may be cut short. */
static status write_offer(shop *maker, const listing *listed, slice id, slice title, error *err)
{
    sample_row row = {0};

    if (maker->offers_left == 0)
        return STATUS_OK;
    maker->offers_left--;
    sample_row_add(&row, "id", id);
    sample_row_add(&row, "title", title);
    for (size_t i = 0; i < listed->row.count; i++)
        sample_row_add(&row, listed->row.cells[i].name, listed->row.cells[i].value);
    add_image(&row, maker, listed->item);
    add_stock(&row, maker);
    buffer_clear(&maker->scratch);
    sample_related_add(&maker->scratch, &maker->related[listed->merchant], listed->item->department,
                       listed->item->kind, id);
    add_scratch(&row, maker, "related");
    return sample_feed_write(&maker->feeds[listed->merchant], &row, err);
}

static sample_merchant_id choose_merchant(shop *maker, const sample_department *department)
{
    for (;;) {
        sample_merchant_id merchant = sample_below(&maker->dice, SAMPLE_MERCHANT_COUNT);

        if ((department->merchants & SOLD_BY(merchant)) != 0)
            return merchant;
    }
}

static status write_shared_offers(shop *maker, product *item, error *err)
{
    sample_merchant_id certain = choose_merchant(maker, item->department);
    status result = STATUS_OK;

    sample_row_add(&item->row, "gtin", gtin_for(maker, item->number));
    sample_row_add(&item->row, "mpn", PRINTED(maker, "%s-%zu", item->model.data, item->number));
    sample_row_add(&item->row, "color", choose_skewed(maker, item->department->colors));
    for (sample_merchant_id id = 0; id < SAMPLE_MERCHANT_COUNT && result == STATUS_OK; id++) {
        listing listed;

        if ((item->department->merchants & SOLD_BY(id)) == 0 ||
            (id != certain && !sample_chance(&maker->dice, LISTED_PERCENT)))
            continue;
        list_product(&listed, maker, item, id);
        result = write_offer(maker, &listed, slice_of(listed.id), item->title, err);
    }
    return result;
}

/* A run of the kind's sizes, which may lack the smallest and the largest. */
static status write_sizes(shop *maker, const product *item, const listing *colored, slice title,
                          error *err)
{
    const char *sizes = item->kind->sizes;
    unsigned first = sample_below(&maker->dice, 2);
    unsigned end = count_choices(sizes) - sample_below(&maker->dice, 2);
    status result = STATUS_OK;

    for (unsigned i = first; i < end && result == STATUS_OK; i++) {
        slice size = choice_at(sizes, i);
        slice id = PRINTED(maker, "%s-%.*s", colored->id, SLICE_ARGUMENTS(size));
        listing sized = *colored;

        sample_row_add(&sized.row, "size", size);
        result = write_offer(maker, &sized, id, title, err);
    }
    return result;
}

static status write_variants(shop *maker, const product *item, error *err)
{
    const char *colors = item->department->colors;
    unsigned position = sample_skewed(&maker->dice, count_choices(colors));
    unsigned color_count = sample_between(&maker->dice, 1, MOST_COLORS);
    status result = STATUS_OK;
    listing listed;

    list_product(&listed, maker, item, choose_merchant(maker, item->department));
    sample_row_add(&listed.row, "item_group_id", slice_of(listed.id));
    for (unsigned i = 1; i <= color_count && result == STATUS_OK; i++) {
        slice color = choice_at(colors, position);
        slice title = PRINTED(maker, "%s, %.*s", item->title.data, SLICE_ARGUMENTS(color));
        listing colored = listed;

        colored.id = arena_printf(&maker->pool, "%s-%u", listed.id, i);
        sample_row_add(&colored.row, "color", color);
        if (item->kind->sizes != NULL)
            result = write_sizes(maker, item, &colored, title, err);
        else
            result = write_offer(maker, &colored, slice_of(colored.id), title, err);
        /* Steps this short never come round to a colour that the product has. */
        position += sample_between(&maker->dice, 1, count_choices(colors) / MOST_COLORS);
    }
    return result;
}

status sample_shop_write(const char *folder, size_t offers, uint64_t seed, error *err)
{
    shop maker = {.dice = {seed}, .offers_left = offers};
    status result = STATUS_OK;

    for (sample_merchant_id id = 0; id < SAMPLE_MERCHANT_COUNT; id++)
        maker.feeds[id] = (sample_feed){.folder = folder, .merchant = id};
    while (maker.offers_left > 0 && result == STATUS_OK) {
        product item;

        arena_reset(&maker.pool);
        invent_product(&item, &maker);
        if (item.department->trade == SAMPLE_SHARED)
            result = write_shared_offers(&maker, &item, err);
        else
            result = write_variants(&maker, &item, err);
    }
    for (size_t i = 0; i < SAMPLE_MERCHANT_COUNT; i++) {
        if (result == STATUS_OK)
            result = sample_feed_finish(&maker.feeds[i], err);
        sample_feed_free(&maker.feeds[i]);
    }
    arena_free(&maker.pool);
    buffer_free(&maker.scratch);
    return result;
}
