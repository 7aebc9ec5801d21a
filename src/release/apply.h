/* Applies a configuration: each section given replaces the stored one, all or nothing. */
#ifndef AISLE_RELEASE_APPLY_H
#define AISLE_RELEASE_APPLY_H

#include "model/moment.h"
#include "release/import.h"
#include "store/manifest.h"

/* Checks a source that has a `type`. A message starts with `path`. */
typedef status (*live_source_check)(json_object *settings, const char *path, error *err);

typedef struct apply_options {
    json_object *document; /* sections and, if wanted, the `revision` that they were made from */
    live_source_check check_live;
    const char *author;
    bool is_dry_run;
    moment preview_at; /* for a dry run; MOMENT_NONE is now */
    bool prunes;       /* sources may be dropped */
    const progress *progress;
} apply_options;

/* Whether the document is right in itself and for the catalog's fields, as apply_run checks first.
 */
status apply_check(json_object *document, const catalog_address *address,
                   live_source_check check_live, error *err);

/* Makes the catalog if need be. STATUS_CONFLICT: the revision is stale. The caller puts *report,
 * which is NULL after a failure:
 *
 *   {"revision", "release", "dry_run", "sections": [{"section", "status": "changed|unchanged",
 *    "changes": [{"path", "from", "to"}], "effects": ["a sentence"]}]}
 *
 * With the section `sources` it also has "sources": those rebuilt or withdrawn, as in import_run.
 * A dry run of `pricing` on a catalog with offers has "preview", as pricing_preview gives it.
 */
status apply_run(json_object **report, const catalog_address *address, const apply_options *options,
                 error *err);

/* As config_read_all or config_history give it, also for a catalog that does not exist yet. */
status apply_read_back(json_object **out, const catalog_address *address, bool wants_history,
                       error *err);

/* A section that was given, whether or not it differs from the stored one. */
typedef struct section_change {
    catalog *target;
    const apply_options *options;
    json_object *before; /* an object, empty if there was none */
    json_object *after;
} section_change;

/* Only `check` is needed. The hooks run in this order, and again
 * if someone else changes the catalog meanwhile. */
typedef struct config_section {
    const char *name;
    status (*check)(json_object *section, error *err);

    /* Adds sentences on what would follow to the array, or refuses. It changes nothing. */
    status (*preview)(json_object *effects, const section_change *change, const manifest *live,
                      error *err);

    /* As in release_change. Before the first import, next->release is zero and it is not called. */
    status (*edit)(manifest *next, const section_change *change, error *err);

    /* Adds to the transaction that stores the section. */
    status (*record)(const section_change *change, error *err);

    /* For a section whose stored form is not its last applied version. */
    status (*read)(json_object **out, catalog *target, error *err);
} config_section;

#endif
