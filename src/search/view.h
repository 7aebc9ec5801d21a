/* One release, open for reading: its manifest, snapshots, engine, price rules and search settings.
 * A view never changes, and is counted. It outlives the files' names, so a later release cannot
 * pull it away. */
#ifndef AISLE_SEARCH_VIEW_H
#define AISLE_SEARCH_VIEW_H

#include "feed/offer_set.h"
#include "pricing/pricing_store.h"
#include "query/engine.h"
#include "search/plugin_set.h"
#include "search/search_settings.h"
#include "store/manifest.h"

#include <stdatomic.h>

typedef struct view_name {
    int64_t release;
    int64_t pricing_version;
    int64_t search_revision; /* of the configuration, when its section `search` last changed */
    uint64_t plugin_stamp;   /* of that section's files */
} view_name;

enum { SEARCH_LATEST = -1 };

#define VIEW_LIVE ((view_name){MANIFEST_LIVE, PRICING_LATEST, SEARCH_LATEST, 0})

typedef struct view {
    atomic_size_t holders;
    manifest release;
    offer_set **offers; /* beside the manifest's sources */
    engine *engine;
    int64_t pricing_version;
    rule_book *prices;
    int64_t search_revision;
    search_settings *settings;
    plugin_set plugins;
    _Atomic int64_t pinned_until; /* by the cursors that it gave out */
} view;

/* What `earlier`, unless NULL, has mapped is shared with it. The caller releases *out, which is
 * NULL after a failure. STATUS_NOT_FOUND: no such release. Plugins' files are read as they are now,
 * whatever the name's stamp. */
status view_open(view **out, catalog *target, view_name name, const view *earlier, error *err);

/* Gives a view that nobody else holds a checked section `search` in place of the stored one. */
status view_try_section(view *self, const catalog *target, json_object *section, error *err);

view_name view_name_of(const view *self);
bool view_is(const view *self, view_name name);
view *view_retain(view *self);
void view_release(view *self);

bool view_has_offer(const view *self, slice source, slice id);

/* What *out points to is the reader's. STATUS_NOT_FOUND: no such offer. */
status view_read_offer(offer *out, const view *self, offer_reader *reader, slice source, slice id,
                       error *err);

#endif
