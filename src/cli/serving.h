/* What `serve` and `demo` share. */
#ifndef AISLE_CLI_SERVING_H
#define AISLE_CLI_SERVING_H

#include "api/listener.h"
#include "cli/cache_flags.h"

#define DEFAULT_LISTEN_ADDRESS "127.0.0.1:7700"
#define LISTEN_HELP                                                                                \
    "Where to listen. Default: " DEFAULT_LISTEN_ADDRESS ". An IPv6 host goes in brackets, and "    \
    "port 0 picks a free one."

/* Binds the address of the `listen` flag. The caller closes *out, also after a failure. */
status serving_listen(listener *out, const invocation *call, error *err);

/* Serves every catalog of the folder, following their releases, until SIGINT or SIGTERM. */
status serving_run(listener *entrance, const invocation *call, const cache_settings *caches,
                   error *err);

#endif
