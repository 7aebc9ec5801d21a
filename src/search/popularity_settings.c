#include "search/popularity_settings.h"

#include "base/clock.h"
#include "base/quantity.h"
#include "base/schedule_settings.h"

enum { MOST_WEIGHT = 10000, LEAST_VISITORS = 2, MOST_VISITORS = 1000000 };

static const char defaults[] =
    "{\"enabled\": true, \"schedule\": \"every 15m\", \"half_life\": \"7d\","
    " \"weights\": {\"view\": 0.1, \"click\": 1, \"click_out\": 3, \"purchase\": 5},"
    " \"trusted_only\": false, \"suggest_queries\": true, \"min_visitors\": 3, \"never_suggest\": "
    "[]}";

static status check_weight(json_object *value, error *err)
{
    double weight = json_object_get_double(value);

    if (weight >= 0 && weight <= MOST_WEIGHT)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID, "write a weight from 0 to %d", MOST_WEIGHT);
}

static status check_half_life(json_object *value, error *err)
{
    int64_t seconds;

    if (duration_parse(&seconds, json_slice(value)) && seconds >= SECONDS_PER_MINUTE)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID, "write a time of a minute or more, such as 36h or 7d");
}

static status check_schedule(json_object *value, error *err)
{
    return slice_is_ignoring_case(slice_trim(json_slice(value)), "never")
               ? STATUS_OK
               : schedule_check_setting(value, err);
}

static const json_rule weight_members[] = {
    {"view", RULE_NUMBER, .check = check_weight},
    {"click", RULE_NUMBER, .check = check_weight},
    {"click_out", RULE_NUMBER, .check = check_weight},
    {"purchase", RULE_NUMBER, .check = check_weight},
    {0},
};

const json_rule popularity_members[] = {
    {"enabled", .kind = RULE_BOOLEAN},
    {"schedule", RULE_TEXT, .check = check_schedule},
    {"time_zone", RULE_TEXT, .check = schedule_check_zone},
    {"half_life", RULE_TEXT, .check = check_half_life},
    {"weights", RULE_OBJECT, .members = weight_members},
    {"trusted_only", .kind = RULE_BOOLEAN},
    {"suggest_queries", .kind = RULE_BOOLEAN},
    {"min_visitors", RULE_INTEGER, .least = LEAST_VISITORS, .most = MOST_VISITORS},
    {"never_suggest", RULE_LIST, .each = &(const json_rule){.kind = RULE_TEXT}, .takes_one = true},
    {0},
};

/* Unlike a merge patch, `null` leaves the default. */
static void lay_over(json_object *settings, json_object *given)
{
    if (given == NULL)
        return;
    json_object_object_foreach (given, name, value) {
        if (json_object_is_type(value, json_type_object))
            lay_over(json_member(settings, name), value);
        else if (value != NULL)
            json_object_object_add(settings, name, json_object_get(value));
    }
}

json_object *popularity_settings_of(json_object *section)
{
    json_object *settings = json_tokener_parse(defaults);

    lay_over(settings, json_member(section, POPULARITY_SETTING));
    return settings;
}

bool popularity_is_enabled(json_object *section)
{
    json_object *given = json_member(json_member(section, POPULARITY_SETTING), "enabled");

    return given == NULL || json_object_get_boolean(given);
}
