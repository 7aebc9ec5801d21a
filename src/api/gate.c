#include "api/gate.h"

#include "api/problem.h"
#include "base/clock.h"

#include <pthread.h>

enum { NEVER_READ = -1 };

struct gate {
    char *data_folder;
    pthread_mutex_t loading; /* guards the database and its change mark */
    database *control;       /* NULL until the folder has one */
    int64_t change_mark;
    key_ring *ring;
    api_settings *settings;
};

gate *gate_new(const char *data_folder, api_settings *settings)
{
    gate *self = NEW(gate);

    self->data_folder = memory_copy_string(data_folder);
    self->change_mark = NEVER_READ;
    pthread_mutex_init(&self->loading, NULL);
    self->ring = key_ring_new();
    self->settings = settings;
    return self;
}

void gate_free(gate *self)
{
    database_close(self->control);
    pthread_mutex_destroy(&self->loading);
    key_ring_free(self->ring);
    free(self->data_folder);
    free(self);
}

static status follow_keys(gate *self, error *err)
{
    status result = STATUS_OK;
    int64_t mark;

    if (self->control == NULL)
        result = control_open(&self->control, self->data_folder, CATALOG_EXISTING, err);
    if (self->control == NULL ||
        (result = database_change_mark(&mark, self->control, err)) != STATUS_OK ||
        mark == self->change_mark ||
        (result = key_ring_load(self->ring, self->control, err)) != STATUS_OK)
        return result;
    self->change_mark = mark;
    return STATUS_OK;
}

status gate_refresh(gate *self, error *err)
{
    pthread_mutex_lock(&self->loading);

    status result = follow_keys(self, err);

    pthread_mutex_unlock(&self->loading);
    return result;
}

static unsigned admit_without_key(gate *self, slice name, error *err)
{
    bool is_public;
    status result = api_settings_is_public(&is_public, self->settings, name, err);

    if (result != STATUS_OK)
        return problem_code_of(result);
    if (is_public)
        return HTTP_OK;
    error_write(err,
                "this catalog is not public; send `Authorization: Bearer KEY`, with a key from "
                "`aisle keys create --role search`");
    return HTTP_UNAUTHORIZED;
}

static unsigned identify(key_grant *out, gate *self, slice key, error *err)
{
    if (key_ring_find(out, self->ring, key))
        return HTTP_OK;

    /* A key works the moment that it is made. */
    if (gate_refresh(self, err) != STATUS_OK)
        return HTTP_INTERNAL_ERROR;
    if (key_ring_find(out, self->ring, key))
        return HTTP_OK;
    error_write(err, "the key is unknown or revoked; make one with `aisle keys create`");
    return HTTP_UNAUTHORIZED;
}

static key_role least_role(access_level needed)
{
    ASSERT(needed >= ACCESS_SHOPPER && needed <= ACCESS_ADMIN);
    if (needed == ACCESS_SHOPPER)
        return KEY_SEARCH;
    return needed == ACCESS_WRITE ? KEY_WRITE : KEY_ADMIN;
}

/* Taken for a request without a key, it would quietly get the public prices. */
static bool is_misplaced_key(slice first_word, slice rest)
{
    return slice_starts_with(first_word, SLICE(KEY_PREFIX)) ||
           slice_starts_with(slice_trim(rest), SLICE(KEY_PREFIX));
}

unsigned gate_admit(key_grant *out, gate *self, access_level needed, slice catalog_name,
                    slice authorization, error *err)
{
    slice key = slice_trim(authorization);
    slice scheme = {0};

    *out = (key_grant){0};
    if (needed == ACCESS_ANYONE)
        return HTTP_OK;

    const char *role = key_role_name(least_role(needed));

    /* Another scheme is meant for a proxy in front, such as a staging site's password. */
    slice_split(&scheme, &key, ' ');
    if (!slice_is_ignoring_case(scheme, "bearer")) {
        if (is_misplaced_key(scheme, key)) {
            error_write(err, "the key needs `Bearer` before it; send `Authorization: Bearer KEY`");
            return HTTP_UNAUTHORIZED;
        }
        if (needed == ACCESS_SHOPPER)
            return admit_without_key(self, catalog_name, err);
        error_write(err,
                    "this route needs a key; send `Authorization: Bearer KEY`, with one from "
                    "`aisle keys create --role %s`",
                    role);
        return HTTP_UNAUTHORIZED;
    }

    unsigned code = identify(out, self, slice_trim(key), err);

    if (code != HTTP_OK)
        return code;
    if (out->expires_at != 0 && out->expires_at <= clock_now()) {
        error_write(err, "the key has expired; make another with `aisle keys create`");
        return HTTP_UNAUTHORIZED;
    }
    if (out->catalogs.count > 0 && !slice_list_has(out->catalogs, catalog_name))
        error_write(err, "this key opens only the catalog %s%s; use another",
                    out->catalogs.items[0].data, out->catalogs.count > 1 ? " and some others" : "");
    else if (out->role < least_role(needed))
        error_write(err, "this key's role is %s; use one from `aisle keys create --role %s`",
                    key_role_name(out->role), role);
    else
        return HTTP_OK;
    return HTTP_FORBIDDEN;
}

unsigned gate_admit_to_any(key_grant *out, gate *self, slice authorization, error *err)
{
    unsigned code = gate_admit(out, self, ACCESS_ADMIN, SLICE(""), authorization, err);

    if (code != HTTP_FORBIDDEN || out->catalogs.count == 0)
        return code;
    return gate_admit(out, self, ACCESS_ADMIN, out->catalogs.items[0], authorization, err);
}
