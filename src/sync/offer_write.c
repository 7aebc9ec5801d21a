#include "sync/offer_write.h"

#include "base/utf8_text.h"
#include "feed/byte_scan.h"
#include "feed/characters.h"
#include "model/record.h"

static bool read_kind(change_kind *out, slice word)
{
    *out = slice_is(word, "patch") ? CHANGE_PATCH : CHANGE_PUT;
    if (slice_is(word, "delete"))
        *out = CHANGE_DELETE;
    return *out != CHANGE_PUT || slice_is(word, "put");
}

bool version_parse(int64_t *out, slice text)
{
    return slice_to_integer(out, text) && *out != VERSION_NONE;
}

/* A tree from json-c costs more than all the rest of a stock patch. So deletes and quick patches
 * that are spelled plainly are scanned here, and all else, every fault included, is left to it. */
typedef struct scanner {
    slice line;
    size_t at;
} scanner;

typedef enum scalar_kind { SCALAR_OTHER, SCALAR_STRING, SCALAR_NUMBER, SCALAR_NULL } scalar_kind;

static char peek(scanner *scan)
{
    char byte;

    while ((byte = byte_at(scan->line, scan->at)) == ' ')
        scan->at++;
    return byte;
}

static bool take(scanner *scan, char expected)
{
    bool is_there = peek(scan) == expected;

    scan->at += is_there;
    return is_there;
}

static bool take_string(slice *out, scanner *scan)
{
    if (!take(scan, '"'))
        return false;

    size_t start = scan->at;

    for (char byte;
         (signed char)(byte = byte_at(scan->line, scan->at)) >= ' ' && byte != '"' && byte != '\\';)
        scan->at++;
    *out = slice_between(scan->line, start, scan->at);
    return byte_at(scan->line, scan->at++) == '"';
}

static bool take_digits(scanner *scan)
{
    size_t start = scan->at;

    while (ascii_is_digit(byte_at(scan->line, scan->at)))
        scan->at++;
    return scan->at > start;
}

static scalar_kind take_scalar(slice *out, scanner *scan)
{
    if (peek(scan) == '"')
        return take_string(out, scan) ? SCALAR_STRING : SCALAR_OTHER;
    if (slice_starts_with(slice_after(scan->line, scan->at), SLICE("null"))) {
        scan->at += strlen("null");
        return SCALAR_NULL;
    }

    size_t start = scan->at;
    bool is_plain = take_digits(scan) && (scan->line.data[start] != '0' || scan->at == start + 1);

    if (byte_at(scan->line, scan->at) == '.') {
        scan->at++;
        is_plain &= take_digits(scan);
    }
    *out = slice_between(scan->line, start, scan->at);
    return is_plain ? SCALAR_NUMBER : SCALAR_OTHER;
}

static bool scan_quick_patch(quick_patch *out, scanner *scan, error *unused)
{
    offer_patch patch = {0};
    slice name;
    slice value;

    if (!take(scan, '{'))
        return false;
    do {
        if (!take_string(&name, scan) || !take(scan, ':'))
            return false;

        quick_field which = quick_field_of(field_resolve(name).id);
        scalar_kind kind = take_scalar(&value, scan);

        if (which == QUICK_COUNT || kind == SCALAR_OTHER ||
            offer_patch_set(&patch, which, kind != SCALAR_NULL ? &value : NULL, unused) !=
                STATUS_OK)
            return false;
    } while (take(scan, ','));
    *out = patch.quick;
    return patch.unit == CURRENCY_NONE && take(scan, '}');
}

static bool scan_member(offer_write *out, scanner *scan, error *unused)
{
    slice name;
    slice value;

    if (!take_string(&name, scan) || !take(scan, ':'))
        return false;
    if (slice_is(name, "op"))
        return take_string(&value, scan) && read_kind(&out->kind, value) && out->kind != CHANGE_PUT;
    if (slice_is(name, "source"))
        return take_string(&out->source, scan);
    if (slice_is(name, "id"))
        return take_string(&out->id, scan);
    if (slice_is(name, "version"))
        return take_scalar(&value, scan) == SCALAR_NUMBER && version_parse(&out->version, value);
    return slice_is(name, "offer") && scan_quick_patch(&out->quick, scan, unused);
}

static bool scan_plain(offer_write *out, slice line, error *unused)
{
    scanner scan = {line, 0};

    *out = (offer_write){CHANGE_PUT, .version = VERSION_NONE};
    if (!take(&scan, '{'))
        return false;
    do {
        if (!scan_member(out, &scan, unused))
            return false;
    } while (take(&scan, ','));
    return take(&scan, '}') && scan.at == line.length && out->source.length > 0 &&
           out->id.length > 0 &&
           out->kind == (out->quick.fields != 0 ? CHANGE_PATCH : CHANGE_DELETE);
}

static status check_names(json_object *line, error *err)
{
    static const char *const ops[] = {"put", "patch", "delete", NULL};
    static const json_rule members[] = {
        {"op", RULE_TEXT, .is_required = true, .choices = ops},
        {"source", RULE_TEXT, .is_required = true},
        {"id", RULE_TEXT, .is_required = true},
        {.name = "version"},
        {.name = "offer"},
        {0},
    };

    if (!json_object_is_type(line, json_type_object))
        return error_set(err, STATUS_INVALID,
                         "write one object a line, with op, source, id and offer");
    return json_check_members(line, members, "", err);
}

/* json-c gives the nearest 64-bit number for a larger one, and says nothing. */
static bool is_saturated(json_object *value)
{
    return json_object_is_type(value, json_type_int) &&
           (json_object_get_int64(value) == INT64_MIN ||
            json_object_get_uint64(value) == UINT64_MAX);
}

status offer_write_parse(offer_write *out, json_object **parsed, slice line, bool may_be_quick,
                         error *err)
{
    status result;

    *parsed = NULL;
    if (line.length > RECORD_MAX_BYTES)
        return error_set(err, STATUS_TOO_LARGE, "the line is over 1 MiB; shorten it");
    if (may_be_quick && scan_plain(out, line, err))
        return STATUS_OK;
    if ((result = json_parse(parsed, line, err)) != STATUS_OK ||
        (result = check_names(*parsed, err)) != STATUS_OK)
        return result;

    json_object *version = json_member(*parsed, "version");

    *out = (offer_write){.source = json_slice(json_member(*parsed, "source")),
                         .id = json_slice(json_member(*parsed, "id")),
                         .version = VERSION_NONE,
                         .body = json_member(*parsed, "offer")};
    read_kind(&out->kind, json_slice(json_member(*parsed, "op")));
    if (is_saturated(json_member(*parsed, "id")))
        return error_set(err, STATUS_INVALID, "id is too large for a number; put it in quotes");
    if (version != NULL && (!json_object_is_type(version, json_type_int) ||
                            !version_parse(&out->version, json_slice(version))))
        return error_set(err, STATUS_INVALID, VERSION_ADVICE);
    if (out->kind != CHANGE_DELETE && !json_object_is_type(out->body, json_type_object))
        return error_set(err, STATUS_INVALID, "offer is missing; give its fields as an object");
    return STATUS_OK;
}

status offer_write_check_source(const offer_write *asked, slice_list allowed, error *err)
{
    if (allowed.count == 0 || slice_list_has(allowed, asked->source))
        return STATUS_OK;
    return error_set(
        err, STATUS_FORBIDDEN,
        "this key may not write to the source \"%.*s\"; use one of its own, such as %.*s",
        SLICE_ARGUMENTS(slice_excerpt(asked->source)), SLICE_ARGUMENTS(allowed.items[0]));
}

static status check_own_member(json_object *body, const char *name, slice expected, error *err)
{
    json_object *given = json_member(body, name);

    if (given == NULL || slice_equals(characters_trim(json_slice(given)), expected))
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "the offer's %s is \"%.*s\", but it is written to \"%.*s\"; leave it out",
                     name, SLICE_ARGUMENTS(slice_excerpt(json_slice(given))),
                     SLICE_ARGUMENTS(slice_excerpt(expected)));
}

status offer_write_check_body(json_object *body, const change *made, bool is_record, error *err)
{
    if (!json_object_is_type(body, json_type_object))
        return error_set(err, STATUS_INVALID, "give the offer's fields as a JSON object");
    if (!is_record && json_object_object_get_ex(body, "regular_price", NULL))
        return error_set(err, STATUS_INVALID,
                         "regular_price is computed for a channel, as the price beside it was; "
                         "write `price` and `sale_price` as GET /offers gives them");
    if (!is_record && json_object_object_get_ex(body, "version", NULL))
        return error_set(err, STATUS_INVALID,
                         "version is not one of the offer's fields; give the write's version as "
                         "`?version=`, or in a bulk line beside `offer`. For an attribute of that "
                         "name, write `attributes.version`");
    if (check_own_member(body, "source", made->source, err) != STATUS_OK)
        return STATUS_INVALID;
    return check_own_member(body, "id", made->id, err);
}

status offer_write_check_id(slice id, error *err)
{
    bool is_text = utf8_is_text(id);

    for (size_t i = 0; i < id.length; i++)
        is_text &= (unsigned char)id.data[i] >= ' ' || id.data[i] == '\t' || id.data[i] == '\n';
    if (id.length == 0 || !is_text)
        return error_set(err, STATUS_INVALID,
                         "id is blank, or has a control character; correct it");
    return STATUS_OK;
}
