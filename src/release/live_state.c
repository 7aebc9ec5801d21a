#include "release/live_state.h"

#include "base/clock.h"

#include <inttypes.h>
#include <stdio.h>

enum { LARGEST_STATE = 8 * ERROR_MESSAGE_SIZE, MILLISECONDS_PER_SECOND = 1000 };

const char *const live_phase_names[LIVE_PHASE_COUNT] = {"stopped", "starting", "following",
                                                        "retrying"};

/* The caller frees it. */
static char *path_of(const catalog *target, const char *source, const char *file)
{
    return string_format("%s/live/%016" PRIx64 "/%s", target->folder, slice_hash(slice_of(source)),
                         file);
}

status live_state_lock(folder_lock *out, const catalog *target, const char *source, error *err)
{
    char *folder = path_of(target, source, "");
    status result = files_make_folder(folder, err);

    if (result == STATUS_OK)
        result = folder_lock_take(out, folder, LOCK_EXCLUSIVE_IF_FREE, err);
    free(folder);
    return result;
}

static bool replace_file(const char *path, const char *draft_path, slice content)
{
    FILE *file = fopen(draft_path, "we");

    if (file == NULL)
        return false;

    bool is_written = fwrite(content.data, 1, content.length, file) == content.length;

    return fclose(file) == 0 && is_written && rename(draft_path, path) == 0;
}

status live_state_write(const catalog *target, const char *source, const live_state *state,
                        error *err)
{
    char *path = path_of(target, source, "state.json");
    char *draft_path = path_of(target, source, "next.json");
    json_object *saved = json_object_new_object();
    buffer text = {0};
    status result = STATUS_OK;

    json_set_integer(saved, "phase", state->phase);
    json_set_integer(saved, "reported_at", state->reported_at);
    json_set_integer(saved, "lag", state->lag_milliseconds);
    json_set_integer(saved, "waiting", state->waiting);
    json_set_integer(saved, "changes", state->changes);
    json_set_integer(saved, "failures", state->failures);
    json_set_integer(saved, "failed_at", state->failed_at);
    json_set_string(saved, "failure", state->failure);
    json_write_tree(&text, saved);
    if (!replace_file(path, draft_path, buffer_slice(&text)))
        result = error_system(err, "cannot write %s", path);
    buffer_free(&text);
    json_object_put(saved);
    free(draft_path);
    free(path);
    return result;
}

void live_state_forget(const catalog *target, const char *source)
{
    char *path = path_of(target, source, "state.json");

    files_remove(path);
    free(path);
}

static json_object *read_saved(const catalog *target, const char *source)
{
    char *path = path_of(target, source, "state.json");
    FILE *file = fopen(path, "re");
    json_object *saved = NULL;
    char text[LARGEST_STATE];
    error ignored;

    if (file != NULL) {
        (void)json_parse(&saved, (slice){text, fread(text, 1, sizeof text, file)}, &ignored);
        (void)fclose(file);
    }
    free(path);
    return saved;
}

static bool is_followed(const catalog *target, const char *source)
{
    char *folder = path_of(target, source, "");
    folder_lock lock;
    error ignored;
    status result = folder_lock_take(&lock, folder, LOCK_SHARED_IF_FREE, &ignored);

    folder_lock_release(&lock);
    free(folder);
    return result == STATUS_CONFLICT;
}

void live_state_read(live_state *out, const catalog *target, const char *source)
{
    json_object *saved = read_saved(target, source);
    int64_t phase = json_member_integer(saved, "phase");

    *out = (live_state){
        .reported_at = json_member_integer(saved, "reported_at"),
        .lag_milliseconds = json_member_integer(saved, "lag"),
        .waiting = json_member_integer(saved, "waiting"),
        .changes = json_member_integer(saved, "changes"),
        .failures = json_member_integer(saved, "failures"),
        .failed_at = json_member_integer(saved, "failed_at"),
    };
    if (phase > 0 && phase < LIVE_PHASE_COUNT && is_followed(target, source))
        out->phase = (live_phase)phase;
    (void)snprintf(out->failure, sizeof out->failure, "%.*s",
                   SLICE_ARGUMENTS(json_slice(json_member(saved, "failure"))));
    json_object_put(saved);
}

void live_state_of_source(live_state *out, const catalog *target, json_object *source)
{
    const char *failure = json_member_string(json_member(source, "reconciliation"), "error");
    int64_t failed_at = json_member_integer(source, "reconciled_at");

    live_state_read(out, target, json_member_string(source, "name"));
    if (failure == NULL)
        return;
    if (out->phase == LIVE_FOLLOWING) {
        out->phase = LIVE_RETRYING;
        out->reported_at = 0; /* nothing tells how far behind it is */
    } else if (out->phase == LIVE_RETRYING || out->failed_at > failed_at) {
        return;
    }
    out->failed_at = failed_at;
    (void)snprintf(out->failure, sizeof out->failure, "%s", failure);
}

static void set_if(json_object *out, const char *name, bool is_known, int64_t value)
{
    json_object_object_add(out, name, is_known ? json_object_new_int64(value) : NULL);
}

int64_t live_state_lag(const live_state *state)
{
    enum { USUAL_SILENCE = 3 };
    int64_t unheard = MAXIMUM(clock_now() - state->reported_at, 0);

    /* For longer than that it is stuck, as on a table that is locked. */
    if (state->phase == LIVE_FOLLOWING && unheard <= USUAL_SILENCE)
        unheard = 0;

    return state->reported_at > 0 ? state->lag_milliseconds + unheard * MILLISECONDS_PER_SECOND
                                  : -1;
}

void live_state_describe(json_object *out, const live_state *state)
{
    json_set_string(out, "state", live_phase_names[state->phase]);
    set_if(out, "lag_ms", state->reported_at > 0, live_state_lag(state));
    set_if(out, "waiting", state->phase == LIVE_FOLLOWING && state->waiting >= 0, state->waiting);
    json_set_integer(out, "changes", state->changes);
    json_set_integer(out, "failures", state->failures);
    json_set_string(out, "last_error", state->failed_at > 0 ? state->failure : NULL);
    json_set_time(out, "last_error_at", state->failed_at);
}
