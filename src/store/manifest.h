/* A release: which snapshot of each source is served, and under which settings. */
#ifndef AISLE_STORE_MANIFEST_H
#define AISLE_STORE_MANIFEST_H

#include "base/arena.h"
#include "model/field_schema.h"
#include "model/money.h"
#include "store/catalog.h"

enum { MANIFEST_LIVE = 0 };

typedef struct manifest_source {
    slice name; /* with a terminator */
    file_name snapshot;
    int64_t floor; /* live changes up to this position are overruled */
} manifest_source;

/* In byte order of name. */
typedef VECTOR(manifest_source) manifest_sources;

/* Starts as {0}, which is a catalog before its first release. */
typedef struct manifest {
    int64_t release;
    int64_t created_at;
    const char *language;
    currency currency;
    const char *products_by;
    const char *private_fields; /* as model/private_fields.h has them */
    field_schema schema;
    bool is_sample;       /* the sample shop, which the first real import replaces */
    const char *cause;    /* such as "import" or "rollback" */
    int64_t restores;     /* the release that a rollback went back to, or zero */
    file_name generation; /* the index file that lists the rest */
    manifest_sources sources;
    manifest_sources supplements; /* already joined into the sources' snapshots */
    manifest_sources removed;     /* only their names and floors */
    int64_t folded_at; /* the log's position that the generation and these files are at */
    VECTOR(file_name) change_files; /* newest first */
    arena strings;
} manifest;

/* Leaves *out as {0} if there is no such release. The caller frees it either way. */
status manifest_load(manifest *out, catalog *target, int64_t release, error *err);
void manifest_copy(manifest *out, const manifest *original);
void manifest_free(manifest *self);

/* Into its own memory. NULL stays NULL. */
const char *manifest_copy_string(manifest *self, const char *string);

/* From a row of the table `releases`, which it borrows from. */
field_schema manifest_row_schema(json_object *row);

/* The live release's number, or zero. */
status manifest_live_release(int64_t *out, catalog *target, error *err);

/* Among the sources of offers. */
bool manifest_find(size_t *out, const manifest *self, slice source);

/* Of a source or a supplement. NULL if the release has neither by that name. */
const file_name *manifest_snapshot(const manifest *self, slice source);

/* Live changes to the source count if they are later than this. */
int64_t manifest_floor(const manifest *self, slice source);

/* When the source was last removed, or zero. */
int64_t manifest_removed_at(const manifest *self, slice source);
void manifest_set_removed_at(manifest *self, slice source, int64_t position);

/* Adds the source, or gives it another snapshot. Its floor is when its feed was read. */
void manifest_set(manifest *self, manifest_source source, bool is_supplement);

/* Also overrules its live changes so far, whether or not it has a snapshot. */
void manifest_remove(manifest *self, slice source);

/* Gives an edited manifest the live changes of the one that it follows, whatever the edit did.
 * Those to a sample shop go with it. */
void manifest_keep_changes(manifest *self, const manifest *base);

/* Whether both give the source the same snapshot, or none, and the same floor. */
bool manifest_source_equals(const manifest *left, const manifest *right, slice source);

/* Of their snapshots and floors. */
bool manifest_sources_equal(const manifest_sources *left, const manifest_sources *right);

/* Within a transaction. STATUS_CONFLICT: its number is taken. */
status manifest_insert(catalog *target, const manifest *self, const string_table *index_files,
                       error *err);

/* Likewise. Gives a stored release the generation and the change files of this one. */
status manifest_update(catalog *target, const manifest *self, const string_table *index_files,
                       error *err);

#endif
