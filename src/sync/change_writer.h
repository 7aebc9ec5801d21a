/* The one way in which live changes enter a catalog, from the API and from every live source.
 * Batches that arrive together share one transaction and one sync. */
#ifndef AISLE_SYNC_CHANGE_WRITER_H
#define AISLE_SYNC_CHANGE_WRITER_H

#include "model/quick_fields.h"
#include "search/service.h"
#include "search/view.h"

typedef enum change_kind {
    CHANGE_PUT,
    CHANGE_PATCH, /* of quick fields */
    CHANGE_EDIT,  /* of anything */
    CHANGE_DELETE,
} change_kind;

typedef enum change_outcome {
    CHANGE_APPLIED,
    CHANGE_UNCHANGED, /* the offer was so already, or was already gone */
    CHANGE_STALE,     /* its version is not above the key's */
    CHANGE_NOT_FOUND, /* there is no offer to patch or edit */
    CHANGE_REFUSED,
} change_outcome;

typedef struct change {
    change_kind kind;
    slice source;
    slice id;
    int64_t version;
    const offer *item; /* to put. Its source and id are not read */
    quick_patch patch; /* amounts are in the offer's currency, and need `edit` if it has none */
    slice locations;   /* a patch of single stores, as in model/location_stock.h */
    bool empties_locations; /* of all earlier such patches */
    bool removes_locations; /* the patch is to be one that takes each of the offer's away */
    void *edit;             /* for the batch's `edit` */

    /* Set by the commit. */
    change_outcome outcome;
    bool is_new;         /* a put that replaced nothing */
    const char *refusal; /* in the batch's `pool` */
} change;

/* What it points to has only to last until the commit returns. */
typedef struct change_batch {
    change *changes; /* in order; a key may come more than once */
    size_t count;
    arena *pool;

    /* Makes the edited offer, which has to last until the next call. A failure refuses that change
     * alone. This and `record` may be called from another thread, while the caller waits. */
    status (*edit)(offer *out, const offer *current, const change *asked, void *context,
                   error *err);

    /* Unless NULL, called inside the transaction once the outcomes are set, to store a checkpoint
     * with the data that it covers. */
    status (*record)(database *db, void *context, error *err);
    void *context;
    currency unit; /* its source's, if that has one */
} change_batch;

/* The writers of all a data folder's catalogs. Any number of threads may share it. */
typedef struct change_writers change_writers;

/* Borrows the service, whose searches see each commit. It merges in the background, and tells
 * `warn`, unless that is NULL, when merges begin to fail and when they work again. */
change_writers *change_writers_new(search_service *service, const char *data_folder,
                                   void (*warn)(const char *message));
void change_writers_free(change_writers *self);

/* All or nothing. On success the changes are durable, and visible but in a cluster. A catalog that
 * has no release gets an empty one first, whose currency is the configured one or else the first
 * put offer's, or else the batch's. */
status change_writers_commit(change_writers *self, slice catalog_name, change_batch *batch,
                             error *err);

/* Before the first commit: how to wait until a catalog's cluster has what was committed. */
typedef void (*commit_waiter)(void *context, slice catalog_name);
void change_writers_set_waiter(change_writers *self, commit_waiter waiter, void *context);
void change_writers_wait(const change_writers *self, slice catalog_name);

/* With all that any process has committed. The caller releases *out. STATUS_NOT_FOUND: the catalog
 * has no release. view_walk and view_read_offer give its offers. */
status change_writers_view(view **out, change_writers *self, slice catalog_name, error *err);

/* This process's "commits", "changes" and "merges", the catalog's "unmerged" changes, and a
 * "merge_error". It is empty until the process has written. The caller puts it. */
json_object *change_writers_report(change_writers *self, slice catalog_name);

#endif
