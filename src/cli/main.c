#include "cli/arguments.h"
#include "cli/audit_trail.h"
#include "cli/cluster_update.h"
#include "cli/help.h"
#include "cli/output.h"
#include "release/index_mend.h"
#include "release/schema_config.h"

static bool is_on(const invocation *call, const char *global)
{
    return json_object_get_boolean(json_member(call->globals, global));
}

static bool is_only_for_offers(const command *given)
{
    return given == &prices_command || given == &explain_command || given == &pricing_command ||
           given == &rates_command || given == &fixed_prices_command || given == &jobs_command ||
           given == &categories_command;
}

/* Those that make a release rebuild a damaged index in it, and `verify` is there to name it. */
static bool needs_sound_index(const command *given)
{
    static const command *const readers[] = {
        &search_command,  &suggest_command,  &categories_command, &aggregate_command,
        &export_command,  &write_command,    &status_command,     &review_command,
        &events_command,  &publish_command,  &reconcile_command,  &prices_command,
        &explain_command, &jobs_command,     &pricing_command,    &fixed_prices_command,
        &pages_command,   &evaluate_command, &popularity_command, &dead_letters_command,
    };

    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (readers[i] == given)
            return true;
    }
    return false;
}

static exit_status dispatch(invocation *call)
{
    if (is_on(call, "version")) {
        output_write(SLICE("aisle " AISLE_VERSION "\n"));
        return EXIT_DONE;
    }
    if (is_on(call, "help")) {
        help_print(call->command);
        return EXIT_DONE;
    }
    if (call->command == NULL) {
        help_print(NULL);
        output_complain("no command was given; `aisle demo` is a good first one");
        return EXIT_WRONG_USAGE;
    }
    if (is_only_for_offers(call->command) && schema_config_holds_records(&call->address)) {
        output_complain(arena_printf(
            &call->pool,
            "%s is for offers, and the catalog %s holds records; name another with --catalog",
            call->command->name, call->address.name));
        return EXIT_WRONG_USAGE;
    }
    if (needs_sound_index(call->command))
        index_mend(&(index_mender){.log = output_complain}, &call->address);

    exit_status outcome = cluster_update_after(call, call->command->run(call));

    audit_trail_record(call, outcome);
    return outcome;
}

int main(int count, char **arguments)
{
    invocation call;
    error err;

    output_prepare();

    status parsed = arguments_parse(&call, count, arguments, &err);
    exit_status outcome = parsed == STATUS_OK ? dispatch(&call) : command_fail(parsed, &err);

    invocation_free(&call);
    return (int)(output_finish() ? outcome : EXIT_FAILED);
}
