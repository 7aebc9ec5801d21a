/* What is known of a request for logs and metrics. Each stage fills in its part. */
#ifndef AISLE_API_REQUEST_RECORD_H
#define AISLE_API_REQUEST_RECORD_H

#include "api/client_address.h"
#include "store/keys.h"

enum { REQUEST_ID_MAX_LENGTH = 64 };

typedef struct request_record {
    char id[REQUEST_ID_MAX_LENGTH + 1];
    client_address client;
    int64_t started;           /* on clock_microseconds, once all of it had come */
    const struct route *route; /* NULL if there is none */
    char key_id[KEY_ID_LENGTH + 1];
    char made_key_id[KEY_ID_LENGTH + 1];
    char shop[NAME_MAX_LENGTH + 1]; /* the catalog of a shopper's read */
    int64_t waited;                 /* microseconds in a queue */
    bool is_degraded;
} request_record;

/* Takes the id that the caller offers if that is harmless in a log, and otherwise makes one. */
void request_record_name(request_record *self, slice offered_id);

/* The request then counts towards that catalog's traffic. */
void request_record_shop(request_record *self, slice catalog_name);

#endif
