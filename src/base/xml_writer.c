#include "base/xml_writer.h"

#include <libxml/chvalid.h>
#include <unicode/utf8.h>

/* NULL if the character stands for itself. A parser turns an attribute's tabs and line ends into
 * spaces. */
static const char *escape_of(UChar32 character, bool in_attribute)
{
    switch (character) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '\r':
        return "&#13;";
    case '"':
        return in_attribute ? "&quot;" : NULL;
    case '\t':
        return in_attribute ? "&#9;" : NULL;
    case '\n':
        return in_attribute ? "&#10;" : NULL;
    default:
        return xmlIsCharQ(character) ? NULL : " ";
    }
}

static void write_escaped(buffer *out, slice text, bool in_attribute)
{
    size_t copied = 0;

    for (size_t at = 0; at < text.length;) {
        size_t start = at;
        UChar32 character;

        U8_NEXT(text.data, at, text.length, character);

        const char *escape = escape_of(character, in_attribute);

        if (escape == NULL)
            continue;
        buffer_append_bytes(out, text.data + copied, start - copied);
        buffer_append_string(out, escape);
        copied = at;
    }
    buffer_append(out, slice_after(text, copied));
}

void xml_write_text(buffer *out, slice text)
{
    write_escaped(out, text, false);
}

/* Only ASCII, since XML's editions disagree on other letters. XML keeps names that start with its
 * own, and `item` would make an object look like an array. */
static bool is_plain_name(slice name)
{
    for (size_t i = 0; i < name.length; i++) {
        char next = name.data[i];

        if (!ascii_is_letter(next) && next != '_' &&
            (i == 0 || (!ascii_is_digit(next) && next != '-' && next != '.')))
            return false;
    }
    return name.length > 0 && !slice_is(name, "item") &&
           !slice_is_ignoring_case(slice_first(name, strlen("xml")), "xml");
}

static void write_element(buffer *out, const char *name, const char *attribute, const char *setting,
                          json_object *value);

static void write_members(buffer *out, json_object *object)
{
    json_object_object_foreach (object, name, member) {
        if (is_plain_name(slice_of(name)))
            write_element(out, name, NULL, NULL, member);
        else
            write_element(out, "entry", "key", name, member);
    }
}

/* The attribute is left out if its setting is NULL. */
static void write_element(buffer *out, const char *name, const char *attribute, const char *setting,
                          json_object *value)
{
    buffer_append_byte(out, '<');
    buffer_append_string(out, name);
    if (setting != NULL) {
        buffer_printf(out, " %s=\"", attribute);
        write_escaped(out, slice_of(setting), true);
        buffer_append_byte(out, '"');
    }
    if (value == NULL) {
        buffer_append(out, SLICE(" nil=\"true\"/>"));
        return;
    }
    buffer_append_byte(out, '>');
    if (json_object_is_type(value, json_type_object))
        write_members(out, value);
    else if (!json_object_is_type(value, json_type_array))
        xml_write_text(out, json_slice(value));
    for (size_t i = 0; i < json_length(value); i++)
        write_element(out, "item", NULL, NULL, json_object_array_get_idx(value, i));
    buffer_append(out, SLICE("</"));
    buffer_append_string(out, name);
    buffer_append_byte(out, '>');
}

void xml_write_document(buffer *out, const char *root, const char *space, json_object *value)
{
    buffer_append(out, SLICE("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"));
    write_element(out, root, "xmlns", space, value);
}
