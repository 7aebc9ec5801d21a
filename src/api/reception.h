/* Takes each request off its connection, within the limits on its size, and sends the router's
 * reply. These are libmicrohttpd's callbacks, and their `context` is a reception. */
#ifndef AISLE_API_RECEPTION_H
#define AISLE_API_RECEPTION_H

#include "api/backend.h"

#include <microhttpd.h>
#include <stdatomic.h>

typedef struct reception {
    const backend *from;
    atomic_size_t under_way; /* requests */
} reception;

void reception_track_connection(void *context, struct MHD_Connection *connection, void **state,
                                enum MHD_ConnectionNotificationCode event);

/* The only place where the library shows the target before decoding it, `%2F` included. */
void *reception_begin_request(void *context, const char *target, struct MHD_Connection *connection);

/* Called once with the headers, once for each piece of the body, and once more at its end. */
enum MHD_Result reception_continue_request(void *context, struct MHD_Connection *connection,
                                           const char *decoded_path, const char *method,
                                           const char *version, const char *piece,
                                           size_t *piece_length, void **state);

void reception_end_request(void *context, struct MHD_Connection *connection, void **state,
                           enum MHD_RequestTerminationCode outcome);

#endif
