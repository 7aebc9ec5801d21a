/* The flags of `serve` that docs/operating.md describes. */
#ifndef AISLE_CLI_OPERATION_FLAGS_H
#define AISLE_CLI_OPERATION_FLAGS_H

#include "api/operation_settings.h"
#include "cli/command.h"

/* clang-format off */
#define OPERATION_FLAGS                                                                            \
    {"workers", FLAG_VALUE, "N",                                                                   \
     "Searches that run at once, of which one key gets half. Default: twice the cores, and at "    \
     "least 8."},                                                                                  \
    {"queue", FLAG_VALUE, "N", "Requests of one key that may wait for a worker. Default: 50."},    \
    {"shed_ms", FLAG_VALUE, "N",                                                                   \
     "Refuse a key for a second when its searches queue and take longer than this on average. "    \
     "Default: 200; 0 for never."},                                                                \
    {"degrade_ms", FLAG_VALUE, "N",                                                                \
     "Give a key's searches the cheaper plan for a second after one has waited this long. "        \
     "Default: 50; 0 for never."},                                                                 \
    {"deadline_ms", FLAG_VALUE, "N", "Stop a search after this long. Default: 10000."},            \
    {"client_timeout", FLAG_VALUE, "SECONDS",                                                      \
     "How long a client may be idle, or take over a request or an answer. Default: 30."},          \
    {"trusted_proxy", FLAG_REPEATED, "ADDRESS[/BITS]",                                             \
     "Believe the X-Forwarded-For of this proxy. May be repeated."},                               \
    {"log_format", FLAG_VALUE, "text|json", "Default: text."},                                     \
    {"log_requests", FLAG_SWITCH, NULL, "Log every request. Default: only with JSON logs."},       \
    {"slow_ms", FLAG_VALUE, "N", "Log queries that run longer. Default: 500; 0 for none."},        \
    {"keyed_metrics", FLAG_SWITCH, NULL, "Ask for an admin key at /metrics on loopback too."},     \
    {"drain_delay", FLAG_VALUE, "SECONDS",                                                         \
     "After SIGTERM, go on serving for this long while /readyz fails. Default: 0."},               \
    {"drain_timeout", FLAG_VALUE, "SECONDS",                                                       \
     "Then give the requests under way this long to finish. Default: 15."}
/* clang-format on */

/* A command without those flags gets their defaults. The caller frees the items of
 * out->trusted_proxies, also after a failure. */
status operation_flags_read(operation_settings *out, const invocation *call, error *err);

#endif
