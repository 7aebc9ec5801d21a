#include "events/event_settings.h"

#include "base/json_check.h"
#include "base/json_members.h"
#include "store/config.h"

enum { USUAL_RETENTION_DAYS = 365, MOST_RETENTION_DAYS = 36500 };
enum { USUAL_PER_MINUTE = 600, USUAL_PER_DAY = 1000000, MOST_EVENTS = 1000000000 };

status event_settings_check(json_object *section, error *err)
{
    static const json_rule members[] = {
        {"retention_days", RULE_INTEGER, .least = 1, .most = MOST_RETENTION_DAYS},
        {"public_per_minute", RULE_INTEGER, .least = 1, .most = MOST_EVENTS},
        {"public_per_day", RULE_INTEGER, .least = 0, .most = MOST_EVENTS},
        {0},
    };

    return json_check_members(section, members, EVENTS_SECTION, err);
}

status event_settings_read(event_settings *out, catalog *target, error *err)
{
    json_object *section = NULL;
    status result = config_section_revision(&out->revision, target, EVENTS_SECTION, err);

    if (result == STATUS_OK && out->revision > 0)
        result = config_read_at(&section, target, EVENTS_SECTION, out->revision, err);
    out->retention_days = json_member_integer_or(section, "retention_days", USUAL_RETENTION_DAYS);
    out->public_per_minute = json_member_integer_or(section, "public_per_minute", USUAL_PER_MINUTE);
    out->public_per_day = json_member_integer_or(section, "public_per_day", USUAL_PER_DAY);
    json_object_put(section);
    return result;
}
