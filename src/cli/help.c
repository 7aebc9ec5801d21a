#include "cli/help.h"

#include "cli/output.h"
#include "cli/terminal.h"

#include <unistd.h>

enum { WIDEST_PAGE = 100, COMMAND_INDENT = 12, FLAG_INDENT = 26, GAP = 2 };

static void write_paragraph(buffer *out, const char *text, size_t indent)
{
    size_t columns = terminal_columns(STDOUT_FILENO);

    terminal_append_wrapped(out, slice_of(text), indent,
                            columns > 0 && columns < WIDEST_PAGE ? columns : WIDEST_PAGE);
}

static void write_entry(buffer *out, const char *term, const char *meaning, size_t indent)
{
    size_t used = GAP + strlen(term);

    terminal_append_spaces(out, GAP);
    buffer_append_string(out, term);
    if (used + GAP > indent) {
        buffer_append_byte(out, '\n');
        used = 0;
    }
    terminal_append_spaces(out, indent - used);
    write_paragraph(out, meaning, indent);
}

static void write_flags(buffer *out, const char *heading, const flag *flags, arena *pool)
{
    if (flags->name != NULL)
        buffer_printf(out, "\n%s:\n", heading);
    for (; flags->name != NULL; flags++) {
        const char *term = flag_spelling(flags->name, pool);

        if (flags->placeholder != NULL)
            term = arena_printf(pool, "%s %s", term, flags->placeholder);
        write_entry(out, term, flags->help, FLAG_INDENT);
    }
}

static void write_examples(buffer *out, const char *const *examples)
{
    buffer_append_string(out, "\nExamples:\n");
    for (; *examples != NULL; examples++)
        buffer_printf(out, "  aisle %s\n", *examples);
}

static void write_overview(buffer *out, arena *pool)
{
    static const char *const examples[] = {
        "demo",
        "import feed.csv --currency EUR",
        "search running shoes --facets brand,price",
        "serve",
        "import --help",
        NULL,
    };

    write_paragraph(out, "Aisle turns product feeds into a faceted search API.", 0);
    buffer_append_string(out, "\nUsage: aisle [--data DIR] [--catalog NAME] [--json] COMMAND\n"
                              "\nCommands:\n");
    for (size_t i = 0; commands[i] != NULL; i++)
        write_entry(out, commands[i]->name, commands[i]->summary, COMMAND_INDENT);
    write_flags(out, "Global options, before or after the command", global_flags, pool);
    write_examples(out, examples);
    buffer_append_string(out,
                         "\nExit status: 0 done, 1 failed, 2 wrong usage, 3 held for review.\n");
}

static void write_command_help(buffer *out, const command *described, arena *pool)
{
    buffer_printf(out, "Usage: aisle %s [OPTION]...", described->name);
    if (described->operands != NULL)
        buffer_printf(out, " %s", described->operands);
    buffer_append_string(out, "\n\n");
    write_paragraph(out, arena_printf(pool, "%s %s", described->summary, described->description),
                    0);
    write_flags(out, "Options", command_flags(described, pool), pool);
    write_flags(out, "Global options", global_flags, pool);
    write_examples(out, described->examples);
}

void help_print(const command *described)
{
    buffer page = {0};
    arena pool = {0};

    if (described != NULL)
        write_command_help(&page, described, &pool);
    else
        write_overview(&page, &pool);
    output_send(&page);
    arena_free(&pool);
}

static exit_status run_help(const invocation *call)
{
    const command *described = NULL;
    error err;

    if (call->operands.count > 0 &&
        command_find(&described, call->operands.items[0], &err) != STATUS_OK)
        return command_fail(STATUS_INVALID, &err);
    help_print(described);
    return EXIT_DONE;
}

const command help_command = {
    .name = "help",
    .operands = "[COMMAND]",
    .summary = "Show a command's options, with examples.",
    .description = "Without a command, list the commands.",
    .examples = (const char *const[]){"help", "help search", NULL},
    .run = run_help,
};
