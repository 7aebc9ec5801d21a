/* A command is declared once, with its flags, and both parsing and help follow from that. */
#ifndef AISLE_CLI_COMMAND_H
#define AISLE_CLI_COMMAND_H

#include "base/arena.h"
#include "release/import.h"

#define DEFAULT_DATA_FOLDER "./aisle-data"

typedef enum exit_status {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_WRONG_USAGE = 2,
    EXIT_HELD = 3,
} exit_status;

typedef enum flag_kind {
    FLAG_SWITCH,    /* `--json`, or `--json=false` */
    FLAG_BOOLEAN,   /* a switch that also takes a `true` or `false` after it */
    FLAG_VALUE,     /* given once */
    FLAG_REPEATED,  /* gathered in an array */
    FLAG_PARAMETER, /* a value that follows the rules of a query string */
} flag_kind;

typedef struct flag {
    const char *name; /* with `_`, where users may type `-` */
    flag_kind kind;
    const char *placeholder; /* stands for the value in help */
    const char *help;
} flag;

typedef struct invocation invocation;

typedef struct command {
    const char *name;
    const char *operands; /* as help shows them, or NULL if it takes none */
    const char *summary;
    const char *description;
    const flag *flags;                         /* ends with a NULL name; may be NULL */
    const struct search_parameter *parameters; /* unless NULL, these are flags too */
    const char *const *examples;               /* what follows the program's name; ends with NULL */
    exit_status (*run)(const invocation *call);
} command;

struct invocation {
    const char *program; /* as it was typed */
    const command *command;
    json_object *globals; /* the global flags that were given, by name */
    json_object *flags;   /* the command's own */
    json_object *made;    /* what the command adds to its entry in the audit log */
    VECTOR(const char *) operands;
    catalog_address address;
    bool wants_json;
    arena pool;
};

/* Both end with NULL. */
extern const command *const commands[];
extern const flag global_flags[];

extern const command demo_command;
extern const command import_command;
extern const command review_command;
extern const command approve_command;
extern const command reject_command;
extern const command sources_command;
extern const command releases_command;
extern const command rollback_command;
extern const command search_command;
extern const command suggest_command;
extern const command aggregate_command;
extern const command events_command;
extern const command categories_command;
extern const command pages_command;
extern const command evaluate_command;
extern const command export_command;
extern const command status_command;
extern const command reindex_command;
extern const command publish_command;
extern const command reconcile_command;
extern const command apply_command;
extern const command config_command;
extern const command prices_command;
extern const command explain_command;
extern const command jobs_command;
extern const command pricing_command;
extern const command rates_command;
extern const command popularity_command;
extern const command fixed_prices_command;
extern const command keys_command;
extern const command audit_command;
extern const command write_command;
extern const command dead_letters_command;
extern const command serve_command;
extern const command verify_command;
extern const command backup_command;
extern const command restore_command;
extern const command resume_command;
extern const command manual_command;
extern const command complete_command;
extern const command help_command;

/* STATUS_INVALID names the nearest command. */
status command_find(const command **out, const char *name, error *err);

/* Its declared flags and those made from search parameters. Ends with a NULL name. */
const flag *command_flags(const command *described, arena *pool);

/* The flag's name as users type it, such as `--facet-limit`. */
const char *flag_spelling(const char *name, arena *pool);

/* What comes between an argument's dashes and any `=`. */
slice flag_name_in(const char *argument);

/* NULL if none has that name, with `-` or `_`. `flags` may be NULL. */
const flag *flag_find(const flag *flags, slice typed);

/* Says what went wrong. Input that the user must correct is wrong usage. */
exit_status command_fail(status failure, const error *err);

/* Prints the report or the page, as was asked, or else the error. It frees both. */
exit_status command_finish(const invocation *call, status outcome, json_object *report,
                           buffer *page, const error *err);

/* Whether one of the command's own switches was given. */
bool invocation_is_on(const invocation *call, const char *name);

/* Makes the operands the parameter `q`, so that its words need no quotes around them. */
status invocation_add_words(const invocation *call, error *err);

/* Whether the operands are that word and so many more, as in `keys revoke ID`. */
bool invocation_is_action(const invocation *call, const char *word, size_t operands);

/* Who runs the command, for the records. */
const char *invocation_user(void);

/* Leaves *out as it is if the flag was not given. */
status invocation_integer(int64_t *out, const invocation *call, const char *name, int64_t least,
                          int64_t most, error *err);

#endif
