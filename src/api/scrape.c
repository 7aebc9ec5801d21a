#include "api/scrape.h"

#include "base/clock.h"

#include <inttypes.h>

void scrape_label(scrape *self, const char *name, const char *value)
{
    buffer *out = &self->labels;

    buffer_printf(out, "%s%s=\"", out->length > 0 ? "," : "", name);
    for (; *value != '\0'; value++) {
        if (strchr("\\\"\n", *value) != NULL)
            buffer_append_byte(out, '\\');
        buffer_append_byte(out, (char)(*value == '\n' ? 'n' : *value));
    }
    buffer_append_byte(out, '"');
}

buffer *scrape_start(scrape *self, const char *name, const char *suffix, const char *help)
{
    size_t number = string_table_add(&self->names, slice_of(name));
    const char *type = slice_ends_with(slice_of(name), SLICE("_total")) ? "counter" : "gauge";

    if (number == self->families.count) {
        VECTOR_PUSH(&self->families, (buffer){0});
        buffer_printf(&self->families.items[number], "# HELP aisle_%s %s\n# TYPE aisle_%s %s\n",
                      name, help, name, suffix[0] != '\0' ? "histogram" : type);
    }
    buffer_printf(&self->families.items[number], "aisle_%s%s{%s} ", name, suffix,
                  buffer_string(&self->labels));
    return &self->families.items[number];
}

void scrape_write_count(buffer *out, int64_t value)
{
    buffer_printf(out, "%" PRId64 "\n", value);
}

void scrape_write_seconds(buffer *out, int64_t microseconds)
{
    buffer_printf(out, "%" PRId64 ".%06" PRId64 "\n", microseconds / MICROSECONDS_PER_SECOND,
                  microseconds % MICROSECONDS_PER_SECOND);
}

void scrape_add(scrape *self, const char *name, const char *help, int64_t value)
{
    scrape_write_count(scrape_start(self, name, "", help), value);
}

void scrape_add_seconds(scrape *self, const char *name, const char *help, int64_t microseconds)
{
    scrape_write_seconds(scrape_start(self, name, "", help), microseconds);
}

void scrape_finish(buffer *out, scrape *self)
{
    for (size_t i = 0; i < self->families.count; i++) {
        buffer_append(out, buffer_slice(&self->families.items[i]));
        buffer_free(&self->families.items[i]);
    }
    string_table_free(&self->names);
    buffer_free(&self->labels);
    free(self->families.items);
}
