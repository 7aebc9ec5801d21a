/* A search and its hits as the Lua tables that plugins get. Private fields are never in them. */
#ifndef AISLE_SEARCH_PLUGIN_VALUES_H
#define AISLE_SEARCH_PLUGIN_VALUES_H

#include "sandbox/sandbox.h"
#include "search/search_request.h"

void plugin_push_query(lua_State *state, const reading *within, const search_request *request);
void plugin_push_hit(lua_State *state, reading *within, const engine_hit *hit);

#endif
