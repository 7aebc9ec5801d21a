#include "search/related.h"

#include "base/json_writer.h"
#include "search/offer_reads.h"
#include "search/parameter.h"
#include "search/suggester.h"

enum { MOST_PER_OFFER = 50, MOST_PER_REQUEST = 5000, MOST_EXPANSIONS = 10 };

typedef struct related_offer {
    slice source;
    slice id;
} related_offer;

typedef struct expansion {
    buffer *out;
    reading trial;
    field_choice fields;
    related_offer seen[MOST_PER_OFFER + 1]; /* the offer itself, and then those written */
    size_t seen_count;
} expansion;

status related_read(field_choice *fields, json_object *parameters, arena *pool, error *err)
{
    slice_list typed = {0};
    status result = parameter_list(&typed, parameters, "expand", MOST_EXPANSIONS, pool, err);

    for (size_t i = 0; result == STATUS_OK && i < typed.count; i++) {
        if (!slice_is(typed.items[i], "related"))
            return parameter_error(err, "expand", "cannot expand \"%.*s\"; write expand=related",
                                   SLICE_ARGUMENTS(slice_excerpt(typed.items[i])));
    }
    fields->expands_related = typed.count > 0;
    return result;
}

static status filter_is(filter *out, field_id id, slice value, const reading *within, error *err)
{
    return filter_any_of(out, reading_field(within, field_builtin(id)), (slice_list){&value, 1},
                         &within->desk->pool, err);
}

/* Shops relate products by SKU, and a product with variants is no offer itself. */
static status find_by_code(related_offer *wanted, const reading *within, error *err)
{
    const sort_term cheapest_first = {.which = field_builtin(FIELD_PRICE)};
    engine_query query = {.sort = &cheapest_first, .sort_count = 1, .limit = 1};
    filter codes[2];
    filter terms[] = {FILTER_NOTHING, {FILTER_OR, COUNT_OF(codes), .operands = codes}};
    engine_result found = {0};
    reading trial;
    status result = STATUS_OK;

    /* The index is always searched on a channel, even for offers that are shown as stored. */
    trial_begin(&trial, within);
    if (within->prices == NULL)
        result = reading_choose_channel(&trial, SLICE(""), err);
    if (result == STATUS_OK &&
        (result = filter_is(&terms[0], FIELD_SOURCE, wanted->source, &trial, err)) == STATUS_OK &&
        (result = filter_is(&codes[0], FIELD_SKU, wanted->id, &trial, err)) == STATUS_OK &&
        (result = filter_is(&codes[1], FIELD_GROUP_ID, wanted->id, &trial, err)) == STATUS_OK) {
        query.condition = filter_all_of(terms, COUNT_OF(terms), &trial.desk->pool);
        result = reading_search(&found, &trial, &query, err);
    }
    if (result == STATUS_OK && found.hit_count > 0)
        wanted->id = arena_copy(&within->desk->pool, found.hits->id);
    if (within->prices != NULL)
        trial_end(&trial);
    else
        reading_end(&trial);
    return result == STATUS_OK && found.hit_count == 0 ? STATUS_NOT_FOUND : result;
}

/* An id of the offer's own source, else SOURCE/ID, else a code of its own source. */
static status resolve(related_offer *out, const expansion *self, slice name, error *err)
{
    related_offer other = {.id = name};

    *out = (related_offer){self->seen[0].source, name};
    if (view_has_offer(self->trial.view, out->source, out->id))
        return STATUS_OK;
    if (slice_split(&other.source, &other.id, '/') && other.id.length > 0 &&
        view_has_offer(self->trial.view, other.source, other.id)) {
        *out = other;
        return STATUS_OK;
    }
    return find_by_code(out, &self->trial, err);
}

static status write_one(expansion *self, slice name, error *err)
{
    related_offer found;
    shown_offer shown;
    status result = resolve(&found, self, name, err);

    for (size_t i = 0; result == STATUS_OK && i < self->seen_count; i++) {
        if (slice_equals(self->seen[i].source, found.source) &&
            slice_equals(self->seen[i].id, found.id))
            return STATUS_OK;
    }
    if (result == STATUS_OK)
        result = offer_read_shown(&shown, &self->trial, found.source, found.id, err);
    if (result != STATUS_OK)
        return result == STATUS_NOT_FOUND ? STATUS_OK : result;
    self->seen[self->seen_count++] = found;
    offer_write_close(self->out, offer_write_open(self->out, &shown, &self->fields), &self->fields);
    return STATUS_OK;
}

status related_write(buffer *out, reading *within, const shown_offer *shown,
                     const field_choice *fields, error *err)
{
    slice_list names = shown->item.related;
    status result = STATUS_OK;

    if (!fields->expands_related || shown->as_record != NULL)
        return STATUS_OK;
    names.count = MINIMUM(names.count, MOST_PER_OFFER);
    within->related_count += names.count;
    if (within->related_count > MOST_PER_REQUEST)
        return parameter_error(err, "expand",
                               "these offers name over %d related ones; ask for fewer at once",
                               MOST_PER_REQUEST);

    expansion self = {out, .fields = *fields, .seen = {{shown->item.source, shown->item.id}},
                      .seen_count = 1};

    self.fields.expands_related = false;
    JSON_WRITE_KEY(out, "related");
    json_write_open(out, '[');
    trial_begin(&self.trial, within);
    for (size_t i = 0; result == STATUS_OK && i < names.count; i++)
        result = write_one(&self, names.items[i], err);
    trial_end(&self.trial);
    json_write_close(out, ']');
    return result;
}
