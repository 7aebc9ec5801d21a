/* Runs Lua that may be wrong in any way, under limits that it cannot get round.
 *
 * Each run has a new state, all of it in one arena, and collects no garbage. So an overrun is no
 * Lua error, which a script could catch: it jumps out of Lua, and the arena is dropped. C that is
 * called from a script must therefore own nothing while it calls Lua. */
#ifndef AISLE_SANDBOX_SANDBOX_H
#define AISLE_SANDBOX_SANDBOX_H

#include "base/arena.h"

#include <lauxlib.h>
#include <lua.h>

typedef struct sandbox_limits {
    int64_t instructions; /* the work of library functions counts too */
    int64_t mebibytes;    /* of all that is ever allocated */
    int64_t milliseconds; /* of the processor, for instructions that are slow */
} sandbox_limits;

/* It starts with an empty stack, and may raise errors. */
typedef void (*sandbox_body)(lua_State *state, void *context);

/* STATUS_INVALID: the script failed. STATUS_TOO_LARGE: it overran a limit. */
status sandbox_run(sandbox_body body, void *context, sandbox_limits limits, error *err);

/* Counts work that C is about to do, and does not return if that is too much. */
void sandbox_charge(lua_State *state, uint64_t instructions);

/* Takes only source text. A message starts with the name and the line. */
status sandbox_compile(slice *code, slice source, const char *name, arena *pool, error *err);

/* Pushes the function that sandbox_compile made. No other bytes may get here. */
void sandbox_push_code(lua_State *state, slice code);

static inline void sandbox_push_slice(lua_State *state, slice text)
{
    lua_pushlstring(state, text.data, text.length);
}

/* A string argument, borrowed while it is on the stack. */
static inline slice sandbox_check_slice(lua_State *state, int argument)
{
    slice text;

    text.data = luaL_checklstring(state, argument, &text.length);
    return text;
}

#endif
