#include "release/difference.h"

#include "base/bitset.h"
#include "feed/rejected_rows.h"
#include "feed/supplement.h"
#include "release/change_tally.h"
#include "release/price_moves.h"

#define UNPAIRED UINT32_MAX

typedef struct comparison {
    const offer_set *before;
    const offer_set *after;
    uint32_t *partners; /* for each entry after, the one before with its id */
    uint64_t *paired;   /* a bit for each entry before */
    size_t common;
    size_t changed;
    offer_reader *old_reader;
    offer_reader *new_reader;
    change_tally changes;
    price_moves moves;
} comparison;

static size_t count_of(const offer_set *offers)
{
    return offers != NULL ? snapshot_count(offer_set_snapshot(offers)) : 0;
}

static bool has_changed(const comparison *self, uint32_t entry)
{
    return snapshot_entries(offer_set_snapshot(self->before))[self->partners[entry]].hash !=
           snapshot_entries(offer_set_snapshot(self->after))[entry].hash;
}

/* A supplement's row is the same one when it has only moved within its file. */
static slice identity_of(const offer_set *offers, uint32_t entry)
{
    slice id = snapshot_id(offer_set_snapshot(offers), entry);

    return offer_set_is_supplement(offers) ? supplement_key(id) : id;
}

static void pair_entries(comparison *self)
{
    size_t before_count = count_of(self->before);
    size_t after_count = count_of(self->after);

    memset(self->partners, UINT8_MAX, after_count * sizeof *self->partners);
    for (uint32_t old = 0, new = 0; old < before_count &&new < after_count;) {
        int order = slice_compare(identity_of(self->before, old), identity_of(self->after, new));

        if (order == 0) {
            self->partners[new] = old;
            bitset_add(self->paired, old);
            self->common++;
            self->changed += has_changed(self, new);
        }
        old += order <= 0;
        new += order >= 0;
    }
}

static status read_new(comparison *self, uint32_t entry, error *err)
{
    bool is_added = self->partners[entry] == UNPAIRED;
    offer old;
    offer new;
    status result;

    if (!is_added && !has_changed(self, entry))
        return STATUS_OK;
    if ((result = offer_read(&new, self->new_reader, self->after, entry, err)) != STATUS_OK)
        return result;
    if (is_added) {
        change_tally_add(&self->changes, NULL, &new);
    } else if ((result = offer_read(&old, self->old_reader, self->before, self->partners[entry],
                                    err)) == STATUS_OK) {
        change_tally_add(&self->changes, &old, &new);
        price_moves_add(&self->moves, &old, &new);
    }
    return result;
}

static status read_old(comparison *self, uint32_t entry, error *err)
{
    offer old;
    status result = STATUS_OK;

    if (!bitset_has(self->paired, entry) &&
        (result = offer_read(&old, self->old_reader, self->before, entry, err)) == STATUS_OK) {
        change_tally_add(&self->changes, &old, NULL);
        self->moves.compared -= old.price != AMOUNT_NONE;
    }
    return result;
}

static status read_all(comparison *self, const offer_set *offers,
                       status (*read)(comparison *, uint32_t, error *), error *err)
{
    uint32_t *order = snapshot_storage_order(offer_set_snapshot(offers));
    size_t count = count_of(offers);
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < count; i++)
        result = read(self, order[i], err);
    free(order);
    return result;
}

static status add_details(json_object *out, comparison *self, error *err)
{
    json_object *staged = NULL;
    status result = STATUS_OK;

    self->old_reader = offer_reader_new();
    self->new_reader = offer_reader_new();
    if (self->before != NULL &&
        (result = stage_report_read(&staged, self->before, err)) == STATUS_OK) {
        self->moves.compared =
            (int64_t)count_of(self->before) - json_member_integer(staged, "unpriced");
        result = read_all(self, self->before, read_old, err);
    }
    if (result == STATUS_OK)
        result = read_all(self, self->after, read_new, err);
    change_tally_finish(out, &self->changes);
    json_object_object_add(out, "prices", price_moves_finish(&self->moves));
    json_object_put(staged);
    offer_reader_free(self->old_reader);
    offer_reader_free(self->new_reader);
    return result;
}

status difference_find(json_object **out, const offer_set *before, const offer_set *after,
                       bool in_detail, error *err)
{
    comparison self = {before, after, NEW_ARRAY(uint32_t, count_of(after)),
                       .paired = NEW_ARRAY(uint64_t, bitset_words(count_of(before)))};

    pair_entries(&self);
    *out = json_object_new_object();
    json_set_integer(*out, "before", (int64_t)count_of(before));
    json_set_integer(*out, "after", (int64_t)count_of(after));
    json_set_integer(*out, "added", (int64_t)(count_of(after) - self.common));
    json_set_integer(*out, "changed", (int64_t)self.changed);
    json_set_integer(*out, "removed", (int64_t)(count_of(before) - self.common));

    status result = in_detail ? add_details(*out, &self, err) : STATUS_OK;

    if (result != STATUS_OK) {
        json_object_put(*out);
        *out = NULL;
    }
    free(self.partners);
    free(self.paired);
    return result;
}

uint64_t difference_digest(const offer_set *offers)
{
    const snapshot_entry *entries = snapshot_entries(offer_set_snapshot(offers));
    uint64_t sum = 0;

    for (size_t i = count_of(offers); i-- > 0;)
        sum += entries[i].hash;
    return sum;
}
