#include "cli/output.h"
#include "cli/shopper_read.h"
#include "cli/table.h"
#include "navigation/categories.h"
#include "navigation/category_slug.h"

/* What HTTP has in the path travels among the flags. */
#define SLUG_FLAG "slug"

static status read_categories(buffer *out, search_service *service, const read_request *request,
                              error *err)
{
    json_object *slug = json_object_get(json_member(request->parameters, SLUG_FLAG));
    navigator *navigation = navigator_new(service, SEARCH_CACHE_MIB);
    shared_text *tree = NULL;

    json_object_object_del(request->parameters, SLUG_FLAG);

    status result = slug != NULL ? categories_get(out, navigation, request, json_slice(slug), err)
                                 : categories_list(&tree, navigation, request, err);

    if (tree != NULL)
        buffer_append(out, buffer_slice(&tree->text));
    shared_text_release(tree);
    navigator_free(navigation);
    json_object_put(slug);
    return result;
}

static void add_rows(text_table *grid, json_object *category, buffer *cell)
{
    json_object *brands = json_member(category, "brands");
    json_object *children = json_member(category, "children");
    json_object *prices = json_member(category, "price_range");

    table_add_cell(grid, json_slice(json_member(category, "path")));
    table_add_count(grid, json_member_integer(category, "count"));
    table_add_cell(grid, json_slice(json_member(prices, "min")));
    table_add_cell(grid, json_slice(json_member(prices, "max")));
    table_add_cell(grid, json_slice(json_member(category, "slug")));
    table_add_cell(grid, json_slice(json_member(json_member(category, "page"), "slug")));
    buffer_clear(cell);
    for (size_t i = 0; i < json_length(brands); i++)
        buffer_printf(cell, "%s%s", i > 0 ? ", " : "",
                      json_member_string(json_object_array_get_idx(brands, i), "value"));
    table_add_cell(grid, buffer_slice(cell));
    for (size_t i = 0; i < json_length(children); i++)
        add_rows(grid, json_object_array_get_idx(children, i), cell);
}

static void write_tree(buffer *out, json_object *answer, json_object *parameters, size_t columns)
{
    json_object *roots = json_member(answer, "categories");
    text_table grid = {0};
    buffer cell = {0};

    (void)parameters;
    roots = roots != NULL ? roots : answer;
    if (listed_count(roots) == 0) {
        buffer_append_string(out, "No offer on this channel has a category.\n");
        return;
    }
    buffer_printf(&cell, "From (%s)", json_member_string(answer, "currency"));
    table_add_column(&grid, SLICE("Category"), COLUMN_CUT);
    table_add_column(&grid, SLICE("Products"), COLUMN_RIGHT);
    table_add_column(&grid, buffer_slice(&cell), COLUMN_RIGHT | COLUMN_OPTIONAL);
    table_add_column(&grid, SLICE("To"), COLUMN_RIGHT | COLUMN_OPTIONAL);
    table_add_column(&grid, SLICE("Slug"), COLUMN_OPTIONAL);
    table_add_column(&grid, SLICE("Page"), COLUMN_OPTIONAL);
    table_add_column(&grid, SLICE("Top brands"), COLUMN_CUT | COLUMN_OPTIONAL);
    for (size_t i = 0; i < listed_count(roots); i++)
        add_rows(&grid, listed_item(roots, i), &cell);
    table_finish(out, &grid, columns);
    buffer_free(&cell);
}

static void choose_category(const invocation *call, const char *typed)
{
    buffer key = {0};
    buffer slug = {0};

    if (typed[strspn(typed, "abcdefghijklmnopqrstuvwxyz0123456789-")] != '\0')
        category_key_write(&key, slice_of(typed));
    if (key.length > 0)
        category_slug_write(&slug, buffer_slice(&key));
    json_set_string(call->flags, SLUG_FLAG, key.length > 0 ? buffer_string(&slug) : typed);
    buffer_free(&key);
    buffer_free(&slug);
}

static exit_status run_categories(const invocation *call)
{
    error err;

    if (call->operands.count > 1)
        return command_fail(error_set(&err, STATUS_INVALID,
                                      "name one category; a path needs quotes, as in 'TV > LED'"),
                            &err);
    if (call->operands.count == 1)
        choose_category(call, call->operands.items[0]);
    return shopper_read_run(call, read_categories, write_tree);
}

static const char *const examples[] = {
    "categories --depth 2",
    "categories 'TV > LED' --brand-limit 10",
    "categories tv--led --channel us --json",
    NULL,
};

const command categories_command = {
    .name = "categories",
    .operands = "[SLUG|PATH]",
    .summary = "Show the category tree, with counts, prices and brands.",
    .description = "Of the whole catalog, or of one category. --json prints what the HTTP API "
                   "answers.",
    .parameters = category_parameters,
    .examples = examples,
    .run = run_categories,
};
