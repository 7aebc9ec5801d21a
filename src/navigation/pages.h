/* Reads and edits of pages. The reads write one JSON answer, as those of search/service.h do. Only
 * an operator sees drafts. */
#ifndef AISLE_NAVIGATION_PAGES_H
#define AISLE_NAVIGATION_PAGES_H

#include "base/entity_tag.h"
#include "navigation/navigator.h"

extern const search_parameter page_list_parameters[];

/* {"total", "pages": [...]} */
status pages_list(buffer *out, navigator *self, const read_request *request, error *err);

/* The page, and its `products`. An operator also gets *tag, which an edit's If-Match needs. */
status pages_get(buffer *out, entity_tag *tag, navigator *self, const read_request *request,
                 slice slug, error *err);

/* As pages_get, but of a page that is given and not stored. `given` may be changed. The
 * request has only `page_parameters`. */
status pages_preview(buffer *out, navigator *self, const read_request *request, slice slug,
                     json_object *given, error *err);

typedef enum page_edit_kind { PAGE_PUT, PAGE_PATCH, PAGE_DELETE } page_edit_kind;

typedef struct page_edit {
    page_edit_kind kind;
    slice catalog;
    slice slug;
    json_object *value; /* an object: the page, or a merge patch. It may be changed */
    const edit_conditions *conditions; /* NULL to overwrite whatever is there */
} page_edit;

typedef struct page_outcome {
    precondition verdict; /* with STATUS_CONFLICT, why */
    bool is_new;
    entity_tag tag;
    json_object *page; /* as it now is, with any `warnings`; or NULL. The caller puts it */
} page_outcome;

/* The catalog has a release. A server shows the change from its next refresh. */
status pages_edit(page_outcome *out, navigator *self, const page_edit *edit, error *err);

#endif
