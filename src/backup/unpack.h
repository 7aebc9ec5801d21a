/* Reads a backup, and trusts nothing in it. */
#ifndef AISLE_BACKUP_UNPACK_H
#define AISLE_BACKUP_UNPACK_H

#include "backup/backup.h"

/* Writes its files, durably, into an empty folder, where a failure leaves some of them.
 * The caller puts *label whatever comes of it. */
status backup_unpack(json_object **label, const char *folder, const restore_options *options,
                     error *err);

#endif
