/* The list `search.plugins`, with each plugin's Lua read and compiled. It never changes. */
#ifndef AISLE_SEARCH_PLUGIN_SET_H
#define AISLE_SEARCH_PLUGIN_SET_H

#include "base/json.h"
#include "sandbox/sandbox.h"

typedef enum plugin_hook { HOOK_REWRITE, HOOK_RERANK, HOOK_COUNT } plugin_hook;

extern const char *const plugin_hook_names[HOOK_COUNT];

typedef struct plugin {
    const char *name;
    const char *path;     /* NULL if its source is in the configuration */
    slice file_text;      /* what was read from there */
    json_object *options; /* borrowed; may be NULL */
    size_t window;
    sandbox_limits limits;
    slice library; /* this and the next are compiled */
    slice code;
    bool has_hook[HOOK_COUNT];
    const char *fault; /* why it could not be loaded, or NULL */
} plugin;

/* It starts as {0}. */
typedef struct plugin_set {
    plugin *items;
    size_t count;
    size_t widest_window; /* among those that rerank */
    uint64_t stamp;       /* of the files' contents */
    arena pool;
} plugin_set;

/* The list's shape, and the plugins whose source is in it. */
status plugin_set_check(json_object *listed, error *err);

/* The list has passed the check or is NULL, and outlives the set. A plugin that cannot be loaded
 * stays, with its fault. Without a folder, those in files are left unloaded. */
void plugin_set_open(plugin_set *out, json_object *listed, const char *folder,
                     const char *language_code);
void plugin_set_close(plugin_set *self);

/* STATUS_INVALID names the first fault. */
status plugin_set_refuse_faults(const plugin_set *self, error *err);

/* Whether a file has changed since it was read. */
bool plugin_set_is_stale(const plugin_set *self);

#endif
