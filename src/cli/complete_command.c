/* What may come next on a command line, by the tables of command.h. The scripts in
 * packaging/completions only pass the words in and the answer on. */
#include "cli/command.h"
#include "cli/output.h"

#include <ctype.h>

/* What the words before the cursor have settled. */
typedef struct line_so_far {
    const command *command;
    const flag *own_flags;
    const flag *awaiting_value;
    size_t operands;
    bool flags_ended;
    bool is_wrong;
} line_so_far;

typedef struct completion {
    slice typed;
    const char *paths; /* which of them the shell should add */
    buffer choices;
    arena pool;
} completion;

static const flag *find_flag(const line_so_far *line, const char *word)
{
    const flag *global = flag_find(global_flags, flag_name_in(word));

    return global != NULL ? global : flag_find(line->own_flags, flag_name_in(word));
}

static void read_word(line_so_far *line, const char *word, arena *pool)
{
    bool is_flag = !line->flags_ended && word[0] == '-' && word[1] != '\0';
    error ignored;

    if (line->awaiting_value != NULL) {
        line->awaiting_value = NULL;
    } else if (is_flag && strcmp(word, "--") == 0) {
        line->flags_ended = true;
    } else if (is_flag) {
        const flag *given = strchr(word, '=') == NULL ? find_flag(line, word) : NULL;

        if (given != NULL && given->kind != FLAG_SWITCH && given->kind != FLAG_BOOLEAN)
            line->awaiting_value = given;
    } else if (line->command != NULL) {
        line->operands++;
    } else if (command_find(&line->command, word, &ignored) == STATUS_OK) {
        line->own_flags = command_flags(line->command, pool);
    } else {
        line->is_wrong = true;
    }
}

static void offer(completion *self, slice choice, const char *meaning)
{
    if (!slice_starts_with(choice, self->typed))
        return;
    buffer_append(&self->choices, choice);
    if (meaning != NULL) {
        const char *stop = strstr(meaning, ". ");
        size_t sentence = stop != NULL ? (size_t)(stop + 1 - meaning) : strlen(meaning);

        buffer_append_byte(&self->choices, '\t');
        buffer_append_bytes(&self->choices, meaning, sentence);
    }
    buffer_append_byte(&self->choices, '\n');
}

static void offer_commands(completion *self)
{
    for (size_t i = 0; commands[i] != NULL; i++)
        offer(self, slice_of(commands[i]->name), commands[i]->summary);
}

static void offer_flags(completion *self, const flag *flags)
{
    for (; flags != NULL && flags->name != NULL; flags++)
        offer(self, slice_of(flag_spelling(flags->name, &self->pool)), flags->help);
}

/* In a usage such as `list | show SLUG`, the words in lower case stand for themselves. */
static void offer_literals(completion *self, const char *usage)
{
    while (*usage != '\0') {
        size_t length = strcspn(usage, " |[]");

        if (islower((unsigned char)*usage) &&
            strspn(usage, "abcdefghijklmnopqrstuvwxyz-") == length)
            offer(self, (slice){usage, length}, NULL);
        usage += length > 0 ? length : 1;
    }
}

static void offer_values(completion *self, const flag *option)
{
    if (option == NULL || option->placeholder == NULL)
        return;
    if (strcmp(option->placeholder, "FILE") == 0)
        self->paths = "files";
    else if (strcmp(option->placeholder, "DIR") == 0)
        self->paths = "folders";
    else if (strchr(option->placeholder, ':') == NULL)
        offer_literals(self, option->placeholder);
}

static void offer_operands(completion *self, const line_so_far *line)
{
    const char *usage = line->command->operands;
    bool starts_with_action = islower((unsigned char)usage[usage[0] == '[']);

    if (line->operands == 0 && line->command == &help_command)
        offer_commands(self);
    else if (line->operands == 0 && starts_with_action)
        offer_literals(self, usage);
    else if (strstr(usage, "FILE") != NULL || strstr(usage, ".csv") != NULL)
        self->paths = "files";
}

static void offer_next(completion *self, const line_so_far *line, const char *word)
{
    bool is_flag = !line->flags_ended && word[0] == '-';
    const char *equals = strchr(word, '=');

    self->typed = slice_of(word);
    if (line->awaiting_value != NULL) {
        offer_values(self, line->awaiting_value);
    } else if (is_flag && equals != NULL) {
        self->typed = slice_of(equals + 1);
        offer_values(self, find_flag(line, word));
    } else if (is_flag || (line->command != NULL && line->command->operands == NULL)) {
        offer_flags(self, line->own_flags);
        offer_flags(self, global_flags);
    } else if (line->command == NULL) {
        offer_commands(self);
    } else {
        offer_operands(self, line);
    }
}

static exit_status run_complete(const invocation *call)
{
    size_t count = call->operands.count;
    completion answer = {.paths = "none"};
    line_so_far line = {0};

    for (size_t i = 0; i + 1 < count; i++)
        read_word(&line, call->operands.items[i], &answer.pool);
    if (!line.is_wrong)
        offer_next(&answer, &line, count > 0 ? call->operands.items[count - 1] : "");
    output_write(slice_of(arena_printf(&answer.pool, "%s\n", answer.paths)));
    output_send(&answer.choices);
    arena_free(&answer.pool);
    return EXIT_DONE;
}

const command complete_command = {
    .name = "complete",
    .operands = "-- [WORD]...",
    .summary = "List the ways to finish a command line, for a shell.",
    .description = "The last word is the one to finish. The first line says which paths fit there: "
                   "files, folders or none. Each other line has a choice and, after a tab, any "
                   "meaning.",
    .examples = (const char *const[]){"complete -- imp", "complete -- search --fa", NULL},
    .run = run_complete,
};
