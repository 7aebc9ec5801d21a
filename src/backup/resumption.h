/* The world has moved on since a backup: queues have handed out ids that it lacks, and receivers
 * have prices that its ledgers do not know of. */
#ifndef AISLE_BACKUP_RESUMPTION_H
#define AISLE_BACKUP_RESUMPTION_H

#include "release/import.h"

/* Has a restored catalog load its databases and send its prices again. With `pauses`, one that
 * follows or delivers anything is paused, which *is_paused tells. */
status resumption_prepare(bool *is_paused, const catalog_address *address, bool pauses, error *err);

#endif
