/* Turns a source's feed files into a snapshot, which nobody serves yet. */
#ifndef AISLE_FEED_STAGE_H
#define AISLE_FEED_STAGE_H

#include "base/json.h"
#include "base/progress.h"
#include "feed/offer_set.h"
#include "model/field_schema.h"
#include "model/product.h"

typedef struct stage_options {
    const char *source;
    const char *const *paths; /* the parts in order: files, folders, or "-" for standard input */
    const char *const *names; /* what messages call each of them; or NULL */
    size_t path_count;
    bool may_be_empty; /* a feed of one empty file then has no offers, instead of failing */
    bool is_partial;   /* only its first rows are read, and so it may be cut off after those */
    /* Unless NULL, an object that gets "format", "dialect" and "columns": [{"name", "gives",
     * "samples"}] as soon as the first rows are read, even if staging then fails. */
    json_object *survey;
    /* What is remembered for the source. Each member is optional: "format", "encoding", "locale",
     * "currency", "record_path", "category_separator", "escape" (strings), "columns" (names),
     * "allow_free" (boolean), "map"
     * ({FIELD: COLUMN}), "rules" (see rules.h), "role" ("offers" or "supplement") and, for a
     * supplement, "join" (a field or an attribute; by default the id). */
    json_object *settings;
    /* Joined to each offer in this order, before the rules. Each was staged as a supplement. */
    const offer_set *const *supplements;
    size_t supplement_count;
    /* For prices that name no currency when the settings name none either. If this is
     * CURRENCY_NONE too, they take the feed's only currency, and with none or several it fails. */
    currency catalog_currency;
    field_schema schema;
    const product_grouping *grouping;
    const char *snapshot_path; /* scratch files may go beside it */
    size_t workers;
    const progress *progress;
} stage_options;

/* STATUS_INVALID names the setting and what it may be. With a NULL schema, the rules are left for a
 * check that knows it. */
status stage_check_settings(json_object *settings, const field_schema *schema, error *err);

/* A bad row is set aside and the rest goes on; a feed that cannot be read to its end fails whole.
 * The caller puts *report, which is NULL after a failure:
 *
 *   {"format": "csv", "dialect": "common", "offers": 980, "rejected": 2, "unpublished": 17,
 *    "dropped": 0, "duplicates": 1, "unpriced": 4, "warnings": 5, "currencies": {"EUR": 976},
 *    "messages": ["acme.csv:118: ...", ...],
 *    "mapping": {"Name": "title", "Colour": "attributes.colour", "Image Position": null}}
 *
 * `currencies` counts priced offers. `messages` holds the first few of each kind of rejection and
 * warning, in feed order, and then how many more there are. `mapping` has the first 200 columns in
 * feed order, with null for one that gives no field of its own. `dropped` counts what rules
 * dropped, and a supplement's `offers` are its rows. */
status stage_feed(json_object **report, const stage_options *options, error *err);

/* As stage_feed, but from a snapshot of the source: `paths` is not read, and neither are the
 * settings on how to read files. The rules and supplements that went into `stored` are undone, rows
 * that they dropped or failed to mend come back, and those of `options` are applied. The new
 * snapshot has all that it needs, and its path must not be that of `stored`. */
status stage_stored(json_object **report, const offer_set *stored, const stage_options *options,
                    error *err);

#endif
