/* The part of reading.h that makes `stock` and `availability` one store's. */
#ifndef AISLE_SEARCH_READING_LOCATION_H
#define AISLE_SEARCH_READING_LOCATION_H

#include "search/offer_json.h"
#include "search/reading.h"

#define LOCATION_PARAMETER                                                                         \
    {                                                                                              \
        "location", PARAMETER_TEXT, "STORE", "Make stock and availability that store's."           \
    }

/* From the parameter `location`, before any field is looked up. A store that no offer names is
 * refused: a mistyped one would otherwise look sold out. */
status reading_choose_location(reading *self, json_object *parameters, error *err);

/* The whole of `stock_by_location` is shown where the view or the fields ask for it and, if
 * `by_default`, where there are neither those nor a location. */
void reading_choose_locations_shown(reading *self, json_object *parameters,
                                    const field_choice *fields, bool by_default);

/* Gives an offer as it was read the chosen store's stock and availability, if there is one. */
void reading_localise(offer *item, const reading *self);

/* Gives it its stock by location with the live patches, or none if that is not to be shown. */
void reading_show_locations(offer *item, reading *self);

#endif
