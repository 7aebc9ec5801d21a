/* The user that the package's service runs as, who is known by having its folder for a home. */
#ifndef AISLE_CLI_SERVICE_USER_H
#define AISLE_CLI_SERVICE_USER_H

#include "base/status.h"

#include <stdbool.h>

#define SERVICE_DATA_FOLDER "/var/lib/aisle"

bool service_user_is_caller(void);

/* STATUS_INVALID if root is about to work on that user's folder: the server could not change the
 * files that this would leave. */
status service_user_check_folder(const char *data_folder, error *err);

#endif
