/* Publishing for commands, which return only when the cluster has what they changed. */
#ifndef AISLE_JOBS_PUBLISH_NOW_H
#define AISLE_JOBS_PUBLISH_NOW_H

#include "jobs/publisher.h"
#include "release/import.h"

/* Does it, or waits for the process that is doing it. *out is what build_report_json gives, or
 * {"action", "index", "release", "products", "offers", "written", "retried"}; the caller puts it.
 * It is NULL after a failure, and if the catalog has no cluster. One without a release fails
 * only if it `may_build`.
 * STATUS_FORBIDDEN: as publisher_catch_up. */
status publish_now(json_object **out, const catalog_address *address, publish_wishes wishes,
                   const progress *reporter, error *err);

#endif
