/* Which sources the options of an import mean, and with which settings. */
#include "feed/fetch.h"
#include "release/import_job.h"
#include "release/source_config.h"
#include "release/source_state.h"

#include <libgen.h>

static const char standard_input[] = "-";

/* `m-bel` still names its file, but `-----` or `feed------` would stand for many. */
static bool loses_its_letters(slice typed)
{
    enum { MOST_LOST_IN_A_ROW = 2 };
    size_t kept = 0;
    size_t lost = 0;
    size_t run = 0;

    for (size_t i = 0; i < typed.length && run <= MOST_LOST_IN_A_ROW; i++) {
        bool is_lost = (unsigned char)typed.data[i] >= 0xC0;

        kept += ascii_is_letter(typed.data[i]);
        lost += is_lost;
        run = (signed char)typed.data[i] >= 0 ? 0 : run + is_lost;
    }
    return lost > kept || run > MOST_LOST_IN_A_ROW;
}

/* A file's name up to its first dot, or a URL's host; empty if that gives none. The caller frees
 * it. */
static char *default_name(const char *location)
{
    char *host = fetch_is_url(location) ? url_host(location) : NULL;
    char *copy = memory_copy_string(strcmp(location, standard_input) == 0 ? "stdin" : location);
    const char *typed = host != NULL ? host : basename(copy);
    size_t length = strcspn(typed, host != NULL ? "" : ".");
    buffer name = {0};

    if (loses_its_letters((slice){typed, length}))
        length = 0;
    for (size_t i = 0; i < length; i++) {
        if (ascii_is_letter(typed[i]) || ascii_is_digit(typed[i]) || typed[i] == '_')
            buffer_append_byte(&name, ascii_lower(typed[i]));
        else if (((unsigned char)typed[i] & 0xC0) != 0x80) /* once for each character */
            buffer_append_byte(&name, '-');
    }
    free(host);
    free(copy);
    buffer_string(&name);
    return name.data;
}

/* As it is remembered. A file's folder has its links resolved, but not the file itself:
 * `latest.csv` may point elsewhere tomorrow. The caller frees the result. */
static char *lasting_location(const char *typed)
{
    char *for_folder = memory_copy_string(typed);
    char *for_name = memory_copy_string(typed);
    char *folder = fetch_is_url(typed) ? NULL : realpath(dirname(for_folder), NULL);
    char *lasting =
        folder != NULL ? string_format("%s/%s", folder[1] != '\0' ? folder : "", basename(for_name))
                       : memory_copy_string(typed);

    free(folder);
    free(for_folder);
    free(for_name);
    return lasting;
}

static slice place_of(const char *location)
{
    const char *last = fetch_is_url(location) ? NULL : strrchr(location, '/');

    return last != NULL ? (slice){location, (size_t)(last - location)} : slice_of(location);
}

/* Two merchants' `feed.xml` must never replace each other. */
static void check_binding(import_source *source, const char *typed)
{
    json_object *bound = source_config_locations(source->settings);
    const char *earlier =
        json_length(bound) > 0 ? json_object_get_string(json_object_array_get_idx(bound, 0)) : NULL;
    char *lasting = lasting_location(typed);

    if (earlier != NULL &&
        (fetch_is_url(typed) || files_exist(typed) || strcmp(typed, standard_input) == 0) &&
        (strcmp(typed, standard_input) == 0 ||
         !slice_equals(place_of(lasting), place_of(earlier)))) {
        char *shown = source_location_printable(typed);
        char *shown_earlier = source_location_printable(earlier);
        error err;

        error_write(&err,
                    "%s: the source %s comes from %s; add --source %s to replace it, or --source "
                    "with another name to keep both",
                    shown, source->name, shown_earlier, source->name);
        import_source_fail(source, &err);
        source->is_misnamed = true;
        free(shown);
        free(shown_earlier);
    } else if (earlier != NULL && strcmp(lasting, earlier) != 0 && !fetch_is_url(earlier)) {
        source->notice = string_format("%s: this source came from %s, and %s takes its place; to "
                                       "keep both, give one another name with --source",
                                       source->name, earlier, typed);
    }
    json_object_put(bound);
    free(lasting);
}

/* Standard input cannot be read again, and a file that stands in for a URL does so only once. */
static void remember_locations(import_source *source, const char *const *typed, size_t count)
{
    bool is_url = fetch_is_url(typed[0]);
    json_object *lasting = json_object_new_array();
    bool can_be_read_again = is_url || json_member(source->settings, "url") == NULL;

    for (size_t i = 0; i < count; i++) {
        char *location = lasting_location(typed[i]);

        can_be_read_again &=
            strcmp(typed[i], standard_input) != 0 && fetch_is_url(typed[i]) == is_url;
        json_object_array_add(lasting, json_object_new_string(location));
        free(location);
    }
    if (can_be_read_again) {
        json_object_object_del(source->settings, is_url ? "path" : "url");
        json_object_object_add(
            source->settings, is_url ? "url" : "path",
            json_object_get(count > 1 ? lasting : json_object_array_get_idx(lasting, 0)));
    }
    json_object_put(lasting);
}

static status refuse_live(const char *name, error *err)
{
    return error_set(err, STATUS_INVALID,
                     "the source %s is a live one, which `aisle serve` follows; "
                     "give a feed another name with --source",
                     name);
}

static status add_typed(import_job *job, const char *name, size_t first, size_t count, error *err)
{
    const import_options *options = job->options;
    status result = name_check("source", slice_of(name), err);

    if (result != STATUS_OK && options->source == NULL)
        error_write(err, "%s gives its source no name in a-z and 0-9; add --source NAME",
                    options->paths[first]);
    if (result != STATUS_OK)
        return result;

    if (source_config_is_live(json_member(json_member(job->states, name), "settings")))
        return refuse_live(name, err);

    import_source *source = import_job_add(job, name, INPUT_FEED);

    source->locations = json_object_new_array();
    for (size_t i = first; i < first + count; i++)
        json_object_array_add(source->locations, json_object_new_string(options->paths[i]));
    if (options->source == NULL)
        check_binding(source, options->paths[first]);
    if (!options->is_sample)
        remember_locations(source, options->paths + first, count);
    source_config_merge(source->settings, options->settings);
    return STATUS_OK;
}

static status add_each_typed(import_job *job, error *err)
{
    const char *const *paths = job->options->paths;
    string_table names = {0};
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < job->options->path_count; i++) {
        char *name = default_name(paths[i]);
        size_t same = string_table_add(&names, slice_of(name));

        if (same == i)
            result = add_typed(job, name, i, 1, err);
        else
            result = error_set(err, STATUS_INVALID,
                               "%s and %s would both be the source %s; import them one at a time "
                               "with --source, or together under one --source as its parts",
                               paths[same], paths[i], name);
        free(name);
    }
    string_table_free(&names);
    return result;
}

static status add_upload(import_job *job, error *err)
{
    const import_options *options = job->options;
    json_object *settings = json_member(json_member(job->states, options->source), "settings");

    if (source_config_is_live(settings))
        return error_set(err, STATUS_CONFLICT,
                         "the source %s follows a database or a queue, and takes no file; give the "
                         "upload another name",
                         options->source);

    import_source *source = import_job_add(job, options->source, INPUT_FEED);

    source->files = json_object_new_array();
    source->locations = json_object_new_array();
    source->preview = options->is_dry_run ? json_object_new_object() : NULL;
    json_object_array_add(source->files, json_object_new_string(options->paths[0]));
    json_object_array_add(source->locations, json_object_new_string(options->upload_name));
    source_config_merge(source->settings, options->settings);
    if (json_member(settings, "path") != NULL || json_member(settings, "url") != NULL)
        source->notice = string_format("%s: this source has a feed of its own, whose next import "
                                       "replaces the upload and is read with the same options",
                                       source->name);
    return STATUS_OK;
}

static void add_if_located(import_job *job, json_object *state)
{
    json_object *settings = json_member(state, "settings");

    if (!source_config_is_live(settings) &&
        (json_member(settings, "path") != NULL || json_member(settings, "url") != NULL))
        source_config_merge(
            import_job_add(job, json_member_string(state, "name"), INPUT_FEED)->settings,
            job->options->settings);
}

static status add_configured(import_job *job, error *err)
{
    const char *only = job->options->source;
    json_object *named;
    status result;

    if (only == NULL) {
        json_object_object_foreach (job->states, name, state) {
            (void)name;
            add_if_located(job, state);
        }
    } else if ((result = source_states_find(&named, job->states, only, err)) != STATUS_OK) {
        return result;
    } else if (source_config_is_live(json_member(named, "settings"))) {
        return refuse_live(only, err);
    } else {
        add_if_located(job, named);
    }
    if (job->sources.count == 0)
        return error_set(
            err, STATUS_INVALID,
            "there is no source to read again; name a feed, as in `aisle import feed.csv`");
    return STATUS_OK;
}

status import_find_sources(import_job *job, error *err)
{
    const import_options *options = job->options;

    if (options->upload_name != NULL)
        return add_upload(job, err);
    if (options->path_count == 0)
        return add_configured(job, err);
    if (options->source != NULL)
        return add_typed(job, options->source, 0, options->path_count, err);
    return add_each_typed(job, err);
}
