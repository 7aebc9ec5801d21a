#include "publishing/control_tree.h"

#include "base/json_writer.h"
#include "base/string_sort.h"
#include "query/filter_identity.h"
#include "query/made_census.h"

enum { TREE_KEY, TREE_NAME, TREE_PRODUCTS, TREE_LEAST, TREE_MOST, TREE_BRANDS };

numbered_role control_tree_role(const engine_query *query, slice channel_name, arena *pool)
{
    buffer identity = {0};

    identity_add_text(&identity, channel_name);
    identity_add_filter(&identity, &query->condition, pool);
    for (size_t i = 0; i < query->census->local_count; i++) {
        identity_add_text(&identity, query->census->locals[i].category_key);
        identity_add_filter(&identity, &query->census->locals[i].condition, pool);
    }

    numbered_role role = control_role("tree", slice_hash(buffer_slice(&identity)));

    buffer_free(&identity);
    return role;
}

static slice key_of(const void *census, uint32_t category)
{
    return ((const category_census *)census)->category_names[category].key;
}

static void write_category(buffer *out, const category_census *census, uint32_t category)
{
    const counted_category *counted = &census->categories[category];

    json_write_open(out, '[');
    json_write_string(out, census->category_names[category].key);
    json_write_string(out, census->category_names[category].name);
    json_write_integer(out, counted->products);
    json_write_integer(out, counted->prices.least);
    json_write_integer(out, counted->prices.most);
    json_write_open(out, '[');
    for (size_t i = 0; i < counted->brand_count; i++) {
        json_write_string(out, census->brand_names[counted->brands[i].brand].name);
        json_write_integer(out, counted->brands[i].products);
    }
    json_write_close(out, ']');
    json_write_close(out, ']');
}

void control_tree_write(buffer *out, const category_census *census)
{
    uint32_t *order = string_sort(census->count, key_of, census);

    json_write_open(out, '[');
    for (size_t i = 0; i < census->count; i++) {
        if (order[i] != CATEGORY_NONE && census->categories[order[i]].products > 0)
            write_category(out, census, order[i]);
    }
    json_write_close(out, ']');
    free(order);
}

static json_object *item_at(json_object *list, size_t at)
{
    return at < json_length(list) ? json_object_array_get_idx(list, at) : NULL;
}

static int64_t integer_at(json_object *list, size_t at)
{
    return json_object_get_int64(item_at(list, at));
}

status control_tree_read(category_census *census, slice part, error *err)
{
    json_object *rows;
    status result = json_parse(&rows, part, err);

    for (size_t i = 0; i < json_length(rows); i++) {
        json_object *row = item_at(rows, i);
        json_object *brands = item_at(row, TREE_BRANDS);
        const value_name named = {json_slice(item_at(row, TREE_KEY)),
                                  json_slice(item_at(row, TREE_NAME))};

        if (!made_census_add(
                census, named, (uint32_t)integer_at(row, TREE_PRODUCTS),
                (amount_range){integer_at(row, TREE_LEAST), integer_at(row, TREE_MOST)}))
            continue;
        for (size_t at = 0; at < json_length(brands); at += 2)
            made_census_add_brand(census, json_slice(item_at(brands, at)),
                                  (uint32_t)integer_at(brands, at + 1));
    }
    json_object_put(rows);
    return result == STATUS_OK ? STATUS_OK : STATUS_CORRUPT;
}
