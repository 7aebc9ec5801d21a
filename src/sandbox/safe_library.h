/* The part of Lua's standard library that a script gets. Nothing in it reaches outside, loads code,
 * sets a metatable or is random, and each function pays for its work before doing it. */
#ifndef AISLE_SANDBOX_SAFE_LIBRARY_H
#define AISLE_SANDBOX_SAFE_LIBRARY_H

#include "sandbox/sandbox.h"

/* Leaves the stack as it was. */
void safe_library_open(lua_State *state);

#endif
