#include "pricing/rates_fetch.h"

#include "base/http_client.h"
#include "base/json_check.h"
#include "base/schedule_settings.h"
#include "base/variables.h"

enum { DEFAULT_MOVE = 10 * AMOUNT_UNIT, LARGEST_MOVE = 1000 * AMOUNT_UNIT };

static bool read_move(amount *out, json_object *value)
{
    slice text = json_slice(value);

    text.length -= slice_ends_with(text, SLICE("%"));
    return amount_parse(out, slice_trim(text)) && *out <= LARGEST_MOVE;
}

static status check_move(json_object *value, error *err)
{
    amount percent;

    if (read_move(&percent, value))
        return STATUS_OK;
    return error_set(err, STATUS_INVALID, "expected a percentage from 0 to 1000, such as 10%%");
}

static status check_url(json_object *value, error *err)
{
    slice url = json_slice(value);

    return variables_occur(url) ? variables_check(url, err) : http_check_url(url.data, false, err);
}

static status check_path(json_object *value, error *err)
{
    return variables_check(json_slice(value), err);
}

status rates_fetch_check(json_object *fetch, error *err)
{
    static const json_rule members[] = {
        {"url", RULE_TEXT, .check = check_url},
        {"path", RULE_TEXT, .check = check_path},
        {"schedule", RULE_TEXT, .check = schedule_check_setting},
        {"time_zone", RULE_TEXT, .check = schedule_check_zone},
        {"max_move", RULE_TEXT, .check = check_move},
        {0},
    };
    status result = json_check_members(fetch, members, "", err);

    if (result == STATUS_OK &&
        (json_member(fetch, "url") == NULL) == (json_member(fetch, "path") == NULL))
        return error_set(err, STATUS_INVALID, "give either a url or a path");
    return result;
}

status rates_fetch_check_base(json_object *rates, error *err)
{
    if (rates == NULL || slice_is_ignoring_case(json_slice(json_member(rates, "base")), "eur"))
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "fetched rates are per euro, so pricing.rates.base has to be EUR");
}

static __int128 with_decimals(rate value, int decimals)
{
    __int128 digits = value.digits;

    for (int i = value.decimals; i < decimals; i++)
        digits *= 10;
    return digits;
}

bool rates_fetch_holds(json_object *fetch, rate before, rate after)
{
    __int128 from = with_decimals(before, after.decimals);
    __int128 to = with_decimals(after, before.decimals);
    amount limit;

    if (!read_move(&limit, json_member(fetch, "max_move")))
        limit = DEFAULT_MOVE;
    return (to > from ? to - from : from - to) * FACTOR_ONE > from * limit;
}
