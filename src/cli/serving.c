#include "cli/serving.h"

#include "api/server.h"
#include "cli/output.h"
#include "jobs/deliverer.h"
#include "jobs/live_supervisor.h"
#include "jobs/scheduler.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { NANOSECONDS_PER_REFRESH = 20 * 1000 * 1000 };

status serving_listen(listener *out, const invocation *call, error *err)
{
    const char *address = json_member_string(call->flags, "listen");

    return listener_open(out, address != NULL ? address : DEFAULT_LISTEN_ADDRESS, err);
}

/* A failure is told when it starts and when it ends, not at each try. */
static void follow_releases(const backend *served, const sigset_t *stop_signals)
{
    const struct timespec pause = {.tv_nsec = NANOSECONDS_PER_REFRESH};
    error told = {0};
    error err;

    while (sigtimedwait(stop_signals, NULL, &pause) < 0) {
        if (backend_refresh(served, &err) == STATUS_OK) {
            if (told.message[0] != '\0')
                output_complain("following new releases again");
            told.message[0] = '\0';
        } else if (strcmp(err.message, told.message) != 0) {
            output_note("aisle: still serving the previous release: %s", err.message);
            told = err;
        }
    }
}

status serving_run(listener *entrance, const char *data_folder, size_t cache_mib, error *err)
{
    backend served;
    http_server *server;
    scheduler *schedules = NULL;
    deliverer *deliveries = NULL;
    live_supervisor *followers = NULL;
    sigset_t stop_signals;

    /* Blocked before any thread starts, so that only this one takes them. */
    sigemptyset(&stop_signals);
    sigaddset(&stop_signals, SIGINT);
    sigaddset(&stop_signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stop_signals, NULL);

    status result = backend_open(&served, data_folder, output_complain, err);

    if (result != STATUS_OK)
        return result;
    search_service_limit_cache(served.service, cache_mib);
    if ((result = http_server_start(&server, entrance, &served, err)) == STATUS_OK) {
        output_note("Serving on %s", entrance->url);
        if ((result = scheduler_start(&schedules, data_folder, output_complain, err)) ==
                STATUS_OK &&
            (result = deliverer_start(&deliveries, data_folder, output_complain, err)) ==
                STATUS_OK &&
            (result = live_supervisor_start(&followers, data_folder, served.writers,
                                            output_complain, err)) == STATUS_OK)
            follow_releases(&served, &stop_signals);
        http_server_stop(server);
        deliverer_stop(deliveries);
    }
    if (!live_supervisor_stop(followers)) {
        output_complain(
            "stopped without waiting for a live source, which goes on at the next start");
        _exit(EXIT_DONE);
    }
    backend_close(&served);
    if (schedules != NULL && !scheduler_stop(schedules)) {
        output_complain("stopped in the middle of an import, which runs again at the next start");
        _exit(EXIT_DONE);
    }
    return result;
}
