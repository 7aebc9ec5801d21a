/* The API's keys, in aisle.db. A key is `aisle_ID_SECRET`, and only its hash is stored. The secret
 * is 256 random bits, so a fast hash protects it as well as a slow one would. */
#ifndef AISLE_STORE_KEYS_H
#define AISLE_STORE_KEYS_H

#include "store/catalog.h"

#define KEY_PREFIX "aisle_"
#define KEY_EVERY_CHANNEL "*"

/* Each may do all that those before it may. */
typedef enum key_role { KEY_NONE, KEY_SEARCH, KEY_WRITE, KEY_ADMIN } key_role;

enum { KEY_ID_LENGTH = 12, KEY_HASH_LENGTH = 64 };

const char *key_role_name(key_role role);
status key_role_parse(key_role *out, slice typed, error *err);

/* So many requests in so many seconds. */
typedef struct key_rate {
    int64_t requests;
    int64_t seconds;
} key_rate;

/* `100/s`, `6000/m` or `50/10s`. */
status key_rate_parse(key_rate *out, slice typed, error *err);

/* A length of time from now, or a time to come. NULL leaves *out as it is. */
status key_expiry_parse(int64_t *out, const char *typed, error *err);

/* All but the role may be left zero. A key's terms never change. */
typedef struct key_request {
    key_role role;
    const char *name;      /* what it is for */
    json_object *catalogs; /* these three are arrays of names */
    json_object *channels;
    json_object *sources;
    const char *filter;
    const char *rate_limit;
    int64_t expires_at;
} key_request;

/* The key as it is listed, with "key". The caller puts it. */
status keys_create(json_object **out, const char *data_folder, const key_request *wanted,
                   error *err);

/* [{"id", "role", "catalog", "catalogs", "channels", "sources", "filter", "rate_limit",
 * "expires_at", "name", "created_at"}], oldest first. `catalog` has the catalogs with commas. The
 * caller puts it. */
status keys_list(json_object **out, const char *data_folder, error *err);

/* Takes an id or a whole key, and gives {"id", "revoked"}. STATUS_NOT_FOUND: there is none. */
status keys_revoke(json_object **out, const char *data_folder, slice id, error *err);

/* The rows as they are stored, in the order of their ids. The caller puts them. */
status keys_load(json_object **rows, database *control, error *err);

/* The id in a key. Any other text is taken for an id. */
slice key_id_of(slice key_or_id);

/* How long it takes says nothing about any secret. */
bool key_has_hash(slice key, slice hash);

#endif
