#include "release/fold_file.h"

#include "feed/changed_keys.h"
#include "feed/stored_locations.h"
#include "store/change_file.h"

/* A file is merged with the newer ones once they come to this share of it. */
enum { MERGED_ONE_IN = 3 };

/* What a file takes for a key, besides the bytes that it has in the log. */
enum { STATE_BYTES = 48 };

/* The same for all of a source's keys. */
typedef struct source_past {
    slice name;
    int64_t removed_at;
    int64_t lowest_floor; /* that any rollback could bring back */
    bool has_snapshots;
} source_past;

typedef struct file_job {
    const stored_offers *offers;
    catalog *target;
    bool merges_all;
    size_t merged; /* how many of the files */
    int64_t position;
    location_builder locations;
    change_file_writer *writer;
    snapshot_reader *reader;
    source_past source;
} file_job;

static size_t choose_merged(const stored_offers *offers)
{
    change_counts counts = change_tail_counts(offers->tail);
    uint64_t bytes = counts.bytes + (counts.patches + counts.replacements) * STATE_BYTES;
    size_t merged = 0;

    for (; merged < offers->release.change_files.count; merged++) {
        uint64_t own = snapshot_bytes(offers->changes[merged]);

        if (bytes * MERGED_ONE_IN < own)
            break;
        bytes += own;
    }
    return merged;
}

static status read_past(source_past *out, const file_job *job, slice source, error *err)
{
    const manifest *release = &job->offers->release;
    json_object *row;
    status result = database_select_one(
        &row, job->target->db,
        SQL_WITH("SELECT min(imported_at) AS earliest, count(*) AS snapshots,"
                 " (SELECT count(*) FROM releases WHERE number NOT IN"
                 "  (SELECT release FROM release_sources WHERE source = ?1)) AS lacking"
                 " FROM snapshots WHERE source = ?1",
                 sql_slice(source)),
        err);

    *out =
        (source_past){source, manifest_removed_at(release, source), manifest_floor(release, source),
                      json_member_integer(row, "snapshots") > 0};
    if (out->has_snapshots)
        out->lowest_floor = MINIMUM(out->lowest_floor, json_member_integer(row, "earliest"));
    if (json_member_integer(row, "lacking") > 0)
        out->lowest_floor = MINIMUM(out->lowest_floor, out->removed_at);
    json_object_put(row);
    return result;
}

/* A version outlives its change, and a store's patch may outlive an import, unless the source was
 * removed since. */
static bool is_needed(const file_job *job, const change_state *state)
{
    int64_t latest = change_state_latest(state);

    if ((state->version != VERSION_NONE || state->locations.patched_at != 0) &&
        latest > job->source.removed_at)
        return true;
    return latest > job->source.lowest_floor &&
           !(state->is_deleted && job->merges_all && !job->source.has_snapshots);
}

static status add_key(file_job *job, changed_key *changed, error *err)
{
    change_state *state = &changed->state;
    slice body = SLICE("");
    status result = STATUS_OK;
    slice source;
    slice id;

    change_key_read(&source, &id, changed->key);
    if (state->locations.patched_at != 0)
        state->locations = stored_locations_fold(&job->locations, job->offers, job->position,
                                                 job->merged, changed->key);
    if (!slice_equals(source, job->source.name))
        result = read_past(&job->source, job, source, err);
    if (result != STATUS_OK || !is_needed(job, state))
        return result;

    bool keeps_body = (!state->is_deleted || state->edited.length > 0) &&
                      state->replaced_at > job->source.lowest_floor;

    if (keeps_body && changed->node != NULL)
        body = changed->node->body;
    else if (keeps_body && changed->file != NULL)
        result = change_file_body(&body, job->reader, changed->file, changed->entry, err);
    state->has_body = body.length > 0;
    return result == STATUS_OK ? change_file_writer_add(job->writer, changed->key, state, body, err)
                               : result;
}

static void replace_files(manifest *next, file_name made, size_t merged)
{
    size_t kept = next->change_files.count - merged;

    VECTOR_RESERVE(&next->change_files, 1);
    memmove(next->change_files.items + 1, next->change_files.items + merged, kept * sizeof made);
    next->change_files.items[0] = made;
    next->change_files.count = kept + 1;
}

status fold_file_write(manifest *next, key_list *changed, const stored_offers *offers,
                       catalog *target, const workspace *staged, error *err)
{
    if (change_tail_next(offers->tail, NULL, next->folded_at) == NULL)
        return STATUS_OK;

    size_t merged = choose_merged(offers);
    file_job job = {offers, target,          merged == offers->release.change_files.count,
                    merged, next->folded_at, .reader = snapshot_reader_new()};
    file_name name = file_name_random(CHANGES_ENDING);
    char *path = string_format("%s/%s", staged->folder, name.text);
    product_grouping grouping;
    changed_keys keys;
    status result = product_grouping_parse(&grouping, slice_of(next->products_by), err);

    changed_keys_open(&keys, offers, next->folded_at, merged, SLICE(""));
    for (size_t i = 0; i < keys.nodes.count; i++)
        VECTOR_PUSH(changed, keys.nodes.items[i]->key);
    if (result == STATUS_OK)
        result = change_file_writer_open(&job.writer, path, &grouping, err);
    for (changed_key key; result == STATUS_OK && changed_keys_next(&key, &keys);)
        result = add_key(&job, &key, err);
    if (result == STATUS_OK)
        result = change_file_writer_finish(job.writer, err);
    replace_files(next, name, merged);
    changed_keys_close(&keys);
    change_file_writer_free(job.writer);
    snapshot_reader_free(job.reader);
    location_builder_free(&job.locations);
    free(path);
    return result;
}
