/* The configuration's section `search`, compiled for one language. It never changes, and is
 * counted, so that views of several releases share it. */
#ifndef AISLE_SEARCH_SEARCH_SETTINGS_H
#define AISLE_SEARCH_SEARCH_SETTINGS_H

#include "search/popular_queries.h"
#include "search/rule_set.h"
#include "search/text_settings.h"
#include "text/language.h"

#include <stdatomic.h>

#define SEARCH_SECTION "search"

typedef struct search_settings {
    atomic_size_t holders;
    language spoken;
    text_settings text;
    arena pool; /* for whatever the parts keep */
    rule_set rules;
    popular_queries *popular;
    bool uses_scores;     /* of popularity, from events */
    json_object *plugins; /* as listed, or NULL; each view loads them, since files may change */
} search_settings;

/* Whether the section is right in itself, in any language. */
status search_settings_check(json_object *section, error *err);

/* The section has passed the check, or is NULL for the defaults. It must not change afterwards.
 * `schema` is as for filter_parse_in. The caller releases *out, which is NULL after a failure. */
status search_settings_compile(search_settings **out, json_object *section,
                               const char *language_code, const field_schema *schema, error *err);
search_settings *search_settings_retain(search_settings *self);
void search_settings_release(search_settings *self);

#endif
