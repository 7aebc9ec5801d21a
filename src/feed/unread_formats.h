/* Knows the files of Spark and Hive that are no feeds, to say what to write instead. */
#ifndef AISLE_FEED_UNREAD_FORMATS_H
#define AISLE_FEED_UNREAD_FORMATS_H

#include "base/slice.h"
#include "base/status.h"

/* STATUS_INVALID if its name or its first eight bytes are those of such a file. */
status unread_formats_refuse(slice path, slice head, error *err);

#endif
