#include "pricing/section_shape.h"

#include "base/clock.h"
#include "base/json_check.h"
#include "pricing/book_parts.h"
#include "pricing/delivery_config.h"
#include "pricing/rates_fetch.h"
#include "store/catalog.h"

enum { MOST_PRIORITY = 1000000000, LONGEST_RULE_ID = 200 };

const char *const rule_type_names[] = {"deny", "allow", "price", "markup", "tax", "discount", NULL};

static status refuse(json_object *value, const char *what, error *err)
{
    return error_set(err, STATUS_INVALID, "\"%.*s\" is not %s",
                     SLICE_ARGUMENTS(slice_excerpt(json_slice(value))), what);
}

bool typed_amount_parse(amount *out, slice text)
{
    if (!slice_starts_with(text, SLICE(".")))
        return amount_parse(out, text);

    buffer whole = {0};

    buffer_append_byte(&whole, '0');
    buffer_append(&whole, text);

    bool is_amount = amount_parse(out, buffer_slice(&whole));

    buffer_free(&whole);
    return is_amount;
}

static status check_amount(json_object *value, error *err)
{
    amount parsed;

    if (typed_amount_parse(&parsed, json_slice(value)))
        return STATUS_OK;
    return refuse(value, "an amount; write it like 19.99, with at most 4 decimals and below 10^14",
                  err);
}

static status check_currency_code(slice code, error *err)
{
    if (currency_parse(code) != CURRENCY_NONE)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID, "\"%.*s\" is not a currency; use a code such as EUR",
                     SLICE_ARGUMENTS(slice_excerpt(code)));
}

static status check_currency(json_object *value, error *err)
{
    return check_currency_code(json_slice(value), err);
}

static status check_rate(json_object *value, error *err)
{
    rate parsed;

    if (rate_parse(&parsed, json_slice(value)))
        return STATUS_OK;
    return refuse(value,
                  "a rate; write it like 1.0842, above zero and with at most 12 significant digits",
                  err);
}

status rule_check_time(json_object *value, error *err)
{
    moment parsed;

    if (moment_parse(&parsed, json_slice(value)))
        return STATUS_OK;
    return refuse(value,
                  "a time; write it like 2027-06-01, 2027-06-01T09:00 or 2027-06-01T09:00:00+02:00",
                  err);
}

status rule_check_id(json_object *value, error *err)
{
    if (json_slice(value).length > 0 && json_slice(value).length <= LONGEST_RULE_ID)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID, "an id has 1 to %d bytes", LONGEST_RULE_ID);
}

static status check_channel_name(slice name, error *err)
{
    return name_check("channel", name, err);
}

static status check_source_name(slice name, error *err)
{
    return name_check("source", name, err);
}

static const json_rule text = {.kind = RULE_TEXT};

static status check_feed_tax(json_object *value, error *err)
{
    static const json_rule by_source = {
        .kind = RULE_MAP, .each = &text, .check_name = check_source_name};

    return json_check(value, json_object_is_type(value, json_type_object) ? &by_source : &text, "",
                      err);
}

static status check_fetched_base(json_object *rates, error *err)
{
    return json_member(rates, "fetch") != NULL ? rates_fetch_check_base(rates, err) : STATUS_OK;
}

status section_check_shape(json_object *section, error *err)
{
    static const json_rule ending[] = {
        {"step", RULE_TEXT, .is_required = true, .check = check_amount},
        {"remainder", RULE_TEXT, .check = check_amount},
        {0},
    };
    static const json_rule channel_members[] = {
        {"currency", RULE_TEXT, .check = check_currency},
        {"decimals", RULE_INTEGER, .most = AMOUNT_DECIMALS},
        {"public", .kind = RULE_BOOLEAN},
        {"tax_included", .kind = RULE_BOOLEAN},
        {"time_zone", .kind = RULE_TEXT},
        {"ending", RULE_OBJECT, .members = ending},
        {"min_price", RULE_TEXT, .check = check_amount},
        {"extends", .kind = RULE_TEXT},
        {"deliver", RULE_ANY, .check = delivery_config_check},
        {0},
    };
    static const json_rule one_channel = {.kind = RULE_OBJECT, .members = channel_members};
    static const json_rule one_rate = {.kind = RULE_TEXT, .check = check_rate};
    static const json_rule rates[] = {
        {"base", RULE_TEXT, .is_required = true, .check = check_currency},
        {"values", RULE_MAP, .each = &one_rate, .check_name = check_currency_code},
        {"fetch", RULE_ANY, .check = rates_fetch_check},
        {0},
    };
    static const json_rule members[] = {
        {"rates", RULE_OBJECT, .members = rates, .check = check_fetched_base},
        {"feed_tax_channel", RULE_ANY, .check = check_feed_tax},
        {"channels", RULE_MAP, .each = &one_channel, .check_name = check_channel_name},
        {"rules", .kind = RULE_LIST},
        {0},
    };

    return json_check_members(section, members, "pricing", err);
}

status rule_check_shape(json_object *rule, error *err)
{
    static const json_rule members[] = {
        {"id", RULE_TEXT, .is_required = true, .check = rule_check_id},
        {"type", RULE_TEXT, .is_required = true, .choices = rule_type_names},
        {"description", .kind = RULE_TEXT},
        {"channels", RULE_LIST, .each = &text, .takes_one = true},
        {"match", .kind = RULE_MAP},
        {"percent", .kind = RULE_TEXT},
        {"amount", RULE_TEXT, .check = check_amount},
        {"discountable", .kind = RULE_BOOLEAN},
        {"priority", RULE_INTEGER, .least = -MOST_PRIORITY, .most = MOST_PRIORITY},
        {"starts", RULE_TEXT, .check = rule_check_time},
        {"ends", RULE_TEXT, .check = rule_check_time},
        {0},
    };

    static const char *const limits[][2] = {{"match", "offer"}, {"channels", "channel"}};

    /* Commenting out all that is under one of these must not widen the rule. */
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        json_object *value;

        if (json_object_object_get_ex(rule, limits[i][0], &value) && value == NULL)
            return error_set(
                err, STATUS_INVALID,
                "%s: there is nothing under it; fill it in, or remove it to mean every %s",
                limits[i][0], limits[i][1]);
    }
    return json_check_members(rule, members, "", err);
}

status rule_read_period(moment *starts, moment *ends, json_object *given, error *err)
{
    bool has_start = moment_parse(starts, json_slice(json_member(given, "starts")));
    bool has_end = moment_parse(ends, json_slice(json_member(given, "ends")));
    int64_t end =
        moment_seconds(*ends) + (moment_kind_of(*ends) == MOMENT_DATE ? SECONDS_PER_DAY : 0);

    /* An instant and a wall time are in order in some zones and not in others. */
    if ((moment_kind_of(*starts) == MOMENT_INSTANT) != (moment_kind_of(*ends) == MOMENT_INSTANT))
        end += SECONDS_PER_DAY;
    if (has_start && has_end && end <= moment_seconds(*starts))
        return error_set(err, STATUS_INVALID, "ends: it has to be after `starts`");
    return STATUS_OK;
}

void rule_error_prefix(error *err, const char *list, json_object *rule, size_t number)
{
    slice id = json_slice(json_member(rule, "id"));

    if (id.length > 0)
        error_prefix(err, "%s, rule \"%.*s\": ", list, SLICE_ARGUMENTS(slice_excerpt(id)));
    else
        error_prefix(err, "%s, rule number %zu: ", list, number + 1);
}
