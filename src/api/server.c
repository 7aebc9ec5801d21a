#include "api/server.h"

#include "api/reception.h"
#include "base/clock.h"

#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>

enum {
    /* For a request's line and headers. The library clears all of it after each request. */
    CONNECTION_MEMORY = 80 * KIB,
    MOST_CONNECTIONS = 4096,
    FILES_FOR_CATALOGS = 256,
    STOP_POLL_MILLISECONDS = 5,
};

struct http_server {
    struct MHD_Daemon *daemon;
    reception requests;
};

/* Connections must not use up the descriptors that opening the next release needs. */
static unsigned connection_limit(void)
{
    const rlim_t wanted = MOST_CONNECTIONS + FILES_FOR_CATALOGS;
    struct rlimit files;

    if (getrlimit(RLIMIT_NOFILE, &files) != 0 || files.rlim_cur >= wanted)
        return MOST_CONNECTIONS;

    struct rlimit raised = {MINIMUM(wanted, files.rlim_max), files.rlim_max};
    rlim_t usable = setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : files.rlim_cur;

    return (unsigned)(usable - MINIMUM(usable / 2, FILES_FOR_CATALOGS));
}

status http_server_start(http_server **out, listener *entrance, const backend *from, error *err)
{
    const server_access *access = from->access;
    const bool has_tls = access->certificate != NULL;
    const unsigned mode = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD |
                          MHD_USE_ITC | (has_tls ? MHD_USE_TLS : 0);
    http_server *server = NEW(http_server);
    reception *requests = &server->requests;
    int64_t timeout = from->operation->settings->client_timeout;
    unsigned most_connections = connection_limit();

    requests->from = from;
    connection_watch_start(&from->operation->connections, timeout, most_connections);
    /* clang-format off */
    server->daemon = MHD_start_daemon(mode, 0, NULL, NULL, reception_continue_request, requests,
        MHD_OPTION_LISTEN_SOCKET, entrance->socket,
        MHD_OPTION_NOTIFY_CONNECTION, reception_track_connection, requests,
        MHD_OPTION_URI_LOG_CALLBACK, reception_begin_request, requests,
        MHD_OPTION_NOTIFY_COMPLETED, reception_end_request, requests,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_MEMORY,
        MHD_OPTION_CONNECTION_LIMIT, most_connections,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)timeout,
        /* Without TLS, the options end here. */
        has_tls ? MHD_OPTION_HTTPS_MEM_CERT : MHD_OPTION_END, access->certificate,
        MHD_OPTION_HTTPS_MEM_KEY, access->private_key,
        MHD_OPTION_HTTPS_PRIORITIES, "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2",
        MHD_OPTION_END);
    /* clang-format on */
    entrance->socket = -1;
    *out = server->daemon != NULL ? server : NULL;
    if (*out != NULL)
        return STATUS_OK;
    if (has_tls)
        error_write(err,
                    "cannot start serving on %s; check that --tls-key is the key of --tls-cert, "
                    "and has no password",
                    entrance->url);
    else
        error_write_system(err, "cannot start serving on %s", entrance->url);
    connection_watch_stop(&from->operation->connections);
    free(server);
    return STATUS_SYSTEM;
}

void http_server_stop(http_server *server)
{
    if (server == NULL)
        return;

    listener entrance = {.socket = MHD_quiesce_daemon(server->daemon)};
    operation *stopping = server->requests.from->operation;
    int64_t deadline =
        clock_microseconds() + stopping->settings->drain_timeout * MICROSECONDS_PER_SECOND;

    /* The library may use the descriptor until it stops, but nobody should queue up behind it. */
    if (entrance.socket >= 0)
        shutdown(entrance.socket, SHUT_RDWR);
    slow_lane_close(server->requests.from->slow_calls);
    while (server->requests.under_way > 0 && clock_microseconds() < deadline)
        poll(NULL, 0, STOP_POLL_MILLISECONDS);
    MHD_stop_daemon(server->daemon);
    connection_watch_stop(&stopping->connections);
    listener_close(&entrance);
    free(server);
}
