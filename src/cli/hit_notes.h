/* What no table has room for: how each hit came by its score, and its highlights. */
#ifndef AISLE_CLI_HIT_NOTES_H
#define AISLE_CLI_HIT_NOTES_H

#include "base/json.h"

/* A paragraph for each hit that has either. */
void hit_notes_write(buffer *out, json_object *hits);

#endif
