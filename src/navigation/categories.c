#include "navigation/categories.h"

#include "base/json_writer.h"
#include "navigation/page_store.h"
#include "navigation/tree_reading.h"
#include "search/parameter.h"

const search_parameter category_parameters[] = {
    {"channel", PARAMETER_TEXT, "NAME", "Whose prices and products to use."},
    {"depth", PARAMETER_INTEGER, "N",
     "Levels to list, up to 16. Default: all of the tree, or one below a category."},
    {"brand_limit", PARAMETER_INTEGER, "N", "Brands for each category, up to 20. Default: 5."},
    {0},
};

/* *detail has the default depth. */
static status read_options(tree_detail *detail, reading *within, json_object *parameters,
                           size_t least_depth, error *err)
{
    slice channel_name = {0};
    status result;

    detail->brand_limit = USUAL_BRAND_LIMIT;
    if ((result = parameters_check(parameters, category_parameters, err)) != STATUS_OK ||
        (result = parameter_between(&detail->depth, parameters, "depth", least_depth,
                                    CATEGORY_MAX_DEPTH, err)) != STATUS_OK ||
        (result = parameter_count(&detail->brand_limit, parameters, "brand_limit",
                                  CENSUS_MOST_BRANDS, err)) != STATUS_OK ||
        (result = parameter_text(&channel_name, parameters, "channel", err)) != STATUS_OK)
        return result;
    return reading_choose_channel(within, channel_name, err);
}

static void open_answer(buffer *out, const reading *within)
{
    json_write_open(out, '{');
    JSON_WRITE_KEY(out, "release");
    json_write_integer(out, within->view->release.release);
    JSON_WRITE_KEY(out, "channel");
    json_write_string(out, within->sold_on->name);
    JSON_WRITE_KEY(out, "currency");
    json_write_string(out, slice_of(currency_name(within->prices->currency).letters));
}

static bool still_holds(const tree_answer *answer, const category_tree *tree, slice opening,
                        tree_detail detail)
{
    return answer->made != NULL && answer->edition == tree->edition &&
           answer->detail.depth == detail.depth &&
           answer->detail.brand_limit == detail.brand_limit &&
           slice_starts_with(buffer_slice(&answer->made->text), opening);
}

/* A tree may be several megabytes, so it is put together only when it has changed. */
static shared_text *answer_from(shelved_tree *kept, const reading *within, tree_detail detail)
{
    bool is_usual = detail.depth == CATEGORY_MAX_DEPTH && detail.brand_limit == USUAL_BRAND_LIMIT;
    tree_answer *answer = &kept->answers[is_usual ? ANSWER_USUAL : ANSWER_LATEST_OTHER];
    buffer *opening = &within->desk->scratch;

    buffer_clear(opening);
    open_answer(opening, within);
    if (still_holds(answer, &kept->tree, buffer_slice(opening), detail))
        return shared_text_retain(answer->made);
    *answer = (tree_answer){shared_text_for_writing(answer->made), detail, kept->tree.edition};

    buffer *out = &answer->made->text;

    buffer_append(out, buffer_slice(opening));
    JSON_WRITE_KEY(out, "categories");
    category_tree_write_children(out, &kept->tree, CATEGORY_NONE, detail);
    json_write_close(out, '}');
    return shared_text_retain(answer->made);
}

status categories_list(shared_text **out, navigator *self, const read_request *request, error *err)
{
    tree_detail detail = {.depth = CATEGORY_MAX_DEPTH};
    shelved_tree *kept;
    reading within;
    status result = reading_begin(&within, self->service, request, err);

    *out = NULL;
    if (result == STATUS_OK &&
        (result = read_options(&detail, &within, request->parameters, 1, err)) == STATUS_OK) {
        if ((result = tree_reading_take(&kept, self, &within, err)) == STATUS_OK)
            *out = answer_from(kept, &within, detail);
        tree_shelf_return(self->trees, kept, false);
    }
    reading_end(&within);
    return result;
}

/* *page_slug is in the reading's arena, and stays empty if it has no page. */
static status write_category(buffer *out, slice *page_slug, const category_tree *tree,
                             const reading *within, slice slug, tree_detail detail, error *err)
{
    uint32_t found = category_tree_find(tree, slug);

    if (found == CATEGORY_NONE)
        return error_set(err, STATUS_NOT_FOUND,
                         "no category with products has the slug \"%.*s\"; take one from "
                         "/categories or `aisle categories`",
                         SLICE_ARGUMENTS(slice_excerpt(slug)));

    json_object *page = json_member(tree->pages, tree->census->category_names[found].key.data);

    if (page != NULL)
        *page_slug = arena_copy(&within->desk->pool, json_slice(json_member(page, "slug")));
    open_answer(out, within);
    category_tree_write_members(out, tree, found, detail);
    return STATUS_OK;
}

static status write_page(buffer *out, navigator *self, const reading *within, slice slug,
                         error *err)
{
    json_object *page = NULL;
    catalog *store = NULL;
    status result = STATUS_OK;

    if (slug.length > 0 && (result = navigator_take_store(&store, self, within, err)) == STATUS_OK)
        result = page_store_find(&page, store, slug, false, err);
    navigator_return_store(self, store);
    JSON_WRITE_KEY(out, "page");
    json_write_tree(out, page);
    json_write_close(out, '}');
    json_object_put(page);
    return result;
}

status categories_get(buffer *out, navigator *self, const read_request *request, slice slug,
                      error *err)
{
    tree_detail detail = {.depth = 1};
    slice page_slug = {0};
    shelved_tree *kept;
    reading within;
    status result = reading_begin(&within, self->service, request, err);

    if (result == STATUS_OK &&
        (result = read_options(&detail, &within, request->parameters, 0, err)) == STATUS_OK) {
        if ((result = tree_reading_take(&kept, self, &within, err)) == STATUS_OK)
            result = write_category(out, &page_slug, &kept->tree, &within, slug, detail, err);
        tree_shelf_return(self->trees, kept, false);
    }
    if (result == STATUS_OK)
        result = write_page(out, self, &within, page_slug, err);
    reading_end(&within);
    return result;
}
