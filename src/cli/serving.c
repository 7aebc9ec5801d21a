#include "cli/serving.h"

#include "api/log_line.h"
#include "api/replica_routes.h"
#include "api/server.h"
#include "base/clock.h"
#include "cli/operation_flags.h"
#include "cli/output.h"
#include "cli/replica_flags.h"
#include "jobs/deliverer.h"
#include "jobs/index_watcher.h"
#include "jobs/live_supervisor.h"
#include "jobs/scheduler.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { NANOSECONDS_PER_REFRESH = 20 * 1000 * 1000 };

status serving_listen(listener *out, const invocation *call, error *err)
{
    const char *address = json_member_string(call->flags, "listen");
    status result = server_access_read(&out->access, call->flags, err);

    if (result != STATUS_OK)
        return result;
    return listener_open(out, address != NULL ? address : DEFAULT_LISTEN_ADDRESS, err);
}

static void log_as_json(const char *level, const char *message)
{
    buffer line = {0};

    log_line_of_message(&line, level, message);
    output_log(buffer_slice(&line));
    buffer_free(&line);
}

static void complain_in_json(const char *message)
{
    log_as_json("notice", message);
}

static void announce(const operation_settings *settings, const char *url, bool is_replica)
{
    char *news = string_format("Serving on %s", url);

    if (settings->logs_json)
        log_as_json("info", news);
    else if (is_replica)
        output_note("%s", news);
    else
        output_note("%s with the console at %s/admin", news, url);
    free(news);
}

/* Until `end`, or a signal, which it returns. A failure is told when it starts and when it ends,
 * not at each try. */
static int follow_releases(const backend *served, const sigset_t *stop_signals, int64_t end)
{
    const struct timespec pause = {.tv_nsec = NANOSECONDS_PER_REFRESH};
    int taken = -1;
    error told = {0};
    error err;

    while (clock_microseconds() < end && (taken = sigtimedwait(stop_signals, NULL, &pause)) < 0) {
        if (backend_refresh(served, &err) == STATUS_OK) {
            if (told.message[0] != '\0')
                served->log("following new releases again");
            told.message[0] = '\0';
        } else if (strcmp(err.message, told.message) != 0) {
            told = err;
            error_prefix(&err, "still serving the previous release: ");
            served->log(err.message);
        }
    }
    return taken;
}

/* A load balancer needs some time to see that /readyz fails. Ctrl-C does not wait for that. */
static void serve_until_told(const backend *served, const sigset_t *stop_signals)
{
    int64_t delay = served->operation->settings->drain_delay * MICROSECONDS_PER_SECOND;
    int taken = follow_releases(served, stop_signals, INT64_MAX);

    served->operation->is_draining = true;
    if (taken == SIGTERM)
        follow_releases(served, stop_signals, clock_microseconds() + delay);
}

/* Before any thread starts, so that only this one takes them. */
static sigset_t block_stop_signals(void)
{
    sigset_t signals;

    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    return signals;
}

/* With `following`, it only answers shoppers. */
static status serve(listener *entrance, const char *data_folder, replica *following,
                    const cache_settings *caches, const operation_settings *settings, error *err)
{
    http_logger log = settings->logs_json ? complain_in_json : output_complain;
    backend served;
    http_server *server;
    scheduler *schedules = NULL;
    deliverer *deliveries = NULL;
    live_supervisor *followers = NULL;
    index_watcher *watcher = NULL;
    sigset_t stop_signals = block_stop_signals();
    status result = backend_open(&served, data_folder, log, err);

    if (result != STATUS_OK)
        return result;
    served.access = &entrance->access;
    served.replica = following;
    served.operation = operation_new(settings, data_folder, log);
    if ((result = caching_start(&served, caches, err)) == STATUS_OK &&
        (following != NULL || (result = backend_follow_clusters(&served, err)) == STATUS_OK) &&
        (result = http_server_start(&server, entrance, &served, err)) == STATUS_OK) {
        announce(settings, entrance->url, following != NULL);
        if (following != NULL && (result = replica_routes_start(&served, err)) == STATUS_OK)
            serve_until_told(&served, &stop_signals);
        if (following == NULL &&
            (result = index_watcher_start(&watcher, data_folder, log, err)) == STATUS_OK &&
            (result = scheduler_start(&schedules, data_folder, log, err)) == STATUS_OK &&
            (result = deliverer_start(&deliveries, data_folder, log, err)) == STATUS_OK &&
            (result = live_supervisor_start(&followers, data_folder, served.writers, log, err)) ==
                STATUS_OK)
            serve_until_told(&served, &stop_signals);
        http_server_stop(server);
        replica_stop(following);
        deliverer_stop(deliveries);
    }
    operation_free(served.operation);
    if (!live_supervisor_stop(followers)) {
        log("stopped without waiting for a live source, which goes on at the next start");
        _exit(EXIT_DONE);
    }
    backend_close(&served);
    index_watcher_stop(watcher);
    if (schedules != NULL && !scheduler_stop(schedules)) {
        log("stopped in the middle of an import, which runs again at the next start");
        _exit(EXIT_DONE);
    }
    return result;
}

status serving_run(listener *entrance, const invocation *call, const cache_settings *caches,
                   error *err)
{
    operation_settings settings;
    replica *following = NULL;
    status result = operation_flags_read(&settings, call, err);

    settings.has_keyed_metrics |= !entrance->is_loopback;
    if (result == STATUS_OK && (result = replica_flags_open(&following, call, err)) == STATUS_OK)
        result = serve(entrance,
                       following != NULL ? replica_folder(following) : call->address.data_folder,
                       following, caches, &settings, err);
    replica_free(following);
    free(settings.trusted_proxies.items);
    return result;
}
