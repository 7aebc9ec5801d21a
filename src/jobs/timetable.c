#include "jobs/timetable.h"

#include "base/clock.h"
#include "base/schedule.h"
#include "release/source_config.h"
#include "release/source_state.h"
#include "store/manifest.h"

/* A catalog that changes all the time is read for at most one part in this many of the time. */
enum { REST_FACTOR = 50 };

static status find_zone(const time_zone **out, timetable *self, slice name, error *err)
{
    size_t number = string_table_add(&self->zone_names, name);
    status result = STATUS_OK;

    if (number == self->zones.count)
        VECTOR_PUSH(&self->zones, NULL);
    if (name.length > 0 && self->zones.items[number] == NULL)
        result = time_zone_open(&self->zones.items[number], name, err);
    *out = self->zones.items[number];
    return result;
}

static status plan_entry(timetable_entry *entry, timetable *self, int64_t now, error *err)
{
    json_object *settings = json_member(entry->state, "settings");
    int64_t lifetime = source_config_lifetime(settings);
    int64_t last = MAXIMUM(json_member_integer(entry->state, "checked_at"), entry->tried_at);
    const time_zone *zone;
    schedule plan;
    status result;

    entry->due_at = TIMETABLE_NEVER;
    entry->expires_at = TIMETABLE_NEVER;
    if (lifetime > 0 && json_member(entry->state, "live") != NULL)
        entry->expires_at = json_member_integer(entry->state, "confirmed_at") + lifetime;
    if (json_member(settings, "schedule") == NULL || source_config_is_live(settings) ||
        entry->tried_at == TIMETABLE_NEVER)
        return STATUS_OK;
    if ((result = schedule_parse(&plan, json_slice(json_member(settings, "schedule")), err)) !=
            STATUS_OK ||
        (result = find_zone(&zone, self, json_slice(json_member(settings, "time_zone")), err)) !=
            STATUS_OK)
        return result;

    /* `last` is in the future once the clock has been set back. */
    entry->due_at = last == 0 ? now : schedule_next(&plan, zone, MINIMUM(last, now));
    return STATUS_OK;
}

static void plan_all(timetable *self, int64_t now)
{
    for (size_t i = 0; i < self->entries.count; i++)
        self->entries.items[i].state = NULL;
    json_object_object_foreach (self->states, name, state) {
        size_t number = string_table_add(&self->names, slice_of(name));

        if (number == self->entries.count)
            VECTOR_PUSH(&self->entries, (timetable_entry){0});
        self->entries.items[number].state = state;
    }
    self->trouble.message[0] = '\0';
    for (size_t i = 0; i < self->entries.count; i++) {
        timetable_entry *entry = &self->entries.items[i];

        if (plan_entry(entry, self, now, &self->trouble) != STATUS_OK)
            error_prefix(&self->trouble, "%s: ", json_member_string(entry->state, "name"));
    }
}

static bool has_something_due(const timetable *self, int64_t now)
{
    for (size_t i = 0; i < self->entries.count; i++) {
        if (MINIMUM(self->entries.items[i].due_at, self->entries.items[i].expires_at) <= now)
            return true;
    }
    return false;
}

static status reload(timetable *self, catalog *target, int64_t mark, int64_t now, error *err)
{
    int64_t started = clock_microseconds();
    json_object *states = NULL;
    int64_t release;
    status result;

    if ((result = manifest_live_release(&release, target, err)) != STATUS_OK ||
        (result = source_states_load(&states, target, release, err)) != STATUS_OK) {
        json_object_put(states);
        return result;
    }
    json_object_put(self->states);
    self->states = states;
    self->change_mark = mark;
    plan_all(self, now);
    self->rests_until = started + (clock_microseconds() - started) * REST_FACTOR;
    return STATUS_OK;
}

status timetable_refresh(timetable *self, catalog *target, int64_t now, error *err)
{
    int64_t mark;
    status result = database_change_mark(&mark, target->db, err);

    if (result == STATUS_OK && (self->states == NULL || mark != self->change_mark) &&
        (clock_microseconds() >= self->rests_until || has_something_due(self, now)))
        result = reload(self, target, mark, now, err);
    if (result == STATUS_OK && self->trouble.message[0] != '\0')
        return error_set(err, STATUS_INVALID, "%s", self->trouble.message);
    return result;
}

void timetable_note_started(timetable *self, size_t number)
{
    self->entries.items[number].tried_at = TIMETABLE_NEVER;
    self->entries.items[number].due_at = TIMETABLE_NEVER;
}

void timetable_note_tried(timetable *self, size_t number, int64_t when)
{
    error told_on_reload;

    self->entries.items[number].tried_at = when;
    (void)plan_entry(&self->entries.items[number], self, clock_now(), &told_on_reload);
}

void timetable_free(timetable *self)
{
    for (size_t i = 0; i < self->zones.count; i++)
        time_zone_free(self->zones.items[i]);
    free(self->zones.items);
    free(self->entries.items);
    string_table_free(&self->zone_names);
    string_table_free(&self->names);
    json_object_put(self->states);
}
