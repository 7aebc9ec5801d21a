/* The live sources that are databases. */
#ifndef AISLE_SYNC_DATABASE_CONNECTORS_H
#define AISLE_SYNC_DATABASE_CONNECTORS_H

#include "sync/connector.h"

extern const connector postgres_connector;
extern const connector mysql_connector;
extern const connector mariadb_connector; /* the same by another name */

#endif
