/* The flags of `serve` that are about caches. */
#ifndef AISLE_CLI_CACHE_FLAGS_H
#define AISLE_CLI_CACHE_FLAGS_H

#include "api/caching.h"
#include "cli/command.h"

/* Those that were not given get their defaults. *out borrows from the call. */
status cache_flags_read(cache_settings *out, const invocation *call, error *err);

#endif
