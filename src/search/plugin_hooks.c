#include "search/plugin_hooks.h"

#include "base/utf8_text.h"
#include "search/plugin_call.h"
#include "search/plugin_values.h"

/* Only an operator is told the cause, which may quote the plugin's code and options. */
static void note_outcome(reading *within, search_request *request, const plugin *called,
                         status outcome, const error *cause)
{
    plugin_counts_add(&within->catalog->plugin_counts, called->name, outcome, cause);
    if (outcome != STATUS_OK && called->fault == NULL && within->trace != NULL)
        within->trace->is_flawed = true;
    if (outcome != STATUS_OK)
        search_request_warn(request, within,
                            arena_printf(&within->desk->pool, "the plugin %s was skipped%s%s",
                                         called->name, within->is_operator ? ": " : "",
                                         within->is_operator ? cause->message : ""));
}

typedef struct rewriting {
    reading *within;
    const search_request *request;
    slice text;
    slice condition;
} rewriting;

/* Of the value on top of the stack, which it pops. Nil leaves *out as it is. */
static void take_text(slice *out, lua_State *state, const char *name, size_t longest, arena *pool)
{
    if (!lua_isnil(state, -1)) {
        if (lua_type(state, -1) != LUA_TSTRING)
            luaL_error(state, "rewrite gave a %s for %s; give text", luaL_typename(state, -1),
                       name);

        slice text = sandbox_check_slice(state, -1);

        if (text.length > longest || !utf8_is_text(text))
            luaL_error(state, "rewrite has to give %s as UTF-8 of at most %d bytes", name,
                       (int)longest);
        *out = arena_copy(pool, text);
    }
    lua_pop(state, 1);
}

static void call_rewrite(lua_State *state, void *context)
{
    rewriting *self = context;
    arena *pool = &self->within->desk->pool;

    plugin_push_query(state, self->within, self->request);
    lua_getfield(state, -2, plugin_hook_names[HOOK_REWRITE]);
    lua_pushvalue(state, -2);
    lua_call(state, 1, 1);
    if (lua_isnil(state, -1))
        lua_pop(state, 1); /* it may have changed the query in place */
    if (lua_istable(state, -1))
        lua_getfield(state, -1, "q");
    take_text(&self->text, state, "q", QUERY_MAX_BYTES, pool);
    lua_getfield(state, -1, "filter");
    take_text(&self->condition, state, "filter", FILTER_MAX_BYTES, pool);
}

static status rewrite_with(rewriting *made, search_request *request, const plugin *called,
                           error *err)
{
    reading *within = made->within;
    arena *pool = &within->desk->pool;
    filter added;
    status result = plugin_call(called, reading_analyzer(within), call_rewrite, made, err);

    if (result != STATUS_OK)
        return result;
    if (!slice_equals(made->text, request->text) && !search_text_fits(within, made->text))
        return error_set(err, STATUS_INVALID, "rewrite gave a q of over %d words", QUERY_MAX_WORDS);
    if (filter_parse_in(&added, made->condition, reading_schema(within), pool, err) != STATUS_OK) {
        error_prefix(err, "rewrite gave a wrong filter: ");
        return STATUS_INVALID;
    }

    /* It may have been made from the shopper's words. */
    reading_hide_private_fields(within, &added);
    if (made->condition.length > 0)
        request->query.condition = filter_and_fixed(request->query.condition, added, pool);
    request->text = made->text;
    return STATUS_OK;
}

uint64_t plugins_rewrite(reading *within, search_request *request)
{
    const plugin_set *plugins = &within->view->plugins;
    uint64_t hash = 0;
    error cause;

    for (size_t i = 0; i < plugins->count; i++) {
        const plugin *called = &plugins->items[i];
        rewriting made = {within, request, .text = request->text};
        status outcome;

        if (called->fault != NULL)
            outcome = error_set(&cause, STATUS_INVALID, "%s", called->fault);
        else if (called->has_hook[HOOK_REWRITE])
            outcome = rewrite_with(&made, request, called, &cause);
        else
            continue;
        note_outcome(within, request, called, outcome, &cause);
        if (outcome == STATUS_OK && made.condition.length > 0)
            hash += slice_hash(made.condition);
    }
    return hash ^ slice_hash(request->text);
}

typedef struct reranking {
    reading *within;
    const search_request *request;
    const engine_hit *hits;
    const uint8_t *before;
    size_t count;
    uint8_t after[UINT8_MAX];
} reranking;

/* Hits that the list leaves out follow it as they were, and a repeated one counts once. */
static void take_order(reranking *self, lua_State *state, int numbers)
{
    bool is_placed[UINT8_MAX] = {false};
    size_t placed = 0;

    for (lua_Integer at = 1; lua_rawgeti(state, -1, at) != LUA_TNIL; at++) {
        if (lua_rawget(state, numbers) != LUA_TNUMBER)
            luaL_error(state, "rerank gave something that is none of its hits, at place %d",
                       (int)at);

        size_t number = (size_t)lua_tointeger(state, -1);

        if (!is_placed[number])
            self->after[placed++] = self->before[number];
        is_placed[number] = true;
        lua_pop(state, 1);
    }
    for (size_t number = 0; number < self->count; number++) {
        if (!is_placed[number])
            self->after[placed++] = self->before[number];
    }
}

static void call_rerank(lua_State *state, void *context)
{
    reranking *self = context;
    int hooks = lua_gettop(state);
    int numbers = hooks + 1; /* from each hit's table to its place */
    int list = hooks + 2;

    lua_createtable(state, 0, (int)self->count);
    lua_createtable(state, (int)self->count, 0);
    for (size_t i = 0; i < self->count; i++) {
        plugin_push_hit(state, self->within, &self->hits[self->before[i]]);
        lua_pushvalue(state, -1);
        lua_rawseti(state, list, (lua_Integer)i + 1);
        lua_pushinteger(state, (lua_Integer)i);
        lua_rawset(state, numbers);
    }
    lua_getfield(state, hooks, plugin_hook_names[HOOK_RERANK]);
    lua_pushvalue(state, list);
    plugin_push_query(state, self->within, self->request);
    lua_call(state, 2, 1);
    if (lua_isnil(state, -1))
        lua_pop(state, 1);
    if (!lua_istable(state, -1))
        luaL_error(state, "rerank gave a %s; give the list of hits", luaL_typename(state, -1));
    take_order(self, state, numbers);
}

void plugins_rerank(uint8_t *order, reading *within, search_request *request,
                    const engine_hit *hits, size_t count)
{
    const plugin_set *plugins = &within->view->plugins;
    error cause;

    for (size_t i = 0; i < count; i++)
        order[i] = (uint8_t)i;
    for (size_t i = 0; i < plugins->count; i++) {
        const plugin *called = &plugins->items[i];
        reranking made = {within, request, hits, order, .count = MINIMUM(count, called->window)};

        if (!called->has_hook[HOOK_RERANK])
            continue;

        status outcome = plugin_call(called, reading_analyzer(within), call_rerank, &made, &cause);

        note_outcome(within, request, called, outcome, &cause);
        if (outcome == STATUS_OK)
            memcpy(order, made.after, made.count);
    }
}
