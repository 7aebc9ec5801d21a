/* Packed: flags, with a bit for each patched field above them; the version if it has one;
 * `replaced_at`; each patched field's position and value; the patches of stores if it has any; and
 * the edited fields, to the end. */
#include "store/change_state.h"

#include "base/packing.h"
#include "model/stored_values.h"

enum { HAS_VERSION = 1 << 0, IS_DELETED = 1 << 1, HAS_BODY = 1 << 2, FIELDS_SHIFT = 3 };

/* Above the fields, so that the flags of other keys stay short. */
enum { HAS_LOCATIONS = 1 << (FIELDS_SHIFT + QUICK_COUNT) };

/* Below every character of a source's name. */
enum { KEY_SEPARATOR = 1 };

void change_key_write(buffer *out, slice source, slice id)
{
    buffer_append(out, source);
    buffer_append_byte(out, KEY_SEPARATOR);
    buffer_append(out, id);
}

void change_key_read(slice *source, slice *id, slice key)
{
    *source = SLICE("");
    *id = key;
    slice_split(source, id, KEY_SEPARATOR);
}

static void pack_locations(buffer *out, const location_patches *patches)
{
    pack_integer(out, patches->patched_at);
    pack_integer(out, patches->emptied_at);
    pack_text(out, patches->list);
    pack_text(out, patches->dates);
}

static void unpack_locations(location_patches *out, unpacker *from)
{
    out->patched_at = unpack_integer(from);
    out->emptied_at = unpack_integer(from);
    out->list = unpack_text(from);
    out->dates = unpack_text(from);
}

void change_state_pack(buffer *out, const change_state *state)
{
    unsigned fields = change_state_patch(state, 0).fields;

    pack_integer(out, (state->version != VERSION_NONE ? HAS_VERSION : 0) |
                          (state->is_deleted ? IS_DELETED : 0) | (state->has_body ? HAS_BODY : 0) |
                          (state->locations.patched_at != 0 ? HAS_LOCATIONS : 0) |
                          fields << FIELDS_SHIFT);
    if (state->version != VERSION_NONE)
        pack_integer(out, state->version);
    pack_integer(out, state->replaced_at);
    for (int i = 0; i < QUICK_COUNT; i++) {
        if (state->patched_at[i] == 0)
            continue;
        pack_integer(out, state->patched_at[i]);
        pack_integer(out, state->patched.of[i]);
    }
    if (state->locations.patched_at != 0)
        pack_locations(out, &state->locations);
    buffer_append(out, state->edited);
}

bool change_state_unpack(change_state *out, slice bytes)
{
    unpacker from = {.rest = bytes};
    uint64_t flags = (uint64_t)unpack_integer(&from);

    *out = (change_state){
        .version = (flags & HAS_VERSION) != 0 ? unpack_integer(&from) : VERSION_NONE,
        .is_deleted = (flags & IS_DELETED) != 0,
        .has_body = (flags & HAS_BODY) != 0,
    };
    out->replaced_at = unpack_integer(&from);
    for (int i = 0; i < QUICK_COUNT; i++) {
        if ((flags >> (FIELDS_SHIFT + i) & 1) == 0)
            continue;
        out->patched_at[i] = unpack_integer(&from);
        out->patched.of[i] = unpack_integer(&from);
    }
    if ((flags & HAS_LOCATIONS) != 0)
        unpack_locations(&out->locations, &from);
    out->edited = from.rest;
    return !from.is_damaged && quick_values_fit(out->patched);
}

int64_t change_state_latest(const change_state *state)
{
    int64_t latest = MAXIMUM(state->replaced_at, state->locations.patched_at);

    for (int i = 0; i < QUICK_COUNT; i++)
        latest = MAXIMUM(latest, state->patched_at[i]);
    return latest;
}

quick_patch change_state_patch(const change_state *state, int64_t floor)
{
    quick_patch patch = {.values = state->patched};

    for (int i = 0; i < QUICK_COUNT; i++)
        patch.fields |= (unsigned)(state->patched_at[i] > floor) << i;
    return patch;
}
