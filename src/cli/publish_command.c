#include "cli/command.h"
#include "cli/output.h"
#include "cli/progress_bar.h"
#include "jobs/publish_now.h"
#include "publishing/slices.h"
#include "release/schema_config.h"

static status no_cluster(const invocation *call, error *err)
{
    return error_set(err, STATUS_INVALID,
                     "the catalog %s names no cluster; set catalog.engine with `aisle apply`",
                     call->address.name);
}

static status finish_slices(build_report *out, const build_order *order, error *err)
{
    folder_lock lock;
    status result = publishing_lock(&lock, order->target, LOCK_EXCLUSIVE, err);

    if (result == STATUS_OK)
        result = slices_finish(out, order, err);
    folder_lock_release(&lock);
    return result;
}

/* With no slice, it finishes them. */
static status run_in_slices(json_object **out, const invocation *call, const char *slice_text,
                            const progress *reporter, error *err)
{
    build_order order = {.starts_afresh = invocation_is_on(call, "full"),
                         .takes_over = invocation_is_on(call, "take_over"),
                         .reporter = reporter};
    build_report report = {0};
    build_slice part = {0};
    status result =
        slice_text != NULL ? build_slice_parse(&part, slice_of(slice_text), err) : STATUS_OK;

    if (result == STATUS_OK)
        result =
            catalog_open(&order.target, call->address.data_folder, slice_of(call->address.name),
                         slice_text != NULL ? CATALOG_READ : CATALOG_EXISTING, err);
    if (result == STATUS_OK)
        result = cluster_open_configured(&order.destination, order.target, err);
    if (result == STATUS_OK && order.destination == NULL)
        result = no_cluster(call, err);
    if (result == STATUS_OK)
        result = slice_text != NULL ? slices_fill(&report, &order, part, err)
                                    : finish_slices(&report, &order, err);
    *out = result == STATUS_OK ? build_report_json(&report) : NULL;
    if (result == STATUS_OK && slice_text != NULL && !report.was_published)
        json_set_string(*out, "action", "sliced");
    view_release(report.published);
    cluster_release(order.destination);
    catalog_close(order.target);
    return result;
}

static status run_whole(json_object **out, const invocation *call, const progress *reporter,
                        error *err)
{
    const publish_wishes wishes = {.verifies = true,
                                   .may_build = true,
                                   .starts_afresh = invocation_is_on(call, "full"),
                                   .takes_over = invocation_is_on(call, "take_over")};

    return publish_now(out, &call->address, wishes, reporter, err);
}

/* Servers and replicas learn of the slices' index as they do of any other. */
static status announce(const invocation *call, const progress *reporter, error *err)
{
    json_object *report;
    status result =
        publish_now(&report, &call->address, (publish_wishes){.verifies = true}, reporter, err);

    json_object_put(report);
    return result;
}

static void write_outcome(buffer *page, json_object *report, item_noun noun)
{
    slice action = json_slice(json_member(report, "action"));
    const char *index = json_member_string(report, "index");

    if (slice_is(action, "none")) {
        buffer_printf(page, "Nothing to send: the index %s is live.\n", index);
        return;
    }
    buffer_append_string(page, "Sent ");
    count_write(page, json_member_integer(report, "written"), noun.group);
    if (slice_is(action, "sliced")) {
        buffer_printf(page,
                      " to the index %s. Once every slice is done, run `aisle publish --finish`.\n",
                      index);
        return;
    }
    buffer_printf(page, ". The index %s is live, with ", index);
    count_write(page, json_member_integer(report, "offers"), noun.one);
    buffer_append_string(page, ".\n");
}

static exit_status run_publish(const invocation *call)
{
    const char *slice_text = json_member_string(call->flags, "slice");
    bool finishes = invocation_is_on(call, "finish");
    json_object *report = NULL;
    progress_bar bar;
    buffer page = {0};
    error err;

    if (slice_text != NULL && finishes)
        return command_fail(
            error_set(&err, STATUS_INVALID, "run --finish by itself, once every slice is done"),
            &err);
    progress_bar_start(&bar);

    status result = slice_text != NULL || finishes
                        ? run_in_slices(&report, call, slice_text, &bar.listener, &err)
                        : run_whole(&report, call, &bar.listener, &err);

    if (result == STATUS_OK && finishes)
        result = announce(call, &bar.listener, &err);
    progress_bar_finish(&bar);
    if (result == STATUS_OK && report == NULL)
        result = no_cluster(call, &err);
    if (result == STATUS_OK)
        write_outcome(&page, report, schema_config_noun(&call->address));
    return command_finish(call, result, report, &page, &err);
}

static const flag flags[] = {
    {"full", FLAG_SWITCH, NULL, "Make a new index, whatever the cluster has."},
    {"slice", FLAG_VALUE, "I/N", "Fill one of N parts of a new index, with I from 1 to N."},
    {"finish", FLAG_SWITCH, NULL, "Verify the index that the slices filled, and put it live."},
    {"take_over", FLAG_SWITCH, NULL, "Move the alias even from another data folder's index."},
    {0},
};

const command publish_command = {
    .name = "publish",
    .summary = "Bring the catalog's OpenSearch or Elasticsearch cluster up to date.",
    .description =
        "It sends what the cluster lacks, in place or as a new index that then takes the "
        "alias. After a failure, run it again: it carries on where it stopped.",
    .flags = flags,
    .examples = (const char *const[]){"publish", "publish --slice 2/8", "publish --finish", NULL},
    .run = run_publish,
};
