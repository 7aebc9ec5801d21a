/* An index that is being filled, and the view that it is filled from. A whole build and a slice
 * take the same steps. */
#ifndef AISLE_PUBLISHING_BUILD_SITE_H
#define AISLE_PUBLISHING_BUILD_SITE_H

#include "publishing/index_admin.h"
#include "publishing/index_build.h"
#include "publishing/index_repair.h"

typedef struct build_site {
    const build_order *order;
    build_report *report;           /* which names the index and holds the view */
    index_list listed;              /* as it was before the index was chosen */
    index_layout *layout;           /* NULL until then */
    char entrance[INDEX_NAME_SIZE]; /* the name that documents are sent to */
} build_site;

/* Opens the live view and lists the cluster's indexes. The caller closes *out either way. */
status build_site_open(build_site *out, build_report *report, const build_order *order, error *err);

/* After a failure, the report's view is released too. Gives `outcome` back. */
status build_site_close(build_site *self, status outcome);

status build_site_list(build_site *self, error *err);

/* Whether the index is ours, and as one for the view would be made. */
bool build_site_suits(const build_site *self, const listed_index *index);

void build_site_choose(build_site *self, const listed_index *index);

/* Chooses the newest index that is loading, suits and has all its shards, if there is one. */
status build_site_join(build_site *self, error *err);

/* Makes an index and chooses it, or else the one that a rival has just made. */
status build_site_create(build_site *self, error *err);

index_address build_site_address(const build_site *self, const char *name);

/* Gives the index the shares from `first` up to but without `end`, but for what it has already. */
status build_site_fill(build_site *self, size_t first, size_t end, error *err);

/* index_compare, or index_repair with what it sends added to the report. NULL is all shares. */
status build_site_compare(repair_report *out, build_site *self, error *err);
status build_site_repair(repair_report *out, build_site *self, const share_set *shares, error *err);

#endif
