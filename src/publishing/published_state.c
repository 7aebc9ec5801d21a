#include "publishing/published_state.h"

#include "base/clock.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define STATE_FOLDER "%s/publishing"
#define STATE_MAGIC "AISLEPB1"

/* The file is this, and then the doubts. */
typedef struct stored_state {
    char magic[sizeof STATE_MAGIC - 1];
    uint64_t doubts_hash;
    uint64_t state_hash;
    published_state state;
} stored_state;

status publishing_lock(folder_lock *out, const catalog *target, lock_mode mode, error *err)
{
    char *folder = string_format(STATE_FOLDER, target->folder);
    status result = files_exist(folder) ? STATUS_OK : files_make_folder(folder, err);

    *out = (folder_lock){0};
    if (result == STATUS_OK)
        result = folder_lock_take(out, folder, mode, err);
    free(folder);
    return result;
}

static uint64_t hash_of(const void *bytes, size_t length)
{
    return slice_hash((slice){length > 0 ? bytes : "", length});
}

static bool read_state(stored_state *out, FILE *file)
{
    return fread(out, sizeof *out, 1, file) == 1 &&
           memcmp(out->magic, STATE_MAGIC, sizeof out->magic) == 0 &&
           out->state_hash == hash_of(&out->state, sizeof out->state);
}

static bool read_doubts(product_keys *out, const stored_state *stored, FILE *file)
{
    size_t count = (size_t)stored->state.doubt_count;
    product_key *room = VECTOR_RESERVE(out, count) + out->count;

    if (fread(room, sizeof *room, count, file) != count ||
        stored->doubts_hash != hash_of(room, count * sizeof *room))
        return false;
    out->count += count;
    return true;
}

void published_state_load(published_state *out, product_keys *doubts, const catalog *target)
{
    char *path = string_format(STATE_FOLDER "/state", target->folder);
    FILE *file = fopen(path, "rbe");
    stored_state stored;

    *out = (published_state){0};
    if (file != NULL && read_state(&stored, file) &&
        (doubts == NULL || read_doubts(doubts, &stored, file)))
        *out = stored.state;
    if (file != NULL)
        (void)fclose(file);
    free(path);
}

status published_state_save(const published_state *self, const product_keys *doubts,
                            const catalog *target, error *err)
{
    stored_state stored = {.doubts_hash =
                               hash_of(doubts->items, doubts->count * sizeof(product_key)),
                           .state_hash = hash_of(self, sizeof *self),
                           .state = *self};
    char *path = string_format(STATE_FOLDER "/state", target->folder);
    char *draft = string_format("%s.new", path);
    FILE *file = fopen(draft, "wbe");

    memcpy(stored.magic, STATE_MAGIC, sizeof stored.magic);

    bool is_written = file != NULL && fwrite(&stored, sizeof stored, 1, file) == 1 &&
                      (doubts->count == 0 || fwrite(doubts->items, sizeof(product_key),
                                                    doubts->count, file) == doubts->count);
    status result = file != NULL && fclose(file) == 0 && is_written && rename(draft, path) == 0
                        ? STATUS_OK
                        : error_system(err, "cannot write %s", path);

    free(draft);
    free(path);
    return result;
}

uint64_t published_cluster_name(const cluster *destination)
{
    const cluster_settings *settings = cluster_settings_of(destination);
    uint64_t name = slice_hash(slice_of(settings->alias));

    for (size_t i = 0; i < settings->urls.count; i++)
        name += slice_hash(settings->urls.items[i]);
    return name;
}

bool published_state_covers(const published_state *self, const cluster *destination,
                            const view *wanted, int64_t now)
{
    const view_name *held = &self->view;

    return self->is_exact && self->doubt_count == 0 && now < self->holds_until &&
           self->cluster_name == published_cluster_name(destination) &&
           held->release >= wanted->release.release && held->position >= wanted->position &&
           held->pricing_version >= wanted->pricing_version &&
           held->search_revision >= wanted->search_revision &&
           held->popularity_version >= wanted->popularity_version;
}

/* With nobody at work since, it is behind from its latest change or from a price's boundary. */
int64_t published_state_lag(const published_state *state, const cluster *destination,
                            const view *live)
{
    const int64_t now = clock_now_in_microseconds();
    int64_t since = state->behind_since != 0 ? state->behind_since : now;

    if (published_state_covers(state, destination, live, now / MICROSECONDS_PER_SECOND))
        return 0;
    if (state->is_exact && state->holds_until <= now / MICROSECONDS_PER_SECOND)
        since =
            MINIMUM(since, MAXIMUM(state->holds_until, state->priced_at) * MICROSECONDS_PER_SECOND);
    if (state->view.position < live->position && state->view.position != 0)
        since = MINIMUM(since, live->position);
    return MAXIMUM(now - since, 0);
}

static const char *word_for(const published_state *state, bool is_current)
{
    if (state->outcome != STATUS_OK)
        return state->outcome == STATUS_FORBIDDEN ? "waiting" : "failing";
    return is_current ? "up_to_date" : "behind";
}

static json_object *describe(const catalog *target, const cluster *destination, const view *live)
{
    published_state state;

    published_state_load(&state, NULL, target);

    json_object *report = json_object_new_object();
    bool is_current = published_state_covers(&state, destination, live, clock_now());

    json_set_string(report, "alias", cluster_settings_of(destination)->alias);
    json_set_string(report, "index", state.index[0] != '\0' ? state.index : NULL);
    json_set_string(report, "state", word_for(&state, is_current));
    json_set_integer(report, "lag_ms",
                     published_state_lag(&state, destination, live) / MICROSECONDS_PER_MILLISECOND);
    json_set_integer(report, "release", state.view.release);
    json_set_time(report, "priced_at", state.priced_at);
    json_set_time(report, "next_change_at", state.holds_until != INT64_MAX ? state.holds_until : 0);
    json_set_integer(report, "written", state.written);
    json_set_string(report, "last_error", state.failed_at != 0 ? state.failure : NULL);
    json_set_time(report, "failed_at", state.failed_at / MICROSECONDS_PER_SECOND);
    return report;
}

json_object *published_state_report(catalog *target, const view *live)
{
    json_object *report = NULL;
    cluster *destination;
    error err;

    if (cluster_open_configured(&destination, target, &err) != STATUS_OK) {
        report = json_object_new_object();
        json_set_string(report, "state", "failing");
        json_set_string(report, "last_error", err.message);
        json_set_time(report, "failed_at", clock_now());
    } else if (destination != NULL) {
        report = describe(target, destination, live);
    }
    cluster_release(destination);
    return report;
}
