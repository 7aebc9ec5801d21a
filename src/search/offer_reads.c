/* Reads that go straight to the stored offers: one offer, or all of them. */
#include "search/offer_reads.h"

#include "feed/characters.h"
#include "search/parameter.h"
#include "search/reading_location.h"
#include "search/related.h"
#include "search/remote_offers.h"

status offer_read_begin(reading *out, search_service *service, const read_request *request,
                        const search_parameter *known, error *err)
{
    slice name = {0};
    status result;

    if ((result = reading_begin(out, service, request, err)) != STATUS_OK ||
        (result = parameters_check(request->parameters, known, err)) != STATUS_OK ||
        (result = reading_choose_location(out, request->parameters, err)) != STATUS_OK ||
        (result = parameter_text(&name, request->parameters, "channel", err)) != STATUS_OK)
        return result;
    name = name.length > 0 ? name : reading_own_channel(out);
    return name.length > 0 ? reading_choose_channel(out, name, err) : STATUS_OK;
}

/* False if the chosen channel does not sell it. */
static bool show(shown_offer *out, offer_place *place, reading *within, const offer *item)
{
    price_list *list = within->prices;
    engine *searched = within->view->engine;

    if (list == NULL) {
        reading_show(out, within, item, NULL);
        return true;
    }
    if (!searched->functions->locate(place, searched, item->source, item->id))
        return false;

    const price_table *table = list->price_columns(list, place->columns);
    offer_prices prices = price_table_get(table, place->number);

    reading_show(out, within, item, &prices);
    return price_table_sells(table, place->number);
}

status offer_read_fields(field_choice *out, reading *within, json_object *parameters, error *err)
{
    const response_shape *shape = within->shape;
    status result =
        field_choice_read(out, parameters, shape, reading_schema(within), &within->desk->pool, err);

    if (result != STATUS_OK)
        return result;
    reading_choose_locations_shown(within, parameters, out, true);

    /* What is read as stored may be put back, and the CDN's URLs must not replace the real ones. */
    if (shape != NULL && shape->may_write && within->prices == NULL &&
        json_member(parameters, "view") == NULL)
        out->image_url = (slice){0};
    return related_read(out, parameters, &within->desk->pool, err);
}

status offer_read_shown(shown_offer *out, reading *within, slice source, slice id, error *err)
{
    offer_name name = {source, id};
    remote_offers fetched;
    offer item;
    status result;

    /* What a replica does not find this way, it reads again only to say why. */
    if (reading_is_remote(within) &&
        ((result = remote_offers_fetch(&fetched, within, &name, 1, err)) != STATUS_OK ||
         remote_offers_show(out, &fetched, within, name)))
        return result;
    if ((result = reading_read_offer(&item, within, source, id, err)) == STATUS_OK &&
        !show(out, &(offer_place){0}, within, &item))
        return error_set(err, STATUS_NOT_FOUND, "the channel does not sell the offer \"%.*s\"",
                         SLICE_ARGUMENTS(slice_excerpt(id)));
    return result;
}

static status answer_offer(buffer *out, reading *within, json_object *parameters, slice source,
                           slice id, error *err)
{
    field_choice fields;
    shown_offer shown;
    status result;

    if ((result = offer_read_fields(&fields, within, parameters, err)) != STATUS_OK ||
        (result = offer_read_shown(&shown, within, source, id, err)) != STATUS_OK)
        return result;

    size_t start = offer_write_open(out, &shown, &fields);

    if ((result = related_write(out, within, &shown, &fields, err)) == STATUS_OK)
        offer_write_close(out, start, &fields);
    return result;
}

status search_get_offer(buffer *out, search_service *service, const read_request *request,
                        slice source, slice id, error *err)
{
    static const search_parameter known[] = {{.name = "channel"}, {.name = "view"},
                                             {.name = "fields"},  {.name = "location"},
                                             {.name = "expand"},  {0}};
    reading within;
    status result = offer_read_begin(&within, service, request, known, err);

    if (result == STATUS_OK)
        result = answer_offer(out, &within, request->parameters, source, characters_trim(id), err);
    reading_end(&within);
    return result;
}

typedef struct showing {
    reading *within;
    const offer_walk *walk;
    offer_place place;
} showing;

static status show_next(void *context, const offer *item, error *err)
{
    showing *self = context;
    shown_offer shown;

    return show(&shown, &self->place, self->within, item)
               ? self->walk->visit(self->walk->context, &shown, err)
               : STATUS_OK;
}

status search_walk_offers(search_service *service, const read_request *request,
                          const offer_walk *walk, error *err)
{
    static const search_parameter known[] = {{.name = "channel"}, {.name = "location"}, {0}};
    reading within;
    status result = offer_read_begin(&within, service, request, known, err);

    within.omits_locations = within.location.length > 0;
    if (result == STATUS_OK && walk->begin != NULL)
        result = walk->begin(walk->context, reading_attribute_names(&within),
                             reading_schema(&within)->is_records, err);
    if (result == STATUS_OK)
        result = view_walk(within.view, SLICE(""), within.desk->reader, show_next,
                           &(showing){.within = &within, .walk = walk}, err);
    reading_end(&within);
    return result;
}
