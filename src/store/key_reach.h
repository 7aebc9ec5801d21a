/* How far a key goes, as far as an admin key can be limited. Such a key deals only with the keys
 * that are within its own reach, so that it cannot get round its limits by making another. */
#ifndef AISLE_STORE_KEY_REACH_H
#define AISLE_STORE_KEY_REACH_H

#include "store/keys.h"

typedef struct key_reach {
    json_object *catalogs;  /* NULL for all */
    int64_t expires_at;     /* or zero */
    const char *rate_limit; /* or NULL */
} key_reach;

/* It borrows from `listed`, which is one of keys_list's. */
key_reach key_reach_of(json_object *listed);

/* STATUS_FORBIDDEN, which blames the term, if `other` goes further in any way. */
status key_reach_check(key_reach own, key_reach other, error *err);

#endif
