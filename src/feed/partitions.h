/* Folders such as `country=de/day=2027-06-01/`, whose names hold values of all the rows in them. */
#ifndef AISLE_FEED_PARTITIONS_H
#define AISLE_FEED_PARTITIONS_H

#include "feed/rows.h"

bool partition_is_folder(slice name);

bool partition_has_column(const char *partition, slice name);

/* Gives each row the values that it lacks. */
status partition_add_fields(row_list *rows, const char *partition, error *err);

#endif
