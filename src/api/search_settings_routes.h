/* The routes that manage synonyms and search rules. */
#ifndef AISLE_API_SEARCH_SETTINGS_ROUTES_H
#define AISLE_API_SEARCH_SETTINGS_ROUTES_H

#include "api/routes.h"

status answer_synonyms(http_reply *reply, const route_call *call, error *err);
status answer_put_synonyms(http_reply *reply, const route_call *call, error *err);
status answer_search_rules(http_reply *reply, const route_call *call, error *err);
status answer_add_search_rule(http_reply *reply, const route_call *call, error *err);
status answer_search_rule(http_reply *reply, const route_call *call, error *err);
status answer_put_search_rule(http_reply *reply, const route_call *call, error *err);
status answer_patch_search_rule(http_reply *reply, const route_call *call, error *err);
status answer_delete_search_rule(http_reply *reply, const route_call *call, error *err);

#endif
