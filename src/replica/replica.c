#include "replica/replica.h"

#include "base/clock.h"
#include "publishing/control_index.h"

/* Any catalog's name will do to reach the cluster, and to learn how an alias starts. */
#define ANY_CATALOG "a"

enum { SEARCH_MS = 1000, EAGER_SEARCH_MS = 100, TIMEOUT_MS = 2000, MOST_SILENT_SECONDS = 5 };

struct replica {
    mirror_host host;
    char *folder;
    json_object *section; /* only the thread uses it, once that runs */
    cluster *remote;
    slice alias_start;
    pthread_t thread;
    bool has_thread;
    _Atomic int64_t listed_at; /* on clock_microseconds; zero until the cluster has answered */
    atomic_bool has_loaded;    /* each catalog that it found at first */
    _Atomic(const mirror_state *) catalogs;
};

static status make_folder(replica *self, error *err)
{
    const char *parent = slice_of(getenv("TMPDIR")).length > 0 ? getenv("TMPDIR") : "/tmp";
    char *path = string_format("%s/aisle-replica-XXXXXX", parent);

    if ((self->folder = mkdtemp(path)) != NULL)
        return STATUS_OK;
    error_write_system(err, "a replica needs a writable $TMPDIR, and cannot make a folder in %s",
                       parent);
    free(path);
    return STATUS_SYSTEM;
}

status replica_open(replica **out, json_object *section, error *err)
{
    replica *self = NEW(replica);
    database *control = NULL;
    status result;

    self->section = json_object_get(section);
    self->host.keys = json_object_new_object();
    pthread_mutex_init(&self->host.keying, NULL);
    if ((result = cluster_open(&self->remote, section, SLICE(ANY_CATALOG), err)) == STATUS_OK &&
        (result = make_folder(self, err)) == STATUS_OK)
        result = control_open(&control, self->folder, CATALOG_CREATE, err);
    database_close(control);
    *out = result == STATUS_OK ? self : NULL;
    if (result != STATUS_OK) {
        replica_free(self);
        return result;
    }
    self->alias_start = slice_of(cluster_settings_of(self->remote)->alias);
    self->alias_start.length -= strlen(ANY_CATALOG);
    return STATUS_OK;
}

const char *replica_folder(const replica *self)
{
    return self->folder;
}

const mirror_state *replica_catalogs(const replica *self)
{
    return self->catalogs;
}

static const mirror_state *find_catalog(const replica *self, slice name)
{
    const mirror_state *found = self->catalogs;

    while (found != NULL && !slice_is(name, found->name))
        found = found->next;
    return found;
}

/* The prefix `shop` also matches the indexes of `shop-test`, whose heads name other catalogs. */
static status follow_found(replica *self, json_object *hit, error *err)
{
    slice name = json_slice(json_member(json_member(hit, "_source"), "catalog"));
    char *index = string_format("%.*s%.*s" CONTROL_ENDING, SLICE_ARGUMENTS(self->alias_start),
                                SLICE_ARGUMENTS(name));
    bool is_new = slice_is(json_slice(json_member(hit, "_index")), index) &&
                  name_check("catalog", name, err) == STATUS_OK && find_catalog(self, name) == NULL;
    mirror_state *added;
    cluster *remote;
    status result;

    free(index);
    if (!is_new)
        return STATUS_OK;
    if ((result = cluster_open(&remote, self->section, name, err)) != STATUS_OK ||
        (result = mirror_start(&added, &self->host, remote, name, err)) != STATUS_OK)
        return result;
    added->next = self->catalogs;
    self->catalogs = added;
    return STATUS_OK;
}

/* By a search, so that the right to read these indexes is all that a replica needs. */
static status find_catalogs(replica *self, error *err)
{
    char *path =
        string_format("/%.*s*" CONTROL_ENDING "/_search", SLICE_ARGUMENTS(self->alias_start));
    const cluster_request request = {
        .path = path,
        .body = SLICE("{\"size\":10000,\"_source\":[\"catalog\"],"
                      "\"query\":{\"ids\":{\"values\":[\"" CONTROL_HEAD_ID "\"]}}}"),
        .timeout_ms = TIMEOUT_MS,
        .cancelled = &self->host.is_stopping};
    json_object *answer;
    status result = cluster_call(&answer, self->remote, &request, err);
    json_object *hits = json_member(json_member(answer, "hits"), "hits");

    for (size_t i = 0; result == STATUS_OK && i < json_length(hits); i++)
        result = follow_found(self, json_object_array_get_idx(hits, i), err);
    if (result == STATUS_OK)
        self->listed_at = clock_microseconds();
    json_object_put(answer);
    free(path);
    return result;
}

static void *run(void *context)
{
    replica *self = context;
    status told = STATUS_OK;
    error err;

    while (!self->host.is_stopping) {
        status result = find_catalogs(self, &err);

        mirror_host_tell(&self->host, "the cluster", result, &err, &told);
        mirror_host_pause(&self->host, self->catalogs == NULL && result != STATUS_SYSTEM
                                           ? EAGER_SEARCH_MS
                                           : SEARCH_MS);
    }
    return NULL;
}

status replica_start(replica *self, const replica_server *server, error *err)
{
    self->host.data_folder = self->folder;
    self->host.service = server->service;
    self->host.log = server->log;
    self->host.catch_up = server->catch_up;
    self->host.context = server->context;
    self->has_thread = pthread_create(&self->thread, NULL, run, self) == 0;
    return self->has_thread
               ? STATUS_OK
               : error_set(err, STATUS_SYSTEM, "cannot start a thread to follow the cluster");
}

void replica_stop(replica *self)
{
    if (self == NULL || !self->has_thread)
        return;
    self->host.is_stopping = true;
    self->has_thread = false;
    pthread_join(self->thread, NULL);
    for (const mirror_state *followed = atomic_exchange(&self->catalogs, NULL), *next;
         followed != NULL; followed = next) {
        next = followed->next;
        mirror_stop(followed);
    }
}

void replica_free(replica *self)
{
    if (self == NULL)
        return;
    if (self->folder != NULL)
        files_remove(self->folder);
    free(self->folder);
    cluster_release(self->remote);
    json_object_put(self->section);
    json_object_put(self->host.keys);
    pthread_mutex_destroy(&self->host.keying);
    free(self);
}

static bool is_recent(int64_t time)
{
    return time != 0 &&
           clock_microseconds() - time < (int64_t)MOST_SILENT_SECONDS * MICROSECONDS_PER_SECOND;
}

bool replica_has_cluster(const replica *self)
{
    return is_recent(self->listed_at);
}

status replica_check_catalog(replica *self, slice name, error *err)
{
    const mirror_state *found = find_catalog(self, name);
    mirror_phase phase = found != NULL ? found->phase : MIRROR_WITHDRAWN;

    if (phase == MIRROR_SERVING)
        return STATUS_OK;
    if (name_check("catalog", name, err) != STATUS_OK)
        return STATUS_INVALID;
    if (phase == MIRROR_WITHDRAWN && replica_has_cluster(self))
        return error_set(err, STATUS_NOT_FOUND,
                         "the catalog \"%.*s\" is not published to this replica's cluster; set its "
                         "catalog.engine on the primary",
                         SLICE_ARGUMENTS(name));
    return error_set(err, STATUS_UNAVAILABLE,
                     "this replica has not been able to load the catalog from its cluster yet; try "
                     "again shortly");
}

status replica_check_ready(replica *self, error *err)
{
    size_t loading = 0;
    size_t published = 0;
    size_t current = 0;

    for (const mirror_state *each = self->catalogs; each != NULL; each = each->next) {
        loading += each->phase == MIRROR_LOADING;
        published += each->phase != MIRROR_WITHDRAWN;
        current += each->phase == MIRROR_SERVING && is_recent(each->confirmed_at);
    }

    /* One tenant's damaged catalog, or a new one, must not take the others out of service. */
    if (current > 0 && self->listed_at != 0 && (loading == 0 || self->has_loaded)) {
        self->has_loaded = true;
        return STATUS_OK;
    }
    if (!replica_has_cluster(self))
        return error_set(err, STATUS_UNAVAILABLE,
                         "this replica cannot reach its cluster; its log says why");
    if (published == 0)
        return error_set(err, STATUS_UNAVAILABLE,
                         "the cluster has no catalog for this replica; run `aisle publish` on the "
                         "primary, and check --cluster-prefix");
    return error_set(err, STATUS_UNAVAILABLE, "this replica %s",
                     loading > 0 ? "is loading its catalogs"
                                 : "can follow none of its catalogs; its log says why");
}
