/* Who is calling, as far as the network says. */
#ifndef AISLE_API_CLIENT_ADDRESS_H
#define AISLE_API_CLIENT_ADDRESS_H

#include "base/buffer.h"

#include <sys/socket.h>

/* IPv4 is mapped into IPv6. */
typedef struct client_address {
    uint8_t bytes[16];
} client_address;

typedef struct address_range {
    client_address start;
    size_t bits;
} address_range;

/* It starts as {0}, and the owner frees `items`. */
typedef VECTOR(address_range) proxy_list;

client_address client_address_of(const struct sockaddr *peer);
bool client_address_is_loopback(client_address asked);
void client_address_write(buffer *out, client_address written);

/* The same for all of an IPv6 /64, which one subscriber has to choose from. */
uint64_t client_address_id(client_address caller);

/* An address, or a range such as 10.0.0.0/8. False if it is neither. */
bool proxy_list_add(proxy_list *self, slice typed);
bool proxy_list_has(const proxy_list *self, client_address asked);

/* The last address of an X-Forwarded-For that is no trusted proxy's. What stands before that, the
 * caller may have made up. */
client_address client_address_behind(const proxy_list *trusted, client_address peer,
                                     slice forwarded_for);

#endif
