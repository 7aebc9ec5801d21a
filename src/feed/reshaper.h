/* Builds the record that is stored from a row that is not yet one offer's own: names and values are
 * paired, lists split, and what a variant shares is fetched from its parent. */
#ifndef AISLE_FEED_RESHAPER_H
#define AISLE_FEED_RESHAPER_H

#include "base/spreadsheet.h"
#include "feed/mapping.h"
#include "feed/relatives.h"
#include "feed/rows.h"

/* Starts as {.names = ..., .columns = ...}. One thread. */
typedef struct reshaper {
    row_list *names;
    mapping *columns;     /* grows with the names, so a pointer to a column does not last */
    const relatives *kin; /* for a dialect whose rows refer to each other */
    uint32_t entry;       /* of the row among those */

    VECTOR(record_field) fields; /* the record so far */
    arena text;                  /* lasts as long as the record */
    buffer scratch;              /* is left empty */

    /* The first failure stays, for the caller to see when the record is made. */
    status result;
    error failure;

    buffer key;
    string_table known;
    snapshot_reader *reader;
} reshaper;

/* Forgets the last record. */
void reshape_start(reshaper *maker);
void reshaper_free(reshaper *maker);

static inline record reshape_record(const reshaper *maker)
{
    return (record){maker->fields.items, maker->fields.count};
}

/* Compiles the names that are new to the mapping. */
void reshape_update_columns(reshaper *maker);

/* Of the name made of the two parts, which may be new. */
uint32_t reshape_number(reshaper *maker, slice prefix, slice name);

static inline const column *reshape_column(const reshaper *maker, const record_field *item)
{
    return &maker->columns->columns.items[item->name];
}

/* A row's value, or the empty slice. */
slice reshape_role(const reshaper *maker, const record *row, role which);
slice reshape_duty(const reshaper *maker, const record *row, duty which);
slice reshape_attribute(const reshaper *maker, const record *row, const char *name);

/* Moves what was written to maker->scratch to where it lasts. */
slice reshape_take_scratch(reshaper *maker);

/* With HTML's references written out. */
slice reshape_decoded(reshaper *maker, slice text);

/* These borrow the value, and leave out an empty one. */
void reshape_keep(reshaper *maker, record_field item);
void reshape_add_attribute(reshaper *maker, slice name, slice value);
void reshape_derive(reshaper *maker, role which, slice value);

void reshape_drop_empty(reshaper *maker);

/* Adds the row's fields, with an attribute for each pair and a field for each item of a list. */
void reshape_expand(reshaper *maker, const record *row);

/* Of the fields from `first` on, keeps those that a variant may inherit and does not yet have. */
void reshape_keep_new(reshaper *maker, size_t first);

/* Both of the above. */
void reshape_inherit(reshaper *maker, const record *parent);

const relative *reshape_relative(reshaper *maker, char link, slice key);

/* The relative's row, which lasts until the next is read. */
record reshape_read(reshaper *maker, const relative *which);

#endif
