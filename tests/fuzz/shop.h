/* A small data folder that the real writers make on first use. The catalog `main` has two sources,
 * variants, stores, channels, fixed prices, search rules, popularity, a change file and rows in its
 * log. The catalog `ledger` holds records. */
#ifndef AISLE_TESTS_FUZZ_SHOP_H
#define AISLE_TESTS_FUZZ_SHOP_H

#include "fuzz.h"
#include "release/import.h"
#include "search/service.h"

enum { SHOP_NOW = 1811808000 /* 2027-06-01T00:00:00Z */ };

/* Of `main`. This and the service last as long as the process. */
const catalog_address *shop_address(void);

search_service *shop_service(void);

/* The operator's, of `main`. */
static inline read_request shop_request(json_object *parameters)
{
    return (read_request){SLICE("main"), parameters, .sees_private = true, .is_operator = true,
                          .now = SHOP_NOW};
}

#endif
