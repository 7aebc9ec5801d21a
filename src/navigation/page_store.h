/* A catalog's pages, in its database. A page that is read from here is as page_read gives it, with
 * `html`, `category_slug`, `created_at` and `updated_at`. */
#ifndef AISLE_NAVIGATION_PAGE_STORE_H
#define AISLE_NAVIGATION_PAGE_STORE_H

#include "store/catalog.h"

/* The caller puts *out, which is NULL if there is none. */
status page_store_find(json_object **out, catalog *store, slice slug, bool with_drafts, error *err);

/* The same, but none is STATUS_NOT_FOUND. */
status page_store_read(json_object **out, catalog *store, slice slug, bool with_drafts, error *err);

typedef struct page_choice {
    bool with_published;
    bool with_drafts;
    slice category; /* a path or a slug; this and the next are empty for any */
    slice brand;
    size_t offset;
    size_t limit;
} page_choice;

/* {"total", "pages": [...]}, by slug, and without `body`, `html` and `search`. The caller puts it.
 */
status page_store_list(json_object **out, catalog *store, const page_choice *choice, error *err);

/* {KEY: {"slug", "title"}} for each category that has a published page. The caller puts it. */
status page_store_read_attached(json_object **out, catalog *store, error *err);

/* These two only inside a transaction. STATUS_CONFLICT: another published page is attached to the
 * same. STATUS_TOO_LARGE: there are too many. */
status page_store_write(catalog *store, json_object *page, const char *html, error *err);
status page_store_delete(catalog *store, slice slug, error *err);

#endif
