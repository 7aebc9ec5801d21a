#include "base/secrets.h"
#include "release/source_config.h"
#include "release/source_state.h"
#include "sync/live_parts.h"

#include <inttypes.h>
#include <stdio.h>

enum { IDENTITY_NAME_LENGTH = 17 };

static status read_stored(live_run *run, error *err)
{
    json_object *states;
    json_object *state;
    json_object *row = NULL;
    status result = source_states_load(&states, run->target, 0, err);

    if (result == STATUS_OK &&
        (result = source_states_find(&state, states, run->source, err)) == STATUS_OK) {
        run->stored = json_object_get(json_member(state, "settings"));
        result = database_select_one(
            &row, run->target->db,
            SQL_WITH("SELECT value FROM checkpoints WHERE source = ?", sql_string(run->source)),
            err);
    }
    run->checkpoint = json_object_get(json_member(row, "value"));
    json_object_put(row);
    json_object_put(states);
    return result;
}

static status read_retired(live_run *run, error *err)
{
    json_object *row;
    status result = database_select_one(
        &row, run->target->db,
        SQL_WITH("SELECT * FROM retirements WHERE source = ?", sql_string(run->source)), err);

    if (result == STATUS_OK && row == NULL)
        return error_set(err, STATUS_NOT_FOUND, "nothing is held for the source %s", run->source);
    run->stored = json_object_get(json_member(row, "settings"));
    run->checkpoint = json_object_get(json_member(row, "checkpoint"));
    json_object_put(row);
    return result;
}

/* The catalog's folder has a random name, which stays when the data folder is moved. */
static void make_identity(live_run *run)
{
    char *whole = string_format("%s/%s", strrchr(run->target->folder, '/'), run->source);

    (void)snprintf(run->identity, sizeof run->identity, "aisle_%.*s_%016" PRIx64,
                   IDENTITY_NAME_LENGTH, run->source, slice_hash(slice_of(whole)));
    for (char *dash = run->identity; (dash = strchr(dash, '-')) != NULL;)
        *dash = '_';
    free(whole);
}

static status prepare(live_run *run, error *err)
{
    status result;

    if (!source_config_is_live(run->stored))
        return error_set(err, STATUS_INVALID,
                         "the source %s is not a live one, since it has no `type`", run->source);
    if ((result = connector_find(&run->kind, json_slice(json_member(run->stored, "type")), err)) !=
            STATUS_OK ||
        (result = source_config_expand(&run->settings, run->stored, err)) != STATUS_OK)
        return result;
    make_identity(run);
    run->limits = live_limits_read(run->settings);
    run->record_settings = source_config_for_records(run->settings);
    return record_reader_open(
        &run->reader,
        &(record_options){.source = slice_of(run->source), .settings = run->record_settings}, err);
}

status live_run_open(live_run **out, const live_options *options, error *err)
{
    const catalog_address *address = &options->address;
    live_run *run = NEW(live_run);
    status result = catalog_open(&run->target, address->data_folder, slice_of(address->name),
                                 CATALOG_EXISTING, err);

    run->source = memory_copy_string(options->source);
    run->data_folder = memory_copy_string(address->data_folder);
    run->signals = options->signals != NULL ? options->signals : &run->own_signals;
    run->writers = options->writers;
    if (result == STATUS_OK)
        result = options->is_retiring ? read_retired(run, err) : read_stored(run, err);
    if (result == STATUS_OK)
        result = prepare(run, err);
    if (result == STATUS_OK && run->writers == NULL &&
        (result = search_service_open(&run->own_service, address->data_folder, err)) == STATUS_OK)
        run->writers = change_writers_new(run->own_service, address->data_folder, options->warn);
    *out = result == STATUS_OK ? run : NULL;
    if (result != STATUS_OK)
        live_run_close(run);
    return result;
}

status live_run_open_twin(live_run **out, const live_run *run, error *err)
{
    const live_options options = {{run->data_folder, run->target->name},
                                  run->source,
                                  .writers = run->writers,
                                  .signals = run->signals};

    return live_run_open(out, &options, err);
}

void live_run_abandon(live_run *run)
{
    atomic_store(&run->is_abandoned, true);
}

void live_run_count_failure(live_run *run)
{
    atomic_fetch_add(&run->signals->failures, 1);
}

json_object *live_run_stored_settings(const live_run *run)
{
    return run->stored;
}

void live_run_close(live_run *run)
{
    if (run == NULL)
        return;
    if (run->own_service != NULL) {
        change_writers_free(run->writers);
        search_service_close(run->own_service);
    }
    record_reader_free(run->reader);
    json_object_put(run->stored);
    json_object_put(run->settings);
    json_object_put(run->record_settings);
    json_object_put(run->checkpoint);
    free(run->changes.items);
    free(run->letters.items);
    free(run->settled.items);
    arena_free(&run->pool);
    catalog_close(run->target);
    free(run->source);
    free(run->data_folder);
    free(run);
}

const connector *live_run_connector(const live_run *run)
{
    return run->kind;
}

catalog *live_run_catalog(const live_run *run)
{
    return run->target;
}

void live_run_hide_secrets(const live_run *run, error *err)
{
    secrets_hide(err, run->stored, run->settings);
}
