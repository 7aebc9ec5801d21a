#include "feed/stored_locations.h"

#include "store/change_file.h"

/* The states of one key, from the latest back. */
typedef struct key_history {
    const stored_offers *offers;
    slice key;
    const change_node *node;
    size_t file;
    size_t file_count;
    change_state state;
} key_history;

static bool step_back(key_history *self)
{
    uint32_t entry;

    if (self->node != NULL) {
        change_state_unpack(&self->state, self->node->state);
        self->node = self->node->earlier;
        return true;
    }
    while (self->file < self->file_count) {
        const snapshot *file = self->offers->changes[self->file++];

        if (snapshot_find(&entry, file, self->key)) {
            self->state = change_file_state(file, entry);
            return true;
        }
    }
    return false;
}

static bool step_back_to(key_history *self, int64_t since)
{
    return step_back(self) && self->state.locations.patched_at >= since;
}

/* At the latest state. False if there is none. */
static bool open_history(key_history *out, const stored_offers *offers, int64_t position,
                         size_t file_count, slice key)
{
    *out = (key_history){offers, key, change_tail_find(offers->tail, key, position),
                         .file_count = file_count};
    return step_back(out);
}

int64_t stored_locations_floor(const stored_offers *self, const manifest *release, slice source)
{
    int64_t floor = manifest_removed_at(release, source);
    size_t layer;

    if (!manifest_find(&layer, &self->release, source))
        return floor;
    if (offer_set_gives_locations(self->sets[layer]))
        floor = MAXIMUM(floor, manifest_floor(release, source));
    for (size_t i = 0; i < release->supplements.count; i++) {
        const manifest_source *supplement = &release->supplements.items[i];

        if (supplement->floor > floor &&
            offer_set_has_locations_from(self->sets[layer], supplement->name))
            floor = supplement->floor;
    }
    return floor;
}

int64_t stored_locations_since(const stored_offers *self, slice source, const change_state *state)
{
    const manifest *release = &self->release;

    if (state->locations.patched_at == 0)
        return 0;

    /* No supplement is joined to an offer that was put whole. */
    bool is_whole =
        state->replaced_at > manifest_floor(release, source) && state->edited.length == 0;
    int64_t floor = is_whole ? manifest_removed_at(release, source)
                             : stored_locations_floor(self, release, source);
    int64_t since = MAXIMUM(floor + 1, state->locations.emptied_at);

    return state->locations.patched_at >= since ? since : 0;
}

static uint64_t stamp_of(const change_state *state, int64_t since)
{
    const int64_t span[] = {since, state->locations.patched_at};

    return since != 0 ? slice_hash((slice){(const char *)span, sizeof span}) : 0;
}

uint64_t stored_locations_stamp(const stored_offers *self, const stored_place *place)
{
    return stamp_of(&place->state, stored_locations_since(self, place->source, &place->state));
}

uint64_t stored_locations_hash(const stored_offers *self, const stored_place *place)
{
    return snapshot_entries(stored_layer(self, place->layer))[place->entry].hash ^
           stored_locations_stamp(self, place);
}

/* Dates them from the latest, which keeps the numbers short. */
static void gather(location_builder *out, key_history *history, int64_t since)
{
    int64_t latest = history->state.locations.patched_at;
    location_cursor each;

    location_builder_clear(out);
    do {
        const location_patches *patches = &history->state.locations;
        unpacker dates = {.rest = patches->dates};

        FOR_EACH_LOCATION (&each, patches->list) {
            int64_t position = patches->patched_at + unpack_integer(&dates);

            if (position >= since)
                location_builder_add(out, each.name, each.stock, position - latest);
        }
    } while (step_back_to(history, since));
}

/* As stored_locations_since. The history borrows `key`, which the caller frees. */
static int64_t open_offer(key_history *out, buffer *key, const offer *item,
                          const stored_offers *self, int64_t position)
{
    size_t file_count = self->release.change_files.count;

    if (file_count == 0 && change_tail_next(self->tail, NULL, position) == NULL)
        return 0;
    change_key_write(key, item->source, item->id);
    return open_history(out, self, position, file_count, buffer_slice(key))
               ? stored_locations_since(self, item->source, &out->state)
               : 0;
}

uint64_t stored_locations_patch(offer *item, offer_reader *reader, const stored_offers *self,
                                int64_t position)
{
    location_builder *builder = offer_reader_locations(reader);
    buffer key = {0};
    key_history history;
    int64_t since = open_offer(&history, &key, item, self, position);
    uint64_t stamp = since != 0 ? stamp_of(&history.state, since) : 0;

    if (since != 0) {
        gather(builder, &history, since);
        item->locations = location_builder_apply(builder, item->locations);
    }
    buffer_free(&key);
    return stamp;
}

/* The position of the location's patch, or zero. */
static int64_t find_patch(int64_t *stock, const location_patches *patches, slice location)
{
    unpacker dates = {.rest = patches->dates};
    location_cursor each;
    int64_t date = 0;

    if (!locations_find(stock, patches->list, location))
        return 0;
    FOR_EACH_LOCATION (&each, patches->list) {
        date = unpack_integer(&dates);
        if (slice_equals(each.name, location))
            break;
    }
    return patches->patched_at + date;
}

int64_t stored_locations_stock(const offer *item, slice location, const stored_offers *self,
                               int64_t position)
{
    buffer key = {0};
    key_history history;
    int64_t since = open_offer(&history, &key, item, self, position);
    int64_t patched_at = 0;
    int64_t stock = 0;

    for (bool has_more = since != 0; has_more;) {
        patched_at = find_patch(&stock, &history.state.locations, location);
        has_more = patched_at == 0 && step_back_to(&history, since);
    }
    buffer_free(&key);
    if (since != 0 && patched_at >= since)
        return stock != STOCK_UNKNOWN ? stock : 0;
    return locations_find(&stock, item->locations, location) ? stock : 0;
}

location_patches stored_locations_fold(location_builder *builder, const stored_offers *self,
                                       int64_t position, size_t file_count, slice key)
{
    key_history history;

    if (!open_history(&history, self, position, file_count, key))
        return (location_patches){0};

    location_patches folded = history.state.locations;

    gather(builder, &history, MAXIMUM(folded.emptied_at, 1));
    folded.list = location_builder_finish(builder);
    folded.dates = buffer_slice(&builder->dates);

    /* With no older file left, there is nothing more to empty. */
    if (folded.patched_at < folded.emptied_at && file_count == self->release.change_files.count)
        return (location_patches){0};
    return folded;
}
