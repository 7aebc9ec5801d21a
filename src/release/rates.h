/* Rates that are fetched rather than written in the configuration. One that moves too far is held
 * until someone approves it, and the others go on. */
#ifndef AISLE_RELEASE_RATES_H
#define AISLE_RELEASE_RATES_H

#include "release/import.h"
#include "store/catalog.h"

#include <stdatomic.h>

/* The caller puts *report:
 *
 *   {"base": "EUR", "date", "checked_at", "error", "held": 1,
 *    "rates": [{"currency": "USD", "rate": "1.0842", "origin": "configured|fetched", "held":
 * "1.3"}]} */
status rates_show(json_object **report, const catalog_address *address, error *err);

typedef struct rates_update_options {
    const char *location; /* a path or a URL; NULL for that of `rates.fetch` */
    const char *author;
    bool force; /* takes large moves, and a day before the one that was last taken */
    const slice_list *redirect_hosts; /* as in http_request */
    const atomic_bool *cancelled;     /* or NULL */
} rates_update_options;

/* These two report as rates_show does, and also "changed" and any "webhook_error". */
status rates_update(json_object **report, const catalog_address *address,
                    const rates_update_options *options, error *err);

/* With no codes, all that are held. */
status rates_approve(json_object **report, const catalog_address *address, slice_list codes,
                     const char *author, error *err);

/* What is stored. The caller puts *out, whose members may be null:
 * {"rates": the section's, "fetched", "held", "date", "checked_at", "error"} */
status rates_read_state(json_object **out, catalog *target, error *err);

json_object *rates_describe(json_object *state);

#endif
