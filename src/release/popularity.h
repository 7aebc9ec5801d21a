/* Computes a catalog's popularity from its events, and tells how it stands. The report is
 *
 *   {"enabled", "version", "computed_for", "checked_at", "offers", "queries", "settings", "error",
 *    "top_offers": [{"source", "id", "title", "score", "popularity"}],
 *    "top_queries": [{"q", "score"}]}
 *
 * and the caller puts it. `error` says why the stored scores cannot be read. */
#ifndef AISLE_RELEASE_POPULARITY_H
#define AISLE_RELEASE_POPULARITY_H

#include "release/import.h"
#include "store/catalog.h"

#include <stdatomic.h>

enum { POPULARITY_USUAL_LIMIT = 10, POPULARITY_MOST_LIMIT = 1000 };

typedef struct popularity_update_options {
    const char *at;               /* the moment to compute for, as typed; NULL for now */
    size_t limit;                 /* of the report's two lists */
    const atomic_bool *cancelled; /* may be NULL */
} popularity_update_options;

/* Scores that are the same as the last make no new version, and with popularity turned off there
 * are none. The report also has "changed". */
status popularity_update(json_object **report, const catalog_address *address,
                         const popularity_update_options *options, error *err);

status popularity_show(json_object **report, const catalog_address *address, size_t limit,
                       error *err);

/* The caller closes it whatever comes of reading it. */
typedef struct popularity_state {
    json_object *settings; /* as popularity_settings_of gives them */
    json_object *latest;   /* the row of the last version, or NULL */
} popularity_state;

status popularity_state_read(popularity_state *out, catalog *target, error *err);
void popularity_state_close(popularity_state *self);

static inline bool popularity_state_is_enabled(const popularity_state *self)
{
    return json_object_get_boolean(json_member(self->settings, "enabled"));
}

#endif
