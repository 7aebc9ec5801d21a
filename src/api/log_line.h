/* The server's log as JSON, one object a line. Whatever looks like a key is masked, since callers
 * put theirs in the oddest places. */
#ifndef AISLE_API_LOG_LINE_H
#define AISLE_API_LOG_LINE_H

#include "api/exchange.h"

/* Each appends a whole line. */
void log_line_of_message(buffer *out, const char *level, const char *message);
void log_line_of_request(buffer *out, const http_request *request, const http_reply *reply);
void log_line_of_slow_query(buffer *out, const http_request *request, unsigned code,
                            json_object *parameters);

#endif
