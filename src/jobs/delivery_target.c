#include "jobs/delivery_target.h"

#include "base/url.h"
#include "pricing/pricing_store.h"
#include "store/config.h"
#include "store/manifest.h"

#include <inttypes.h>
#include <stdio.h>

status price_basis_read(view_name *out, catalog *owner, error *err)
{
    log_head head;
    status result = change_log_head(&head, owner->db, err);

    *out = (view_name){head.release, .position = head.position};
    return result == STATUS_OK ? pricing_latest_version(&out->pricing_version, owner, err) : result;
}

static const char *label_of(const delivery_config *config, arena *pool)
{
    const char *address = config->address;

    if (config->kind == DELIVER_FILE)
        return arena_printf(pool, "%s", address);
    if (config->kind == DELIVER_KAFKA)
        return arena_printf(pool, "%s at %s", config->topic, address);

    char *host = url_host(address);
    char *origin = url_origin(address);
    const char *variable = strstr(address, "${");
    const char *label = host == NULL && variable != NULL
                            ? arena_printf(pool, "%.*s}", (int)strcspn(variable, "}"), variable)
                            : arena_printf(pool, "%s", origin);

    free(host);
    free(origin);
    return label;
}

static void add_target(delivery_targets *self, const char *channel_name, json_object *deliver,
                       size_t number)
{
    json_object *settings = listed_item(deliver, number);
    delivery_config config = delivery_config_get(settings, 0);
    char *identity = string_format("%s %s %s %s", channel_name, delivery_kind_name(config.kind),
                                   config.topic != NULL ? config.topic : "", config.address);
    delivery_target target = {
        .kind = config.kind,
        .channel = arena_printf(&self->strings, "%s", channel_name),
        .label = label_of(&config, &self->strings),
        .settings = arena_copy(&self->strings, json_text(settings)).data,
    };

    /* A webhook's path may be secret, so its place in the list tells it from others. */
    if (config.kind != DELIVER_FILE && config.kind != DELIVER_KAFKA && listed_count(deliver) > 1)
        target.label = arena_printf(&self->strings, "#%zu %s", number + 1, target.label);
    snprintf(target.key.text, sizeof target.key.text, "%016" PRIx64,
             slice_hash(slice_of(identity)));
    VECTOR_PUSH(&self->list, target);
    free(identity);
}

status delivery_targets_read(delivery_targets *out, catalog *owner, error *err)
{
    json_object *section;
    status result = config_read(&section, owner, "pricing", err);
    json_object *channels = json_member(section, "channels");

    if (channels != NULL) {
        json_object_object_foreach (channels, name, settings) {
            json_object *deliver = json_member(settings, "deliver");

            for (size_t i = 0; i < listed_count(deliver); i++)
                add_target(out, name, deliver, i);
        }
    }
    json_object_put(section);
    return result;
}

void delivery_targets_free(delivery_targets *self)
{
    free(self->list.items);
    arena_free(&self->strings);
    *self = (delivery_targets){0};
}

delivery_target delivery_target_copy(const delivery_target *original, arena *pool)
{
    return (delivery_target){
        original->key, original->kind, arena_printf(pool, "%s", original->channel),
        arena_printf(pool, "%s", original->label), arena_printf(pool, "%s", original->settings)};
}

const char *delivery_folder(const char *catalog_folder, arena *pool)
{
    return arena_printf(pool, "%s/deliveries", catalog_folder);
}

status delivery_state_read(delivery_state *out, database *jobs, const delivery_target *target,
                           error *err)
{
    json_object *row = NULL;
    status result =
        jobs != NULL ? job_subject_read(&row, jobs, delivery_subject(target), err) : STATUS_OK;
    json_object *saved = json_member(row, "checkpoint");
    json_object *shares = json_member(saved, "shares");

    *out = (delivery_state){
        .basis = {json_member_integer(saved, "release"), json_member_integer(saved, "version"),
                  .position = json_member_integer(saved, "position")},
        .priced_at = json_member_integer(saved, "priced_at"),
        .holds_until = json_member_integer(saved, "holds_until"),
        .sequence = json_member_integer(saved, "sequence"),
        .address = (uint64_t)json_member_integer(saved, "address"),
        .currency = (currency)json_member_integer(saved, "currency"),
        .decimals = (int)json_member_integer(saved, "decimals"),
        .prices = json_member_integer(saved, "prices"),
        .too_large = json_member_integer(saved, "too_large"),
        .restarts_asked = json_member_integer(row, "restarts_asked"),
    };
    out->wants_resend = out->restarts_asked > json_member_integer(row, "restarts_served");
    error_write(&out->trouble, "%.*s", SLICE_ARGUMENTS(json_slice(json_member(row, "error"))));
    for (size_t i = 0; i < MINIMUM(json_length(shares), LEDGER_SHARES); i++) {
        json_object *share = json_object_array_get_idx(shares, i);

        out->shares[i] = (share_state){
            .digest = {{(uint64_t)json_member_integer(share, "low"),
                        (uint64_t)json_member_integer(share, "high")}},
            .queue_length = json_member_integer(share, "queue_length"),
            .first = json_member_integer(share, "first"),
        };
        file_name_parse(&out->shares[i].ledger, json_slice(json_member(share, "ledger")));
    }
    json_object_put(row);
    return result;
}

json_object *delivery_state_checkpoint(const delivery_state *self)
{
    json_object *saved = json_object_new_object();
    json_object *shares = json_add_array(saved, "shares");

    json_set_integer(saved, "release", self->basis.release);
    json_set_integer(saved, "version", self->basis.pricing_version);
    json_set_integer(saved, "position", self->basis.position);
    json_set_integer(saved, "priced_at", self->priced_at);
    json_set_integer(saved, "holds_until", self->holds_until);
    json_set_integer(saved, "sequence", self->sequence);
    json_set_integer(saved, "address", (int64_t)self->address);
    json_set_integer(saved, "currency", self->currency);
    json_set_integer(saved, "decimals", self->decimals);
    json_set_integer(saved, "prices", self->prices);
    json_set_integer(saved, "too_large", self->too_large);
    for (size_t i = 0; i < LEDGER_SHARES; i++) {
        json_object *share = json_append_object(shares);

        json_set_string(share, "ledger", self->shares[i].ledger.text);
        json_set_integer(share, "low", (int64_t)self->shares[i].digest.halves[0]);
        json_set_integer(share, "high", (int64_t)self->shares[i].digest.halves[1]);
        json_set_integer(share, "queue_length", self->shares[i].queue_length);
        json_set_integer(share, "first", self->shares[i].first);
    }
    return saved;
}

const char *delivery_state_cause(const delivery_state *self, view_name live, int64_t now)
{
    if (self->basis.release == 0)
        return "new target";
    if (self->wants_resend)
        return "resend";
    if (self->basis.pricing_version != live.pricing_version)
        return "pricing";
    if (self->basis.release != live.release)
        return "release";
    if (self->basis.position != live.position)
        return "live changes";
    return now >= self->holds_until || now < self->priced_at ? "clock" : NULL;
}
