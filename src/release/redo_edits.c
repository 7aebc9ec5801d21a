#include "release/redo_edits.h"

#include "feed/changed_keys.h"
#include "model/offer_bytes.h"
#include "model/offer_edit.h"
#include "store/change_file.h"

typedef struct redo_job {
    stored_offers *offers;
    offer_reader *reader;
    snapshot_reader *bodies;
    arena pool;
    buffer packed;
    buffer records;
} redo_job;

/* While the snapshot lacks the offer, the edit is kept as a deleted one. */
static status redo_edit(redo_job *job, changed_key *changed, slice source, slice id, error *err)
{
    slice body = changed->node != NULL ? changed->node->body : SLICE("");
    size_t layer;
    uint32_t entry;
    bool is_gone = !manifest_find(&layer, &job->offers->release, source) ||
                   !snapshot_find(&entry, stored_layer(job->offers, layer), id);
    offer edited;
    offer base;
    status result = changed->file != NULL
                        ? change_file_body(&body, job->bodies, changed->file, changed->entry, err)
                        : STATUS_OK;

    arena_reset(&job->pool);
    if (result == STATUS_OK && !offer_unpack(&edited, body, &job->pool))
        result = error_set(err, STATUS_CORRUPT, "a stored live change is damaged");
    if (result != STATUS_OK ||
        (!is_gone && (result = stored_layer_read(&base, job->reader, job->offers, layer, entry,
                                                 err)) != STATUS_OK))
        return result;
    if (!is_gone)
        edited = offer_redo_edit(base, &edited, changed->state.edited, &job->pool);
    buffer_clear(&job->packed);
    offer_pack(&job->packed, &edited);
    if (is_gone == changed->state.is_deleted && slice_equals(buffer_slice(&job->packed), body))
        return STATUS_OK;
    changed->state.is_deleted = is_gone;
    changed->state.locations.list = changed->state.locations.dates = SLICE(""); /* stored already */
    change_record_write(&job->records, changed->key, &changed->state, buffer_slice(&job->packed));
    return STATUS_OK;
}

static status redo_all(redo_job *job, const manifest *before, int64_t position, error *err)
{
    const manifest *release = &job->offers->release;
    status result = STATUS_OK;
    changed_keys keys;

    changed_keys_open(&keys, job->offers, position, release->change_files.count, SLICE(""));
    for (changed_key changed; result == STATUS_OK && changed_keys_next(&changed, &keys);) {
        slice source;
        slice id;

        change_key_read(&source, &id, changed.key);
        if (changed.state.edited.length > 0 &&
            changed.state.replaced_at > manifest_floor(release, source) &&
            !manifest_source_equals(before, release, source))
            result = redo_edit(job, &changed, source, id, err);
    }
    changed_keys_close(&keys);
    return result;
}

/* Most releases overrule every change to the sources that they touch. */
static bool leaves_changes(const manifest *before, const manifest *next,
                           const manifest_sources *list, int64_t position)
{
    for (size_t i = 0; i < list->count; i++) {
        slice name = list->items[i].name;

        if (manifest_floor(next, name) < position && !manifest_source_equals(before, next, name))
            return true;
    }
    return false;
}

status redo_edits(catalog *target, const draft *built, error *err)
{
    const manifest *base = &built->base;
    const manifest *next = &built->next;
    redo_job job = {0};
    log_head head;
    status result = change_log_head(&head, target->db, err);

    if (result != STATUS_OK || !(leaves_changes(base, next, &next->sources, head.position) ||
                                 leaves_changes(base, next, &base->sources, head.position)))
        return result;
    job.reader = offer_reader_new();
    job.bodies = snapshot_reader_new();
    if ((result = stored_offers_open(&job.offers, next, target, NULL, built->offers, err)) ==
            STATUS_OK &&
        (result = change_tail_catch_up(job.offers->tail, target->db, err)) == STATUS_OK &&
        (result = redo_all(&job, base, head.position, err)) == STATUS_OK && job.records.length > 0)
        result = change_log_append(target->db, head.position + 1, buffer_slice(&job.records), err);
    stored_offers_release(job.offers);
    offer_reader_free(job.reader);
    snapshot_reader_free(job.bodies);
    arena_free(&job.pool);
    buffer_free(&job.packed);
    buffer_free(&job.records);
    return result;
}
