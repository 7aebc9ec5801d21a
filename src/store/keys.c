#include "store/keys.h"

#include "base/buffer.h"
#include "base/clock.h"
#include "base/quantity.h"
#include "model/moment.h"
#include "query/filter.h"

#include <sodium.h>

#define LISTED_KEYS                                                                                \
    "SELECT id, role, (SELECT group_concat(value) FROM json_each(catalogs)) AS catalog, catalogs," \
    " channels, sources, filter, rate_limit,"                                                      \
    " strftime('%Y-%m-%dT%H:%M:%SZ', expires_at, 'unixepoch') AS expires_at, name,"                \
    " strftime('%Y-%m-%dT%H:%M:%SZ', created_at, 'unixepoch') AS created_at FROM keys"

/* The end of 9999. A later time could not be listed. */
#define LATEST_EXPIRY INT64_C(253402300799)

enum { SECRET_LENGTH = 64, MOST_REQUESTS = 1000000000 };

static const char *const role_names[] = {"none", "search", "write", "admin"};

const char *key_role_name(key_role role)
{
    return role_names[role];
}

/* Names the term at fault, if there is a fault. */
static status blame(const char *term, status result, error *err)
{
    if (result != STATUS_OK)
        error_blame(err, term);
    return result;
}

status key_role_parse(key_role *out, slice typed, error *err)
{
    for (*out = KEY_ADMIN; *out > KEY_NONE; (*out)--) {
        if (slice_is_ignoring_case(typed, role_names[*out]))
            return STATUS_OK;
    }
    error_write(err, "there is no role \"%.*s\"; use search, write or admin",
                SLICE_ARGUMENTS(slice_excerpt(typed)));
    return blame("role", STATUS_INVALID, err);
}

status key_rate_parse(key_rate *out, slice typed, error *err)
{
    slice period = typed;
    slice count = {0};

    slice_split(&count, &period, '/');

    bool has_number = period.length > 0 && ascii_is_digit(period.data[0]);
    char *whole = string_format("%s%.*s", has_number ? "" : "1", SLICE_ARGUMENTS(period));
    bool is_read = slice_to_integer(&out->requests, slice_trim(count)) &&
                   duration_parse(&out->seconds, slice_of(whole));

    free(whole);
    if (is_read && out->requests > 0 && out->requests <= MOST_REQUESTS && out->seconds > 0 &&
        out->seconds <= SECONDS_PER_DAY)
        return STATUS_OK;
    return error_set(
        err, STATUS_INVALID,
        "\"%.*s\" is not a rate limit; write requests per time, of at most a day, like "
        "100/s, 6000/m or 50/10s",
        SLICE_ARGUMENTS(slice_excerpt(typed)));
}

status key_expiry_parse(int64_t *out, const char *typed, error *err)
{
    int64_t now = clock_now();
    int64_t seconds;
    moment time;

    if (typed == NULL)
        return STATUS_OK;
    if (duration_parse(&seconds, slice_of(typed)))
        *out = now + seconds;
    else if (moment_parse(&time, slice_of(typed)))
        *out = moment_seconds(time);
    if (*out > now && *out <= LATEST_EXPIRY)
        return STATUS_OK;
    error_write(err,
                "\"%.*s\" is no time in the future; write it like 90d, 12h, 2030-06-01 or "
                "2030-06-01T09:00:00Z",
                SLICE_ARGUMENTS(slice_excerpt(slice_of(typed))));
    return blame("expires", STATUS_INVALID, err);
}

static void write_random_digits(char *out, size_t length)
{
    unsigned char bytes[SECRET_LENGTH / 2];

    randombytes_buf(bytes, length / 2);
    sodium_bin2hex(out, length + 1, bytes, length / 2);
}

static void write_hash(char *out, slice key)
{
    unsigned char hash[KEY_HASH_LENGTH / 2];

    crypto_generichash(hash, sizeof hash, (const unsigned char *)key.data, key.length, NULL, 0);
    sodium_bin2hex(out, KEY_HASH_LENGTH + 1, hash, sizeof hash);
}

slice key_id_of(slice key_or_id)
{
    if (!slice_starts_with(key_or_id, SLICE(KEY_PREFIX)))
        return key_or_id;
    return slice_first(slice_after(key_or_id, strlen(KEY_PREFIX)), KEY_ID_LENGTH);
}

bool key_has_hash(slice key, slice hash)
{
    char own[KEY_HASH_LENGTH + 1];

    write_hash(own, key);
    return hash.length == KEY_HASH_LENGTH && sodium_memcmp(own, hash.data, KEY_HASH_LENGTH) == 0;
}

static status insert_key(json_object **out, database *control, const key_request *wanted,
                         error *err)
{
    char id[KEY_ID_LENGTH + 1];
    char secret[SECRET_LENGTH + 1];
    char hash[KEY_HASH_LENGTH + 1];

    write_random_digits(id, KEY_ID_LENGTH);
    write_random_digits(secret, SECRET_LENGTH);

    char *key = string_format(KEY_PREFIX "%s_%s", id, secret);

    write_hash(hash, slice_of(key));

    status result = database_execute(
        control,
        SQL_WITH("INSERT INTO keys VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, 0))",
                 sql_string(id), sql_string(hash), sql_string(role_names[wanted->role]),
                 sql_string(wanted->name), sql_integer(clock_now()), sql_json(wanted->catalogs),
                 sql_json(wanted->channels), sql_json(wanted->sources), sql_string(wanted->filter),
                 sql_string(wanted->rate_limit), sql_integer(wanted->expires_at)),
        err);

    if (result == STATUS_OK)
        result = database_select_one(out, control,
                                     SQL_WITH(LISTED_KEYS " WHERE id = ?", sql_string(id)), err);
    if (*out != NULL)
        json_set_string(*out, "key", key);
    free(key);
    return result;
}

static status check_names(const char *kind, json_object *names, error *err)
{
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < json_length(names); i++) {
        slice name = json_slice(json_object_array_get_idx(names, i));

        if (strcmp(kind, "channel") != 0 || !slice_is(name, KEY_EVERY_CHANNEL))
            result = name_check(kind, name, err);
    }
    return result;
}

static status check_filter(const char *text, error *err)
{
    arena pool = {0};
    filter parsed;
    status result = filter_parse_in(&parsed, slice_of(text), NULL, &pool, err);

    arena_free(&pool);
    return blame("filter", result, err);
}

/* A limit that the role could get round is refused. */
static status check_request(const key_request *wanted, error *err)
{
    key_rate limit;
    status result;

    if (wanted->role == KEY_ADMIN && (wanted->channels != NULL || wanted->sources != NULL)) {
        error_write(err, "an admin key opens all of a catalog; name no channels or sources, or "
                         "make a search or write key");
        return blame("role", STATUS_INVALID, err);
    }
    if (wanted->role != KEY_SEARCH && wanted->filter != NULL) {
        error_write(err, "a filter cannot limit writes, so only a search key takes one; limit a "
                         "write key to its sources");
        return blame("filter", STATUS_INVALID, err);
    }
    if ((result = check_names("catalog", wanted->catalogs, err)) != STATUS_OK)
        return blame("catalogs", result, err);
    if ((result = check_names("channel", wanted->channels, err)) != STATUS_OK)
        return blame("channels", result, err);
    if ((result = check_names("source", wanted->sources, err)) != STATUS_OK)
        return blame("sources", result, err);
    if ((result = check_filter(wanted->filter, err)) != STATUS_OK || wanted->rate_limit == NULL)
        return result;
    return blame("rate_limit", key_rate_parse(&limit, slice_of(wanted->rate_limit), err), err);
}

status keys_create(json_object **out, const char *data_folder, const key_request *wanted,
                   error *err)
{
    database *control = NULL;
    status result;

    *out = NULL;
    if (sodium_init() < 0)
        return error_set(err, STATUS_SYSTEM, "libsodium could not start");
    if ((result = check_request(wanted, err)) == STATUS_OK &&
        (result = control_open(&control, data_folder, CATALOG_CREATE, err)) == STATUS_OK)
        result = insert_key(out, control, wanted, err);
    database_close(control);
    return result;
}

status keys_list(json_object **out, const char *data_folder, error *err)
{
    return control_select(out, data_folder, SQL(LISTED_KEYS " ORDER BY rowid"), err);
}

status keys_revoke(json_object **out, const char *data_folder, slice id, error *err)
{
    json_object *rows;
    status result = control_select(
        &rows, data_folder,
        SQL_WITH("DELETE FROM keys WHERE id = ? RETURNING id", sql_slice(key_id_of(id))), err);

    *out = json_length(rows) > 0 ? json_object_get(json_object_array_get_idx(rows, 0)) : NULL;
    json_object_put(rows);
    if (*out != NULL)
        json_set_boolean(*out, "revoked", true);
    else if (result == STATUS_OK)
        return error_set(err, STATUS_NOT_FOUND,
                         "there is no key \"%.*s\"; `aisle keys list` shows their ids",
                         SLICE_ARGUMENTS(slice_excerpt(key_id_of(id))));
    return result;
}

status keys_load(json_object **rows, database *control, error *err)
{
    return database_select(rows, control, SQL("SELECT * FROM keys ORDER BY id"), err);
}
