/* The keys that a server knows, each with its terms compiled. */
#ifndef AISLE_API_KEY_RING_H
#define AISLE_API_KEY_RING_H

#include "search/read_scope.h"
#include "store/keys.h"

/* What a key allows. What it points to lasts as long as the ring, even once the key is revoked. */
typedef struct key_grant {
    char id[KEY_ID_LENGTH + 1];
    key_role role;
    const char *name;    /* or NULL */
    slice_list catalogs; /* with none, all; likewise the next */
    slice_list sources;
    int64_t expires_at;       /* or zero */
    const read_scope *scope;  /* NULL for an admin key */
    uint64_t scope_hash;      /* zero where it sees what callers without a key do */
    struct rate_meter *meter; /* or NULL */
} key_grant;

typedef struct key_ring key_ring;

key_ring *key_ring_new(void);
void key_ring_free(key_ring *self);

/* One thread at a time, while any number look keys up. */
status key_ring_load(key_ring *self, database *control, error *err);

/* False unless the key is on the ring. */
bool key_ring_find(key_grant *out, key_ring *self, slice key);

/* Counts a request against the key's rate limit. Zero if it is within that, and otherwise the
 * seconds after which one will be. */
int64_t key_grant_spend(const key_grant *key);

#endif
