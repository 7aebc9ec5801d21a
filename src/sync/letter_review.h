/* What people do with a live source's dead letters. The caller puts each *report, which is NULL
 * after a failure. STATUS_NOT_FOUND: no such source or letter. */
#ifndef AISLE_SYNC_LETTER_REVIEW_H
#define AISLE_SYNC_LETTER_REVIEW_H

#include "release/import.h"
#include "sync/change_writer.h"

enum { LETTERS_DEFAULT_LIMIT = 100, LETTERS_MOST_LIMIT = 1000 };

typedef struct letter_choice {
    catalog_address address;
    const char *source;
    int64_t number; /* or zero for all */
    int64_t after;  /* this and the limit are for listing */
    int64_t limit;
} letter_choice;

/* STATUS_INVALID unless it is a letter's number. */
status letter_number_parse(int64_t *out, slice text, error *err);

/* {"source", "total", "dropped", "next", "dead_letters": [{"number", "place", "reason",
 * "failed_at", "bytes", "message"}]}, oldest first and with the start of each message. */
status letters_list(json_object **report, const letter_choice *choice, error *err);

/* One of those, with all of its message. */
status letters_show(json_object **report, const letter_choice *choice, error *err);

/* With the settings of today: {"source", "replayed", "failed"}. Those that fail again stay, under
 * new numbers. `writers` may be NULL, and `warn` is then told of a failed merge. */
status letters_replay(json_object **report, const letter_choice *choice, change_writers *writers,
                      void (*warn)(const char *message), error *err);

/* {"source", "discarded"} */
status letters_discard(json_object **report, const letter_choice *choice, error *err);

#endif
