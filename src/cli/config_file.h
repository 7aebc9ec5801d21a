#ifndef AISLE_CLI_CONFIG_FILE_H
#define AISLE_CLI_CONFIG_FILE_H

#include "base/json.h"

/* One YAML or JSON document, unchecked. "-" is standard input. The caller puts *out. */
status config_file_read(json_object **out, const char *path, error *err);

/* What messages call it. */
const char *config_file_name(const char *path);

#endif
