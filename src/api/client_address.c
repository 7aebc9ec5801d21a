#include "api/client_address.h"

#include <arpa/inet.h>
#include <limits.h>
#include <stdio.h>

enum { ADDRESS_BITS = 128, IPV4_BITS = 32, IPV4_AT = 12, SUBSCRIBER_BYTES = 8, LOOPBACK_NET = 127 };

static const client_address ipv4_start = {{[IPV4_AT - 2] = 0xFF, [IPV4_AT - 1] = 0xFF}};

static bool is_ipv4(const client_address *asked)
{
    return memcmp(asked, &ipv4_start, IPV4_AT) == 0;
}

client_address client_address_of(const struct sockaddr *peer)
{
    client_address made = ipv4_start;
    const void *whole = peer;

    if (peer->sa_family == AF_INET6)
        memcpy(made.bytes, &((const struct sockaddr_in6 *)whole)->sin6_addr, sizeof made);
    else if (peer->sa_family == AF_INET)
        memcpy(made.bytes + IPV4_AT, &((const struct sockaddr_in *)whole)->sin_addr,
               sizeof made - IPV4_AT);
    return made;
}

bool client_address_is_loopback(client_address asked)
{
    return is_ipv4(&asked) ? asked.bytes[IPV4_AT] == LOOPBACK_NET
                           : memcmp(asked.bytes, &in6addr_loopback, sizeof asked) == 0;
}

void client_address_write(buffer *out, client_address written)
{
    char text[INET6_ADDRSTRLEN];

    buffer_append_string(out, is_ipv4(&written)
                                  ? inet_ntop(AF_INET, written.bytes + IPV4_AT, text, sizeof text)
                                  : inet_ntop(AF_INET6, written.bytes, text, sizeof text));
}

uint64_t client_address_id(client_address caller)
{
    return slice_hash(
        (slice){(const char *)caller.bytes, is_ipv4(&caller) ? sizeof caller : SUBSCRIBER_BYTES});
}

static bool parse(client_address *out, slice typed)
{
    char text[INET6_ADDRSTRLEN];

    *out = ipv4_start;
    if (typed.length >= sizeof text)
        return false;
    snprintf(text, sizeof text, "%.*s", SLICE_ARGUMENTS(typed));
    return inet_pton(AF_INET, text, out->bytes + IPV4_AT) == 1 ||
           inet_pton(AF_INET6, text, out->bytes) == 1;
}

bool proxy_list_add(proxy_list *self, slice typed)
{
    slice length = typed;
    slice start = {0};
    client_address first;

    if (!slice_split(&start, &length, '/') || !parse(&first, start))
        return false;

    int64_t most = memchr(start.data, ':', start.length) != NULL ? ADDRESS_BITS : IPV4_BITS;
    int64_t bits = most;

    if (start.length < typed.length && !slice_to_integer(&bits, length))
        return false;
    if (bits < 0 || bits > most)
        return false;
    VECTOR_PUSH(self, (address_range){first, (size_t)(ADDRESS_BITS - most + bits)});
    return true;
}

bool proxy_list_has(const proxy_list *self, client_address asked)
{
    for (size_t i = 0; i < self->count; i++) {
        const uint8_t *start = self->items[i].start.bytes;
        size_t whole = self->items[i].bits / CHAR_BIT;
        size_t rest = self->items[i].bits % CHAR_BIT;

        if (memcmp(start, asked.bytes, whole) == 0 &&
            (rest == 0 || (start[whole] ^ asked.bytes[whole]) >> (CHAR_BIT - rest) == 0))
            return true;
    }
    return false;
}

/* Some proxies write `192.0.2.1:4711` or `[2001:db8::1]:4711`. */
static bool parse_hop(client_address *out, slice hop)
{
    bool has_brackets = slice_starts_with(hop, SLICE("["));
    slice rest = slice_after(hop, has_brackets);
    slice host = {0};

    return parse(out, hop) ||
           (slice_split(&host, &rest, has_brackets ? ']' : ':') && parse(out, host));
}

client_address client_address_behind(const proxy_list *trusted, client_address peer,
                                     slice forwarded_for)
{
    while (forwarded_for.length > 0 && proxy_list_has(trusted, peer)) {
        const char *comma = memrchr(forwarded_for.data, ',', forwarded_for.length);
        size_t before = comma != NULL ? (size_t)(comma - forwarded_for.data) : 0;
        client_address hop;

        if (!parse_hop(&hop, slice_trim(slice_after(forwarded_for, before + (comma != NULL)))))
            break;
        peer = hop;
        forwarded_for.length = before;
    }
    return peer;
}
