/* Writes lines to standard error from a thread of its own, so that no request waits for whoever
 * reads the log. Lines that find a megabyte before them are dropped, and counted. */
#ifndef AISLE_API_LOG_WRITER_H
#define AISLE_API_LOG_WRITER_H

#include "base/buffer.h"

typedef struct log_writer log_writer;

log_writer *log_writer_new(void);

/* Writes what is left, unless the reader has stalled. */
void log_writer_free(log_writer *self);

/* Takes whole lines, and frees the buffer. Any thread may call it. */
void log_writer_send(log_writer *self, buffer *lines);

uint64_t log_writer_dropped(const log_writer *self);

#endif
