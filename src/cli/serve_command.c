#include "cli/operation_flags.h"
#include "cli/replica_flags.h"
#include "cli/serving.h"
#include "search/response_shape.h"

static exit_status run_serve(const invocation *call)
{
    listener entrance = {.socket = -1};
    cache_settings caches;
    error err;
    status result = cache_flags_read(&caches, call, &err);

    if (json_member(call->flags, "environment") != NULL)
        setenv(ENVIRONMENT_VARIABLE, json_member_string(call->flags, "environment"), true);
    if (result == STATUS_OK)
        result = serving_listen(&entrance, call, &err);
    if (result == STATUS_OK)
        result = serving_run(&entrance, call, &caches, &err);
    listener_close(&entrance);
    return result == STATUS_OK ? EXIT_DONE : command_fail(result, &err);
}

static const flag flags[] = {
    {"listen", FLAG_VALUE, "HOST:PORT", LISTEN_HELP},
    {"cache_mb", FLAG_VALUE, "N",
     "The memory, in MiB, that computed prices, cached answers and the rest have to fit in. "
     "Default: 512. Less than 64 counts as 64, but with 0 no answer is cached."},
    {"answer_cache_mb", FLAG_VALUE, "N",
     "The memory for cached answers. Default: an eighth of that."},
    {"max_age", FLAG_VALUE, "SECONDS", "How long a browser may keep an answer. Default: 0."},
    {"shared_max_age", FLAG_VALUE, "SECONDS", "How long a proxy may keep one. Default: 60."},
    {"purge", FLAG_REPEATED, "URL", "A Varnish to tell of every change. Repeat it for several."},
    {"purge_wait_ms", FLAG_VALUE, "N",
     "How long the answer to a change may wait for its purge. Default: 100."},
    REPLICA_FLAGS,
    {"environment", FLAG_VALUE, "NAME",
     "Turns on the feature flags that list it, such as staging. Default: $" ENVIRONMENT_VARIABLE
     "."},
    OPERATION_FLAGS,
    {"tls_cert", FLAG_VALUE, "FILE", "Serve HTTPS, with this PEM certificate and its chain."},
    {"tls_key", FLAG_VALUE, "FILE", "The certificate's private key, as PEM without a password."},
    {"cors_origin", FLAG_REPEATED, "ORIGIN",
     "Let the pages of this site, such as https://shop.example, call the API. * is any site."},
    {"allow_host", FLAG_REPEATED, "HOST[:PORT]",
     "A feed that is fetched at an HTTP caller's request may redirect to this host."},
    {0},
};

static const char *const examples[] = {
    "serve",
    "serve --listen 0.0.0.0:8080 --data /var/lib/aisle",
    "serve --replica https://node1:9200 --replica https://node2:9200",
    NULL,
};

const command serve_command = {
    .name = "serve",
    .summary = "Serve the HTTP API.",
    .description = "It serves every catalog of the data folder, moves to each new release without "
                   "a restart, and stops on Ctrl-C or SIGTERM. GET /v1 lists the routes.",
    .flags = flags,
    .examples = examples,
    .run = run_serve,
};
