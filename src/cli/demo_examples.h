/* Commands to try on the sample shop, ready to paste into a shell. */
#ifndef AISLE_CLI_DEMO_EXAMPLES_H
#define AISLE_CLI_DEMO_EXAMPLES_H

#include "base/buffer.h"
#include "cli/command.h"
#include "cli/demo_records.h"

typedef struct demo_contents {
    catalog_address shop;
    bool has_channels;
    demo_records records;
    json_object *key; /* as demo_key_create gives it */
} demo_contents;

/* `url` is where they are served. */
void demo_examples_write(buffer *out, const invocation *call, const demo_contents *made,
                         const char *url);

#endif
