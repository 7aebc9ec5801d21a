#include "query/made_census.h"

#include "base/string_table.h"
#include "text/value_key.h"

typedef struct made_census {
    category_census base;
    slice origin;
    VECTOR(counted_category) categories;
    VECTOR(value_name) category_names;
    VECTOR(value_name) brand_names;
    string_table keys;   /* numbered as the categories are */
    string_table brands; /* likewise */
    brand_count *last_brands;
    arena pool;
} made_census;

static void close_census(category_census *census)
{
    made_census *self = (made_census *)census;

    free(self->categories.items);
    free(self->category_names.items);
    free(self->brand_names.items);
    string_table_free(&self->keys);
    string_table_free(&self->brands);
    arena_free(&self->pool);
    free(self);
}

static void push_category(made_census *self, value_name named, counted_category counted)
{
    named = (value_name){arena_copy(&self->pool, named.key), arena_copy(&self->pool, named.name)};
    counted.brands = self->last_brands = ARENA_ARRAY(&self->pool, brand_count, CENSUS_MOST_BRANDS);
    string_table_add(&self->keys, named.key);
    VECTOR_PUSH(&self->category_names, named);
    VECTOR_PUSH(&self->categories, counted);
    self->base.categories = self->categories.items;
    self->base.category_names = self->category_names.items;
    self->base.count = self->categories.count;
    self->base.bytes += sizeof counted + sizeof named + 2 * named.key.length + named.name.length +
                        CENSUS_MOST_BRANDS * sizeof(brand_count);
}

category_census *made_census_new(slice origin)
{
    static _Atomic uint64_t namings;
    made_census *self = NEW(made_census);

    self->base = (category_census){.naming = ++namings, .close = close_census};
    self->origin = arena_copy(&self->pool, origin);
    push_category(self, (value_name){SLICE(""), SLICE("")}, (counted_category){0});
    string_table_add(&self->brands, SLICE(""));
    VECTOR_PUSH(&self->brand_names, (value_name){0});
    return &self->base;
}

bool made_census_is_of(const category_census *census, slice origin)
{
    return census != NULL && slice_equals(((const made_census *)census)->origin, origin);
}

bool made_census_add(category_census *census, value_name named, uint32_t products,
                     amount_range prices)
{
    made_census *self = (made_census *)census;
    counted_category counted = {CATEGORY_NONE, products, prices, .revision = 1};
    uint32_t same;

    if (string_table_find(&same, &self->keys, named.key))
        return false;

    const char *mark = memrchr(named.key.data, VALUE_KEY_LEVEL, named.key.length);

    if (mark != NULL && !string_table_find(&counted.parent, &self->keys,
                                           slice_first(named.key, (size_t)(mark - named.key.data))))
        return false;
    push_category(self, named, counted);
    return true;
}

void made_census_add_brand(category_census *census, slice name, uint32_t products)
{
    made_census *self = (made_census *)census;
    counted_category *last = &self->categories.items[self->categories.count - 1];
    uint32_t brand = string_table_add(&self->brands, name);

    if (brand == self->brand_names.count)
        VECTOR_PUSH(&self->brand_names, (value_name){.name = arena_copy(&self->pool, name)});
    census->brand_names = self->brand_names.items;
    if (last->brand_count < CENSUS_MOST_BRANDS)
        self->last_brands[last->brand_count++] = (brand_count){brand, products};
}

status made_census_keep(category_census **kept, category_census *made, status outcome)
{
    category_census *unwanted = outcome == STATUS_OK ? *kept : made;

    if (outcome == STATUS_OK)
        *kept = made;
    if (unwanted != NULL)
        unwanted->close(unwanted);
    return outcome;
}
