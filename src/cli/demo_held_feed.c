#include "cli/demo_held_feed.h"

#include "cli/demo_records.h"
#include "feed/whole_file.h"

#include <inttypes.h>

#define CURRENCY_MARK " EUR"

enum { LARGEST_FEED_MEBIBYTES = 4096, CENTS_PER_EURO = 100 };

/* One row in so many has each mistake, but never the first. */
enum { UNPRICED_EVERY = 31, NAMELESS_EVERY = 47 };

/* What becomes of the prices, row after row. The slipped decimal points come first, and are more
 * than the guard allows, so that a feed of any length is held. */
static const unsigned new_percents[] = {1000, 100, 103, 95,  100, 108,  100, 10, 102,
                                        100,  85,  100, 104, 100, 1000, 120, 97, 70};

/* Moves the next amount, such as `12.99 EUR`, and all before it off *rest. */
static bool take_amount(slice *before, int64_t *cents, slice *rest)
{
    const char *end = memmem(rest->data, rest->length, CURRENCY_MARK, strlen(CURRENCY_MARK));
    const char *start = end;

    if (end == NULL)
        return false;
    while (start > rest->data && (ascii_is_digit(start[-1]) || start[-1] == '.'))
        start--;
    *cents = 0;
    for (const char *at = start; at < end; at++) {
        if (*at != '.')
            *cents = *cents * 10 + (*at - '0');
    }
    *before = slice_first(*rest, (size_t)(start - rest->data));
    *rest = slice_after(*rest, (size_t)(end - rest->data) + strlen(CURRENCY_MARK));
    return true;
}

static void revise_row(buffer *out, slice row, size_t number)
{
    slice before;
    int64_t cents;

    /* The id is the first cell. */
    if ((number + 1) % NAMELESS_EVERY == 0 && slice_split(&before, &row, ','))
        buffer_append_byte(out, ',');
    while (take_amount(&before, &cents, &row)) {
        cents = cents * new_percents[number % COUNT_OF(new_percents)] / 100;
        buffer_append(out, before);
        if ((number + 1) % UNPRICED_EVERY == 0)
            buffer_append_string(out, "on request");
        else
            buffer_printf(out, "%" PRId64 ".%02" PRId64 CURRENCY_MARK, cents / CENTS_PER_EURO,
                          cents % CENTS_PER_EURO);
    }
    buffer_append(out, row);
    buffer_append_byte(out, '\n');
}

static status revise_feed(const char *path, error *err)
{
    buffer original = {0};
    buffer revised = {0};
    status result = whole_file_read(&original, path, NULL, LARGEST_FEED_MEBIBYTES, err);
    slice rest = buffer_slice(&original);
    slice line;

    if (result == STATUS_OK && slice_split(&line, &rest, '\n')) {
        buffer_printf(&revised, "%.*s\n", SLICE_ARGUMENTS(line));
        for (size_t number = 0; slice_split(&line, &rest, '\n'); number++)
            revise_row(&revised, line, number);
        result = demo_write_feed(path, buffer_slice(&revised), err);
    }
    buffer_free(&original);
    buffer_free(&revised);
    return result;
}

status demo_held_feed_install(const catalog_address *address, const import_options *sample,
                              error *err)
{
    import_options options = *sample;
    json_object *report = NULL;
    status result;

    options.path_count = 0;
    options.amends_sample = true;
    for (size_t i = 0; i < sample->path_count; i++) {
        if (slice_ends_with(slice_of(sample->paths[i]), SLICE(".csv"))) {
            options.paths = &sample->paths[i];
            options.path_count = 1;
        }
    }
    if (options.path_count == 0)
        return STATUS_OK;
    if ((result = revise_feed(options.paths[0], err)) == STATUS_OK)
        result = demo_import(&report, address, &options, err);
    json_object_put(report);
    return result;
}
