/* What a read tells of its answer, for whoever would give that answer out again. */
#ifndef AISLE_SEARCH_READ_TRACE_H
#define AISLE_SEARCH_READ_TRACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The cursor of a traced read lasts this much longer, and its answer is used for no longer. */
enum { CURSOR_REUSE_SECONDS = 60 };

typedef struct read_trace {
    uint64_t view_stamp;
    int64_t holds_until;  /* when a price or a rule that bears on it next starts or ends */
    int64_t cursor_until; /* when `next` has only its five minutes left */
    bool is_resumed;      /* from a cursor, and so of an earlier view and moment */
    bool is_flawed;       /* the next try may well give a better one */
} read_trace;

#define READ_TRACE_NEW ((read_trace){.holds_until = INT64_MAX, .cursor_until = INT64_MAX})

/* `trace` may be NULL. */
static inline void read_trace_end_by(read_trace *trace, int64_t boundary)
{
    if (trace != NULL && boundary < trace->holds_until)
        trace->holds_until = boundary;
}

#endif
