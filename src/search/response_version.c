#include "search/response_version.h"

#include "base/json_check.h"
#include "pricing/section_shape.h"
#include "search/offer_json.h"
#include "search/parameter.h"

enum { MOST_MOVES = 200, MOST_LEVELS = 8 };

#define ATTRIBUTES "attributes"

typedef struct version_reader {
    response_version *version;
    const char *targets[MOST_MOVES]; /* beside the moves, with dots; NULL for one that is omitted */
    arena *pool;
} version_reader;

/* It goes into a header, between angle brackets. */
static status check_link(json_object *value, error *err)
{
    slice text = json_slice(value);
    bool is_url = text.length > 0;

    for (size_t i = 0; i < text.length; i++)
        is_url &= text.data[i] > ' ' && text.data[i] <= '~' && strchr("<>\"", text.data[i]) == NULL;
    if (is_url)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID, "it is not a URL; percent-encode spaces and the like");
}

static status check_shape(json_object *given, error *err)
{
    static const json_rule text = {.kind = RULE_TEXT};
    static const json_rule texts = {.kind = RULE_LIST, .each = &text, .takes_one = true};
    static const json_rule members[] = {
        {"description", .kind = RULE_TEXT},
        {"rename", RULE_MAP, .each = &text},
        {"nest", RULE_MAP, .each = &texts},
        {"omit", RULE_LIST, .each = &text, .takes_one = true},
        {"deprecated", RULE_TEXT, .check = rule_check_time},
        {"sunset", RULE_TEXT, .check = rule_check_time},
        {"link", RULE_TEXT, .check = check_link},
        {0},
    };

    return given != NULL ? json_check_members(given, members, "", err) : STATUS_OK;
}

static bool is_own_member(slice name)
{
    return slice_is(name, ATTRIBUTES) || offer_member_is_added(name) ||
           (field_resolve(name).id != FIELD_ATTRIBUTE && !slice_is(name, "category"));
}

static size_t find_move(const response_version *version, const char *name, bool is_attribute)
{
    size_t at = 0;

    while (at < version->move_count && (version->moves[at].is_attribute != is_attribute ||
                                        strcmp(version->moves[at].name, name) != 0))
        at++;
    return at;
}

/* The field's move, which is added if it is new. It then leaves the field's name as it is. */
static status name_move(size_t *out, version_reader *reader, slice typed, error *err)
{
    response_version *version = reader->version;
    field which;
    status result = parameter_field(&which, "the version", typed, reader->pool, err);

    if (result != STATUS_OK)
        return result;

    bool is_attribute =
        which.id == FIELD_ATTRIBUTE &&
        (!is_own_member(which.name) || slice_starts_with(typed, SLICE(ATTRIBUTES ".")));

    if ((*out = find_move(version, which.name.data, is_attribute)) < version->move_count)
        return STATUS_OK;
    if (*out == MOST_MOVES)
        return error_set(err, STATUS_INVALID, "a version changes at most %d fields", MOST_MOVES);
    version->moves[version->move_count++] = (member_move){which.name.data, is_attribute, {0}};
    reader->targets[*out] = which.name.data;
    return STATUS_OK;
}

static status read_renames(version_reader *reader, json_object *renames, error *err)
{
    if (renames == NULL)
        return STATUS_OK;
    json_object_object_foreach (renames, name, target) {
        size_t at;
        status result = name_move(&at, reader, slice_of(name), err);

        if (result != STATUS_OK)
            return result;
        reader->targets[at] = arena_copy(reader->pool, json_slice(target)).data;
    }
    return STATUS_OK;
}

/* A renamed field may be listed under either of its names. */
static status nest_one(version_reader *reader, const char *group, slice typed, error *err)
{
    size_t at = 0;
    status result = STATUS_OK;

    while (at < reader->version->move_count && !slice_is(typed, reader->targets[at]))
        at++;
    if (at == reader->version->move_count)
        result = name_move(&at, reader, typed, err);
    if (result == STATUS_OK)
        reader->targets[at] = arena_printf(reader->pool, "%s.%s", group, reader->targets[at]);
    return result;
}

static status read_nests(version_reader *reader, json_object *nests, error *err)
{
    status result = STATUS_OK;

    if (nests == NULL)
        return STATUS_OK;
    json_object_object_foreach (nests, group, names) {
        for (size_t i = 0; result == STATUS_OK && i < listed_count(names); i++)
            result = nest_one(reader, group, json_slice(listed_item(names, i)), err);
    }
    return result;
}

static status read_omissions(version_reader *reader, json_object *names, error *err)
{
    size_t moved = reader->version->move_count;

    for (size_t i = 0; i < listed_count(names); i++) {
        size_t at;
        status result = name_move(&at, reader, json_slice(listed_item(names, i)), err);

        if (result != STATUS_OK)
            return result;
        if (at < moved)
            return error_set(err, STATUS_INVALID, "omit: %s is also renamed or nested; choose one",
                             reader->version->moves[at].name);
        reader->targets[at] = NULL;
    }
    return STATUS_OK;
}

static status split_target(member_move *move, const char *target, arena *pool, error *err)
{
    slice *levels = ARENA_ARRAY(pool, slice, MOST_LEVELS);
    slice rest = slice_of(target);
    bool is_name = rest.length > 0 && !slice_ends_with(rest, SLICE("."));

    move->target.items = levels;
    for (slice level; is_name && slice_split(&level, &rest, '.');) {
        is_name = level.length > 0 && move->target.count < MOST_LEVELS;
        if (is_name)
            levels[move->target.count++] = arena_copy(pool, level);
    }
    if (is_name)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "%s cannot become \"%.*s\"; write a name, or up to %d with dots between them",
                     move->name, SLICE_ARGUMENTS(slice_excerpt(slice_of(target))), MOST_LEVELS);
}

/* Whether they are the same place, or one is inside the other. */
static bool overlap(slice_list left, slice_list right)
{
    for (size_t i = 0; i < MINIMUM(left.count, right.count); i++) {
        if (!slice_equals(left.items[i], right.items[i]))
            return false;
    }
    return left.count > 0 && right.count > 0;
}

/* No field may land on another. */
static status check_place(const response_version *version, size_t number, error *err)
{
    const member_move *move = &version->moves[number];
    slice top = move->target.items[0];
    bool joins_attributes = slice_is(top, ATTRIBUTES) && move->target.count > 1;

    if (is_own_member(top) && !joins_attributes &&
        find_move(version, top.data, false) == version->move_count)
        return error_set(err, STATUS_INVALID,
                         "%s would take the place of %s; rename, nest or omit that too", move->name,
                         top.data);
    for (size_t i = 0; i < number; i++) {
        if (overlap(version->moves[i].target, move->target))
            return error_set(err, STATUS_INVALID,
                             "%s and %s would be in one place; give each its own name",
                             version->moves[i].name, move->name);
    }
    return STATUS_OK;
}

static int64_t read_time(json_object *given, const char *name)
{
    moment time;

    return moment_parse(&time, json_slice(json_member(given, name)))
               ? MAXIMUM(moment_seconds(time), 1)
               : 0;
}

status response_version_read(response_version *out, json_object *given, arena *pool, error *err)
{
    version_reader reader = {out, .pool = pool};
    status result;

    *out = (response_version){.moves = ARENA_ARRAY(pool, member_move, MOST_MOVES)};
    if ((result = check_shape(given, err)) != STATUS_OK ||
        (result = read_renames(&reader, json_member(given, "rename"), err)) != STATUS_OK ||
        (result = read_nests(&reader, json_member(given, "nest"), err)) != STATUS_OK ||
        (result = read_omissions(&reader, json_member(given, "omit"), err)) != STATUS_OK)
        return result;
    for (size_t i = 0; i < out->move_count; i++) {
        if (reader.targets[i] != NULL &&
            ((result = split_target(&out->moves[i], reader.targets[i], pool, err)) != STATUS_OK ||
             (result = check_place(out, i, err)) != STATUS_OK))
            return result;
    }
    out->deprecated_at = read_time(given, "deprecated");
    out->sunset_at = read_time(given, "sunset");
    if (json_member(given, "link") != NULL)
        out->link = arena_copy(pool, json_slice(json_member(given, "link"))).data;
    if (out->sunset_at != 0 && out->sunset_at < out->deprecated_at)
        return error_set(err, STATUS_INVALID, "sunset: it cannot be before `deprecated`");
    return STATUS_OK;
}

static void place(json_object *holder, slice_list target, json_object *value)
{
    for (size_t i = 0; i + 1 < target.count; i++) {
        json_object *inner = json_member(holder, target.items[i].data);

        holder = json_object_is_type(inner, json_type_object)
                     ? inner
                     : json_add_object(holder, target.items[i].data);
    }
    json_object_object_add(holder, target.items[target.count - 1].data, json_object_get(value));
}

void response_version_apply(buffer *out, size_t start, const response_version *version)
{
    json_object *values[MOST_MOVES] = {0};
    bool is_present[MOST_MOVES] = {0};
    json_object *whole;
    error err;
    status parsed = json_parse(&whole, slice_after(buffer_slice(out), start), &err);

    ASSERT(parsed == STATUS_OK);

    json_object *attributes = json_object_get(json_member(whole, ATTRIBUTES));

    /* All are taken out before any is put back, so that two may swap their names. */
    for (size_t i = 0; i < version->move_count; i++) {
        json_object *holder = version->moves[i].is_attribute ? attributes : whole;

        is_present[i] = json_object_object_get_ex(holder, version->moves[i].name, &values[i]);
        json_object_get(values[i]);
        if (is_present[i])
            json_object_object_del(holder, version->moves[i].name);
    }
    for (size_t i = 0; i < version->move_count; i++) {
        if (is_present[i] && version->moves[i].target.count > 0)
            place(whole, version->moves[i].target, values[i]);
        json_object_put(values[i]);
    }
    out->length = start;
    buffer_append(out, json_text(whole));
    json_object_put(attributes);
    json_object_put(whole);
}
