#include "search/surrogate_keys.h"

#include <inttypes.h>
#include <xxhash.h>

/* Varnish takes a header of 8 KiB. */
enum { MOST_OFFER_KEYS = 200 };

static void add_key(buffer *out, const char *kind, slice name)
{
    if (out->length > 0 && out->data[out->length - 1] != '\0')
        buffer_append_byte(out, ' ');
    buffer_append_string(out, kind);
    buffer_append(out, name);
}

void surrogate_key_of_catalog(buffer *out, slice catalog_name)
{
    add_key(out, "catalog-", catalog_name);
}

void surrogate_key_of_lists(buffer *out, slice catalog_name)
{
    add_key(out, "lists-", catalog_name);
}

void surrogate_key_of_offer(buffer *out, slice catalog_name, slice source, slice id)
{
    uint64_t hash = XXH3_64bits_withSeed(source.data, source.length, slice_hash(catalog_name));

    id = slice_trim(id);
    add_key(out, "offer-", SLICE(""));
    buffer_printf(out, "%016" PRIx64, (uint64_t)XXH3_64bits_withSeed(id.data, id.length, hash));
}

/* False if there are too many. */
static bool add_changed(buffer *out, slice catalog_name, const change_tail *tail, int64_t after,
                        int64_t until)
{
    size_t count = 0;

    for (const change_node *node = NULL; (node = change_tail_next(tail, node, until)) != NULL;) {
        slice source;
        slice id;

        if (node->position <= after)
            continue;
        if (++count > MOST_OFFER_KEYS)
            return false;
        change_key_read(&source, &id, node->key);
        surrogate_key_of_offer(out, catalog_name, source, id);
    }
    return true;
}

void surrogate_keys_between(buffer *out, slice catalog_name, const view *live, view_name earlier,
                            view_name later)
{
    size_t start = out->length;
    view_name advanced = earlier;

    advanced.position = live->position;
    surrogate_key_of_lists(out, catalog_name);
    if (live->offers != NULL && view_is(live, advanced) &&
        earlier.position >= live->release.folded_at &&
        add_changed(out, catalog_name, live->offers->tail, earlier.position, later.position))
        return;
    out->length = start;
    surrogate_key_of_catalog(out, catalog_name);
}
