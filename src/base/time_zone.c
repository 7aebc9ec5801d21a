/* A zoneinfo file (RFC 9636) has its data twice, with 32-bit and then 64-bit times:
 *
 *   header   "TZif", version, 15 unused bytes, six big-endian counts
 *   data     times of changes, the type after each, types (offset first), what we do not need
 *   header and data again
 *   footer   newline, rule, newline */
#include "base/time_zone.h"

#include "base/buffer.h"
#include "base/zone_rule.h"

#include <stdio.h>

enum { HEADER_SIZE = 44, COUNTS_AT = 20, TYPE_SIZE = 6, LONGEST_NAME = 64 };
enum { LARGEST_FILE = 64 * KIB, LARGEST_OFFSET = 26 * 3600 };

struct time_zone {
    zone_change *changes;
    size_t change_count;
    zone_rule rule; /* after the last change */
};

typedef struct block {
    size_t change_count;
    size_t type_count;
    slice data;
} block;

static uint64_t big_endian(const char *bytes, size_t size)
{
    uint64_t value = 0;

    for (size_t i = 0; i < size; i++)
        value = value << 8 | (unsigned char)bytes[i];
    return value;
}

static bool take_block(block *out, slice *rest, size_t time_size)
{
    enum { UT_FLAGS, STANDARD_FLAGS, LEAPS, CHANGES, TYPES, LETTERS, COUNTS };
    uint64_t counts[COUNTS];

    if (rest->length < HEADER_SIZE || !slice_starts_with(*rest, SLICE("TZif")))
        return false;
    for (size_t i = 0; i < COUNTS; i++)
        counts[i] = big_endian(rest->data + COUNTS_AT + 4 * i, 4);

    uint64_t size = counts[CHANGES] * (time_size + 1) + counts[TYPES] * TYPE_SIZE +
                    counts[LETTERS] + counts[STANDARD_FLAGS] + counts[UT_FLAGS];

    /* Files that count leap seconds are for systems whose clock does so too. */
    if (counts[LEAPS] > 0 || counts[TYPES] == 0 || size > rest->length - HEADER_SIZE)
        return false;
    *out = (block){counts[CHANGES], counts[TYPES], {rest->data + HEADER_SIZE, size}};
    *rest = slice_after(*rest, HEADER_SIZE + size);
    return true;
}

static bool read_offset(int32_t *out, const block *from, size_t type)
{
    const char *types = from->data.data + from->change_count * (sizeof(int64_t) + 1);

    if (type >= from->type_count)
        return false;
    *out = (int32_t)big_endian(types + type * TYPE_SIZE, 4);
    return *out >= -LARGEST_OFFSET && *out <= LARGEST_OFFSET;
}

static bool read_zone(time_zone *zone, slice rest)
{
    block wide;
    int32_t offset;

    if (!take_block(&wide, &rest, sizeof(int32_t)) || !take_block(&wide, &rest, sizeof(int64_t)) ||
        !read_offset(&offset, &wide, 0))
        return false;
    zone->change_count = wide.change_count;
    zone->changes = NEW_ARRAY(zone_change, wide.change_count);
    for (size_t i = 0; i < wide.change_count; i++) {
        zone_change *change = &zone->changes[i];
        unsigned char type = (unsigned char)wide.data.data[wide.change_count * sizeof(int64_t) + i];

        change->instant = (int64_t)big_endian(wide.data.data + i * sizeof(int64_t), 8);
        change->offset_before = offset;
        if (!read_offset(&offset, &wide, type) || change->instant > INT64_MAX / 2 ||
            change->instant < INT64_MIN / 2)
            return false;
        change->offset_after = offset;
    }
    if (rest.length < 2 || !slice_ends_with(rest, SLICE("\n")))
        return false;
    zone->rule = (zone_rule){.standard_offset = offset, .summer_offset = offset};
    return slice_trim(rest).length == 0 || zone_rule_parse(&zone->rule, slice_trim(rest));
}

/* Without dots a name stays in the folder. The capital rules out the files there that are not
 * zones of their own, such as `localtime`. */
static bool is_zone_name(slice name)
{
    if (name.length == 0 || name.length > LONGEST_NAME || name.data[0] < 'A' || name.data[0] > 'Z')
        return false;
    for (size_t i = 0; i < name.length; i++) {
        char byte = name.data[i];

        if (!ascii_is_letter(byte) && !ascii_is_digit(byte) &&
            (byte == '\0' || strchr("/_+-", byte) == NULL))
            return false;
    }
    return true;
}

/* Leaves `out` empty if there is no such file. */
static void read_file(buffer *out, const char *folder, slice name)
{
    char *path = string_format("%s/%.*s", folder, SLICE_ARGUMENTS(name));
    FILE *file = fopen(path, "rbe");

    if (file != NULL) {
        out->length = fread(buffer_reserve(out, LARGEST_FILE), 1, LARGEST_FILE, file);
        fclose(file);
    }
    free(path);
}

status time_zone_open(time_zone **out, slice name, error *err)
{
    const char *folder = getenv("TZDIR");
    buffer file = {0};
    status result = STATUS_OK;

    *out = NEW(time_zone);
    if (slice_is_ignoring_case(name, "UTC"))
        return STATUS_OK;
    if (folder == NULL || folder[0] == '\0')
        folder = "/usr/share/zoneinfo";
    if (is_zone_name(name))
        read_file(&file, folder, name);
    if (file.length == 0)
        result =
            error_set(err, STATUS_INVALID,
                      "unknown time zone \"%.*s\"; write it as the tz database names it, such as "
                      "Europe/Berlin, America/New_York or UTC",
                      SLICE_ARGUMENTS(slice_excerpt(name)));
    else if (!read_zone(*out, buffer_slice(&file)))
        result = error_set(err, STATUS_CORRUPT, "%s/%.*s is damaged; install tzdata again", folder,
                           SLICE_ARGUMENTS(name));
    buffer_free(&file);
    if (result != STATUS_OK) {
        time_zone_free(*out);
        *out = NULL;
    }
    return result;
}

void time_zone_free(time_zone *zone)
{
    if (zone != NULL)
        free(zone->changes);
    free(zone);
}

static int32_t offset_at(const time_zone *zone, int64_t time, time_scale scale)
{
    if (zone == NULL)
        return 0;

    size_t passed = 0;
    size_t end = zone->change_count;

    while (passed < end) {
        size_t middle = passed + (end - passed) / 2;

        if (zone_change_start(zone->changes[middle], scale) <= time)
            passed = middle + 1;
        else
            end = middle;
    }
    if (passed == zone->change_count)
        return zone_rule_offset(&zone->rule, time, scale);
    return zone->changes[passed].offset_before;
}

int64_t time_zone_to_wall(const time_zone *zone, int64_t instant)
{
    return instant + offset_at(zone, instant, SCALE_INSTANT);
}

int64_t time_zone_to_instant(const time_zone *zone, int64_t wall)
{
    return wall - offset_at(zone, wall, SCALE_WALL);
}
