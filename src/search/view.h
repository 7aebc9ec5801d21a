/* A catalog at one moment: a release, the live changes up to a position, its engine, price rules
 * and search settings. A view never changes, and is counted. It outlives the files' names, so a
 * later release cannot pull it away. */
#ifndef AISLE_SEARCH_VIEW_H
#define AISLE_SEARCH_VIEW_H

#include "feed/changed_keys.h"
#include "pricing/pricing_store.h"
#include "query/engine.h"
#include "search/plugin_set.h"
#include "search/search_settings.h"
#include "search/view_popularity.h"
#include "store/catalog_identity.h"
#include "store/manifest.h"

#include <stdatomic.h>

typedef struct view_name {
    int64_t release;
    int64_t pricing_version;
    int64_t search_revision; /* of the configuration, when its section `search` last changed */
    uint64_t plugin_stamp;   /* of that section's files */
    int64_t position;        /* in the log of live changes */
    int64_t pages_revision;  /* only for caches: a view of other pages finds the same offers */
    int64_t popularity_version;
} view_name;

#define ENGINE_SECTION "catalog"

enum { SEARCH_LATEST = -1, CHANGES_LATEST = -1 };

#define VIEW_LIVE                                                                                  \
    ((view_name){MANIFEST_LIVE, PRICING_LATEST, SEARCH_LATEST, .position = CHANGES_LATEST,         \
                 .popularity_version = POPULARITY_LATEST})

typedef struct view {
    manifest release;      /* that of the offers, which own it */
    stored_offers *offers; /* NULL on a replica */
    int64_t pricing_version;
    rule_book *prices;
    int64_t search_revision;
    search_settings *settings;
    plugin_set plugins;
    int64_t popularity_version;
    view_popularity *popularity; /* NULL without scores, or if the settings leave them out */
    uint64_t lineage;
    unsigned char cursor_key[CURSOR_KEY_BYTES];
    int64_t prices_until;    /* on a replica, which has no rules to tell it by; else zero */
    struct cluster *cluster; /* that answers its searches, or NULL */
    int64_t engine_revision; /* of ENGINE_SECTION, when that was chosen */
    char index_owner[INDEX_OWNER_SIZE];

    struct view *root; /* owns all the above, if this one was advanced from it */
    int64_t position;
    int64_t pages_revision;
    engine *embedded; /* on a replica, the facts that are published of it */
    engine *engine;   /* the same, or the cluster's in front of it */
    atomic_size_t holders;
    _Atomic int64_t pinned_until;              /* by the cursors that it gave out */
    atomic_bool is_walked;                     /* one of them came back */
    struct attribute_list *_Atomic attributes; /* see view_attributes.h */
} view;

/* What `earlier`, unless NULL, has mapped is shared with it. The caller releases *out, which is
 * NULL after a failure. STATUS_NOT_FOUND: no such release. Plugins' files are read as they are now,
 * whatever the name's stamp. */
status view_open(view **out, catalog *target, view_name name, const view *earlier, error *err);

/* The same for shoppers' reads, whose searches go to the cluster that the catalog names, if any. */
status view_open_served(view **out, catalog *target, view_name name, const view *earlier,
                        error *err);

/* The same for a later position, which the tail of its offers has to have reached. */
status view_advance(view **out, view *earlier, int64_t position, error *err);

/* Gives a view that nobody else holds a checked section `search` in place of the stored one. */
status view_try_section(view *self, const catalog *target, json_object *section, error *err);

/* Does now what its first searches would have to do with its scores. */
void view_prepare(view *self);

view_name view_name_of(const view *self);

/* A hash of its name and lineage. */
uint64_t view_stamp_of(const view *self);
bool view_is(const view *self, view_name name);

/* Whether it is the one of that name, or can be advanced to it. */
bool view_leads_to(const view *self, view_name name);

/* Keeps it, or else a way to make it again, until that time. */
void view_pin(view *self, int64_t until);

view *view_retain(view *self);
void view_release(view *self);

/* Those that have offers, with or without a snapshot. */
source_counts view_sources(const view *self, arena *pool);
uint64_t view_count_offers(const view *self, slice source);

bool view_has_offer(const view *self, slice source, slice id);

/* The hit's own offer if it has one, else as view_read_offer. */
status view_read_hit(offer *out, const view *self, offer_reader *reader, const engine_hit *hit,
                     error *err);

/* What *out points to is the reader's. STATUS_NOT_FOUND: no such offer. */
status view_read_offer(offer *out, const view *self, offer_reader *reader, slice source, slice id,
                       error *err);

/* The same on a replica. *out lives in `pool`. */
status view_fetch_offer(offer *out, const view *self, slice source, slice id, arena *pool,
                        error *err);

/* Every offer of one source, by id, or with an empty name of every source. */
status view_walk(const view *self, slice source, offer_reader *reader, offer_visitor visit,
                 void *context, error *err);

#endif
