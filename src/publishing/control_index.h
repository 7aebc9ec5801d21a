/* A catalog's control index, `ALIAS.control`, where the primary leaves all that replicas need.
 *
 * One document, the head, names the parts. A part is named after its bytes and never changes, so
 * only new ones are sent, and replacing the head switches all of them at once.
 *
 *   head     {"format", "catalog", "lineage", "edition", "swept_at", GROUP...}
 *   GROUP    "access", "pages" or "view": a few numbers, and "parts": {ROLE: NAME}
 *   NAME     HASH-LENGTH
 *   NAME.N   {"part": NAME, "bytes": its Nth piece, in zstd and base64} */
#ifndef AISLE_PUBLISHING_CONTROL_INDEX_H
#define AISLE_PUBLISHING_CONTROL_INDEX_H

#include "base/string_table.h"
#include "opensearch/cluster.h"

#define CONTROL_ENDING ".control"
#define CONTROL_HEAD_ID "head"

enum { CONTROL_FORMAT = 1 };

typedef struct control_index {
    cluster *remote;
    int64_t timeout_ms; /* of a request to one node; zero for the cluster's setting */
    int retries;
    const atomic_bool *cancelled; /* may be NULL */
} control_index;

status control_index_create(const control_index *self, error *err);

/* The caller puts *out, which is NULL if nothing is published. */
status control_head_read(json_object **out, const control_index *self, error *err);

/* One that arrives late never replaces a higher edition. Replicas find the first by a search. */
status control_head_write(const control_index *self, json_object *head, bool is_first, error *err);

/* Adds the names of all the parts that the head refers to. It may be NULL. */
void control_head_list_parts(string_table *out, json_object *head);

/* NULL if there is none. */
const char *control_head_part(json_object *head, const char *group, const char *role);

/* The caller frees the result. */
char *control_part_name(slice bytes);
status control_part_write(const control_index *self, const char *name, slice bytes, error *err);

/* Into an empty buffer. STATUS_NOT_FOUND: it has been swept, so the head is a later one by now. */
status control_part_read(buffer *out, const control_index *self, const char *name, error *err);

/* Deletes every part but these. */
status control_index_sweep(const control_index *self, const string_table *kept, error *err);

#endif
