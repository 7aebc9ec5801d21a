/* Makes each source's snapshot, from its feed or from a stored one. */
#include "base/clock.h"
#include "base/parallel.h"
#include "feed/fetch.h"
#include "feed/stage.h"
#include "release/import_job.h"
#include "release/source_config.h"
#include "release/source_state.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

/* Smaller sources are staged side by side on one core each, which wastes less than sharing them
 * out. */
enum { LARGE_FEED_BYTES = 8 * MIB, LARGE_SOURCE_OFFERS = 20000 };

/* The columns of a source's state that describe each stored input. */
static const struct {
    const char *snapshot;
    const char *imported_at;
    const char *assembly;
} stored_inputs[] = {
    [INPUT_FEED] = {"stored", "imported_at", "assembly"},
    [INPUT_LIVE] = {"stored", "imported_at", "assembly"},
    [INPUT_HELD] = {"held", "held_imported_at", "held_assembly"},
    [INPUT_PREVIOUS] = {"previous", "previous_imported_at", "previous_assembly"},
};

typedef struct stage_job {
    const import_job *job;
    VECTOR(import_source *) small;
    atomic_size_t done;
} stage_job;

hash_text hash_text_of(uint64_t hash)
{
    hash_text text;

    snprintf(text.digits, sizeof text.digits, "%016" PRIx64, hash);
    return text;
}

static bool is_joined(const joined_supplement *supplement, const char *name, json_object *settings)
{
    return !source_config_is_supplement(settings) &&
           source_config_applies_to(supplement->settings, name);
}

hash_text import_assembly(const import_job *job, const char *name, json_object *settings)
{
    static const char *const only_for_files[] = {"format", "encoding", "record_path", "columns",
                                                 "escape"};
    json_object *bearing = source_config_for_staging(settings);
    buffer text = {0};

    for (size_t i = 0; i < COUNT_OF(only_for_files); i++)
        json_object_object_del(bearing, only_for_files[i]);
    buffer_append(&text, json_text(bearing));
    buffer_append_string(&text, job->base.schema.is_records ? "records" : "");
    buffer_append(&text, slice_of(job->base.schema.declared));
    buffer_append(&text, slice_of(job->base.schema.time_zone));
    for (size_t i = 0; i < job->supplements.count; i++) {
        if (is_joined(&job->supplements.items[i], name, settings))
            buffer_append_string(&text, job->supplements.items[i].snapshot.text);
    }

    hash_text assembly = hash_text_of(slice_hash(buffer_slice(&text)));

    buffer_free(&text);
    json_object_put(bearing);
    return assembly;
}

static status stage_files(import_source *source, stage_options *options, error *err)
{
    size_t count = json_length(source->files);
    const char **paths = NEW_ARRAY(const char *, count);
    char **names = NEW_ARRAY(char *, count);

    for (size_t i = 0; i < count; i++) {
        paths[i] = json_object_get_string(json_object_array_get_idx(source->files, i));
        names[i] = source_location_printable(
            json_object_get_string(json_object_array_get_idx(source->locations, i)));
    }
    options->paths = paths;
    options->names = (const char *const *)names;
    options->path_count = count;
    options->may_be_empty = json_member(source->state, "live") != NULL;

    status result = stage_feed(&source->report, options, err);

    for (size_t i = 0; i < count; i++)
        free(names[i]);
    free(paths);
    free(names);
    return result;
}

/* From `stored` or, if that is NULL, from the files. */
static status write_snapshot(import_source *source, const import_job *job, const offer_set *stored,
                             size_t workers, error *err)
{
    const offer_set **joined = NEW_ARRAY(const offer_set *, job->supplements.count);
    file_name name = file_name_random(SNAPSHOT_ENDING);
    char *path = string_format("%s/%s", job->staged.folder, name.text);
    stage_options options = {
        .source = source->name,
        .settings = source_config_for_staging(source->settings),
        .is_partial = job->options->is_partial,
        .survey = source->preview,
        .supplements = joined,
        .catalog_currency = job->base.currency,
        .schema = job->base.schema,
        .grouping = &job->grouping,
        .snapshot_path = path,
        .workers = workers,
        .progress = workers > 1 || job->sources.count == 1 ? job->options->progress : NULL,
    };

    for (size_t i = 0; i < job->supplements.count; i++) {
        if (is_joined(&job->supplements.items[i], source->name, source->settings))
            joined[options.supplement_count++] = job->supplements.items[i].rows;
    }

    status result = stored != NULL ? stage_stored(&source->report, stored, &options, err)
                                   : stage_files(source, &options, err);

    source->snapshot = name;
    source->is_new_snapshot = true;
    source->is_edited = options.supplement_count > 0 ||
                        json_member(source->settings, "rules") != NULL ||
                        json_member_integer(source->report, "rejected") > 0;
    json_object_put(options.settings);
    free(joined);
    free(path);
    return result;
}

static status use_stored(import_source *source, const import_job *job, size_t workers, error *err)
{
    const char *assembly = json_member_string(source->state, stored_inputs[source->input].assembly);
    offer_set *stored;

    source->snapshot = source_state_file(source->state, stored_inputs[source->input].snapshot);
    source->imported_at =
        json_member_integer(source->state, stored_inputs[source->input].imported_at);
    if (slice_is(slice_of(assembly), source->assembly.digits))
        return STATUS_OK;

    status result = import_job_open_snapshot(&stored, job, source->snapshot, err);

    if (result == STATUS_OK)
        result = write_snapshot(source, job, stored, workers, err);
    offer_set_release(stored);
    return result;
}

static void stage_source(import_source *source, const import_job *job, size_t workers)
{
    offer_set *staged = NULL;
    status result;
    error err;

    source->assembly = import_assembly(job, source->name, source->settings);
    if (source->is_not_modified && json_member(source->state, "held") != NULL) {
        import_judge_again(source);
        return;
    }
    if (source->input == INPUT_FEED && !source->is_not_modified) {
        source->imported_at = clock_now_in_microseconds();
        result = write_snapshot(source, job, NULL, workers, &err);
    } else {
        result = use_stored(source, job, workers, &err);
    }
    if (result != STATUS_OK ||
        import_job_open_snapshot(&staged, job, source->snapshot, &err) != STATUS_OK ||
        import_judge(source, job, staged, &err) != STATUS_OK)
        import_source_fail(source, &err);
    offer_set_release(staged);
}

static status stage_small(void *context, size_t number, size_t worker, error *err)
{
    stage_job *all = context;

    (void)worker;
    (void)err;
    stage_source(all->small.items[number], all->job, 1);
    progress_report(all->job->options->progress, "Reading", ++all->done, all->small.count);
    return STATUS_OK;
}

static bool is_small(const import_source *source)
{
    off_t bytes = 0;

    if (json_length(source->files) == 0)
        return json_member_integer(source->state, "offers") < LARGE_SOURCE_OFFERS;
    for (size_t i = 0; i < json_length(source->files); i++) {
        const char *path = json_object_get_string(json_object_array_get_idx(source->files, i));
        struct stat facts;

        if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
            return false;
        bytes += facts.st_size;
    }
    return bytes < LARGE_FEED_BYTES;
}

void import_stage(import_job *job, bool are_supplements)
{
    stage_job all = {.job = job};
    error unused;

    for (size_t i = 0; i < job->sources.count; i++) {
        import_source *source = job->sources.items[i];

        if (source->outcome != OUTCOME_PENDING ||
            source_config_is_supplement(source->settings) != are_supplements)
            continue;
        if (job->sources.count > 1 && is_small(source))
            VECTOR_PUSH(&all.small, source);
        else
            stage_source(source, job, parallel_cores());
    }
    (void)parallel_for(all.small.count, parallel_cores(), stage_small, &all, &unused);
    free(all.small.items);
}
