/* The part of pages.h that reads. */
#include "base/json_writer.h"
#include "navigation/markdown.h"
#include "navigation/page.h"
#include "navigation/page_search.h"
#include "navigation/page_store.h"
#include "navigation/pages.h"
#include "search/parameter.h"

enum { DEFAULT_LIMIT = 100, MOST_LIMIT = 1000 };

const search_parameter page_list_parameters[] = {
    {"status", PARAMETER_TEXT, "draft|published", "List only these."},
    {"category", PARAMETER_TEXT, "PATH|SLUG", "List only those attached to this category."},
    {"brand", PARAMETER_TEXT, "NAME", "List only those attached to this brand."},
    {"limit", PARAMETER_INTEGER, "N", "Pages to list, up to 1000. Default: 100."},
    {"offset", PARAMETER_INTEGER, "N", "Pages to skip."},
    {0},
};

static status read_status(page_choice *out, const read_request *request, error *err)
{
    status result;

    out->with_published = true;
    out->with_drafts = request->is_operator;
    if ((result = parameter_either(&out->with_published, request->parameters, "status", "draft",
                                   "published", err)) != STATUS_OK ||
        (result = parameter_either(&out->with_drafts, request->parameters, "status", "published",
                                   "draft", err)) != STATUS_OK ||
        !out->with_drafts || request->is_operator)
        return result;
    error_write(err, "drafts are listed only with an admin key");
    error_blame(err, "status");
    return request->is_anonymous ? STATUS_DENIED : STATUS_FORBIDDEN;
}

static status read_choice(page_choice *out, const read_request *request, error *err)
{
    json_object *given = request->parameters;
    status result;

    *out = (page_choice){.category = SLICE(""), .limit = DEFAULT_LIMIT};
    if ((result = parameters_check(given, page_list_parameters, err)) != STATUS_OK ||
        (result = parameter_text(&out->category, given, "category", err)) != STATUS_OK ||
        (result = parameter_text(&out->brand, given, "brand", err)) != STATUS_OK ||
        (result = parameter_count(&out->limit, given, "limit", MOST_LIMIT, err)) != STATUS_OK ||
        (result = parameter_count(&out->offset, given, "offset", MOST_PAGES, err)) != STATUS_OK)
        return result;
    return read_status(out, request, err);
}

status pages_list(buffer *out, navigator *self, const read_request *request, error *err)
{
    json_object *listed = NULL;
    catalog *store = NULL;
    page_choice choice;
    reading within;
    status result;

    if ((result = reading_begin(&within, self->service, request, err)) == STATUS_OK &&
        (result = read_choice(&choice, request, err)) == STATUS_OK &&
        (result = navigator_take_store(&store, self, &within, err)) == STATUS_OK &&
        (result = page_store_list(&listed, store, &choice, err)) == STATUS_OK)
        json_write_tree(out, listed);
    json_object_put(listed);
    navigator_return_store(self, store);
    reading_end(&within);
    return result;
}

static status write_page(buffer *out, reading *within, json_object *page, json_object *parameters,
                         error *err)
{
    json_write_tree(out, page);
    out->length -= strlen("}");
    JSON_WRITE_KEY(out, "products");

    status result = page_search_write(out, within, page, parameters, err);

    json_write_close(out, '}');
    return result;
}

status pages_get(buffer *out, entity_tag *tag, navigator *self, const read_request *request,
                 slice slug, error *err)
{
    json_object *page = NULL;
    catalog *store = NULL;
    reading within;
    status result;

    if ((result = reading_begin(&within, self->service, request, err)) == STATUS_OK &&
        (result = parameters_check(request->parameters, page_parameters, err)) == STATUS_OK &&
        (result = navigator_take_store(&store, self, &within, err)) == STATUS_OK)
        result = page_store_read(&page, store, slug, request->is_operator, err);
    navigator_return_store(self, store);
    if (result == STATUS_OK && request->is_operator)
        *tag = entity_tag_of(page);
    if (result == STATUS_OK)
        result = write_page(out, &within, page, request->parameters, err);
    json_object_put(page);
    reading_end(&within);
    return result;
}

static status add_html(json_object *page, error *err)
{
    char *html;
    status result = markdown_to_html(&html, json_slice(json_member(page, "body")), err);

    if (result == STATUS_OK)
        json_set_string(page, "html", html);
    else
        error_prefix(err, "body: ");
    free(html);
    return result;
}

status pages_preview(buffer *out, navigator *self, const read_request *request, slice slug,
                     json_object *given, error *err)
{
    json_object *page = NULL;
    reading within;
    status result = reading_begin(&within, self->service, request, err);

    within.sees_private = false; /* so that a search is refused here as it is when saved */
    if (result == STATUS_OK && (result = page_read(&page, given, slug, err)) == STATUS_OK &&
        (result = page_search_check(&within, page, err)) == STATUS_OK &&
        (result = add_html(page, err)) == STATUS_OK)
        result = write_page(out, &within, page, request->parameters, err);
    json_object_put(page);
    reading_end(&within);
    return result;
}
