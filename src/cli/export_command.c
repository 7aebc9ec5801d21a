#include "base/clock.h"
#include "cli/command.h"
#include "cli/output.h"
#include "release/pricing_warnings.h"
#include "search/export.h"

static exit_status run_export(const invocation *call)
{
    const export_options options = {json_member_string(call->flags, "format"), output_take, NULL};
    const char *channel = json_member_string(call->flags, "channel");
    const char *location = json_member_string(call->flags, "location");
    const read_request request = {
        .catalog = slice_of(call->address.name),
        .parameters = json_object_new_object(),
        .sees_private = true,
        .now = clock_now(),
    };
    search_service *service = NULL;
    error err;
    status result = search_service_open(&service, call->address.data_folder, &err);

    if (channel != NULL)
        json_set_string(request.parameters, "channel", channel);
    if (location != NULL)
        json_set_string(request.parameters, "location", location);
    if (result == STATUS_OK) {
        result = export_run(service, &request, &options, &err);
        search_service_close(service);
    }
    if (result == STATUS_OK && channel != NULL) {
        json_object *warnings = json_object_new_array();

        pricing_warn(
            warnings, &call->address,
            &(warning_options){.at = moment_make(request.now, MOMENT_INSTANT), .channel = channel});
        output_warnings(warnings);
        json_object_put(warnings);
    }
    json_object_put(request.parameters);
    /* output_finish tells a full disk from a reader that has had enough. */
    return result == STATUS_OK || output_has_failed() ? EXIT_DONE : command_fail(result, &err);
}

static const flag flags[] = {
    {"format", FLAG_VALUE, "jsonl|csv|google-xml", "Default: jsonl."},
    {"channel", FLAG_VALUE, "NAME", "The offers as sold on a channel, instead of as imported."},
    {"location", FLAG_VALUE, "STORE", "With the stock and availability of one store."},
    {0},
};

static const char *const examples[] = {
    "export > offers.jsonl",
    "export --format csv > offers.csv",
    "export --format google-xml --channel default > feed.xml",
    NULL,
};

const command export_command = {
    .name = "export",
    .summary = "Write every offer as JSON Lines, CSV or Google Merchant XML.",
    .description = "Offers are ordered by source and id. Private attributes, such as costs, are "
                   "included.",
    .flags = flags,
    .examples = examples,
    .run = run_export,
};
