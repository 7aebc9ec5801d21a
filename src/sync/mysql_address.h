/* mysql://user:password@host:3306/database?ssl-mode=VERIFY_IDENTITY&ssl-ca=/path/ca.pem */
#ifndef AISLE_SYNC_MYSQL_ADDRESS_H
#define AISLE_SYNC_MYSQL_ADDRESS_H

#include "base/arena.h"

typedef enum tls_mode { TLS_DISABLED, TLS_REQUIRED, TLS_VERIFY_IDENTITY } tls_mode;

/* What is not given is NULL or zero. */
typedef struct mysql_address {
    const char *host;
    unsigned port;
    const char *socket;
    const char *user;
    const char *password;
    const char *database;
    tls_mode tls;
    const char *authority;
    const char *certificate;
    const char *key;
} mysql_address;

/* The texts are in `pool`. */
status mysql_address_parse(mysql_address *out, const char *url, arena *pool, error *err);

#endif
