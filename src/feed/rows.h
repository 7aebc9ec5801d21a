/* The records that a format finds in one chunk of a feed, before any mapping. */
#ifndef AISLE_FEED_ROWS_H
#define AISLE_FEED_ROWS_H

#include "base/arena.h"
#include "base/string_table.h"
#include "feed/characters.h"
#include "feed/fault.h"
#include "model/record.h"

#include <pthread.h>

enum { NAME_MAX_BYTES = KIB, SOURCE_MAX_NAMES = 50000, LARGEST_PAIR_FIELDS = 6 };

/* Numbers the names of one source's fields, for all the threads that read it. */
typedef struct name_registry {
    pthread_mutex_t mutex;
    string_table names;
} name_registry;

typedef struct feed_row {
    size_t first_field;
    size_t field_count;
    uint64_t line;
    slice text;   /* as written */
    fault kind;   /* what the format found wrong with it, if anything */
    slice detail; /* and the text at fault */
} feed_row;

/* Starts as {.registry = ...}. One thread. */
typedef struct row_list {
    name_registry *registry;
    string_table names; /* the start of the registry's, to be read without its lock */
    VECTOR(record_field) fields;
    VECTOR(feed_row) rows;
    VECTOR(size_t) typed_numbers; /* fields that JSON gave as numbers, and text could misspell */
    bool has_no_variants;         /* a JSON object is one row, whatever it lists */
    size_t row_start;
    arena text; /* for values that are not in the chunk as they stand */
} row_list;

/* STATUS_TOO_LARGE: the name is too long, or one too many. */
status rows_number_name(uint32_t *out, row_list *list, slice name, error *err);

/* Catches up with the names that other threads have added. */
void rows_update_names(row_list *list);

/* Borrows the value until the list is cleared. An empty one is left out. */
static inline void rows_add_field(row_list *list, uint32_t name, slice value)
{
    if ((value = characters_trim(value)).length > 0)
        VECTOR_PUSH(&list->fields, (record_field){name, value});
}

/* For valid UTF-8 that will not last, and that escapes may have given control characters. */
void rows_add_copy(row_list *list, uint32_t name, slice value);

/* The fields from `first` on are those of one nested object or element. If they are few and one is
 * a name, it moves to the front: pairs can then be told apart in a record, which is flat. */
void rows_put_name_first(row_list *list, size_t first);

/* Makes a row of the fields added since the last one.
 * STATUS_TOO_LARGE: it is past the limits of a record. */
status rows_end_row(row_list *list, feed_row ended, error *err);

/* Forgets the rows, and keeps the names. */
void rows_clear(row_list *list);
void rows_free(row_list *list);

static inline record rows_record(const row_list *list, const feed_row *which)
{
    return (record){which->field_count > 0 ? list->fields.items + which->first_field : NULL,
                    which->field_count};
}

status record_too_large(error *err);
status record_too_deep(error *err);
status record_too_wide(size_t field_count, error *err);

#endif
