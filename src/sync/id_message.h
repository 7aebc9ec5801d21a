/* The ids that a queue's message names: `42`, `"42"`, `[42, 43]`, `{"id": 42}` or `{"ids": [42]}`.
 */
#ifndef AISLE_SYNC_ID_MESSAGE_H
#define AISLE_SYNC_ID_MESSAGE_H

#include "base/string_table.h"

/* Adds them to `out`. After a failure, the good ones have been added. */
status id_message_read(string_table *out, slice message, error *err);

#endif
