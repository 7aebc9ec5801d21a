/* The settings `schedule` and `time_zone`, as checks of a json_rule. */
#ifndef AISLE_BASE_SCHEDULE_SETTINGS_H
#define AISLE_BASE_SCHEDULE_SETTINGS_H

#include "base/json.h"
#include "base/schedule.h"

status schedule_check_setting(json_object *value, error *err);
status schedule_check_zone(json_object *value, error *err);

#endif
