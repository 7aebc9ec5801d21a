#include "events/event_intake.h"

#include "events/event_input.h"

#include <inttypes.h>

static status admit(event_service *service, event_sender *sender, const event_settings *settings,
                    int64_t count, error *err)
{
    const rate_limit limit = {settings->public_per_minute, SECONDS_PER_MINUTE};
    int64_t most =
        sender->is_trusted ? EVENTS_PER_BATCH : MINIMUM(EVENTS_PER_PUBLIC_BATCH, limit.count);

    if (count > most)
        return error_set(err, STATUS_TOO_LARGE,
                         "a batch has at most %" PRId64 " events; split it%s", most,
                         sender->is_trusted ? "" : ", or send it with a write key");
    if (sender->is_trusted)
        return STATUS_OK;
    sender->seconds_to_wait = rate_bucket_spend(
        event_service_bucket(service, sender->request->catalog, sender->client), limit, count);
    if (sender->seconds_to_wait == 0)
        return STATUS_OK;
    return error_set(err, STATUS_UNAVAILABLE,
                     "a client may send %" PRId64 " events a minute; try again in %" PRId64
                     " s, or use a write key",
                     limit.count, sender->seconds_to_wait);
}

/* Leaves those with a fault out of the batch. */
static status read_batch(event_batch *out, json_object *errors, const event_reader *reader,
                         json_object *events, error *err)
{
    event *items = ARENA_ARRAY(&reader->within->desk->pool, event, json_length(events));

    out->items = items;
    for (size_t i = 0; i < json_length(events); i++) {
        status result =
            event_read(&items[out->count], reader, json_object_array_get_idx(events, i), err);

        if (result == STATUS_OK) {
            out->count++;
            continue;
        }
        if (result != STATUS_INVALID)
            return result;

        json_object *listed = json_append_object(errors);

        json_set_integer(listed, "index", (int64_t)i);
        json_set_string(listed, "message", err->message);
        err->parameter[0] = '\0';
    }
    return STATUS_OK;
}

static status store(json_object *report, event_access *access, event_sender *sender,
                    json_object *events, error *err)
{
    const int64_t now = sender->request->now;
    const event_reader reader = {&access->within, sender->is_trusted, sender->sources,
                                 event_settings_oldest(&access->settings, now)};
    event_batch batch = {.is_capped = !sender->is_trusted,
                         .day = now / SECONDS_PER_DAY,
                         .most_in_day = access->settings.public_per_day};
    json_object *errors = json_object_new_array();
    status result = read_batch(&batch, errors, &reader, events, err);

    if (result == STATUS_OK && batch.count > 0)
        result = event_writer_commit(access->writer, &batch, err);
    json_set_integer(report, "accepted", (int64_t)batch.added);
    json_set_integer(report, "duplicates", (int64_t)(batch.count - batch.added));
    json_object_object_add(report, "errors", errors);
    if (result != STATUS_OK || !batch.is_over_cap)
        return result;
    sender->seconds_to_wait = SECONDS_PER_DAY - now % SECONDS_PER_DAY;
    return error_set(err, STATUS_UNAVAILABLE,
                     "the catalog takes no more events today without a write key; use one, or "
                     "raise events.public_per_day");
}

status events_add(json_object **report, event_service *service, event_sender *sender,
                  json_object *events, error *err)
{
    json_object *made = json_object_new_object();
    event_access access;
    status result;

    if ((result = event_access_begin(&access, service, sender->request, err)) == STATUS_OK &&
        (result = admit(service, sender, &access.settings, (int64_t)json_length(events), err)) ==
            STATUS_OK)
        result = store(made, &access, sender, events, err);
    reading_end(&access.within);
    *report = result == STATUS_OK ? json_object_get(made) : NULL;
    json_object_put(made);
    return result;
}

status events_load(json_object **report, const char *data_folder, const char *catalog_name,
                   json_object *events, error *err)
{
    const read_request request = {slice_of(catalog_name), .sees_private = true, .now = clock_now()};
    event_sender sender = {&request, .is_trusted = true};
    event_service *service;
    status result = event_service_open(&service, data_folder, err);

    *report = NULL;
    if (result == STATUS_OK)
        result = events_add(report, service, &sender, events, err);
    event_service_free(service);
    return result;
}
