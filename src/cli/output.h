/* Results go to standard output and everything else to standard error. On a terminal, both are
 * made harmless here. */
#ifndef AISLE_CLI_OUTPUT_H
#define AISLE_CLI_OUTPUT_H

#include "base/buffer.h"
#include "base/json.h"

/* Call before anything is opened. */
void output_prepare(void);

/* After a failure nothing more is written, and output_finish reports it. */
void output_write(slice text);
bool output_has_failed(void);

/* output_write for a library that takes a destination, and stops once the output is gone. */
status output_take(void *unused, slice bytes, error *err);

/* Writes the buffer and frees it. */
void output_send(buffer *text);

/* One line of valid JSON. */
void output_json(json_object *value);

/* False, after saying why, if results were lost. A reader that left early lost none it wanted. */
bool output_finish(void);

/* One line on standard error. Any thread may call it. */
void output_note(const char *format, ...) PRINTF_LIKE(1, 2);

/* The same, after the program's name. */
void output_complain(const char *message);

/* Lines that are already fit for standard error. */
void output_log(slice lines);

/* "1,234,567" */
typedef struct count_text {
    char digits[32];
} count_text;

count_text count_format(int64_t count);

/* "1 offer", "20,000 offers" */
void count_write(buffer *out, int64_t count, const char *noun);

/* "12.3 MB" */
void bytes_write(buffer *out, int64_t bytes);

/* Each sentence of an array, which may be NULL, as a note. */
void output_warnings(json_object *warnings);

/* The first few of [{"line", "message"}], as notes. */
void output_line_errors(const char *file_name, json_object *errors);

#endif
