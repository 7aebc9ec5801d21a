/* Tells an operator how the live plugins have fared. */
#include "search/parameter.h"
#include "search/reading.h"

static void describe(json_object *out, const plugin *listed, plugin_counts *counts)
{
    plugin_count count;

    plugin_counts_get(&count, counts, listed->name);
    json_set_string(out, "name", listed->name);

    json_object *hooks = json_add_array(out, "hooks");

    for (plugin_hook hook = 0; hook < HOOK_COUNT; hook++) {
        if (listed->has_hook[hook])
            json_object_array_add(hooks, json_object_new_string(plugin_hook_names[hook]));
    }
    json_set_string(out, "load_error", listed->fault);
    json_set_integer(out, "calls", (int64_t)count.calls);
    json_set_integer(out, "failures", (int64_t)count.failures);
    json_set_integer(out, "overruns", (int64_t)count.overruns);
    json_set_string(out, "last_error", count.last_error_at != 0 ? count.last_error.message : NULL);
    json_set_time(out, "last_error_at", count.last_error_at);
}

status search_report_plugins(json_object **out, search_service *service,
                             const read_request *request, error *err)
{
    static const search_parameter known[] = {{0}};
    reading within;
    status result = reading_begin(&within, service, request, err);

    *out = NULL;
    if (result == STATUS_OK &&
        (result = parameters_check(request->parameters, known, err)) == STATUS_OK) {
        const plugin_set *live = &within.view->plugins;

        *out = json_object_new_object();

        json_object *listed = json_add_array(*out, "plugins");

        for (size_t i = 0; i < live->count; i++)
            describe(json_append_object(listed), &live->items[i], &within.catalog->plugin_counts);
    }
    reading_end(&within);
    return result;
}
