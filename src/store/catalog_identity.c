#include "store/catalog_identity.h"

#include <sodium.h>

uint64_t catalog_lineage(const catalog *target)
{
    uint64_t lineage;

    crypto_shorthash((unsigned char *)&lineage, (const unsigned char *)target->name,
                     strlen(target->name), target->secret);
    return lineage;
}

void catalog_cursor_key(unsigned char out[CURSOR_KEY_BYTES], const catalog *target)
{
    const char *folder_name = strrchr(target->folder, '/');

    crypto_generichash(out, CURSOR_KEY_BYTES, (const unsigned char *)folder_name,
                       strlen(folder_name), target->secret, sizeof target->secret);
}
