#include "cli/operation_flags.h"

#include "base/clock.h"
#include "base/parallel.h"

enum {
    FEWEST_DEFAULT_WORKERS = 8,
    MOST_REQUESTS = 4096,
    MILLISECONDS_PER_HOUR = SECONDS_PER_HOUR * 1000,
};

static status read_numbers(operation_settings *out, const invocation *call, error *err)
{
    const int64_t workers = MAXIMUM(2 * (int64_t)parallel_cores(), FEWEST_DEFAULT_WORKERS);
    const struct {
        const char *name;
        int64_t *value;
        int64_t usual;
        int64_t least;
        int64_t most;
    } numbers[] = {
        {"workers", &out->workers, workers, 2, MOST_REQUESTS},
        {"queue", &out->queue, 50, 0, MOST_REQUESTS},
        {"shed_ms", &out->shed_ms, 200, 0, MILLISECONDS_PER_HOUR},
        {"degrade_ms", &out->degrade_ms, 50, 0, MILLISECONDS_PER_HOUR},
        {"deadline_ms", &out->deadline_ms, 10000, 1, MILLISECONDS_PER_HOUR},
        {"slow_ms", &out->slow_ms, 500, 0, MILLISECONDS_PER_HOUR},
        {"client_timeout", &out->client_timeout, 30, 1, SECONDS_PER_DAY},
        {"drain_delay", &out->drain_delay, 0, 0, SECONDS_PER_HOUR},
        {"drain_timeout", &out->drain_timeout, 15, 0, SECONDS_PER_HOUR},
    };
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < COUNT_OF(numbers); i++) {
        *numbers[i].value = numbers[i].usual;
        result = invocation_integer(numbers[i].value, call, numbers[i].name, numbers[i].least,
                                    numbers[i].most, err);
    }
    return result;
}

status operation_flags_read(operation_settings *out, const invocation *call, error *err)
{
    json_object *proxies = json_member(call->flags, "trusted_proxy");
    const char *format = json_member_string(call->flags, "log_format");

    *out = (operation_settings){.logs_json = format != NULL && strcmp(format, "json") == 0,
                                .has_keyed_metrics = invocation_is_on(call, "keyed_metrics")};
    out->logs_requests = json_member(call->flags, "log_requests") != NULL
                             ? invocation_is_on(call, "log_requests")
                             : out->logs_json;
    if (format != NULL && !out->logs_json && strcmp(format, "text") != 0)
        return error_set(err, STATUS_INVALID, "--log-format is text or json, not \"%.*s\"",
                         SLICE_ARGUMENTS(slice_excerpt(slice_of(format))));
    for (size_t i = 0; i < json_length(proxies); i++) {
        slice typed = json_slice(json_object_array_get_idx(proxies, i));

        if (!proxy_list_add(&out->trusted_proxies, typed))
            return error_set(err, STATUS_INVALID,
                             "--trusted-proxy \"%.*s\" is not an address or a range; write it "
                             "like 127.0.0.1, 10.0.0.0/8 or fd00::/8",
                             SLICE_ARGUMENTS(slice_excerpt(typed)));
    }
    return read_numbers(out, call, err);
}
