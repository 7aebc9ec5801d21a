/* What a hit has besides the offer's own: objectID, _highlightResult and _snippetResult. */
#ifndef AISLE_ALGOLIA_HIT_MEMBERS_H
#define AISLE_ALGOLIA_HIT_MEMBERS_H

#include "algolia/marked_text.h"
#include "search/match_finder.h"
#include "search/reading.h"

/* One entry of attributesToHighlight or attributesToSnippet. */
typedef struct marked_attribute {
    bool is_all;
    field which;  /* unless it is all */
    size_t words; /* of a snippet; zero for a highlight */
} marked_attribute;

typedef struct marked_attributes {
    marked_attribute *items;
    size_t count;
} marked_attributes;

typedef struct hit_members {
    marked_attributes highlighted;
    marked_attributes snipped;
    mark_style style;
    bool omits_unmatched_items; /* of lists */
    bool are_records;

    /* The caller sets these two once the search has said what the words are. */
    const text_query *asked;
    match_finder *finder;
} hit_members;

status hit_members_read(hit_members *out, const reading *within, json_object *query, error *err);

/* As a hit_extension of search/search_request.h. */
void hit_members_write(buffer *out, void *members, const offer *item);

#endif
