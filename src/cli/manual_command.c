/* The man page, made from the tables of command.h. */
#include "cli/command.h"
#include "cli/output.h"
#include "cli/service_user.h"

typedef struct definition {
    const char *term;
    const char *meaning;
} definition;

static const definition exit_statuses[] = {
    {"0", "Done."},
    {"1", "Failed."},
    {"2", "Wrong usage."},
    {"3", "A source or a rate is held for review."},
    {0},
};

static const definition variables[] = {
    {"AISLE_DATA", "The data folder, unless --data names one."},
    {"TMPDIR", "Where the demo and a replica keep their temporary files."},
    {0},
};

static const definition files[] = {
    {DEFAULT_DATA_FOLDER, "The default data folder."},
    {SERVICE_DATA_FOLDER, "The data folder of aisle.service, and the default one of its user. Work "
                          "on it with `sudo -u aisle aisle COMMAND`."},
    {"/etc/default/aisle", "The service's options and variables."},
    {"/usr/share/doc/aisle", "The whole manual, which starts at README.md."},
    {0},
};

/* Left alone, roff would take a leading dot for a request, and would set dashes and
 * quotes as characters that cannot be pasted into a shell. */
static void write_escaped(buffer *out, const char *text)
{
    static const char special[] = "\\-'`\"^~\n";
    static const char *const escapes[] = {"\\e",   "\\-",   "\\(aq", "\\(ga",
                                          "\\(dq", "\\(ha", "\\(ti", " "};

    if (text[0] == '.')
        buffer_append_string(out, "\\&");
    for (; *text != '\0'; text++) {
        const char *found = strchr(special, *text);

        if (found != NULL)
            buffer_append_string(out, escapes[found - special]);
        else
            buffer_append_byte(out, *text);
    }
}

static void write_text(buffer *out, const char *text)
{
    write_escaped(out, text);
    buffer_append_byte(out, '\n');
}

static void write_after(buffer *out, const char *request, const char *text)
{
    buffer_append_string(out, request);
    write_text(out, text);
}

static void write_definitions(buffer *out, const char *heading, const definition *entries)
{
    write_after(out, ".SH ", heading);
    for (; entries->term != NULL; entries++) {
        write_after(out, ".TP\n.B ", entries->term);
        write_text(out, entries->meaning);
    }
}

static void write_flags(buffer *out, const flag *flags, arena *pool)
{
    for (; flags->name != NULL; flags++) {
        buffer_append_string(out, ".TP\n\\fB");
        write_escaped(out, flag_spelling(flags->name, pool));
        if (flags->placeholder != NULL) {
            buffer_append_string(out, "\\fR \\fI");
            write_escaped(out, flags->placeholder);
        }
        buffer_append_string(out, "\\fR\n");
        write_text(out, flags->help);
    }
}

static void write_section(buffer *out, const command *described, arena *pool)
{
    const char *operands = described->operands != NULL ? described->operands : "";

    write_after(out, ".SS ", arena_printf(pool, "aisle %s %s", described->name, operands));
    write_text(out, arena_printf(pool, "%s %s", described->summary, described->description));
    write_flags(out, command_flags(described, pool), pool);
    buffer_append_string(out, ".PP\nExamples:\n.RS\n");
    for (const char *const *example = described->examples; *example != NULL; example++)
        write_after(out, ".br\naisle ", *example);
    buffer_append_string(out, ".RE\n");
}

static exit_status run_manual(const invocation *call)
{
    buffer page = {0};
    arena pool = {0};

    (void)call;
    buffer_append_string(&page, ".TH AISLE 1 \"\" \"aisle " AISLE_VERSION "\" \"User Commands\"\n"
                                ".nh\n.ad l\n"
                                ".SH NAME\naisle \\- turn product feeds into a faceted search API\n"
                                ".SH SYNOPSIS\n.B aisle\n");
    write_text(&page, "[--data DIR] [--catalog NAME] [--json] COMMAND [OPTION]...");
    write_after(&page, ".SH DESCRIPTION\n",
                "Aisle takes merchants' product feeds, checks them before release, and serves "
                "faceted search with exact counts and prices. Commands work beside each other and "
                "beside a server on the same data folder. `aisle demo` is a good first one.");
    write_after(&page, ".SH OPTIONS\n", "These go before or after any command.");
    write_flags(&page, global_flags, &pool);
    buffer_append_string(&page, ".SH COMMANDS\n");
    for (size_t i = 0; commands[i] != NULL; i++)
        write_section(&page, commands[i], &pool);
    write_definitions(&page, "EXIT STATUS", exit_statuses);
    write_definitions(&page, "ENVIRONMENT", variables);
    write_definitions(&page, "FILES", files);
    output_send(&page);
    arena_free(&pool);
    return EXIT_DONE;
}

const command manual_command = {
    .name = "manual",
    .summary = "Print the man page.",
    .description = "It is in roff, and has every command and option.",
    .examples = (const char *const[]){"manual | man -l -", NULL},
    .run = run_manual,
};
