/* What a replica has in place of the embedded engine: the words, names and category trees of an
 * edition. It is the inner engine of opensearch/cluster_engine.h, and searches only for censuses:
 * STATUS_NOT_FOUND leaves one to the cluster. */
#ifndef AISLE_REPLICA_PUBLISHED_FACTS_H
#define AISLE_REPLICA_PUBLISHED_FACTS_H

#include "query/engine.h"
#include "replica/edition.h"

/* It shares the lexicons that `earlier`, unless NULL, has too. The caller releases *out, which is
 * NULL after a failure. */
status published_facts_open(engine **out, const edition *published, const engine *earlier,
                            error *err);

/* For texts that are to last as long as it does, until another thread has it. */
arena *published_facts_pool(engine *self);

#endif
