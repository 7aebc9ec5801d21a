/* Many offers in one call, by id or by GTIN. */
#include "base/json_writer.h"
#include "model/gtin.h"
#include "search/offer_reads.h"
#include "search/parameter.h"
#include "search/reading_location.h"
#include "search/related.h"
#include "search/remote_offers.h"

enum { MOST_IDS = 1000, MOST_GTINS = 100, DEFAULT_LIMIT = 10, MOST_LIMIT = 50 };

const search_parameter lookup_parameters[] = {
    {"ids", PARAMETER_LIST, "SOURCE/ID", "Up to 1000 offers, each as SOURCE/ID."},
    {"gtins", PARAMETER_LIST, "GTIN", "Instead of ids, up to 100 GTINs."},
    {"source", PARAMETER_TEXT, "NAME", "Only offers of this source. The ids are then bare."},
    {"limit", PARAMETER_INTEGER, "N", "Offers for each GTIN, from 1 to 50. Default: 10."},
    {"channel", PARAMETER_TEXT, "NAME", "As sold there, and not as stored."},
    LOCATION_PARAMETER,
    {"view", PARAMETER_TEXT, "NAME", "How much of each offer: list, detail or a configured view."},
    {"fields", PARAMETER_LIST, "FIELDS", "Only these fields of each offer."},
    EXPAND_PARAMETER,
    {0},
};

typedef struct lookup {
    buffer *out;
    reading *within;
    field_choice fields;
    slice_list ids;
    slice_list gtins;
    slice source;
    size_t limit;
    remote_offers fetched; /* on a replica, which reads many at once */
    VECTOR(slice) missing;
    VECTOR(slice) truncated;
} lookup;

/* An array's items are whole, since an id may have a comma. */
static status read_keys(slice_list *out, json_object *parameters, const char *name, size_t most,
                        arena *pool, error *err)
{
    json_object *given = json_member(parameters, name);
    size_t count = json_length(given);

    if (!json_object_is_type(given, json_type_array))
        return parameter_list(out, parameters, name, most, pool, err);
    if (count > most)
        return parameter_error(err, name, "%s takes at most %zu; split the request", name, most);

    slice *items = ARENA_ARRAY(pool, slice, count);

    for (size_t i = 0; i < count; i++) {
        json_object *item = json_object_array_get_idx(given, i);

        if (!json_object_is_type(item, json_type_string))
            return parameter_error(err, name, "%s[%zu] is not text; put it in quotes", name, i);
        items[i] = slice_trim(json_slice(item));
    }
    *out = (slice_list){items, count};
    return STATUS_OK;
}

static status read_lookup(lookup *self, json_object *parameters, error *err)
{
    arena *pool = &self->within->desk->pool;
    status result;

    if ((result = read_keys(&self->ids, parameters, "ids", MOST_IDS, pool, err)) != STATUS_OK ||
        (result = read_keys(&self->gtins, parameters, "gtins", MOST_GTINS, pool, err)) !=
            STATUS_OK ||
        (result = parameter_text(&self->source, parameters, "source", err)) != STATUS_OK ||
        (result = parameter_between(&self->limit, parameters, "limit", 1, MOST_LIMIT, err)) !=
            STATUS_OK)
        return result;
    if ((json_member(parameters, "ids") == NULL) == (json_member(parameters, "gtins") == NULL))
        return parameter_error(err, "ids", "give either ids, as in acme/A1,acme/B2, or gtins");
    for (size_t i = 0; self->source.length == 0 && i < self->ids.count; i++) {
        slice key = self->ids.items[i];

        if (memchr(key.data, '/', key.length) == NULL)
            return parameter_error(err, "ids",
                                   "\"%.*s\" names no source; write SOURCE/ID, or give `source`",
                                   SLICE_ARGUMENTS(slice_excerpt(key)));
    }
    return offer_read_fields(&self->fields, self->within, parameters, err);
}

static status read_shown(shown_offer *out, lookup *self, offer_name name, error *err)
{
    if (!reading_is_remote(self->within))
        return offer_read_shown(out, self->within, name.source, name.id, err);
    return remote_offers_show(out, &self->fetched, self->within, name) ? STATUS_OK
                                                                       : STATUS_NOT_FOUND;
}

static status write_offer(lookup *self, slice asked, offer_name name, error *err)
{
    shown_offer shown;
    status result = read_shown(&shown, self, name, err);

    if (result != STATUS_OK)
        return result;

    size_t start = offer_write_open(self->out, &shown, &self->fields);

    JSON_WRITE_KEY(self->out, "asked");
    json_write_string(self->out, asked);
    if ((result = related_write(self->out, self->within, &shown, &self->fields, err)) == STATUS_OK)
        offer_write_close(self->out, start, &self->fields);
    return result;
}

static offer_name name_of(const lookup *self, slice asked)
{
    offer_name name = {self->source, asked};

    if (name.source.length == 0)
        slice_split(&name.source, &name.id, '/');
    return name;
}

static status fetch_by_id(lookup *self, error *err)
{
    offer_name *names = ARENA_ARRAY(&self->within->desk->pool, offer_name, self->ids.count);

    for (size_t i = 0; i < self->ids.count; i++)
        names[i] = name_of(self, self->ids.items[i]);
    return remote_offers_fetch(&self->fetched, self->within, names, self->ids.count, err);
}

static status find_gtin(engine_result *out, const lookup *self, reading *trial, slice asked,
                        error *err)
{
    const sort_term cheapest_first = {.which = field_builtin(FIELD_PRICE)};
    engine_query query = {.sort = &cheapest_first, .sort_count = 1, .limit = self->limit};
    arena *pool = &trial->desk->pool;
    filter terms[] = {FILTER_NOTHING, FILTER_EVERYTHING};
    status result =
        filter_any_of(&terms[0], field_builtin(FIELD_GTIN), (slice_list){&asked, 1}, pool, err);

    if (result == STATUS_OK && self->source.length > 0)
        result = filter_any_of(&terms[1], field_builtin(FIELD_SOURCE),
                               (slice_list){&self->source, 1}, pool, err);
    if (result != STATUS_OK)
        return result;
    query.condition = filter_all_of(terms, COUNT_OF(terms), pool);
    reading_hide_private_fields(trial, &query.condition);
    return reading_search(out, trial, &query, err);
}

static status write_by_gtin(lookup *self, slice asked, error *err)
{
    engine_result found = {0};
    reading trial;
    status result = STATUS_OK;

    if (!gtin_parse(&(gtin){0}, asked))
        return STATUS_NOT_FOUND;

    /* The index is always searched on a channel, even for offers that are shown as stored. */
    reading_fork(&trial, self->within);
    if ((result = reading_choose_channel(
             &trial, trial.sold_on != NULL ? trial.sold_on->name : SLICE(""), err)) == STATUS_OK)
        result = find_gtin(&found, self, &trial, asked, err);
    for (size_t i = 0; result == STATUS_OK && i < found.hit_count; i++) {
        self->fetched = (remote_offers){&found.hits[i], 1};
        result =
            write_offer(self, asked, (offer_name){found.hits[i].source, found.hits[i].id}, err);
    }
    if (found.total > found.hit_count)
        VECTOR_PUSH(&self->truncated, asked);
    reading_end(&trial);
    return result == STATUS_OK && found.hit_count == 0 ? STATUS_NOT_FOUND : result;
}

static void write_keys(buffer *out, const char *name, const slice *keys, size_t count)
{
    json_write_key(out, slice_of(name));
    json_write_open(out, '[');
    for (size_t i = 0; i < count; i++)
        json_write_string(out, keys[i]);
    json_write_close(out, ']');
}

static status answer_lookup(lookup *self, error *err)
{
    bool by_gtin = self->gtins.count > 0;
    slice_list keys = by_gtin ? self->gtins : self->ids;
    buffer *out = self->out;

    json_write_open(out, '{');
    JSON_WRITE_KEY(out, "release");
    json_write_integer(out, self->within->view->release.release);
    JSON_WRITE_KEY(out, "offers");
    json_write_open(out, '[');
    for (size_t i = 0; i < keys.count; i++) {
        status result = by_gtin
                            ? write_by_gtin(self, keys.items[i], err)
                            : write_offer(self, keys.items[i], name_of(self, keys.items[i]), err);

        if (result == STATUS_NOT_FOUND)
            VECTOR_PUSH(&self->missing, keys.items[i]);
        else if (result != STATUS_OK)
            return result;
    }
    json_write_close(out, ']');
    write_keys(out, "missing", self->missing.items, self->missing.count);
    if (self->truncated.count > 0)
        write_keys(out, "truncated", self->truncated.items, self->truncated.count);
    json_write_close(out, '}');
    return STATUS_OK;
}

status search_look_up(buffer *out, search_service *service, const read_request *request, error *err)
{
    reading within;
    lookup self = {out, &within, .limit = DEFAULT_LIMIT};
    status result;

    if ((result = offer_read_begin(&within, service, request, lookup_parameters, err)) ==
            STATUS_OK &&
        (result = read_lookup(&self, request->parameters, err)) == STATUS_OK &&
        (!reading_is_remote(&within) || (result = fetch_by_id(&self, err)) == STATUS_OK))
        result = answer_lookup(&self, err);
    free(self.missing.items);
    free(self.truncated.items);
    reading_end(&within);
    return result;
}
