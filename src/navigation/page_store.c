#include "navigation/page_store.h"

#include "base/clock.h"
#include "base/json_members.h"
#include "navigation/category_slug.h"
#include "navigation/page.h"
#include "store/page_revision.h"
#include "text/unicode.h"

#define SHOWN_COLUMNS "summary, category_slug, created_at, updated_at"
#define CHOSEN_PAGES                                                                               \
    " FROM pages WHERE iif(is_published, ?1, ?2) AND (?3 = '' OR category_key = ?4 OR"             \
    " category_slug = ?3) AND (?5 = '' OR brand_key = ?5)"

/* What a page is attached to, in the forms that compare. Each is empty for none. */
typedef struct attachment {
    buffer category_key;
    buffer category_slug;
    buffer brand_key;
} attachment;

static attachment attachment_to(slice category, slice brand)
{
    attachment made = {0};

    category_key_write(&made.category_key, category);
    if (made.category_key.length > 0)
        category_slug_write(&made.category_slug, buffer_slice(&made.category_key));
    if (brand.length > 0)
        unicode_fold_case(&made.brand_key, slice_trim(brand));
    return made;
}

static void attachment_free(attachment *self)
{
    buffer_free(&self->category_key);
    buffer_free(&self->category_slug);
    buffer_free(&self->brand_key);
}

static sql_value sql_buffer(const buffer *text)
{
    return sql_slice(buffer_slice(text));
}

/* The caller puts the result. */
static json_object *summary_of(json_object *row)
{
    json_object *page = json_object_get(json_member(row, "summary"));
    const char *slug = json_member_string(row, "category_slug");

    json_set_string(page, "category_slug", slice_of(slug).length > 0 ? slug : NULL);
    json_set_time(page, "created_at", json_member_integer(row, "created_at"));
    json_set_time(page, "updated_at", json_member_integer(row, "updated_at"));
    return page;
}

status page_store_find(json_object **out, catalog *store, slice slug, bool with_drafts, error *err)
{
    json_object *row;
    status result =
        database_select_one(&row, store->db,
                            SQL_WITH("SELECT " SHOWN_COLUMNS ", search, body, html"
                                     " FROM pages WHERE slug = ? AND (is_published OR ?)",
                                     sql_slice(slug), sql_integer(with_drafts)),
                            err);

    *out = row != NULL ? summary_of(row) : NULL;
    if (row != NULL) {
        json_share_member(*out, row, "search");
        json_share_member(*out, row, "body");
        json_share_member(*out, row, "html");
    }
    json_object_put(row);
    return result;
}

status page_store_read(json_object **out, catalog *store, slice slug, bool with_drafts, error *err)
{
    status result = page_store_find(out, store, slug, with_drafts, err);

    if (result != STATUS_OK || *out != NULL)
        return result;
    return error_set(err, STATUS_NOT_FOUND,
                     "there is no %spage \"%.*s\"; /pages and `aisle pages list` list them",
                     with_drafts ? "" : "published ", SLICE_ARGUMENTS(slice_excerpt(slug)));
}

status page_store_list(json_object **out, catalog *store, const page_choice *choice, error *err)
{
    enum { PAGING_VALUES = 2 };
    attachment wanted = attachment_to(choice->category, choice->brand);
    const sql listing =
        SQL_WITH("SELECT " SHOWN_COLUMNS CHOSEN_PAGES " ORDER BY slug LIMIT ?6 OFFSET ?7",
                 sql_integer(choice->with_published), sql_integer(choice->with_drafts),
                 sql_slice(choice->category), sql_buffer(&wanted.category_key),
                 sql_buffer(&wanted.brand_key), sql_integer((int64_t)choice->limit),
                 sql_integer((int64_t)choice->offset));
    const sql counting = {"SELECT count(*) AS total" CHOSEN_PAGES, listing.values,
                          listing.value_count - PAGING_VALUES};
    json_object *rows = NULL;
    status result = database_begin_reading(store->db, err);

    *out = NULL;
    if (result == STATUS_OK) {
        if ((result = database_select(&rows, store->db, listing, err)) == STATUS_OK)
            result = database_select_one(out, store->db, counting, err);
        database_end_reading(store->db);
    }

    json_object *pages = *out != NULL ? json_add_array(*out, "pages") : NULL;

    for (size_t i = 0; pages != NULL && i < json_length(rows); i++)
        json_object_array_add(pages, summary_of(json_object_array_get_idx(rows, i)));
    json_object_put(rows);
    attachment_free(&wanted);
    return result;
}

status page_store_read_attached(json_object **out, catalog *store, error *err)
{
    json_object *rows;
    status result =
        database_select(&rows, store->db,
                        SQL("SELECT category_key, slug, summary ->> 'title' AS title FROM pages"
                            " WHERE is_published AND category_key != '' AND brand_key = ''"),
                        err);

    *out = json_length(rows) > 0 ? json_object_new_object() : NULL;
    for (size_t i = 0; i < json_length(rows); i++) {
        json_object *row = json_object_array_get_idx(rows, i);
        json_object *page = json_add_object(*out, json_member_string(row, "category_key"));

        json_share_member(page, row, "slug");
        json_share_member(page, row, "title");
    }
    json_object_put(rows);
    return result;
}

static status check_room(catalog *store, json_object *page, const attachment *own, error *err)
{
    bool is_attached = own->category_key.length + own->brand_key.length > 0;
    json_object *row;
    status result = database_select_one(
        &row, store->db,
        SQL_WITH("SELECT (SELECT count(*) FROM pages WHERE slug != ?1) AS others,"
                 " (SELECT slug FROM pages WHERE slug != ?1 AND is_published AND"
                 " category_key = ?2 AND brand_key = ?3) AS rival",
                 sql_string(json_member_string(page, "slug")), sql_buffer(&own->category_key),
                 sql_buffer(&own->brand_key)),
        err);

    if (json_member_integer(row, "others") >= MOST_PAGES)
        result = error_set(err, STATUS_TOO_LARGE,
                           "a catalog has at most %d pages; delete one first", MOST_PAGES);
    else if (is_attached && page_is_published(page) && json_member(row, "rival") != NULL)
        result = error_set(err, STATUS_CONFLICT,
                           "the published page \"%s\" is already attached to this %s; make one of "
                           "the two a draft, or detach it",
                           json_member_string(row, "rival"),
                           own->brand_key.length > 0 ? "brand" : "category");
    json_object_put(row);
    return result;
}

status page_store_write(catalog *store, json_object *page, const char *html, error *err)
{
    attachment own = attachment_to(json_slice(json_member(page, "category")),
                                   json_slice(json_member(page, "brand")));
    json_object *summary = json_object_new_object();

    json_object_object_foreach (page, name, value) {
        if (strcmp(name, "search") != 0 && strcmp(name, "body") != 0)
            json_object_object_add(summary, name, json_object_get(value));
    }

    const sql statement = SQL_WITH(
        "REPLACE INTO pages VALUES (?1, ?2, ?3, ?4, ?5,"
        " coalesce((SELECT created_at FROM pages WHERE slug = ?1), ?6), ?6, ?7, ?8, ?9, ?10, 0)",
        sql_string(json_member_string(page, "slug")), sql_integer(page_is_published(page)),
        sql_buffer(&own.category_key), sql_buffer(&own.category_slug), sql_buffer(&own.brand_key),
        sql_integer(clock_now()), sql_json(summary), sql_json(json_member(page, "search")),
        sql_string(json_member_string(page, "body")), sql_string(html));
    status result = check_room(store, page, &own, err);

    if (result == STATUS_OK && (result = database_execute(store->db, statement, err)) == STATUS_OK)
        result = page_revision_raise(store, err);
    json_object_put(summary);
    attachment_free(&own);
    return result;
}

status page_store_delete(catalog *store, slice slug, error *err)
{
    status result = database_execute(
        store->db, SQL_WITH("DELETE FROM pages WHERE slug = ?", sql_slice(slug)), err);

    return result == STATUS_OK ? page_revision_raise(store, err) : result;
}
