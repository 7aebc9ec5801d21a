#include "api/request_record.h"

#include <pthread.h>
#include <sodium.h>
#include <stdatomic.h>

static unsigned char id_secret[crypto_shorthash_KEYBYTES];

static void choose_secret(void)
{
    crypto_shorthash_keygen(id_secret);
}

static bool is_usable(slice id)
{
    if (id.length == 0 || id.length > REQUEST_ID_MAX_LENGTH)
        return false;
    for (size_t i = 0; i < id.length; i++) {
        if (!ascii_is_letter(id.data[i]) && !ascii_is_digit(id.data[i]) &&
            strchr("-_.:", id.data[i]) == NULL)
            return false;
    }
    return true;
}

void request_record_name(request_record *self, slice offered_id)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static atomic_uint_least64_t made;
    unsigned char hash[crypto_shorthash_BYTES];

    if (is_usable(offered_id)) {
        *(char *)mempcpy(self->id, offered_id.data, offered_id.length) = '\0';
        return;
    }

    /* A plain count would tell anyone how busy the shop is. */
    uint64_t number = made++;

    pthread_once(&once, choose_secret);
    crypto_shorthash(hash, (const unsigned char *)&number, sizeof number, id_secret);
    sodium_bin2hex(self->id, sizeof self->id, hash, sizeof hash);
}

void request_record_shop(request_record *self, slice catalog_name)
{
    if (catalog_name.length > 0 && catalog_name.length <= NAME_MAX_LENGTH)
        *(char *)mempcpy(self->shop, catalog_name.data, catalog_name.length) = '\0';
}
