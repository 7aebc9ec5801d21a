/* Lua's pattern matching backtracks, and nothing can interrupt it. These walk through the same
 * steps first, and charge for each. They take the arguments of the function that they are for. */
#ifndef AISLE_SANDBOX_PATTERN_COST_H
#define AISLE_SANDBOX_PATTERN_COST_H

#include "sandbox/sandbox.h"

void pattern_charge_find(lua_State *state);
void pattern_charge_match(lua_State *state);
void pattern_charge_gmatch(lua_State *state);
void pattern_charge_gsub(lua_State *state);

/* The walk for gsub, which returns how many matches it found. */
uint64_t pattern_count_matches(lua_State *state);

#endif
