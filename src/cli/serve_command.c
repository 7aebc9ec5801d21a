#include "cli/operation_flags.h"
#include "cli/serving.h"
#include "search/response_shape.h"
#include "search/service.h"

enum { LARGEST_CACHE_MB = 1024 * 1024 };

static exit_status run_serve(const invocation *call)
{
    listener entrance = {.socket = -1};
    int64_t cache_mb = SEARCH_CACHE_MIB;
    error err;
    status result = invocation_integer(&cache_mb, call, "cache_mb", 0, LARGEST_CACHE_MB, &err);

    if (json_member(call->flags, "environment") != NULL)
        setenv(ENVIRONMENT_VARIABLE, json_member_string(call->flags, "environment"), true);
    if (result == STATUS_OK)
        result = serving_listen(&entrance, call, &err);
    if (result == STATUS_OK)
        result = serving_run(&entrance, call, (size_t)cache_mb, &err);
    listener_close(&entrance);
    return result == STATUS_OK ? EXIT_DONE : command_fail(result, &err);
}

static const flag flags[] = {
    {"listen", FLAG_VALUE, "HOST:PORT", LISTEN_HELP},
    {"cache_mb", FLAG_VALUE, "N",
     "The memory, in MiB, that computed prices and the rest have to fit in. Default: 512. Less "
     "than 64 counts as 64."},
    {"environment", FLAG_VALUE, "NAME",
     "Turns on the feature flags that list it, such as staging. Default: $" ENVIRONMENT_VARIABLE
     "."},
    OPERATION_FLAGS,
    {0},
};

static const char *const examples[] = {
    "serve",
    "serve --listen 0.0.0.0:8080 --data /var/lib/aisle",
    NULL,
};

const command serve_command = {
    .name = "serve",
    .summary = "Serve the HTTP API.",
    .description = "It serves every catalog of the data folder, moves to each new release without "
                   "a restart, and stops on Ctrl-C or SIGTERM. GET / lists the routes.",
    .flags = flags,
    .examples = examples,
    .run = run_serve,
};
