/* Shared by live_open.c and live_run.c. */
#ifndef AISLE_SYNC_LIVE_PARTS_H
#define AISLE_SYNC_LIVE_PARTS_H

#include "feed/record_reader.h"
#include "sync/connectors.h"
#include "sync/dead_letters.h"
#include "sync/live_open.h"

enum { LIVE_IDENTITY_SIZE = 41 };

struct live_run {
    char *source;
    char identity[LIVE_IDENTITY_SIZE];
    char *data_folder;
    catalog *target;
    const connector *kind;
    json_object *stored; /* the settings as written */
    json_object *settings;
    json_object *record_settings;
    json_object *checkpoint;
    live_limits limits;
    record_reader *reader;
    bool knows_terms;
    change_writers *writers;
    search_service *own_service; /* NULL if the writers are borrowed */
    live_signals *signals;
    live_signals own_signals;
    atomic_bool is_abandoned;

    /* Gathered for the next commit. */
    VECTOR(change) changes;
    VECTOR(dead_letter) letters;
    VECTOR(slice) settled;
    json_object *next_checkpoint;
    arena pool;
};

#endif
