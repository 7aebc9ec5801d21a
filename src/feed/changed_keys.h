/* Walks the keys that live changes have touched, each once and in order. */
#ifndef AISLE_FEED_CHANGED_KEYS_H
#define AISLE_FEED_CHANGED_KEYS_H

#include "feed/stored_offers.h"

typedef struct changed_keys {
    const stored_offers *offers;
    VECTOR(const change_node *) nodes; /* the latest of each key in the tail, in order */
    size_t next_node;
    uint32_t *next_entries; /* of each file */
    size_t file_count;
    slice prefix;
} changed_keys;

typedef struct changed_key {
    slice key;
    change_state state;
    const change_node *node; /* the latest that has the key's offer, or NULL */
    const snapshot *file;    /* or else the newest such file, or NULL */
    uint32_t entry;
} changed_key;

/* Of the tail up to `position` and the newest `file_count` files; only keys that start with
 * `prefix`, which is borrowed. */
void changed_keys_open(changed_keys *out, const stored_offers *offers, int64_t position,
                       size_t file_count, slice prefix);
void changed_keys_close(changed_keys *self);

/* False after the last. */
bool changed_keys_next(changed_key *out, changed_keys *self);

/* Adds the sources that the change files have keys of. */
void changed_sources_list(string_table *out, const stored_offers *offers);

typedef status (*offer_visitor)(void *context, const offer *item, error *err);

/* Every offer of one source, by id, or with an empty name of every source. */
status stored_offers_walk(const stored_offers *offers, int64_t position, slice source,
                          offer_reader *reader, offer_visitor visit, void *context, error *err);

#endif
