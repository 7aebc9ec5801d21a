/* The flags of `serve` that make it a replica. */
#ifndef AISLE_CLI_REPLICA_FLAGS_H
#define AISLE_CLI_REPLICA_FLAGS_H

#include "cli/command.h"
#include "replica/replica.h"

/* clang-format off */
#define REPLICA_FLAGS                                                                              \
    {"replica", FLAG_REPEATED, "URL",                                                              \
     "Answer shoppers from the cluster at this node, with no data folder. Repeat it for more "     \
     "nodes. Secrets come from $AISLE_CLUSTER_PASSWORD or $AISLE_CLUSTER_API_KEY."},               \
    {"cluster_type", FLAG_VALUE, "TYPE",                                                           \
     "opensearch or elasticsearch. Default: $AISLE_CLUSTER_TYPE, then opensearch."},               \
    {"cluster_prefix", FLAG_VALUE, "PREFIX",                                                       \
     "Of its indexes. Default: $AISLE_CLUSTER_PREFIX, then aisle."},                               \
    {"cluster_username", FLAG_VALUE, "NAME", "Default: $AISLE_CLUSTER_USERNAME."},                 \
    {"cluster_ca_file", FLAG_VALUE, "FILE",                                                        \
     "The authority of its certificates, as PEM. Default: $AISLE_CLUSTER_CA_FILE."}
/* clang-format on */

/* The caller frees *out, which is NULL without `--replica` and after a failure. */
status replica_flags_open(replica **out, const invocation *call, error *err);

#endif
