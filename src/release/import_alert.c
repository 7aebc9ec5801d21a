/* Tells the catalog's webhook of the sources that need a person. */
#include "base/json_members.h"
#include "release/alert.h"
#include "release/import_job.h"

/* A held source whose feed has not changed was told of before. */
static json_object *troubled_sources(json_object *report, const import_job *job)
{
    json_object *described = json_member(report, "sources");
    json_object *known = json_object_new_object();
    json_object *troubled = json_object_new_array();

    for (size_t i = 0; i < job->sources.count; i++) {
        const import_source *source = job->sources.items[i];

        if (import_is_failed_upload(job, source))
            json_set_boolean(known, source->name, true);
        if (source->outcome == OUTCOME_HELD &&
            (!source->is_new_snapshot ||
             slice_is(json_slice(json_member(source->state, "held_digest")),
                      source->digest.digits)))
            json_set_boolean(known, source->name, true);
    }
    for (size_t i = 0; i < json_length(described); i++) {
        json_object *source = json_object_array_get_idx(described, i);
        slice outcome = json_slice(json_member(source, "status"));

        if (slice_is(outcome, "expired") || json_member(source, "expired") != NULL ||
            ((slice_is(outcome, "held") || slice_is(outcome, "failed")) &&
             json_member(known, json_member_string(source, "source")) == NULL))
            json_object_array_add(troubled, json_object_get(source));
    }
    json_object_put(known);
    return troubled;
}

static status post(json_object *troubled, json_object *report, const import_job *job, error *err)
{
    json_object *data = json_object_new_object();

    json_share_member(data, report, "release");
    json_object_object_add(data, "sources", json_object_get(troubled));
    return alert_post(job->target, "sources.attention", data, job->options->cancelled, err);
}

void import_alert(json_object *report, const import_job *job)
{
    json_object *troubled = troubled_sources(report, job);
    error err;

    if (!job->options->is_dry_run && json_length(troubled) > 0 &&
        post(troubled, report, job, &err) != STATUS_OK)
        json_set_string(report, "webhook_error", err.message);
    json_object_put(troubled);
}
