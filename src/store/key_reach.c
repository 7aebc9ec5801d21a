#include "store/key_reach.h"

#include "model/moment.h"

key_reach key_reach_of(json_object *listed)
{
    moment expiry;
    bool expires = moment_parse(&expiry, json_slice(json_member(listed, "expires_at")));

    return (key_reach){json_member(listed, "catalogs"), expires ? moment_seconds(expiry) : 0,
                       json_member_string(listed, "rate_limit")};
}

static bool has_name(json_object *names, json_object *name)
{
    for (size_t i = 0; i < json_length(names); i++) {
        if (json_object_equal(json_object_array_get_idx(names, i), name))
            return true;
    }
    return false;
}

static bool covers_catalogs(json_object *own, json_object *other)
{
    if (json_length(own) == 0)
        return true;
    for (size_t i = 0; i < json_length(other); i++) {
        if (!has_name(own, json_object_array_get_idx(other, i)))
            return false;
    }
    return json_length(other) > 0;
}

/* Both at once and over time. */
static bool covers_rate(const char *own_text, const char *other_text)
{
    key_rate own;
    key_rate other;
    error unused;

    if (own_text == NULL)
        return true;
    return other_text != NULL && key_rate_parse(&own, slice_of(own_text), &unused) == STATUS_OK &&
           key_rate_parse(&other, slice_of(other_text), &unused) == STATUS_OK &&
           other.requests <= own.requests &&
           other.requests * own.seconds <= own.requests * other.seconds;
}

status key_reach_check(key_reach own, key_reach other, error *err)
{
    buffer time = {0};

    if (!covers_catalogs(own.catalogs, other.catalogs)) {
        error_write(err, "your key opens only the catalogs %s; limit the new one to some of those",
                    json_text(own.catalogs).data);
        error_blame(err, "catalogs");
    } else if (own.expires_at != 0 &&
               (other.expires_at == 0 || other.expires_at > own.expires_at)) {
        moment_write(&time, moment_make(own.expires_at, MOMENT_INSTANT));
        error_write(err, "your key expires at %s; let the new one expire by then",
                    buffer_string(&time));
        error_blame(err, "expires");
        buffer_free(&time);
    } else if (!covers_rate(own.rate_limit, other.rate_limit)) {
        error_write(err, "your key has the rate limit %s; give the new one that, or a lower one",
                    own.rate_limit);
        error_blame(err, "rate_limit");
    } else {
        return STATUS_OK;
    }
    return STATUS_FORBIDDEN;
}
