import os

import pytest

from harness import bearer, problem, wait_until
from steering import apply, follow, ids, open_shop

PLUGINS = "/v1/catalogs/main/plugins"
UNTOUCHED = ["c1", "m1", "tv1", "tv2", "tv3", "tv4"]


@pytest.fixture
def shop(aisle):
    return open_shop(aisle)


def plugin(source, name="p", **more):
    return {"name": name, "source": source, **more}


def search_with(shop, source, *arguments, **more):
    apply(shop, plugins=[plugin(source, **more)])
    return shop.json("search", *arguments)


def test_rewrite_changes_the_words_and_adds_a_filter_that_facets_keep(shop):
    source = """function rewrite(query)
      for word, brand in pairs(options.brands) do
        if aisle.has_words(query.q, word) then
          query.q = aisle.replace_words(query.q, word, "")
          query.filter = "brand = " .. aisle.quote(brand) .. " AND price < " .. options.most
        end
      end
    end"""
    options = {"brands": {"japanese made": "Sony"}, "most": 499.5}
    answer = search_with(
        shop, source, "Japanese MADE television", "--facets=brand", options=options
    )
    assert (answer["rewritten"], ids(answer)) == ("television", ["tv3"])
    assert answer["facets"]["brand"] == [{"value": "Sony", "count": 1}]
    assert "rewritten" not in shop.json("search", "television")


def test_plugins_run_in_order_after_the_rules_and_a_failed_one_changes_nothing(shop):
    plugins = [
        plugin("function rewrite(query) return query.q .. ' ' .. query.rules[1] end", "text"),
        plugin("function rewrite(query) return {q = 'x', filter = 'price <'} end", "wrong"),
        plugin("return {rewrite = function(query) return {q = query.q .. ' long'} end}", "module"),
    ]
    apply(shop, plugins=plugins, rules=[{"id": "cable", "query": "lead", "rewrite": "hdmi"}])
    answer = shop.json("search", "lead")
    assert (answer["rewritten"], ids(answer)) == ("hdmi cable long", ["c2"])
    assert "the plugin wrong was skipped: rewrite gave a wrong filter" in answer["warnings"][0]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return aisle.sort_by(hits, 'price', 'desc')", "tv2 tv1 tv3 m1 tv4 c1"),
        ("aisle.sort_by(hits, 'color')", "m1 tv1 tv2 tv4 c1 tv3"),
        ("aisle.sort_by(hits, 'group_id', 'desc')", "c1 m1 tv1 tv2 tv3 tv4"),
        ("aisle.spread(hits, 'color')", "c1 m1 tv3 tv1 tv4 tv2"),
        ("aisle.spread(hits, 'brand', 2)", "c1 m1 tv1 tv2 tv4 tv3"),
        ("aisle.to_top(hits, function(h) return h.brand == 'Sony' end)", "tv1 tv3 c1 m1 tv2 tv4"),
        ("aisle.to_bottom(hits, function(h) return h.offers > 1 end)", "m1 tv1 tv2 tv3 tv4 c1"),
        ("hits[4].id = 'x'; return {hits[4], hits[4], hits[2]}", "tv2 m1 c1 tv1 tv3 tv4"),
    ],
)
def test_rerank_only_reorders(shop, body, expected):
    answer = search_with(shop, f"function rerank(hits) {body} end")
    assert (ids(answer), answer.get("warnings")) == (expected.split(), None)


def test_rerank_keeps_to_its_window_and_leaves_an_explicit_sort(shop):
    source = "function rerank(hits) return {hits[#hits]} end"
    assert ids(search_with(shop, source, window=3)) == ["tv1", "c1", "m1", "tv2", "tv3", "tv4"]
    assert ids(shop.json("search", "--sort", "id")) == UNTOUCHED


def test_plugins_see_money_as_text_and_no_private_field_even_for_an_admin(shop):
    source = """
    function rewrite(query) query.filter = query.q == "oled" and "cost EXISTS" or nil end
    function rerank(hits, query)
      local hit = hits[1]
      local seen = {hit.price, type(hit.price), hit.currency, hit.categories[1], query.channel}
      for name in pairs(hit.attributes) do seen[#seen + 1] = name end
      error(table.concat(seen, "|"), 0)
    end"""
    apply(shop, plugins=[plugin(source)])
    admin = bearer(shop, "admin")
    answer = shop.serve().get("/v1/catalogs/main/search", admin).json
    assert ids(answer) == UNTOUCHED
    assert answer["warnings"][0].endswith(": 5.00|string|EUR|Video > Cables|default|color")
    assert shop.json("search", "oled")["total"] == 0


def test_the_library_and_patterns_give_what_lua_would(shop):
    source = r"""function rewrite()
      assert(aisle.amount("19.9") == 199000 and aisle.amount("1980") == 19800000)
      assert(aisle.quote('a"\\') == '"a\\u0022\\u005c"')
      assert(table.concat(aisle.words("Café, au lait"), "|") == "Café|au|lait")
      assert(aisle.replace_words("a Cafés b cafe", "café", "tea") == "a tea b tea")
      assert(("TV 55 x 30"):match("(%d+)%s*x%s*(%d+)$") == "55")
      assert(("  a b "):match("^%s*(.-)%s*$") == "a b")
      assert(("f(a(b))c"):match("%b()") == "(a(b))" and ("a]b"):find("[]]") == 2)
      assert(("THE (quick) fox"):gsub("%f[%a]%a+", string.lower) == "the (quick) fox")
      assert(("a.b"):find(".", 1, true) == 2 and ("abc"):find("c?", -1) == 3)
      assert(not pcall(string.find, "a", "[a") and not pcall(string.find, "a", "%"))
      local keys = {}
      for key in pairs({z = 1, a = 1, [2] = 1, m = 1, 1}) do table.insert(keys, key) end
      assert(table.concat(keys) == "12amz" and table.remove(keys, 1) == 1)
      table.sort(keys, function(left, right) return tostring(left) > tostring(right) end)
      assert(table.concat(keys) == "zma2")
      return "oled"
    end"""
    answer = search_with(shop, source)
    assert (answer.get("warnings"), ids(answer)) == (None, ["tv2"])


def test_nothing_reaches_outside_or_loads_code(shop):
    source = """function rewrite()
      local names = {}
      for name in pairs(_ENV) do names[#names + 1] = name end
      assert(not (string.dump or ("").dump or math.random or string.pack))
      error(table.concat(names, " "), 0)
    end"""
    assert search_with(shop, source)["warnings"][0].endswith(
        ": aisle assert error ipairs math next options pairs pcall rewrite select string table "
        "tonumber tostring type utf8"
    )


HUGE_LENGTH = "local t = {" + ", ".join(f"[{1 << n}] = 1" for n in range(50, -1, -1)) + "}"
BACKTRACKING = "('a'):rep(60), ('a*'):rep(30) .. 'b'"
RUNAWAYS = [
    ("while true do end", "instructions"),
    ("while true do pcall(function() while true do end end) end", "instructions"),
    ("local function f() pcall(f) pcall(f) end f()", "over its limit"),
    ("local function f() return 1 + f() end f()", "over its limit"),
    ("while true do pcall(string.rep, 'x', 900000) end", "over its limit"),
    ("local s = ('x'):rep(1000) while true do local t = s .. s end", "16 MiB of memory"),
    ("local s = 'x' while true do s = s .. s end", "MiB for one string"),
    ("string.rep('', math.maxinteger)", "instructions"),
    ("table.move({}, 1, 1 << 60, 2)", "instructions"),
    (f"{HUGE_LENGTH} table.insert(t, 1, 0)", "instructions"),
    (f"{HUGE_LENGTH} table.remove(t, 1)", "instructions"),
    *(
        (f"pcall(string.{call}, {BACKTRACKING}{more})", "instructions")
        for call, more in [("find", ""), ("match", ""), ("gmatch", ""), ("gsub", ", ''")]
    ),
    ("(('a'):rep(40)):find(('a?'):rep(40) .. ('a'):rep(40))", "instructions"),
    ("(('('):rep(100000)):find('%b()')", "instructions"),
    ("(('a'):rep(400000)):find(('a'):rep(200000) .. 'b', 1, true)", "instructions"),
    ("(('a'):rep(50000)):gsub('', ('%0'):rep(50000))", "instructions"),
    ("local a, b = ('\\0'):rep(900000), ('\\0'):rep(900000) while a <= b do end", "milliseconds"),
    ("setmetatable({}, {__gc = function() while true do end end})", "setmetatable"),
    ("coroutine.wrap(function() while true do end end)()", "coroutine"),
    ("error({})", "no text"),
    ("return 5", "gave a number"),
]


def test_a_plugin_that_runs_away_or_fails_is_skipped(shop):
    for start in range(0, len(RUNAWAYS), 12):
        batch = RUNAWAYS[start : start + 12]
        plugins = [
            plugin(
                f"function rerank(hits) hits[1], hits[2] = hits[2], hits[1]; {body} end",
                f"p{number}",
                limits={"milliseconds": 20 if limit == "milliseconds" else 10_000},
            )
            for number, (body, limit) in enumerate(batch)
        ]
        apply(shop, plugins=plugins)
        answer = shop.json("search")
        assert ids(answer) == UNTOUCHED
        for (body, limit), warning in zip(batch, answer["warnings"], strict=True):
            assert limit in warning, body


@pytest.mark.parametrize(
    ("result", "message"),
    [("'\\xff'", "UTF-8"), ("('a'):rep(2000)", "1024 bytes"), ("('a '):rep(40)", "32 words")],
)
def test_a_rewrite_that_is_no_query_is_skipped(shop, result, message):
    answer = search_with(shop, f"function rewrite() return {result} end", "oled")
    assert ids(answer) == ["tv2"]
    assert message in answer["warnings"][0]


def test_no_state_lasts_from_one_search_to_the_next(shop):
    source = """function rewrite()
      assert(not (seen or string.seen or aisle.seen or options.list[2]))
      seen, string.seen, aisle.seen, options.list[2] = true, true, true, true
      return "oled"
    end"""
    apply(shop, plugins=[plugin(source, options={"list": [1]})])
    server = shop.serve()
    assert [ids(server.search()) for _ in range(3)] == [["tv2"]] * 3


def test_an_operator_sees_the_counts_and_a_shopper_no_cause(shop):
    source = """function rewrite(query)
      while query.q == "loop" do end
      assert(query.q ~= "oled", "a secret")
    end"""
    apply(shop, plugins=[plugin(source)])
    admin = bearer(shop, "admin")
    server = shop.serve()
    answers = [server.search(q=q) for q in ("cable", "loop", "oled")]
    assert [a.get("warnings") for a in answers] == [None, *[["the plugin p was skipped"]] * 2]
    problem(server.get(PLUGINS), 401)
    (counted,) = server.get(PLUGINS, admin).json["plugins"]
    assert counted.pop("last_error_at")
    assert counted == {
        "name": "p",
        "hooks": ["rewrite"],
        "load_error": None,
        "calls": 3,
        "failures": 1,
        "overruns": 1,
        "last_error": "p:3: a secret",
    }
    follow(shop, server, plugins=[plugin("function rerank() end")])
    (counted,) = server.get(PLUGINS, admin).json["plugins"]
    assert (counted["hooks"], counted["failures"]) == (["rerank"], 1)


def test_a_file_is_reloaded_and_a_walk_keeps_the_one_that_it_began_with(shop):
    path = shop.write("aisle-data/plugins/p.lua", "\ufefffunction rewrite() return 'sony' end\r\n")
    apply(shop, plugins=[{"name": "p"}])
    server = shop.serve()
    first = server.search(limit=1)
    path.write_text("function rewrite() return 'oled' end")
    wait_until(lambda: ids(server.search()) == ["tv2"])
    assert sorted(ids(first) + ids(server.search(cursor=first["next"]))) == ["tv1", "tv3"]
    assert "start again" in shop.run("search", "--cursor", first["next"], status=1).stderr

    for spoil in (lambda: path.write_text("\nfunction ("), path.unlink, lambda: os.mkfifo(path)):
        spoil()
        answer = shop.json("search")
        assert (ids(answer), len(answer["warnings"])) == (UNTOUCHED, 1)
    wait_until(lambda: "warnings" in server.search())
    shop.write("new.lua", "function rewrite() return 'krups' end").replace(path)
    wait_until(lambda: ids(server.search()) == ["m1"])


def test_a_cursor_keeps_the_order_of_a_plugin_that_is_not_repeatable(shop):
    source = """function rerank(hits)
      aisle.sort_by(hits, function(hit) return tostring(hit):reverse() end)
    end"""
    page = search_with(shop, source, "--limit", 1)
    found = ids(page)
    while page["next"]:
        page = shop.json("search", "--limit", 1, "--cursor", page["next"])
        found += ids(page)
    assert sorted(found) == UNTOUCHED


@pytest.mark.parametrize(
    ("listed", "message"),
    [
        (plugin("\n\nfunction rerank( end"), 'plugin "p": p:3: '),
        (plugin("local function rerank() end"), "it has no hook"),
        (plugin("while true do end"), "instructions"),
        (plugin("\x1bLua"), "binary chunk"),
        (plugin("x", file="a.lua"), "keep one"),
        (plugin("x", window=251), "from 2 to 250"),
        (plugin("function rerank() end", "first"), "another plugin has it"),
        ({"name": "p", "file": "broken.lua"}, "broken.lua:2: "),
        ({"name": "absent"}, "plugins/absent.lua"),
        ({"name": "p", "file": "../aisle.lua"}, "name a file in"),
        ({"name": "../p"}, "search.plugins[1].name"),
    ],
)
def test_apply_refuses_a_plugin_that_does_not_load(aisle, listed, message):
    aisle.write("aisle-data/plugins/broken.lua", "\nend")
    first = plugin("function rerank() end", "first")
    assert message in apply(aisle, plugins=[first, listed], status=1).stderr
    assert "search" not in aisle.json("config")
