#include "base/clock.h"
#include "release/source_config.h"
#include "release/source_state.h"
#include "sync/live_open.h"
#include "sync/reconcile.h"

static bool has_query(json_object *state)
{
    json_object *settings = json_member(state, "settings");

    return source_config_is_live(settings) && json_member(settings, "query") != NULL;
}

static status choose(string_table *out, json_object *states, const char *const *names, size_t count,
                     error *err)
{
    for (size_t i = 0; i < count; i++) {
        json_object *state;
        status result = source_states_find(&state, states, names[i], err);

        if (result != STATUS_OK)
            return result;
        if (!has_query(state))
            return error_set(
                err, STATUS_INVALID,
                "the source %s has no `query`, so there is no database to compare it with",
                names[i]);
        (void)string_table_add(out, slice_of(names[i]));
    }
    json_object_object_foreach (states, name, state) {
        if (count == 0 && has_query(state))
            (void)string_table_add(out, slice_of(name));
    }
    if (string_table_count(out) > 0)
        return STATUS_OK;
    return error_set(err, STATUS_NOT_FOUND,
                     "no source has a `query` to reconcile with; add one with `aisle apply`");
}

static json_object *reconcile_one(const catalog_address *address, const char *source,
                                  reconcile_options options)
{
    json_object *report = NULL;
    live_run *run;
    error err;
    status result = live_run_open(
        &run, &(live_options){*address, .source = source, .warn = options.warn}, &err);

    /* A failure here may be this process's own, so it is not kept as the source's. */
    if (result == STATUS_OK &&
        (result = reconcile_source(&report, run, options, &err)) == STATUS_OK &&
        !options.is_dry_run)
        result = reconcile_record(run, report, NULL, &err);
    if (report == NULL) {
        report = json_object_new_object();
        json_set_string(report, "source", source);
        json_set_time(report, "at", clock_now());
    }
    if (result != STATUS_OK) {
        json_set_string(report, "status", "failed");
        json_set_string(report, "error", err.message);
    }
    live_run_close(run);
    return report;
}

status reconcile_run(json_object **report, const catalog_address *address, const char *const *names,
                     size_t count, reconcile_options options, error *err)
{
    json_object *states = NULL;
    string_table chosen = {0};
    catalog *target;
    status result;

    *report = NULL;
    if ((result = catalog_open(&target, address->data_folder, slice_of(address->name),
                               CATALOG_EXISTING, err)) == STATUS_OK &&
        (result = source_states_load(&states, target, 0, err)) == STATUS_OK &&
        (result = choose(&chosen, states, names, count, err)) == STATUS_OK) {
        *report = json_object_new_object();

        json_object *sources = json_add_array(*report, "sources");

        for (size_t i = 0; i < string_table_count(&chosen); i++) {
            char *name = string_format("%.*s", SLICE_ARGUMENTS(string_table_get(&chosen, i)));

            json_object_array_add(sources, reconcile_one(address, name, options));
            free(name);
        }
    }
    string_table_free(&chosen);
    json_object_put(states);
    catalog_close(target);
    return result;
}
