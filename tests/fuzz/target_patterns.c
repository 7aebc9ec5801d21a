/* A plugin's Lua pattern on the first line, and then the text to match. The walk that charges for
 * it must find what Lua does, or the charge would be for other work than is done. */
#include "fuzz.h"
#include "sandbox/pattern_cost.h"

typedef struct trial {
    slice pattern;
    slice subject;
} trial;

static int count_by_walk(lua_State *state)
{
    lua_pushinteger(state, (lua_Integer)pattern_count_matches(state));
    return 1;
}

static void push_arguments(lua_State *state, const trial *given)
{
    sandbox_push_slice(state, given->subject);
    sandbox_push_slice(state, given->pattern);
}

static void compare_counts(lua_State *state, void *given)
{
    static const char script[] = "local subject, pattern = ...\n"
                                 "string.find(subject, pattern, -3)\n"
                                 "string.match(subject, pattern, 2)\n"
                                 "for _ in string.gmatch(subject, pattern) do end\n"
                                 "return select(2, string.gsub(subject, pattern, ''))";

    ASSERT(luaL_loadstring(state, script) == LUA_OK);
    push_arguments(state, given);
    lua_call(state, 2, 1);
    lua_pushcfunction(state, count_by_walk);
    push_arguments(state, given);
    ASSERT(lua_pcall(state, 2, 1, 0) == LUA_OK && lua_rawequal(state, -1, -2));
}

static void run(slice input, arena *pool)
{
    const sandbox_limits limits = {.instructions = 100000, .mebibytes = 4, .milliseconds = 600000};
    slice pattern = fuzz_take_line(&input);
    error err = {0};

    (void)pool;
    (void)fuzz_accepts(sandbox_run(compare_counts, &(trial){pattern, input}, limits, &err), &err);
}

const fuzz_target fuzz_patterns = {"patterns", run, NULL};
