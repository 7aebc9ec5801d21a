#include "base/schedule_settings.h"

status schedule_check_setting(json_object *value, error *err)
{
    schedule plan;

    return schedule_parse(&plan, json_slice(value), err);
}

status schedule_check_zone(json_object *value, error *err)
{
    time_zone *zone;
    status result = time_zone_open(&zone, json_slice(value), err);

    time_zone_free(zone);
    return result;
}
