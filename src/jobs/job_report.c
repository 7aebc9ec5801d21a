#include "jobs/job_report.h"

#include "base/json_members.h"
#include "base/variables.h"
#include "base/webhook.h"
#include "release/catalog_config.h"

#include <inttypes.h>

enum { ALERT_RETRIES = 2 };

/* A failure that a job has got over is counted, and no longer shown. */
#define JOB_QUERY(condition)                                                                       \
    "SELECT id, kind, state, detail, created_at, finished_at, webhook_error,"                      \
    " sum(total) AS total, sum(done) AS done, sum(all_failures) AS failures,"                      \
    " min(retry_at_ms) FILTER (WHERE failures > 0) / 1000 AS retry_at,"                            \
    " (SELECT error FROM tasks WHERE job = id AND failures > 0"                                    \
    "  ORDER BY retry_at_ms DESC LIMIT 1) AS error"                                                \
    " FROM jobs JOIN tasks ON job = id WHERE " condition " GROUP BY id ORDER BY id DESC"

static json_object *describe(json_object *row)
{
    json_object *report = json_object_new_object();
    json_object *detail = json_member(row, "detail");
    bool is_retrying = slice_is(json_slice(json_member(row, "state")), "running") &&
                       json_member(row, "error") != NULL;

    json_share_member(report, row, "id");
    json_share_member(report, row, "kind");
    json_set_string(report, "state", is_retrying ? "retrying" : json_member_string(row, "state"));
    json_object_object_foreach (detail, name, value)
        json_object_object_add(report, name, json_object_get(value));
    json_share_member(report, row, "total");
    json_share_member(report, row, "done");
    json_share_member(report, row, "failures");
    json_share_member(report, row, "error");
    json_set_time(report, "retry_at", is_retrying ? json_member_integer(row, "retry_at") : 0);
    json_set_time(report, "created_at", json_member_integer(row, "created_at"));
    json_set_time(report, "finished_at", json_member_integer(row, "finished_at"));
    json_share_member(report, row, "webhook_error");
    return report;
}

static status select_jobs(json_object **out, database *db, sql query, error *err)
{
    json_object *rows = NULL;
    status result = db != NULL ? database_select(&rows, db, query, err) : STATUS_OK;

    *out = json_object_new_array();
    for (size_t i = 0; i < json_length(rows); i++)
        json_object_array_add(*out, describe(json_object_array_get_idx(rows, i)));
    json_object_put(rows);
    return result;
}

status job_report_list(json_object **out, database *db, int64_t limit, error *err)
{
    return select_jobs(
        out, db,
        SQL_WITH(JOB_QUERY("id IN (SELECT id FROM jobs WHERE state = 'running' UNION"
                           " SELECT id FROM (SELECT id FROM jobs ORDER BY id DESC LIMIT ?))"),
                 sql_integer(limit)),
        err);
}

status job_report_one(json_object **out, database *db, int64_t id, error *err)
{
    json_object *found;
    json_object *tasks = NULL;
    status result = select_jobs(&found, db, SQL_WITH(JOB_QUERY("id = ?"), sql_integer(id)), err);

    *out = json_object_get(json_object_array_get_idx(found, 0));
    json_object_put(found);
    if (result != STATUS_OK)
        return result;
    if (*out == NULL)
        return error_set(err, STATUS_NOT_FOUND,
                         "there is no job %" PRId64 "; `aisle jobs` lists the latest", id);
    result = database_select(&tasks, db,
                             SQL_WITH("SELECT number, total, done, all_failures AS failures,"
                                      " error AS last_error FROM tasks WHERE job = ? ORDER BY 1",
                                      sql_integer(id)),
                             err);
    json_object_object_add(*out, "tasks", tasks);
    return result;
}

status job_alerts_are_owed(bool *out, database *db, error *err)
{
    json_object *row;
    status result =
        database_select_one(&row, db, SQL("SELECT id FROM jobs WHERE owes_alert LIMIT 1"), err);

    *out = row != NULL;
    json_object_put(row);
    return result;
}

static status post(json_object *finished, const char *catalog_name, const catalog_config *config,
                   const atomic_bool *cancelled, error *err)
{
    json_object *event = json_object_new_object();
    webhook receiver = {.patience = {.retries = ALERT_RETRIES, .cancelled = cancelled}};
    buffer text = {0};
    arena pool = {0};
    status result;

    json_set_string(event, "type", "job.finished");
    json_set_string(event, "timestamp", json_member_string(finished, "finished_at"));

    json_object *data = json_add_object(event, "data");

    json_set_string(data, "catalog", catalog_name);
    json_object_object_add(data, "job", json_object_get(finished));
    json_write_tree(&text, event);

    /* The same after a crash, so that the receiver can drop the repeat. */
    const char *id = arena_printf(&pool, "msg_%016" PRIx64, slice_hash(buffer_slice(&text)));

    if ((result = variables_expand(&receiver.url, config->webhook_url, &pool, err)) == STATUS_OK &&
        (result = variables_expand(&receiver.secret, config->webhook_secret, &pool, err)) ==
            STATUS_OK)
        result = webhook_post(&receiver, NULL, id, buffer_slice(&text), err);
    json_object_put(event);
    buffer_free(&text);
    arena_free(&pool);
    return result;
}

status job_alerts_send(catalog *owner, database *db, const atomic_bool *cancelled, error *err)
{
    json_object *owed = NULL;
    catalog_config config;
    arena pool = {0};
    status result = catalog_config_read(&config, owner, &pool, err);

    if (result == STATUS_OK)
        result = select_jobs(&owed, db, SQL(JOB_QUERY("owes_alert")), err);
    for (size_t i = json_length(owed); result == STATUS_OK && i-- > 0;) {
        json_object *finished = json_object_array_get_idx(owed, i);
        error failure;
        bool has_failed = config.webhook_url != NULL &&
                          post(finished, owner->name, &config, cancelled, &failure) != STATUS_OK;

        if (has_failed && atomic_load(cancelled))
            break;
        result = database_execute(
            db,
            SQL_WITH("UPDATE jobs SET owes_alert = 0, webhook_error = ? WHERE id = ?",
                     sql_string(has_failed ? failure.message : NULL),
                     sql_integer(json_member_integer(finished, "id"))),
            err);
    }
    json_object_put(owed);
    arena_free(&pool);
    return result;
}
