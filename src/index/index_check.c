#include "index/index_check.h"

#include "feed/changed_keys.h"
#include "feed/stored_locations.h"
#include "index/generation_format.h"
#include "index/popularity_patch.h"
#include "index/segment_patch.h"

status index_check_file(const char *path, error *err)
{
    bool is_generation = slice_ends_with(slice_of(path), SLICE(GENERATION_ENDING));

    return container_check(path, is_generation ? GENERATION_KIND : SEGMENT_KIND, err);
}

static size_t count_stored(const stored_offers *offers)
{
    size_t count = 0;
    changed_keys keys;

    for (size_t i = 0; i < offers->release.sources.count; i++)
        count += snapshot_count(stored_layer(offers, i));
    changed_keys_open(&keys, offers, 0, offers->release.change_files.count, SLICE(""));
    for (changed_key changed; changed_keys_next(&changed, &keys);) {
        stored_place place;
        slice source;
        slice id;
        size_t layer;
        uint32_t entry;

        change_key_read(&source, &id, changed.key);
        stored_offers_find(&place, offers, 0, source, id);
        count += place.exists;
        count -= manifest_find(&layer, &offers->release, source) &&
                 snapshot_find(&entry, stored_layer(offers, layer), id);
    }
    changed_keys_close(&keys);
    return count;
}

/* NULL if there is none. `seen` has a bit for each entry of each layer. */
static const char *find_fault(const stored_offers *offers, uint64_t **seen, const segment *indexed,
                              size_t number)
{
    stored_place place;

    stored_offers_find(&place, offers, 0, segment_source(indexed, number),
                       segment_id(indexed, number));
    if (!place.exists)
        return "is not stored";
    if (bitset_has(seen[place.layer], place.entry))
        return "is in it twice";
    bitset_add(seen[place.layer], place.entry);
    if (stored_locations_hash(offers, &place) != segment_offer_hash(indexed, number))
        return "is stored with other content";
    for (quick_field which = 0; which < QUICK_COUNT; which++) {
        if (quick_patch_has(&place.patch, which) &&
            segment_quick_value(indexed, number, which) != place.patch.values.of[which])
            return "lacks a live change";
    }
    return NULL;
}

/* By rank, which is also the order of the snapshots' entries. */
static status check_part(const stored_offers *offers, uint64_t **seen, const generation_part *part,
                         error *err)
{
    const segment *indexed = part->segment;

    for (size_t rank = 0; rank < indexed->count; rank++) {
        size_t number = indexed->by_rank[rank];
        const char *fault =
            part_is_live(part, number) ? find_fault(offers, seen, indexed, number) : NULL;

        if (fault != NULL)
            return error_set(err, STATUS_CORRUPT, "has the offer %.*s/%.*s, which %s",
                             SLICE_ARGUMENTS(segment_source(indexed, number)),
                             SLICE_ARGUMENTS(slice_excerpt(segment_id(indexed, number))), fault);
    }
    return STATUS_OK;
}

status index_check_offers(const stored_offers *offers, const char *index_folder, error *err)
{
    size_t layer_count = stored_layer_count(offers);
    uint64_t **seen = NEW_ARRAY(uint64_t *, layer_count);
    size_t stored = count_stored(offers);
    size_t indexed = 0;
    generation index;
    status result = generation_open(&index, index_folder, offers->release.generation, NULL, err);

    for (size_t i = 0; i < layer_count; i++)
        seen[i] = NEW_ARRAY(uint64_t, bitset_words(snapshot_count(stored_layer(offers, i))));
    for (size_t i = 0; result == STATUS_OK && i < index.count; i++) {
        indexed += index.parts[i].live_count;
        result = check_part(offers, seen, &index.parts[i], err);
    }
    if (result == STATUS_OK && indexed != stored)
        result =
            error_set(err, STATUS_CORRUPT, "has %zu offers, and %zu are stored", indexed, stored);
    for (size_t i = 0; i < layer_count; i++)
        free(seen[i]);
    free(seen);
    generation_close(&index);
    return result;
}
