/* Each catalog's section `api`, kept in memory so that a request touches no database. A catalog is
 * followed from the first time that it is asked about. */
#ifndef AISLE_API_API_SETTINGS_H
#define AISLE_API_API_SETTINGS_H

#include "api/exchange.h"
#include "search/shape_settings.h"

/* Any number of threads may share it. */
typedef struct api_settings api_settings;

/* `data_folder` must outlive it. `log` hears of settings that this process cannot use. */
api_settings *api_settings_new(const char *data_folder, http_logger log);
void api_settings_free(api_settings *self);

/* Cheap when nothing changed: a server calls it several times a second. */
status api_settings_refresh(api_settings *self, error *err);

/* A catalog of records never is. */
status api_settings_is_public(bool *out, api_settings *self, slice catalog_name, error *err);

/* False too if the catalog cannot be read. */
bool api_settings_holds_records(api_settings *self, slice catalog_name);

/* The caller releases *out, which is NULL after a failure, and if the catalog has none. */
status api_settings_shapes(shape_settings **out, api_settings *self, slice catalog_name,
                           error *err);

#endif
