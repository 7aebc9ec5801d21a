#include "cli/arguments.h"
#include "cli/audit_trail.h"
#include "cli/help.h"
#include "cli/output.h"

static bool is_on(const invocation *call, const char *global)
{
    return json_object_get_boolean(json_member(call->globals, global));
}

static exit_status dispatch(const invocation *call)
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

    exit_status outcome = call->command->run(call);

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
