/* How a server shares itself out, and what it tells its operator. docs/operating.md has the flags.
 */
#ifndef AISLE_API_OPERATION_SETTINGS_H
#define AISLE_API_OPERATION_SETTINGS_H

#include "api/client_address.h"

typedef struct operation_settings {
    int64_t workers;
    int64_t queue;
    int64_t shed_ms; /* zero turns off this and the next two */
    int64_t degrade_ms;
    int64_t slow_ms;
    int64_t deadline_ms;
    int64_t client_timeout; /* in seconds, as the next two are */
    int64_t drain_delay;
    int64_t drain_timeout;
    proxy_list trusted_proxies;
    bool logs_json;
    bool logs_requests;
    bool has_keyed_metrics;
} operation_settings;

#endif
