/* Invented visits to the sample shop. */
#ifndef AISLE_CLI_DEMO_EVENTS_H
#define AISLE_CLI_DEMO_EVENTS_H

#include "release/import.h"

/* Stores the events of the last four weeks, more of them for more offers, and computes popularity.
 */
status demo_events_install(const catalog_address *address, size_t offers, error *err);

#endif
