#include "search/plugin_values.h"

#include "search/reading_location.h"

enum { USUAL_HIT_MEMBERS = 16 };

/* These set a member of the table on top of the stack. Empty text stays nil. */
static void set_text(lua_State *state, const char *name, slice text)
{
    if (text.length == 0)
        return;
    sandbox_push_slice(state, text);
    lua_setfield(state, -2, name);
}

static void set_list(lua_State *state, const char *name, slice_list texts)
{
    lua_createtable(state, (int)texts.count, 0);
    for (size_t i = 0; i < texts.count; i++) {
        sandbox_push_slice(state, texts.items[i]);
        lua_rawseti(state, -2, (lua_Integer)i + 1);
    }
    lua_setfield(state, -2, name);
}

static void set_integer(lua_State *state, const char *name, int64_t value)
{
    lua_pushinteger(state, value);
    lua_setfield(state, -2, name);
}

static void set_amount(lua_State *state, const char *name, amount value, reading *within)
{
    buffer *text = &within->desk->scratch;

    buffer_clear(text);
    if (value != AMOUNT_NONE)
        amount_write(text, value, within->prices->decimals);
    set_text(state, name, buffer_slice(text));
}

static void set_attributes(lua_State *state, const offer *item)
{
    const attribute *all = item->attributes;

    lua_newtable(state);
    for (size_t start = 0, end = 0; start < item->attribute_count; start = end) {
        bool is_private = false;

        for (; end < item->attribute_count && slice_equals(all[end].name, all[start].name); end++)
            is_private |= all[end].is_private;
        if (is_private)
            continue;
        sandbox_push_slice(state, all[start].name);
        if (end - start == 1)
            sandbox_push_slice(state, all[start].value);
        else
            lua_newtable(state);
        for (size_t i = start; end - start > 1 && i < end; i++) {
            sandbox_push_slice(state, all[i].value);
            lua_rawseti(state, -2, (lua_Integer)(i - start) + 1);
        }
        lua_rawset(state, -3);
    }
    lua_setfield(state, -2, "attributes");
}

static void set_offer(lua_State *state, const offer *item, buffer *scratch)
{
    set_text(state, "source", item->source);
    set_text(state, "id", item->id);
    set_text(state, "group_id", item->group_id);
    set_text(state, "title", item->title);
    set_text(state, "brand", item->brand);
    set_text(state, "availability", availability_name(item->availability));
    set_text(state, "sku", item->sku);
    set_text(state, "gtin", item->gtin);
    set_text(state, "mpn", item->mpn);
    set_list(state, "categories", item->categories);
    set_attributes(state, item);
    if (item->stock != STOCK_UNKNOWN)
        set_integer(state, "stock", item->stock);
    buffer_clear(scratch);
    buffer_append(scratch, item->popularity);
    if (lua_stringtonumber(state, buffer_string(scratch)) > 0)
        lua_setfield(state, -2, "popularity");
}

void plugin_push_hit(lua_State *state, reading *within, const engine_hit *hit)
{
    buffer *scratch = &within->desk->scratch;
    offer item;
    error err;

    if (view_read_hit(&item, within->view, within->desk->reader, hit, &err) != STATUS_OK)
        luaL_error(state, "%s", err.message);
    reading_localise(&item, within);
    reading_mark_private(&item, within);
    view_popularity_add(&item, within->view->popularity, &within->desk->pool);
    lua_createtable(state, 0, USUAL_HIT_MEMBERS);
    set_offer(state, &item, scratch);
    set_amount(state, "price", hit->prices.price, within);
    set_amount(state, "regular_price", hit->prices.regular, within);
    set_text(state, "currency", slice_of(currency_name(within->prices->currency).letters));
    set_integer(state, "offers", (int64_t)hit->offers);
    buffer_clear(scratch);
    product_key_write(scratch, hit->product);
    set_text(state, "product", buffer_slice(scratch));
    lua_pushnumber(state, hit->score);
    lua_setfield(state, -2, "score");
}

void plugin_push_query(lua_State *state, const reading *within, const search_request *request)
{
    lua_newtable(state);
    sandbox_push_slice(state, request->text);
    lua_setfield(state, -2, "q");
    set_text(state, "channel", within->sold_on->name);
    set_text(state, "location", within->location);
    set_text(state, "language", slice_of(within->view->release.language));
    set_list(state, "rules", request->notes.rule_ids);
}
