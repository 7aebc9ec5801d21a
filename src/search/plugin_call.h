/* Starts a plugin afresh in a sandbox, with the shared library and its options. */
#ifndef AISLE_SEARCH_PLUGIN_CALL_H
#define AISLE_SEARCH_PLUGIN_CALL_H

#include "search/plugin_set.h"
#include "text/analyzer.h"

/* Runs the plugin's own code, and then `body` with the table of its hooks on top of the stack.
 * The outcome is that of sandbox_run. */
status plugin_call(const plugin *called, analyzer *words, sandbox_body body, void *context,
                   error *err);

#endif
