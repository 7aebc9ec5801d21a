#include "navigation/sample_pages.h"

#include "navigation/markdown.h"
#include "navigation/page.h"
#include "navigation/page_store.h"
#include "store/page_revision.h"

static status install_one(catalog *target, json_object *given, error *err)
{
    slice slug = json_slice(json_member(given, "slug"));
    json_object *page = NULL;
    char *html = NULL;
    status result = page_store_find(&page, target, slug, true, err);

    if (result == STATUS_OK && page == NULL &&
        (result = page_read(&page, given, slug, err)) == STATUS_OK &&
        (result = markdown_to_html(&html, json_slice(json_member(page, "body")), err)) ==
            STATUS_OK &&
        (result = page_store_write(target, page, html, err)) == STATUS_OK)
        result = database_execute(
            target->db, SQL_WITH("UPDATE pages SET is_sample = 1 WHERE slug = ?", sql_slice(slug)),
            err);
    json_object_put(page);
    free(html);
    return result == STATUS_CONFLICT || result == STATUS_TOO_LARGE ? STATUS_OK : result;
}

status sample_pages_install(catalog *target, json_object *pages, error *err)
{
    status result = database_begin(target->db, err);

    if (result != STATUS_OK)
        return result;
    for (size_t i = 0; result == STATUS_OK && i < json_length(pages); i++)
        result = install_one(target, json_object_array_get_idx(pages, i), err);
    return database_end(target->db, result, err);
}

status sample_pages_drop(catalog *target, error *err)
{
    status result = database_execute(target->db, SQL("DELETE FROM pages WHERE is_sample"), err);

    return result == STATUS_OK ? page_revision_raise(target, err) : result;
}
