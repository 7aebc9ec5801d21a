#include "backup/resumption.h"

#include "backup/backup.h"
#include "jobs/delivery_target.h"
#include "store/pause.h"

static status resend_all(const catalog *target, const delivery_targets *targets, error *err)
{
    database *jobs;
    status result = job_store_open(&jobs, target->folder, CATALOG_EXISTING, err);

    for (size_t i = 0; result == STATUS_OK && jobs != NULL && i < targets->list.count; i++)
        result = job_subject_restart(jobs, delivery_subject(&targets->list.items[i]), err);
    database_close(jobs);
    return result;
}

status resumption_prepare(bool *is_paused, const catalog_address *address, bool pauses, error *err)
{
    static const char select_upstream[] = "SELECT name FROM sources WHERE NOT is_retired AND "
                                          "json_extract(settings, '$.type') NOT NULL"
                                          " UNION ALL SELECT source FROM retirements LIMIT 1";
    delivery_targets targets = {0};
    json_object *upstream = NULL;
    catalog *target;
    status result =
        catalog_open(&target, address->data_folder, slice_of(address->name), CATALOG_EXISTING, err);

    if (result == STATUS_OK &&
        (result = delivery_targets_read(&targets, target, err)) == STATUS_OK &&
        (result = resend_all(target, &targets, err)) == STATUS_OK &&
        (result = database_execute(target->db, SQL("UPDATE sources SET loaded = NULL"), err)) ==
            STATUS_OK)
        result = database_select_one(&upstream, target->db, SQL(select_upstream), err);
    *is_paused = pauses && (upstream != NULL || targets.list.count > 0);
    if (result == STATUS_OK)
        result = pause_set(target, *is_paused, err);
    json_object_put(upstream);
    delivery_targets_free(&targets);
    catalog_close(target);
    return result;
}

static status resume_one(json_object *resumed, const char *data_folder, const char *name,
                         error *err)
{
    catalog *target;
    status result = catalog_open(&target, data_folder, slice_of(name), CATALOG_EXISTING, err);

    if (result == STATUS_OK && (result = pause_check(target, err)) == STATUS_CONFLICT) {
        result = pause_set(target, false, err);
        json_object_array_add(resumed, json_object_new_string(name));
    }
    catalog_close(target);
    return result;
}

static status resume_all(json_object *resumed, const char *data_folder, error *err)
{
    json_object *rows = NULL;
    database *control;
    status result = control_open(&control, data_folder, CATALOG_EXISTING, err);

    if (control != NULL)
        result = database_select(&rows, control, SQL("SELECT name FROM catalogs ORDER BY 1"), err);
    else if (result == STATUS_OK)
        result = data_folder_missing(data_folder, err);
    for (size_t i = 0; result == STATUS_OK && i < json_length(rows); i++)
        result = resume_one(resumed, data_folder,
                            json_member_string(json_object_array_get_idx(rows, i), "name"), err);
    json_object_put(rows);
    database_close(control);
    return result;
}

status resume_run(json_object **report, const char *data_folder, const char *catalog_name,
                  error *err)
{
    *report = json_object_new_object();

    json_object *resumed = json_add_array(*report, "resumed");
    status result = catalog_name != NULL ? resume_one(resumed, data_folder, catalog_name, err)
                                         : resume_all(resumed, data_folder, err);

    if (result != STATUS_OK) {
        json_object_put(*report);
        *report = NULL;
    }
    return result;
}
