#include "release/sources.h"

#include "base/clock.h"
#include "base/json_members.h"
#include "release/live_state.h"
#include "release/source_config.h"
#include "release/source_state.h"
#include "search/view.h"
#include "store/pause.h"

static bool has_expired(json_object *state, int64_t expires_at)
{
    return json_member(state, "live") == NULL && expires_at > 0 && expires_at <= clock_now();
}

static const char *status_of(json_object *state, int64_t expires_at)
{
    if (json_member(state, "held") != NULL)
        return "held";
    if (has_expired(state, expires_at))
        return "expired";
    if (json_member(state, "error") != NULL)
        return "failed";
    return json_member(state, "live") != NULL || json_member(state, "written_at") != NULL
               ? "live"
               : "absent";
}

slice snapshot_public_id(json_object *file)
{
    slice name = json_slice(file);

    return (slice){name.data, strcspn(name.data, ".")};
}

static void describe_reconciliation(json_object *out, json_object *report)
{
    const char *verdict = json_member_string(report, "status");

    json_object_object_add(out, "reconciliation", json_object_get(report));
    if (verdict == NULL || slice_is(slice_of(verdict), "in_step") ||
        slice_is(slice_of(verdict), "repaired"))
        return;
    json_set_string(out, "status", verdict);
    json_set_string(out, "error", json_member_string(report, "error"));
}

static void describe_following(json_object *out, json_object *state, const catalog *target)
{
    live_state following;
    error pause;

    live_state_of_source(&following, target, state);
    json_set_string(out, "type", json_member_string(json_member(state, "settings"), "type"));
    live_state_describe(out, &following);
    json_set_integer(out, "dead_letters", json_member_integer(state, "dead_letters"));
    json_set_integer(out, "dead_letters_dropped", json_member_integer(state, "letters_dropped"));
    if (following.phase == LIVE_FOLLOWING)
        json_set_string(out, "status", "live");
    describe_reconciliation(out, json_member(state, "reconciliation"));
    if (following.phase == LIVE_RETRYING) {
        json_set_string(out, "status", "failed");
        json_set_string(out, "error", following.failure);
    }
    if (pause_check(target, &pause) == STATUS_CONFLICT) {
        json_set_string(out, "state", "paused");
        json_set_string(out, "error", pause.message);
    }
}

json_object *source_describe(json_object *state, const catalog *target)
{
    json_object *out = json_object_new_object();
    json_object *settings = json_member(state, "settings");
    json_object *locations = source_config_locations(settings);
    int64_t lifetime = source_config_lifetime(settings);
    int64_t confirmed_at = json_member_integer(state, "confirmed_at");
    int64_t expires_at = lifetime > 0 && confirmed_at > 0 ? confirmed_at + lifetime : 0;

    json_set_string(out, "source", json_member_string(state, "name"));
    json_set_string(out, "role", source_config_is_supplement(settings) ? "supplement" : "offers");
    json_set_string(out, "status", status_of(state, expires_at));
    json_set_integer(out, "offers", json_member_integer(state, "offers"));

    json_object *from = json_add_array(out, "from");

    for (size_t i = 0; i < json_length(locations); i++) {
        char *shown = source_location_printable(
            json_object_get_string(json_object_array_get_idx(locations, i)));

        json_object_array_add(from, json_object_new_string(shown));
        free(shown);
    }
    json_set_string(out, "schedule", json_member_string(settings, "schedule"));
    json_set_time(out, "imported_at",
                  json_member_integer(state, "imported_at") / MICROSECONDS_PER_SECOND);
    json_set_time(out, "checked_at", json_member_integer(state, "checked_at"));
    json_set_time(out, "expires_at", expires_at);
    json_set_string(out, "error", json_member_string(state, "error"));
    if (json_member(state, "held") != NULL) {
        json_set_slice(out, "snapshot", snapshot_public_id(json_member(state, "held")));
        json_set_time(out, "held_at", json_member_integer(state, "held_at"));
        json_share_member(out, state, "reasons");
    }
    if (source_config_is_live(settings))
        describe_following(out, state, target);
    json_object_put(locations);
    return out;
}

json_object *sources_report_new(int64_t release)
{
    json_object *report = json_object_new_object();

    json_object_object_add(report, "release", release > 0 ? json_object_new_int64(release) : NULL);
    json_add_array(report, "sources");
    return report;
}

static status open_states(json_object **states, int64_t *release, catalog **target,
                          const catalog_address *address, error *err)
{
    status result =
        catalog_open(target, address->data_folder, slice_of(address->name), CATALOG_EXISTING, err);

    *states = NULL;
    if (result == STATUS_OK && (result = manifest_live_release(release, *target, err)) == STATUS_OK)
        result = source_states_load(states, *target, *release, err);
    return result;
}

void source_states_count(json_object *states, const view *now)
{
    arena pool = {0};
    source_counts counts = view_sources(now, &pool);
    size_t at = 0;

    json_object_object_foreach (states, name, state) {
        while (at < counts.count && slice_compare(counts.items[at].name, slice_of(name)) < 0)
            at++;
        if (json_member(state, "written_at") != NULL)
            json_set_integer(state, "offers",
                             at < counts.count && slice_is(counts.items[at].name, name)
                                 ? (int64_t)counts.items[at].offers
                                 : 0);
    }
    arena_free(&pool);
}

static bool has_live_changes(json_object *states)
{
    json_object_object_foreach (states, name, state) {
        (void)name;
        if (json_member(state, "written_at") != NULL)
            return true;
    }
    return false;
}

status source_states_count_now(json_object *states, catalog *target, error *err)
{
    view *now = NULL;
    status result =
        has_live_changes(states) ? view_open(&now, target, VIEW_LIVE, NULL, err) : STATUS_OK;

    if (now != NULL)
        source_states_count(states, now);
    view_release(now);
    return result;
}

void sources_describe_all(json_object *list, json_object *states, const catalog *target)
{
    json_object_object_foreach (states, name, state) {
        (void)name;
        json_object_array_add(list, source_describe(state, target));
    }
}

status sources_list(json_object **report, const catalog_address *address, error *err)
{
    json_object *states;
    catalog *target;
    int64_t release;
    status result = open_states(&states, &release, &target, address, err);

    *report = NULL;
    if (result == STATUS_OK && release > 0)
        result = source_states_count_now(states, target, err);
    if (result == STATUS_OK) {
        *report = sources_report_new(release);
        sources_describe_all(json_member(*report, "sources"), states, target);
    }
    json_object_put(states);
    catalog_close(target);
    return result;
}

static status retire(catalog *target, const char *name, const char *author, error *err)
{
    json_object *changed = json_object_new_object();
    status result = database_begin(target->db, err);

    json_object_object_add(changed, name, NULL);
    if (result == STATUS_OK) {
        if ((result = source_retire(target, name, err)) == STATUS_OK)
            result = sources_note_change(target, changed, author, err);
        result = database_end(target->db, result, err);
    }
    json_object_put(changed);
    return result;
}

status sources_remove(json_object **report, const catalog_address *address, const char *name,
                      const char *author, error *err)
{
    json_object *states;
    json_object *state;
    catalog *target;
    int64_t release;
    status result;

    *report = NULL;
    if ((result = open_states(&states, &release, &target, address, err)) == STATUS_OK &&
        (result = source_states_find(&state, states, name, err)) == STATUS_OK &&
        (result = retire(target, name, author, err)) == STATUS_OK)
        result = import_settle(report, address, "removal", NULL, err);
    json_object_put(states);
    catalog_close(target);
    return result;
}
