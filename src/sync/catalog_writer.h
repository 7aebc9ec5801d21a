/* Commits one catalog's live changes. Whoever finds no commit under way makes the next one, for
 * all the batches that are waiting by then. */
#ifndef AISLE_SYNC_CATALOG_WRITER_H
#define AISLE_SYNC_CATALOG_WRITER_H

#include "sync/change_writer.h"

typedef struct catalog_writer catalog_writer;

/* Borrows the service and the folder's name. The caller closes *out, which is NULL after a failure.
 */
status catalog_writer_open(catalog_writer **out, search_service *service, const char *data_folder,
                           slice name, void (*warn)(const char *message), error *err);
void catalog_writer_close(catalog_writer *self);

const char *catalog_writer_name(const catalog_writer *self);
status catalog_writer_commit(catalog_writer *self, change_batch *batch, error *err);
json_object *catalog_writer_report(catalog_writer *self);

#endif
