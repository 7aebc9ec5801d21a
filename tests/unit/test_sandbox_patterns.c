/* A pattern's cost is only right if its walk goes where Lua's own matcher does. */
#include "sandbox/pattern_cost.h"
#include "unit.h"

enum { TRIALS = 400, PATTERNS_PER_TRIAL = 100, LONGEST_TEXT = 7 };

static void push_random(lua_State *state, uint64_t *seed, const char *const *pieces, size_t count)
{
    int length = 0;

    do {
        *seed = *seed * 6364136223846793005U + 1442695040888963407U;
        lua_pushstring(state, pieces[(*seed >> 33) % count]);
    } while (++length < LONGEST_TEXT && (*seed >> 20) % LONGEST_TEXT != 0);
    lua_concat(state, length);
}

static int count_by_walk(lua_State *state)
{
    lua_pushinteger(state, (lua_Integer)pattern_count_matches(state));
    return 1;
}

static void compare_counts(lua_State *state, void *seed)
{
    static const char *const subjects[] = {"a", "aa", "b", "B", "1", " ", "(", ")", "]", "-", "^"};
    static const char *const patterns[] = {
        "a",  "b",  ".",  "*",  "+",  "-",    "?",    "^",     "$",    "(",      ")",      "[", "]",
        "%a", "%D", "%s", "%u", "%]", "%b()", "[^a]", "[a-b]", "[]-]", "%f[%w]", "%f[%z]", "%"};

    (void)luaL_loadstring(state, "return select(2, string.gsub(...))");

    int by_lua = lua_gettop(state);

    for (int i = 0; i < PATTERNS_PER_TRIAL; i++) {
        push_random(state, seed, subjects, COUNT_OF(subjects));
        push_random(state, seed, patterns, COUNT_OF(patterns));
        lua_pushvalue(state, by_lua);
        lua_pushvalue(state, by_lua + 1);
        lua_pushvalue(state, by_lua + 2);
        lua_pushliteral(state, "");
        if (lua_pcall(state, 3, 1, 0) == LUA_OK) {
            lua_pushcfunction(state, count_by_walk);
            lua_pushvalue(state, by_lua + 1);
            lua_pushvalue(state, by_lua + 2);
            lua_call(state, 2, 1);
            if (!lua_rawequal(state, -1, -2))
                luaL_error(state, "\"%s\" in \"%s\"", lua_tostring(state, by_lua + 2),
                           lua_tostring(state, by_lua + 1));
        }
        lua_settop(state, by_lua);
    }
}

static void the_walk_finds_as_many_matches_as_lua(void **unused)
{
    const sandbox_limits limits = {
        .instructions = INT32_MAX, .mebibytes = 16, .milliseconds = 60000};
    uint64_t seed = 1;
    error err;

    (void)unused;
    for (int trial = 0; trial < TRIALS; trial++) {
        if (sandbox_run(compare_counts, &seed, limits, &err) != STATUS_OK)
            fail_msg("%s", err.message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_walk_finds_as_many_matches_as_lua)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
