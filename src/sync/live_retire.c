#include "sync/live_retire.h"

#include "release/live_state.h"
#include "store/pause.h"

status live_retire_forget(catalog *target, const char *source, error *err)
{
    live_state_forget(target, source);
    return database_execute(
        target->db, SQL_WITH("DELETE FROM retirements WHERE source = ?", sql_string(source)), err);
}

status live_retire(const live_options *options, error *err)
{
    live_options retiring = *options;
    live_run *run;

    retiring.is_retiring = true;

    status result = live_run_open(&run, &retiring, err);

    if (result != STATUS_OK)
        return result == STATUS_NOT_FOUND ? STATUS_OK : result;

    const connector *kind = live_run_connector(run);

    if (kind->retire != NULL && ((result = pause_check(live_run_catalog(run), err)) != STATUS_OK ||
                                 (result = kind->retire(run, err)) != STATUS_OK))
        live_run_hide_secrets(run, err);
    else
        result = live_retire_forget(live_run_catalog(run), options->source, err);
    live_run_close(run);
    return result;
}

static void retire_unless_followed(const catalog *target, const live_options *options,
                                   void (*warn)(const char *message))
{
    folder_lock lock = {0};
    error err;

    if (live_state_lock(&lock, target, options->source, &err) == STATUS_OK &&
        live_retire(options, &err) != STATUS_OK) {
        error_prefix(&err,
                     "the upstream of %s may still keep changes for it, and `aisle serve` "
                     "will try again to release them: ",
                     options->source);
        warn(err.message);
    }
    folder_lock_release(&lock);
}

void live_retire_all(const catalog_address *address, void (*warn)(const char *message))
{
    json_object *rows = NULL;
    catalog *target;
    error ignored;

    if (catalog_open(&target, address->data_folder, slice_of(address->name), CATALOG_EXISTING,
                     &ignored) == STATUS_OK)
        (void)database_select(&rows, target->db, SQL("SELECT source FROM retirements"), &ignored);
    for (size_t i = 0; i < json_length(rows); i++) {
        const char *source = json_member_string(json_object_array_get_idx(rows, i), "source");

        retire_unless_followed(target, &(live_options){*address, .source = source}, warn);
    }
    json_object_put(rows);
    catalog_close(target);
}
