#include "feed/offer_parts.h"

enum { FEW_ATTRIBUTES = 24 };

slice maker_keep_scratch(offer_maker *maker)
{
    slice kept = arena_copy(&maker->text, characters_trim(buffer_slice(&maker->scratch)));

    buffer_clear(&maker->scratch);
    return kept;
}

slice remark_subject(remark said)
{
    return said.about < ROLE_COUNT ? slice_of(role_name(said.about)) : said.field;
}

void maker_remark(offer_maker *maker, fault kind, role about, slice value)
{
    VECTOR_PUSH(&maker->remarks, (remark){kind, about, .value = value});
}

void maker_note_clue(offer_maker *maker, role about, notation_clue clue, slice value)
{
    if (!maker_is_exact(maker, about))
        maker_add_clue(maker, about, clue, value);
}

void maker_add_clue(offer_maker *maker, role about, notation_clue clue, slice value)
{
    maker->clues.shown[clue.shown] |= ROLE_BIT(about);
    if (!clue.is_ambiguous)
        return;
    maker->clues.likely[clue.likely] |= ROLE_BIT(about);
    maker->clues.ambiguous |= ROLE_BIT(about);
    maker->ambiguous[about] = value;
}

static void start_record(offer_maker *maker, const mapping *columns)
{
    maker->columns = columns;
    maker->present = 0;
    maker->clues = (role_clues){0};
    maker->took_default_currency = false;
    maker->is_unpublished = false;
    maker->status_says = AVAILABILITY_IN_STOCK;
    maker->deep_category = (slice){0};
    maker->remarks.count = 0;
    maker->categories.count = 0;
    maker->images.count = 0;
    maker->related.count = 0;
    location_builder_clear(&maker->locations);
    maker->packed_locations = (slice){0};
    maker->attributes.count = 0;
    arena_reset(&maker->text);
}

static role_set roles_of(const offer_maker *maker, const record_field *item)
{
    const column *meaning = maker_column(maker, item);
    int64_t number;

    return meaning->needs_words && slice_to_integer(&number, item->value) ? 0 : meaning->roles;
}

static bool beats_chosen(offer_maker *maker, role which, const record_field *item)
{
    const column *rival = maker_column(maker, maker->chosen[which]);
    const column *meaning = maker_column(maker, item);

    /* Shops list their own codes beside the real one. What a rule has set stands. */
    if (which == ROLE_GTIN && !rival->is_exact && !meaning->is_exact) {
        bool is_valid = maker_valid_gtin(maker, item->value).length > 0;

        if (is_valid != (maker_valid_gtin(maker, maker->chosen[which]->value).length > 0))
            return is_valid;
    }
    return meaning->rank < rival->rank;
}

static void choose_fields(offer_maker *maker, const record *fields)
{
    for (const record_field *item = fields->fields; item < fields->fields + fields->count; item++) {
        for (role_set roles = roles_of(maker, item); roles != 0;) {
            role which = role_set_take(&roles);

            if (!maker_has(maker, which) || beats_chosen(maker, which, item))
                maker->chosen[which] = item;
            maker->present |= ROLE_BIT(which);
        }
    }
}

/* Whether the field only says again what the chosen one says, as `<title>` beside `<g:title>`. */
static bool repeats_chosen(const offer_maker *maker, role which, const record_field *item)
{
    const record_field *chosen = maker->chosen[which];

    return slice_equals(item->value, chosen->value) &&
           (which == ROLE_DESCRIPTION || slice_equals(maker_column(maker, item)->attribute,
                                                      maker_column(maker, chosen)->attribute));
}

/* Whether the role uses the field. Roles with several values collect them here. */
static bool take_field(offer_maker *maker, role which, const record_field *item)
{
    const column *meaning = maker_column(maker, item);

    switch (which) {
    case ROLE_CATEGORIES:
        if (meaning->rank != maker_column(maker, maker->chosen[which])->rank)
            return false;
        maker_add_categories(maker, item);
        return true;
    case ROLE_IMAGES:
        if (item != maker->chosen[which])
            maker_add_images(maker, item);
        return true;
    case ROLE_RELATED:
        maker_add_related(maker, item);
        return true;
    case ROLE_STOCK_BY_LOCATION:
        return true; /* maker_read_locations needs them all together */
    case ROLE_PUBLISHED:
        maker_read_status(maker, item->value);
        return false; /* a `status` may as well be "refurbished" */
    default:
        return item == maker->chosen[which] || repeats_chosen(maker, which, item);
    }
}

static void collect_fields(offer_maker *maker, const record *fields)
{
    if (maker_has(maker, ROLE_IMAGES))
        maker_add_images(maker, maker->chosen[ROLE_IMAGES]);
    VECTOR_RESERVE(&maker->attributes, fields->count);
    for (const record_field *item = fields->fields; item < fields->fields + fields->count; item++) {
        const column *meaning = maker_column(maker, item);
        bool is_taken = false;

        for (role_set roles = roles_of(maker, item); roles != 0;)
            is_taken |= take_field(maker, role_set_take(&roles), item);
        if (!is_taken && (meaning->traits & TRAIT_HIDDEN) == 0)
            maker->attributes.items[maker->attributes.count++] =
                (attribute){meaning->attribute, item->value, meaning->is_private};
    }
}

static bool comes_before(const attribute *left, const attribute *right)
{
    /* Names are never empty, and most differ at once. */
    if (left->name.data[0] != right->name.data[0])
        return (unsigned char)left->name.data[0] < (unsigned char)right->name.data[0];
    return slice_compare(left->name, right->name) < 0;
}

/* Keeps the order of equal names, which qsort does not promise. */
static void sort_attributes(attribute *items, size_t count, arena *pool)
{
    if (count <= FEW_ATTRIBUTES) {
        for (size_t i = 1; i < count; i++) {
            attribute moved = items[i];
            size_t at = i;

            for (; at > 0 && comes_before(&moved, &items[at - 1]); at--)
                items[at] = items[at - 1];
            items[at] = moved;
        }
        return;
    }

    size_t half = count / 2;
    attribute *first = ARENA_ARRAY(pool, attribute, half);

    sort_attributes(items, half, pool);
    sort_attributes(items + half, count - half, pool);
    memcpy(first, items, half * sizeof(attribute));
    for (size_t left = 0, right = half, at = 0; left < half; at++) {
        bool takes_right = right < count && comes_before(&items[right], &first[left]);

        items[at] = takes_right ? items[right++] : first[left++];
    }
}

static slice choose_id(const offer_maker *maker, const offer *item)
{
    slice code = maker_value(maker, ROLE_GTIN);
    int64_t digits;

    if (maker_has(maker, ROLE_ID))
        return maker_value(maker, ROLE_ID);
    if (maker_has(maker, ROLE_SKU))
        return maker_value(maker, ROLE_SKU);
    /* A wrong check digit spoils a GTIN, but not an id. */
    return slice_to_integer(&digits, code) && digits > 0 ? code : item->gtin;
}

static verdict reject(offer_maker *maker, fault kind, role about, slice value)
{
    maker_remark(maker, kind, about, value);
    return VERDICT_REJECTED;
}

/* As a group, a database's NULL would make one product of every offer that has none. */
static slice stated_value(const offer_maker *maker, role which)
{
    slice value = maker_value(maker, which);

    return value_is_filler(value) && !maker_is_exact(maker, which) ? (slice){0} : value;
}

static void read_details(offer *out, offer_maker *maker)
{
    out->group_id = stated_value(maker, ROLE_GROUP_ID);
    out->sku = maker_value(maker, ROLE_SKU);
    out->mpn = stated_value(maker, ROLE_MPN);
    out->link = stated_value(maker, ROLE_LINK);
    maker_read_texts(out, maker);
    maker_read_stock(out, maker);
    maker_read_popularity(out, maker);
    maker_read_update_time(out, maker);
    out->categories = (slice_list){maker->categories.items, maker->categories.count};
    out->images = (slice_list){maker->images.items, maker->images.count};
    out->related = (slice_list){maker->related.items, maker->related.count};
}

/* False if a value does not fit its declared type. */
static bool finish_attributes(offer *out, offer_maker *maker, const recipe *rules,
                              const record *fields)
{
    bool fit = rules->declared.count == 0 || maker_read_declared(out, maker, rules, fields);

    sort_attributes(maker->attributes.items, maker->attributes.count, &maker->text);
    out->attributes = maker->attributes.items;
    out->attribute_count = maker->attributes.count;
    return fit;
}

static verdict make_record(offer *out, offer_maker *maker, const record *fields)
{
    bool fit = finish_attributes(out, maker, maker_recipe(maker), fields);

    out->id = maker_value(maker, ROLE_ID);
    if (out->id.length == 0 && !maker_recipe(maker)->is_supplement)
        return reject(maker, FAULT_NO_RECORD_ID, ROLE_ID, (slice){0});
    return fit ? VERDICT_OFFER : VERDICT_REJECTED;
}

verdict offer_make(offer *out, offer_maker *maker, const mapping *columns, const record *fields)
{
    *out = OFFER_EMPTY;
    start_record(maker, columns);
    if (fields->count > 0) {
        choose_fields(maker, fields);
        collect_fields(maker, fields);
    }
    if (recipe_is_for_records(columns->recipe))
        return make_record(out, maker, fields);
    maker_read_gtin(out, maker);
    out->id = choose_id(maker, out);
    read_details(out, maker);
    maker_read_locations(out, maker, fields);

    bool has_good_prices = maker_read_prices(out, maker);
    bool fit = finish_attributes(out, maker, columns->recipe, fields);

    if (!columns->recipe->is_supplement) {
        if (maker->is_unpublished)
            return VERDICT_UNPUBLISHED;
        if (out->id.length == 0)
            return reject(maker, FAULT_NO_ID, ROLE_ID, (slice){0});
        if (out->title.length == 0)
            return reject(maker, FAULT_NO_TITLE, ROLE_TITLE, (slice){0});
    }
    if (maker->deep_category.length > 0)
        return reject(maker, FAULT_DEEP_CATEGORY, ROLE_CATEGORIES, maker->deep_category);
    return has_good_prices && fit ? VERDICT_OFFER : VERDICT_REJECTED;
}

void offer_conform(offer *item, offer_maker *maker, const recipe *rules)
{
    if (item->attribute_count == 0)
        return;
    if (item->attributes != maker->attributes.items) {
        start_record(maker, NULL);
        for (size_t i = 0; i < item->attribute_count; i++)
            VECTOR_PUSH(&maker->attributes, item->attributes[i]);
    }
    finish_attributes(item, maker, rules, NULL);
}

void offer_maker_free(offer_maker *maker)
{
    free(maker->remarks.items);
    free(maker->categories.items);
    free(maker->images.items);
    free(maker->related.items);
    location_builder_free(&maker->locations);
    free(maker->attributes.items);
    arena_free(&maker->text);
    buffer_free(&maker->scratch);
    buffer_free(&maker->second_scratch);
    *maker = (offer_maker){0};
}
