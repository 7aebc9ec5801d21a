#include "sandbox/safe_library.h"

#include "sandbox/pattern_cost.h"

#include <lualib.h>

enum { BYTES_PER_INSTRUCTION = 16 };

typedef struct offered_function {
    const char *name;
    /* Unless NULL, charges for what the sizes of its arguments do not tell. */
    void (*charge)(lua_State *state);
} offered_function;

typedef struct offered_module {
    const char *name; /* NULL for the globals */
    lua_CFunction open;
    const offered_function *members; /* ends with a NULL name */
} offered_module;

static void charge_range(lua_State *state, lua_Integer first, lua_Integer last)
{
    if (last > first)
        sandbox_charge(state, (uint64_t)last - (uint64_t)first);
}

/* Repeating the empty string takes time and no memory. */
static void charge_repeats(lua_State *state)
{
    charge_range(state, 0, luaL_checkinteger(state, 2) / BYTES_PER_INSTRUCTION);
}

static void charge_move(lua_State *state)
{
    charge_range(state, luaL_checkinteger(state, 2), luaL_checkinteger(state, 3));
}

/* A table with few keys can still have a huge length. */
static void charge_shift(lua_State *state)
{
    charge_range(state, luaL_checkinteger(state, 2), (lua_Integer)lua_rawlen(state, 1));
}

static void charge_insert(lua_State *state)
{
    if (lua_gettop(state) > 2)
        charge_shift(state);
}

static void charge_remove(lua_State *state)
{
    if (!lua_isnoneornil(state, 2))
        charge_shift(state);
}

static void charge_length(lua_State *state)
{
    sandbox_charge(state, lua_rawlen(state, 1));
}

static const offered_function globals[] = {
    {.name = "assert"},   {.name = "error"},
    {.name = "ipairs"},   {.name = "next"},
    {.name = "pcall"},    {.name = "select"},
    {.name = "tonumber"}, {.name = "tostring"},
    {.name = "type"},     {0},
};

static const offered_function strings[] = {
    {.name = "byte"},
    {.name = "char"},
    {"find", pattern_charge_find},
    {.name = "format"},
    {"gmatch", pattern_charge_gmatch},
    {"gsub", pattern_charge_gsub},
    {.name = "len"},
    {.name = "lower"},
    {"match", pattern_charge_match},
    {"rep", charge_repeats},
    {.name = "reverse"},
    {.name = "sub"},
    {.name = "upper"},
    {0},
};

static const offered_function tables[] = {
    {"concat", charge_length},
    {"insert", charge_insert},
    {"move", charge_move},
    {.name = "pack"},
    {"remove", charge_remove},
    {.name = "unpack"},
    {0},
};

static const offered_function numbers[] = {
    {.name = "abs"},
    {.name = "ceil"},
    {.name = "exp"},
    {.name = "floor"},
    {.name = "fmod"},
    {.name = "huge"},
    {.name = "log"},
    {.name = "max"},
    {.name = "maxinteger"},
    {.name = "mininteger"},
    {.name = "min"},
    {.name = "modf"},
    {.name = "pi"},
    {.name = "sqrt"},
    {.name = "type"},
    {.name = "tointeger"},
    {0},
};

static const offered_function characters[] = {
    {.name = "char"},
    {.name = "charpattern"},
    {.name = "codepoint"},
    {.name = "codes"},
    {.name = "len"},
    {.name = "offset"},
    {0},
};

static const offered_module modules[] = {
    {NULL, luaopen_base, globals},      {"string", luaopen_string, strings},
    {"table", luaopen_table, tables},   {"math", luaopen_math, numbers},
    {"utf8", luaopen_utf8, characters},
};

/* Reading a first argument takes no longer than an instruction may. The rest can be thousands. */
static int call_offered(lua_State *state)
{
    const offered_function *offered = lua_touserdata(state, lua_upvalueindex(2));
    uint64_t cost = (uint64_t)lua_gettop(state);

    for (int argument = 2; argument <= lua_gettop(state); argument++) {
        if (lua_type(state, argument) == LUA_TSTRING)
            cost += lua_rawlen(state, argument) / BYTES_PER_INSTRUCTION;
    }
    sandbox_charge(state, cost);
    if (offered->charge != NULL)
        offered->charge(state);
    return lua_tocfunction(state, lua_upvalueindex(1))(state);
}

/* Into the table on top of the stack. */
static void offer_members(lua_State *state, const offered_module *module)
{
    lua_pushcfunction(state, module->open);
    lua_call(state, 0, 1);
    for (const offered_function *member = module->members; member->name != NULL; member++) {
        if (lua_getfield(state, -1, member->name) == LUA_TFUNCTION) {
            lua_pushlightuserdata(state, (void *)member);
            lua_pushcclosure(state, call_offered, 2);
        }
        lua_setfield(state, -3, member->name);
    }
    lua_pop(state, 1);
}

void safe_library_open(lua_State *state)
{
    int top = lua_gettop(state);

    lua_newtable(state);
    for (size_t i = 0; i < COUNT_OF(modules); i++) {
        if (modules[i].name != NULL)
            lua_newtable(state);
        offer_members(state, &modules[i]);
        if (modules[i].name != NULL)
            lua_setfield(state, -2, modules[i].name);
    }

    /* The methods of strings lead to the whole library until they are replaced. */
    lua_pushliteral(state, "");
    lua_getmetatable(state, -1);
    lua_getfield(state, top + 1, "string");
    lua_setfield(state, -2, "__index");
    lua_settop(state, top + 1);
    lua_rawseti(state, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
}
