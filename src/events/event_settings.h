/* The section `events` of a catalog's configuration. */
#ifndef AISLE_EVENTS_EVENT_SETTINGS_H
#define AISLE_EVENTS_EVENT_SETTINGS_H

#include "base/clock.h"
#include "store/catalog.h"

#define EVENTS_SECTION "events"

typedef struct event_settings {
    int64_t revision; /* of the configuration, when the section last changed */
    int64_t retention_days;
    int64_t public_per_minute; /* events from one client without a write key */
    int64_t public_per_day;    /* that all such clients may have stored */
} event_settings;

status event_settings_check(json_object *section, error *err);
status event_settings_read(event_settings *out, catalog *target, error *err);

/* An event from before this time has expired, and counts for nothing even if it is still stored. */
static inline int64_t event_settings_oldest(const event_settings *self, int64_t now)
{
    return now - self->retention_days * SECONDS_PER_DAY;
}

#endif
