#ifndef AISLE_API_CLUSTER_METRICS_H
#define AISLE_API_CLUSTER_METRICS_H

#include "api/scrape.h"
#include "search/service.h"
#include "store/catalog.h"

/* Under the labels that the scrape has. Nothing for a catalog that is not served from a cluster. */
void cluster_metrics_write(scrape *out, search_service *service, const catalog *target);

#endif
