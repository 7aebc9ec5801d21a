#include "cli/cache_flags.h"

#include "base/clock.h"
#include "base/http_client.h"
#include "base/url.h"

enum {
    LARGEST_MIB = 1024 * 1024,
    LONGEST_AGE = 365 * SECONDS_PER_DAY,
    ANSWERS_SHARE = 8,
    DEFAULT_WAIT_MS = 100,
    LONGEST_WAIT_MS = 10000
};

static bool is_same_proxy(const char *left_url, const char *right_url)
{
    char *left = url_origin(left_url);
    char *right = url_origin(right_url);
    bool is_same = strcmp(left, right) == 0;

    free(left);
    free(right);
    return is_same;
}

static status read_proxies(cache_settings *out, const invocation *call, error *err)
{
    json_object *urls = json_member(call->flags, "purge");

    if (json_length(urls) > MOST_PURGED_PROXIES)
        return error_set(err, STATUS_INVALID, "--purge is given over %d times; name fewer proxies",
                         MOST_PURGED_PROXIES);
    for (size_t i = 0; i < json_length(urls); i++) {
        const char *url = json_object_get_string(json_object_array_get_idx(urls, i));

        if (http_check_url(url, false, err) != STATUS_OK) {
            error_prefix(err, "--purge: ");
            return STATUS_INVALID;
        }
        for (size_t at = 0; at < i; at++) {
            if (is_same_proxy(out->purge_urls[at], url))
                return error_set(err, STATUS_INVALID,
                                 "--purge names one host and port twice; give each once");
        }
        out->purge_urls[out->purge_count++] = url;
    }
    return STATUS_OK;
}

status cache_flags_read(cache_settings *out, const invocation *call, error *err)
{
    *out = (cache_settings){SEARCH_CACHE_MIB, .shared_max_age = DEFAULT_SHARED_MAX_AGE,
                            .purge_wait_ms = DEFAULT_WAIT_MS};

    status result = invocation_integer(&out->memory_mib, call, "cache_mb", 0, LARGEST_MIB, err);

    if (out->memory_mib > 0)
        out->answers_mib = MAXIMUM(out->memory_mib, SEARCH_LEAST_CACHE_MIB) / ANSWERS_SHARE;
    if (result != STATUS_OK ||
        (result = invocation_integer(&out->answers_mib, call, "answer_cache_mb", 0, LARGEST_MIB,
                                     err)) != STATUS_OK ||
        (result = invocation_integer(&out->purge_wait_ms, call, "purge_wait_ms", 0, LONGEST_WAIT_MS,
                                     err)) != STATUS_OK ||
        (result = invocation_integer(&out->max_age, call, "max_age", 0, LONGEST_AGE, err)) !=
            STATUS_OK ||
        (result = invocation_integer(&out->shared_max_age, call, "shared_max_age", 0, LONGEST_AGE,
                                     err)) != STATUS_OK)
        return result;
    return read_proxies(out, call, err);
}
