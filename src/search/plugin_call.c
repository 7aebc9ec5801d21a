#include "search/plugin_call.h"

#include "base/utf8_text.h"
#include "search/plain_terms.h"

enum { LONGEST_SPLIT_TEXT = 16 * KIB, STACK_PER_LEVEL = 3 };

typedef struct call {
    const plugin *called;
    analyzer *words;
    arena scratch;
    sandbox_body body;
    void *context;
} call;

/* Many threads read the value at once, and asking json-c for a number's text would write to it. */
static void push_json(lua_State *state, json_object *value)
{
    luaL_checkstack(state, STACK_PER_LEVEL, NULL);
    switch (json_object_get_type(value)) {
    case json_type_boolean:
        lua_pushboolean(state, json_object_get_boolean(value));
        break;
    case json_type_int:
        lua_pushinteger(state, json_object_get_int64(value));
        break;
    case json_type_double:
        lua_pushnumber(state, json_object_get_double(value));
        break;
    case json_type_string:
        sandbox_push_slice(state, json_slice(value));
        break;
    case json_type_array:
        lua_newtable(state);
        for (size_t i = 0; i < json_length(value); i++) {
            push_json(state, json_object_array_get_idx(value, i));
            lua_rawseti(state, -2, (lua_Integer)i + 1);
        }
        break;
    case json_type_object:
        lua_newtable(state);
        json_object_object_foreach (value, name, member) {
            push_json(state, member);
            lua_setfield(state, -2, name);
        }
        break;
    default:
        lua_pushnil(state);
    }
}

static int split_terms(lua_State *state)
{
    enum { TERMS = 2, STARTS, ENDS };
    call *self = lua_touserdata(state, lua_upvalueindex(1));
    slice text = sandbox_check_slice(state, 1);

    luaL_argcheck(state, text.length <= LONGEST_SPLIT_TEXT && utf8_is_text(text), 1,
                  "it has to be UTF-8 of at most 16 KiB");
    sandbox_charge(state, text.length);
    arena_reset(&self->scratch);

    plain_terms terms = plain_terms_of(self->words, text, &self->scratch);

    lua_settop(state, 1);
    for (int list = TERMS; list <= ENDS; list++)
        lua_createtable(state, (int)terms.count, 0);
    for (size_t i = 0; i < terms.count; i++) {
        slice typed = terms.items[i].typed;
        lua_Integer number = (lua_Integer)i + 1;

        sandbox_push_slice(state, terms.items[i].term);
        lua_rawseti(state, TERMS, number);
        lua_pushinteger(state, typed.data - text.data + 1);
        lua_rawseti(state, STARTS, number);
        lua_pushinteger(state, typed.data + typed.length - text.data);
        lua_rawseti(state, ENDS, number);
    }
    return ENDS - TERMS + 1;
}

static void start(lua_State *state, void *context)
{
    call *self = context;

    sandbox_push_code(state, self->called->library);
    lua_pushlightuserdata(state, self);
    lua_pushcclosure(state, split_terms, 1);
    lua_call(state, 1, 0);
    if (self->called->options != NULL)
        push_json(state, self->called->options);
    else
        lua_newtable(state);
    lua_setglobal(state, "options");
    sandbox_push_code(state, self->called->code);
    lua_call(state, 0, 1);
    if (!lua_istable(state, -1))
        lua_pushglobaltable(state);
    self->body(state, self->context);
}

status plugin_call(const plugin *called, analyzer *words, sandbox_body body, void *context,
                   error *err)
{
    call self = {called, words, .body = body, .context = context};
    status result = sandbox_run(start, &self, called->limits, err);

    arena_free(&self.scratch);
    return result;
}
