/* The checkpoint is {"load", "position"}. A new number in `load` asks for a load. */
#include "sync/row_store.h"

#include "base/clock.h"
#include "base/quantity.h"
#include "base/url.h"
#include "sync/live_open.h"
#include "sync/reconciler.h"
#include "sync/row_copier.h"

#include <inttypes.h>
#include <stdio.h>

enum { LOAD_NAME_SIZE = 48 };

struct row_store {
    live_run *run;
    row_copier copier;
    reconciler *loads;
    uint64_t settings_hash;
    int64_t load;
    string_table distinct;
    VECTOR(slice) batch;
};

status row_store_check_schedule(json_object *value, error *err)
{
    return reconciler_is_off(value) ? STATUS_OK : schedule_check_setting(value, err);
}

status row_store_check_duration(json_object *value, error *err)
{
    int64_t seconds;

    if (duration_parse(&seconds, json_slice(value)) && seconds > 0)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID, "write a time of a second or more, such as 30s or 5m");
}

/* A variable may change the database or the query, but no hash of a password is to be stored. */
static uint64_t hash_settings(const live_run *run)
{
    json_object *settings = live_run_settings(run);
    char *place = url_printable(json_member_string(settings, "url"));
    char *whole = string_format("%s %s %s", json_text(live_run_stored_settings(run)).data, place,
                                json_member_string(settings, "query"));
    uint64_t hash = slice_hash(slice_of(whole));

    free(place);
    free(whole);
    return hash;
}

static int64_t stored_load(const row_store *self)
{
    return json_member_integer(live_run_checkpoint(self->run), "load");
}

status row_store_open(row_store **out, live_run *run, error *err)
{
    row_store *self = NEW(row_store);
    status result;

    self->run = run;
    self->settings_hash = hash_settings(run);
    if ((self->load = stored_load(self)) == 0)
        row_store_load_again(self);
    if ((result = row_copier_open(&self->copier, run, err)) == STATUS_OK)
        result = reconciler_open(&self->loads, run, err);
    *out = result == STATUS_OK ? self : NULL;
    if (result != STATUS_OK)
        row_store_close(self);
    return result;
}

void row_store_close(row_store *self)
{
    if (self == NULL)
        return;
    reconciler_close(self->loads);
    row_copier_close(&self->copier);
    string_table_free(&self->distinct);
    free(self->batch.items);
    free(self);
}

row_copier *row_store_copier(row_store *self)
{
    return &self->copier;
}

json_object *row_store_position(const row_store *self)
{
    return json_member(live_run_checkpoint(self->run), "position");
}

void row_store_load_again(row_store *self)
{
    self->load = MAXIMUM(self->load + 1, clock_now_in_microseconds());
}

/* NULL if the stored one will do. */
static json_object *make_checkpoint(const row_store *self, json_object *position)
{
    if (position == NULL && self->load == stored_load(self))
        return NULL;

    json_object *checkpoint = json_object_new_object();

    json_set_integer(checkpoint, "load", self->load);
    json_object_object_add(checkpoint, "position",
                           json_object_get(position != NULL ? position : row_store_position(self)));
    return checkpoint;
}

static status refresh(row_store *self, slice_list ids, json_object *position, bool are_trimmed,
                      error *err)
{
    size_t next = 0;
    status result;

    string_table_clear(&self->distinct);
    for (size_t i = 0; i < ids.count; i++)
        (void)string_table_add(&self->distinct, ids.items[i]);

    size_t count = string_table_count(&self->distinct);

    do {
        self->batch.count = 0;
        while (next < count && self->batch.count < live_run_batch_size(self->run))
            VECTOR_PUSH(&self->batch, string_table_get(&self->distinct, next++));

        json_object *checkpoint = next == count ? make_checkpoint(self, position) : NULL;

        result = row_copier_copy(
            &self->copier, (slice_list){self->batch.items, self->batch.count},
            (copy_options){.checkpoint = checkpoint, .are_keys_trimmed = are_trimmed}, err);
        json_object_put(checkpoint);
    } while (result == STATUS_OK && next < count);
    return result;
}

status row_store_refresh(row_store *self, slice_list ids, json_object *position, error *err)
{
    return refresh(self, ids, position, false, err);
}

status row_store_refresh_announced(row_store *self, slice_list ids, json_object *position,
                                   error *err)
{
    return refresh(self, ids, position, true, err);
}

status row_store_tend(row_store *self, error *err)
{
    char load[LOAD_NAME_SIZE];
    status result = STATUS_OK;

    if (self->load != stored_load(self))
        result = row_store_refresh(self, (slice_list){0}, NULL, err);
    (void)snprintf(load, sizeof load, "%016" PRIx64 "-%" PRId64, self->settings_hash, self->load);
    return result == STATUS_OK ? reconciler_tend(self->loads, load, err) : result;
}

status row_store_replay(live_run *run, slice place, slice message, error *err)
{
    row_copier copier;
    status result = row_copier_open(&copier, run, err);

    (void)message;
    if (result == STATUS_OK)
        result = row_copier_copy(&copier, (slice_list){&place, 1},
                                 (copy_options){.are_keys_trimmed = true}, err);
    row_copier_close(&copier);
    return result;
}
