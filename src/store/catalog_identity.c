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

void catalog_index_owner(char out[INDEX_OWNER_SIZE], const catalog *target)
{
    unsigned char hash[INDEX_OWNER_SIZE / 2];
    char *subject = string_format("the indexes of %s", target->name);

    crypto_generichash(hash, sizeof hash, (const unsigned char *)subject, strlen(subject),
                       target->secret, sizeof target->secret);
    sodium_bin2hex(out, INDEX_OWNER_SIZE, hash, sizeof hash);
    free(subject);
}
