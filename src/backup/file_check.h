/* Reads one listed file from end to end. */
#ifndef AISLE_BACKUP_FILE_CHECK_H
#define AISLE_BACKUP_FILE_CHECK_H

#include "backup/inventory.h"

/* STATUS_SYSTEM: it could not be tried. Any other failure is the file's. */
status file_check(const listed_file *file, error *err);

#endif
