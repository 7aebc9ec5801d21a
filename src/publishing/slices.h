/* A build that several processes share. Each slice fills its part of one index from the data
 * folder, which it only reads, and leaves a mark in the cluster. */
#ifndef AISLE_PUBLISHING_SLICES_H
#define AISLE_PUBLISHING_SLICES_H

#include "publishing/index_build.h"

typedef struct build_slice {
    int64_t number; /* from 1 */
    int64_t count;
} build_slice;

/* `2/8` */
status build_slice_parse(build_slice *out, slice text, error *err);

/* It needs no lock. The report's totals are the slice's. If the live index was made with this
 * slice of this release, nothing is done unless the order starts afresh. */
status slices_fill(build_report *out, const build_order *order, build_slice part, error *err);

/* Ends the build as index_build_run does, under the same lock. STATUS_CONFLICT names the slices
 * that are missing or of another release. */
status slices_finish(build_report *out, const build_order *order, error *err);

#endif
