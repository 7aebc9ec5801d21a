#include "cli/command.h"
#include "cli/output.h"
#include "cli/table.h"
#include "sync/letter_review.h"

static void write_list(buffer *out, json_object *report)
{
    static const table_member members[] = {
        {"number", "Number", COLUMN_RIGHT},
        {"place", "Place", COLUMN_CUT},
        {"reason", "Reason", COLUMN_CUT},
        {"failed_at", "Failed", COLUMN_OPTIONAL},
        {0},
    };
    json_object *letters = json_member(report, "dead_letters");

    if (json_length(letters) > 0) {
        table_write_objects(out, members, letters);
        buffer_append_byte(out, '\n');
    }
    count_write(out, json_member_integer(report, "total"), "dead letter");
    if (json_member_integer(report, "dropped") > 0)
        buffer_printf(out, ", and %s dropped for want of room",
                      count_format(json_member_integer(report, "dropped")).digits);
    if (json_member(report, "next") != NULL)
        buffer_printf(out, "; --after %s lists the next", json_member_string(report, "next"));
    buffer_append_string(out, ".\n");
}

static status read_choice(letter_choice *out, const invocation *call, error *err)
{
    status result;

    *out = (letter_choice){call->address, call->operands.items[1], .limit = LETTERS_DEFAULT_LIMIT};
    if ((result = invocation_integer(&out->after, call, "after", 0, INT64_MAX, err)) == STATUS_OK &&
        (result = invocation_integer(&out->limit, call, "limit", 0, LETTERS_MOST_LIMIT, err)) ==
            STATUS_OK &&
        call->operands.count > 2)
        result = letter_number_parse(&out->number, slice_of(call->operands.items[2]), err);
    return result;
}

static status misused(error *err)
{
    return error_set(err, STATUS_INVALID,
                     "use `dead-letters list SOURCE`, `show SOURCE NUMBER`, or `replay` or "
                     "`discard` with a SOURCE and either a NUMBER or --all");
}

static status act(json_object **report, buffer *page, const invocation *call, error *err)
{
    size_t operands = invocation_is_on(call, "all") ? 1 : 2;
    letter_choice choice;
    status result = call->operands.count >= 2 ? read_choice(&choice, call, err) : misused(err);

    if (result != STATUS_OK)
        return result;
    if (invocation_is_action(call, "list", 1)) {
        result = letters_list(report, &choice, err);
        write_list(page, *report);
    } else if (invocation_is_action(call, "show", 2)) {
        result = letters_show(report, &choice, err);
        buffer_append(page, json_slice(json_member(*report, "message")));
        buffer_append_byte(page, '\n');
    } else if (invocation_is_action(call, "replay", operands)) {
        result = letters_replay(report, &choice, NULL, output_complain, err);
        buffer_printf(page, "%s replayed, %s failed again.\n",
                      count_format(json_member_integer(*report, "replayed")).digits,
                      count_format(json_member_integer(*report, "failed")).digits);
    } else if (invocation_is_action(call, "discard", operands)) {
        result = letters_discard(report, &choice, err);
        count_write(page, json_member_integer(*report, "discarded"), "dead letter");
        buffer_append_string(page, " discarded.\n");
    } else {
        result = misused(err);
    }
    return result;
}

static exit_status run_dead_letters(const invocation *call)
{
    json_object *report = NULL;
    buffer page = {0};
    error err;
    status result = act(&report, &page, call, &err);
    bool some_failed = json_member_integer(report, "failed") > 0;
    exit_status verdict = command_finish(call, result, report, &page, &err);

    return some_failed ? EXIT_FAILED : verdict;
}

static const flag flags[] = {
    {"all", FLAG_SWITCH, NULL, "Replay or discard all of the source's."},
    {"after", FLAG_VALUE, "NUMBER", "List those after this one."},
    {"limit", FLAG_VALUE, "N", "How many to list. Default: 100."},
    {0},
};

static const char *const examples[] = {
    "dead-letters list shop",
    "dead-letters show shop 12",
    "dead-letters replay shop --all",
    "dead-letters discard shop 12",
    NULL,
};

const command dead_letters_command = {
    .name = "dead-letters",
    .operands = "list|show|replay|discard SOURCE [NUMBER]",
    .summary = "Look after what a live source could not read.",
    .description = "A message or row that cannot become an offer is set aside, and the source goes "
                   "on. `replay` reads it again with the settings of today.",
    .flags = flags,
    .examples = examples,
    .run = run_dead_letters,
};
