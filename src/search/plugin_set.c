#include "search/plugin_set.h"

#include "base/json_check.h"
#include "base/json_members.h"
#include "search/plugin_call.h"
#include "store/catalog.h"
#include "text/language.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define ENDING ".lua"

enum {
    MOST_PLUGINS = 16,
    LONGEST_SOURCE = 256 * KIB,
    USUAL_WINDOW = 50,
    WIDEST_WINDOW = 250, /* a cursor has a byte for each */
    USUAL_INSTRUCTIONS = 1000000,
    MOST_INSTRUCTIONS = 100000000,
    USUAL_MEBIBYTES = 16,
    MOST_MEBIBYTES = 256,
    USUAL_MILLISECONDS = 100,
    MOST_MILLISECONDS = 10000,
};

/* CMake makes it from plugin_library.lua. */
extern const char plugin_library_source[];

const char *const plugin_hook_names[HOOK_COUNT] = {"rewrite", "rerank"};

static status check_name(json_object *value, error *err)
{
    return name_check("plugin", json_slice(value), err);
}

static status check_file(json_object *value, error *err)
{
    slice name = json_slice(value);

    if (slice_ends_with(name, SLICE(ENDING)) &&
        name_check("plugin", slice_first(name, name.length - strlen(ENDING)), err) == STATUS_OK)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "name a file in the data folder's `plugins`, such as spread.lua, with only "
                     "a-z, 0-9, _ and - before the dot");
}

static status check_source(json_object *value, error *err)
{
    if (json_slice(value).length <= LONGEST_SOURCE)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID, "it is over %d KiB; shorten it", LONGEST_SOURCE / KIB);
}

static status check_origin(json_object *given, error *err)
{
    if (json_member(given, "source") == NULL || json_member(given, "file") == NULL)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID, "a plugin has a `source` or a `file`; keep one");
}

static status check_shape(json_object *listed, error *err)
{
    static const json_rule limits[] = {
        {"instructions", RULE_INTEGER, .least = 10000, .most = MOST_INSTRUCTIONS},
        {"memory_mb", RULE_INTEGER, .least = 1, .most = MOST_MEBIBYTES},
        {"milliseconds", RULE_INTEGER, .least = 1, .most = MOST_MILLISECONDS},
        {0},
    };
    static const json_rule members[] = {
        {"name", RULE_TEXT, .is_required = true, .check = check_name},
        {"source", RULE_TEXT, .check = check_source},
        {"file", RULE_TEXT, .check = check_file},
        {"options", .kind = RULE_MAP},
        {"window", RULE_INTEGER, .least = 2, .most = WIDEST_WINDOW},
        {"limits", RULE_OBJECT, .members = limits},
        {0},
    };
    static const json_rule one = {.kind = RULE_OBJECT, .members = members, .check = check_origin};

    if (json_length(listed) > MOST_PLUGINS)
        return error_set(err, STATUS_INVALID, "search.plugins: there are over %d; join some",
                         MOST_PLUGINS);
    return json_check(listed, &(json_rule){.kind = RULE_LIST, .each = &one}, "search.plugins", err);
}

static status check_names_differ(const plugin_set *self, error *err)
{
    for (size_t i = 0; i < self->count; i++) {
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (strcmp(self->items[earlier].name, self->items[i].name) == 0)
                return error_set(
                    err, STATUS_INVALID,
                    "search.plugins[%zu].name: another plugin has it; give each its own", i);
        }
    }
    return STATUS_OK;
}

status plugin_set_check(json_object *listed, error *err)
{
    plugin_set trial;
    status result = listed != NULL ? check_shape(listed, err) : STATUS_OK;

    if (result != STATUS_OK)
        return result;
    plugin_set_open(&trial, listed, NULL, LANGUAGE_DEFAULT);
    if ((result = check_names_differ(&trial, err)) == STATUS_OK)
        result = plugin_set_refuse_faults(&trial, err);
    plugin_set_close(&trial);
    return result;
}

/* Adds the outcome to *stamp. A pipe in the file's place must not make a server wait. */
static status read_source(buffer *out, uint64_t *stamp, const char *path, error *err)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    status result = STATUS_OK;
    struct stat found;
    ssize_t length = -1;

    buffer_clear(out);
    if (descriptor < 0 || fstat(descriptor, &found) != 0)
        result = error_system(err, "cannot open %s", path);
    else if (!S_ISREG(found.st_mode) || found.st_size > LONGEST_SOURCE)
        result = error_set(err, STATUS_INVALID, "%s has to be a file of at most %d KiB", path,
                           LONGEST_SOURCE / KIB);
    else if ((length = read(descriptor, buffer_reserve(out, (size_t)found.st_size),
                            (size_t)found.st_size)) < 0)
        result = error_system(err, "cannot read %s", path);
    if (descriptor >= 0)
        close(descriptor);
    out->length = (size_t)MAXIMUM(length, 0);
    *stamp = *stamp * 31 + slice_hash(buffer_slice(out)) + result;
    return result;
}

static void note_hooks(lua_State *state, void *context)
{
    plugin *loaded = context;

    for (plugin_hook hook = 0; hook < HOOK_COUNT; hook++) {
        loaded->has_hook[hook] = lua_getfield(state, -1, plugin_hook_names[hook]) == LUA_TFUNCTION;
        lua_pop(state, 1);
    }
    if (!loaded->has_hook[HOOK_REWRITE] && !loaded->has_hook[HOOK_RERANK])
        luaL_error(state, "it has no hook; define `function rewrite(query)` or `function "
                          "rerank(hits)`, without `local`");
}

static status load(plugin *out, plugin_set *set, slice source, analyzer *words, error *err)
{
    const slice byte_order_mark = SLICE("\xef\xbb\xbf");
    buffer text = {0};
    status result = STATUS_OK;

    if (out->path != NULL) {
        result = read_source(&text, &set->stamp, out->path, err);
        source = out->file_text = arena_copy(&set->pool, buffer_slice(&text));
    }
    if (slice_starts_with(source, byte_order_mark))
        source = slice_after(source, byte_order_mark.length);
    if (result == STATUS_OK)
        result = sandbox_compile(&out->code, source,
                                 out->path != NULL ? strrchr(out->path, '/') + 1 : out->name,
                                 &set->pool, err);
    buffer_free(&text);
    return result == STATUS_OK ? plugin_call(out, words, note_hooks, out, err) : result;
}

static plugin plugin_of(json_object *given, const char *folder, arena *pool)
{
    json_object *limits = json_member(given, "limits");
    const char *file = json_member_string(given, "file");
    plugin made = {
        .name = arena_copy(pool, json_slice(json_member(given, "name"))).data,
        .options = json_member(given, "options"),
        .window = (size_t)json_member_integer_or(given, "window", USUAL_WINDOW),
        .limits = {json_member_integer_or(limits, "instructions", USUAL_INSTRUCTIONS),
                   json_member_integer_or(limits, "memory_mb", USUAL_MEBIBYTES),
                   json_member_integer_or(limits, "milliseconds", USUAL_MILLISECONDS)},
    };

    if (folder != NULL && json_member(given, "source") == NULL)
        made.path = file != NULL ? arena_printf(pool, "%s/%s", folder, file)
                                 : arena_printf(pool, "%s/%s" ENDING, folder, made.name);
    return made;
}

void plugin_set_open(plugin_set *out, json_object *listed, const char *folder,
                     const char *language_code)
{
    slice library;
    error err;

    *out = (plugin_set){.count = json_length(listed)};
    if (out->count == 0)
        return;

    analyzer *words = analyzer_new(language_code);
    status result =
        sandbox_compile(&library, slice_of(plugin_library_source), "library", &out->pool, &err);

    ASSERT(result == STATUS_OK);
    out->items = ARENA_ARRAY(&out->pool, plugin, out->count);
    for (size_t i = 0; i < out->count; i++) {
        json_object *given = json_object_array_get_idx(listed, i);
        json_object *source = json_member(given, "source");
        plugin *next = &out->items[i];

        *next = plugin_of(given, folder, &out->pool);
        next->library = library;
        if ((source != NULL || next->path != NULL) &&
            load(next, out, json_slice(source), words, &err) != STATUS_OK)
            next->fault = arena_copy(&out->pool, slice_of(err.message)).data;
        if (next->has_hook[HOOK_RERANK])
            out->widest_window = MAXIMUM(out->widest_window, next->window);
    }
    analyzer_free(words);
}

void plugin_set_close(plugin_set *self)
{
    arena_free(&self->pool);
    *self = (plugin_set){0};
}

status plugin_set_refuse_faults(const plugin_set *self, error *err)
{
    for (size_t i = 0; i < self->count; i++) {
        if (self->items[i].fault != NULL)
            return error_set(err, STATUS_INVALID, "search.plugins, plugin \"%s\": %s",
                             self->items[i].name, self->items[i].fault);
    }
    return STATUS_OK;
}

bool plugin_set_is_stale(const plugin_set *self)
{
    uint64_t stamp = 0;
    buffer text = {0};
    error unused;

    for (size_t i = 0; i < self->count; i++) {
        if (self->items[i].path != NULL)
            (void)read_source(&text, &stamp, self->items[i].path, &unused);
    }
    buffer_free(&text);
    return stamp != self->stamp;
}
