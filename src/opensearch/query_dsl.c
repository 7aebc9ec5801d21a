#include "opensearch/query_dsl.h"

#include "base/json_writer.h"

#include <stdarg.h>

/* json_write_string puts its own comma in. */
static void write_string(buffer *out, slice text)
{
    out->length -= out->length > 0 && out->data[out->length - 1] == ',';
    json_write_string(out, text);
}

static void write_argument(buffer *out, char kind, va_list *arguments)
{
    switch (kind) {
    case 's':
        write_string(out, va_arg(*arguments, slice));
        break;
    case 'c':
        write_string(out, slice_of(va_arg(*arguments, const char *)));
        break;
    case 'i':
        buffer_append_integer(out, va_arg(*arguments, int64_t));
        break;
    case 'z':
        buffer_append_integer(out, (int64_t)va_arg(*arguments, size_t));
        break;
    case 'f':
        buffer_printf(out, "%.17g", va_arg(*arguments, double));
        break;
    default:
        ASSERT(kind == 'r');
        buffer_append(out, va_arg(*arguments, slice));
    }
}

void dsl(buffer *out, const char *pattern, ...)
{
    va_list arguments;

    if (*pattern != ']' && *pattern != '}')
        json_write_separator(out);
    va_start(arguments, pattern);
    for (; *pattern != '\0'; pattern++) {
        if (*pattern == '$')
            write_argument(out, *++pattern, &arguments);
        else
            buffer_append_byte(out, (char)(*pattern == '\'' ? '"' : *pattern));
    }
    va_end(arguments);
}
