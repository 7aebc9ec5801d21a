/* What the fuzz targets share. A target takes any bytes, and stops the process if a sanitizer or
 * one of its properties objects. */
#ifndef AISLE_TESTS_FUZZ_H
#define AISLE_TESTS_FUZZ_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/json.h"

typedef void (*seed_visitor)(void *context, slice input);

typedef struct fuzz_target {
    const char *name;
    void (*run)(slice input, arena *pool);
    /* Unless NULL, gives the seeds that are made and not kept in the corpus. */
    void (*make_seeds)(seed_visitor visit, void *context);
} fuzz_target;

extern const fuzz_target fuzz_cursors;
extern const fuzz_target fuzz_dialects;
extern const fuzz_target fuzz_filters;
extern const fuzz_target fuzz_formats;
extern const fuzz_target fuzz_ledgers;
extern const fuzz_target fuzz_messages;
extern const fuzz_target fuzz_patterns;
extern const fuzz_target fuzz_requests;
extern const fuzz_target fuzz_segments;
extern const fuzz_target fuzz_settings;
extern const fuzz_target fuzz_snapshots;
extern const fuzz_target fuzz_values;

/* Ends with NULL. */
extern const fuzz_target *const fuzz_targets[];

/* These two exit if there is no such target, or file. */
const fuzz_target *fuzz_target_named(const char *name);
void fuzz_read_file(buffer *out, const char *path);
void fuzz_write_file(const char *path, slice bytes);

void fuzz_run(const fuzz_target *target, slice input);

/* A copy with nothing readable around it, until the run ends. */
slice fuzz_isolate(slice bytes);

/* Moves the first line out of *rest, isolated. */
slice fuzz_take_line(slice *rest);

/* The path of `name` in a folder that is removed at the exit. The caller frees the result. */
char *fuzz_scratch_path(const char *name);

/* Whether a call went well. If not, it must have said why. */
bool fuzz_accepts(status result, const error *err);

/* For the library to log to. */
void fuzz_complain(const char *message);

void fuzz_require_ok(status result, const error *err);
void fuzz_require_same(slice left, slice right, const char *what);

/* For the targets' own JSON. The caller puts the result. */
json_object *fuzz_json(slice text);

#endif
