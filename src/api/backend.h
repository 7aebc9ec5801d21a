/* What a server answers from. */
#ifndef AISLE_API_BACKEND_H
#define AISLE_API_BACKEND_H

#include "api/caching.h"
#include "api/gate.h"
#include "api/operation.h"
#include "api/server_access.h"
#include "api/shaper.h"
#include "api/slow_lane.h"
#include "jobs/cluster_followers.h"
#include "sync/write_session.h"

typedef struct backend {
    const char *data_folder;
    search_service *service;
    change_writers *writers;
    write_desk *desk;
    struct event_service *events;
    gate *gate;
    api_settings *settings;
    slice environment; /* that feature flags go by */
    slow_lane *slow_calls;
    cluster_followers *clusters; /* NULL on a replica */
    operation *operation;        /* borrowed, and set by whoever serves */
    struct replica *replica;     /* likewise, and NULL on a primary */
    http_logger log;
    caching caches;
    const server_access *access; /* borrowed from the listener, before any request */
} backend;

/* `data_folder` must outlive it. The caller closes *out unless this fails. */
status backend_open(backend *out, const char *data_folder, http_logger log, error *err);
void backend_close(backend *self);

/* On a primary, before the first request: starts keeping the catalogs' clusters current. */
status backend_follow_clusters(backend *self, error *err);

/* Follows what commands and other servers changed: releases, keys and settings. */
status backend_refresh(const backend *self, error *err);

/* The same as a callback. The server's own next refresh tells of a failure. */
void backend_catch_up(const void *self);

#endif
