#include "api/listener.h"

#include "api/client_address.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

enum { HOST_SIZE = 256, PORT_SIZE = 8, HIGHEST_PORT = 65535 };

typedef struct endpoint {
    slice typed_host; /* with its brackets */
    char host[HOST_SIZE];
    char port[PORT_SIZE];
} endpoint;

static bool endpoint_parse(endpoint *out, const char *address)
{
    const char *colon = strrchr(address, ':');
    int64_t port;

    if (colon == NULL || !slice_to_integer(&port, slice_of(colon + 1)) || port < 0 ||
        port > HIGHEST_PORT)
        return false;

    slice host = {address, (size_t)(colon - address)};

    out->typed_host = host;
    if (slice_starts_with(host, SLICE("[")) && slice_ends_with(host, SLICE("]")))
        host = slice_first(slice_after(host, 1), host.length - 2);
    else if (strchr(address, ':') != colon)
        return false;
    snprintf(out->host, sizeof out->host, "%.*s", SLICE_ARGUMENTS(host));
    snprintf(out->port, sizeof out->port, "%u", (uint16_t)port);
    return host.length > 0 && host.length < sizeof out->host;
}

/* -1 with errno set after a failure. */
static int listen_on(const struct addrinfo *place)
{
    const int on = 1;
    int opened = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

    if (opened < 0)
        return -1;
    /* Accepted sockets inherit TCP_NODELAY, so the end of an answer never waits for an ACK. */
    if (setsockopt(opened, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
        setsockopt(opened, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0 &&
        bind(opened, place->ai_addr, place->ai_addrlen) == 0 && listen(opened, SOMAXCONN) == 0)
        return opened;

    int cause = errno;

    close(opened);
    errno = cause;
    return -1;
}

static status write_url(listener *opened, endpoint *wanted, error *err)
{
    struct sockaddr_storage bound;
    socklen_t length = sizeof bound;

    if (getsockname(opened->socket, (struct sockaddr *)&bound, &length) != 0 ||
        getnameinfo((struct sockaddr *)&bound, length, NULL, 0, wanted->port, sizeof wanted->port,
                    NI_NUMERICSERV) != 0)
        return error_system(err, "cannot tell which port was bound");
    opened->is_loopback = client_address_is_loopback(client_address_of((struct sockaddr *)&bound));
    snprintf(opened->url, sizeof opened->url, "%s://%.*s:%s",
             opened->access.certificate != NULL ? "https" : "http",
             SLICE_ARGUMENTS(wanted->typed_host), wanted->port);
    return STATUS_OK;
}

status listener_open(listener *out, const char *address, error *err)
{
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *places;
    endpoint wanted;

    out->socket = -1;
    if (!endpoint_parse(&wanted, address))
        return error_set(err, STATUS_INVALID,
                         "--listen \"%s\" is not HOST:PORT; write it like 127.0.0.1:7700, "
                         "[::1]:7700 or, for every network, 0.0.0.0:7700",
                         address);

    int failure = getaddrinfo(wanted.host, wanted.port, &hints, &places);

    if (failure != 0)
        return error_set(err, STATUS_SYSTEM,
                         "cannot listen on %s: %s; give --listen an address of this machine",
                         address, gai_strerror(failure));
    /* A busy port ends the search: another program would get some of this name's requests. */
    for (const struct addrinfo *place = places; place != NULL; place = place->ai_next) {
        if ((out->socket = listen_on(place)) >= 0 || errno == EADDRINUSE)
            break;
    }
    if (out->socket < 0) {
        error_write_system(err, "cannot listen on %s", address);
        error_append(err, "; choose another address with --listen (port 0 picks a free one)");
    }
    freeaddrinfo(places);
    return out->socket >= 0 ? write_url(out, &wanted, err) : STATUS_SYSTEM;
}

void listener_close(listener *opened)
{
    if (opened->socket >= 0)
        close(opened->socket);
    opened->socket = -1;
    server_access_free(&opened->access);
}
