/* A page as its editor writes it:
 *
 *   {"slug", "title", "status", "category", "brand", "search", "body",
 *    "seo": {"title", "description", "canonical", "noindex", "image"}} */
#ifndef AISLE_NAVIGATION_PAGE_H
#define AISLE_NAVIGATION_PAGE_H

#include "base/json.h"

enum { PAGE_MAX_BODY_KIB = 128, MOST_PAGES = 10000 };

/* Checks all but the meaning of its search. *out has every member, in that order, and the caller
 * puts it whatever comes of it. What only an answer has, such as `html`, is taken out of the
 * object `given`. */
status page_read(json_object **out, json_object *given, slice slug, error *err);

static inline bool page_is_published(json_object *page)
{
    return slice_is(json_slice(json_member(page, "status")), "published");
}

#endif
