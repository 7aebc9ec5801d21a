/* Keeps what a setting must not show out of a message that a library or a server wrote. */
#ifndef AISLE_BASE_SECRETS_H
#define AISLE_BASE_SECRETS_H

#include "base/json.h"

/* `expanded` is `written` with its variables' values. Passwords become `***`, and a value that
 * came from a variable and may hold one is shown as it was written. */
void secrets_hide(error *err, json_object *written, json_object *expanded);

#endif
