#include "search/reading_location.h"

#include "feed/characters.h"
#include "feed/stored_locations.h"
#include "search/parameter.h"

status reading_choose_location(reading *self, json_object *parameters, error *err)
{
    engine *searched = self->view->engine;
    slice typed = SLICE("");
    status result = parameter_text(&typed, parameters, "location", err);

    self->location =
        typed.length > 0 ? arena_copy(&self->desk->pool, characters_trim(typed)) : typed;

    if (self->location.length > 0 && reading_schema(self)->is_records)
        return parameter_error(err, "location",
                               "only offers have stock by location; leave it out, or use filter");

    /* A cursor is only good for the store of its first page, whatever has become of that. */
    if (result != STATUS_OK || self->location.length == 0 ||
        json_slice(json_member(parameters, "cursor")).length > 0 ||
        searched->functions->has_location(searched, self->location))
        return result;
    return parameter_error(err, "location",
                           "no offer has stock for the location \"%.*s\"; name a store exactly as "
                           "stock_by_location does",
                           SLICE_ARGUMENTS(slice_excerpt(self->location)));
}

void reading_choose_locations_shown(reading *self, json_object *parameters,
                                    const field_choice *fields, bool by_default)
{
    bool is_chosen = !fields->is_view || json_slice(json_member(parameters, "view")).length > 0;

    self->omits_locations = is_chosen ? (fields->omitted >> FIELD_STOCK_BY_LOCATION & 1) != 0
                                      : !by_default || self->location.length > 0;
}

void reading_localise(offer *item, const reading *self)
{
    if (self->location.length == 0)
        return;
    if (self->view->offers != NULL)
        item->stock =
            stored_locations_stock(item, self->location, self->view->offers, self->view->position);
    else if (!locations_find(&item->stock, item->locations, self->location))
        item->stock = 0;
    item->availability = location_availability(item->availability, item->stock);
}

void reading_show_locations(offer *item, reading *self)
{
    if (self->omits_locations)
        item->locations = SLICE("");
    else if (self->view->offers != NULL)
        stored_locations_patch(item, self->desk->reader, self->view->offers, self->view->position);
}
