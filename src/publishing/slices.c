#include "publishing/slices.h"

#include "publishing/index_launch.h"

#include <inttypes.h>

enum { MOST_NAMED_SLICES = 20 };

typedef struct slice_mark {
    build_slice part;
    int64_t release;
} slice_mark;

typedef VECTOR(slice_mark) slice_marks;

static bool is_possible(build_slice part)
{
    return part.number >= 1 && part.number <= part.count && part.count <= SHARE_COUNT;
}

status build_slice_parse(build_slice *out, slice text, error *err)
{
    slice rest = slice_trim(text);
    slice number;

    if (slice_split(&number, &rest, '/') && slice_to_integer(&out->number, number) &&
        slice_to_integer(&out->count, rest) && is_possible(*out))
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "\"%.*s\" is not a slice; write I/N, such as 2/8, with I from 1 to N and N up "
                     "to %d",
                     SLICE_ARGUMENTS(slice_excerpt(text)), SHARE_COUNT);
}

/* Moves `WORD-NUMBER` and the separator after it from the start of *rest. */
static bool take_number(int64_t *out, slice *rest, slice word, char separator)
{
    slice digits;

    if (!slice_starts_with(*rest, word))
        return false;
    *rest = slice_after(*rest, word.length);
    return slice_split(&digits, rest, separator) && slice_to_integer(out, digits);
}

static slice_marks marks_of(const listed_index *index)
{
    slice_marks marks = {0};

    if (index == NULL || index->aliases == NULL)
        return marks;
    json_object_object_foreach (index->aliases, alias, unused) {
        slice rest = slice_of(alias);
        slice_mark mark;

        (void)unused;
        rest = slice_after(rest, MINIMUM(strlen(index->name), rest.length));
        if (take_number(&mark.part.number, &rest, SLICE(".slice-"), '-') &&
            take_number(&mark.part.count, &rest, SLICE("of-"), '.') &&
            take_number(&mark.release, &rest, SLICE("release-"), '.') && is_possible(mark.part))
            VECTOR_PUSH(&marks, mark);
    }
    return marks;
}

/* The latest that it was made from, or zero. */
static int64_t release_of(const slice_marks *marks, build_slice part)
{
    int64_t release = 0;

    for (size_t i = 0; i < marks->count; i++) {
        const slice_mark *mark = &marks->items[i];

        if (mark->part.number == part.number && mark->part.count == part.count)
            release = MAXIMUM(release, mark->release);
    }
    return release;
}

static int64_t live_release(const build_site *site)
{
    return site->report->published->release.release;
}

/* The live index, if a scheduler may be repeating a task of the build that made it. */
static const listed_index *finished_index(const build_site *site)
{
    const listed_index *live = site->listed.live;

    return live != NULL && !site->order->starts_afresh && build_site_suits(site, live) ? live
                                                                                       : NULL;
}

static bool is_published(const build_site *site, build_slice part)
{
    slice_marks marks = marks_of(finished_index(site));
    bool is_marked = release_of(&marks, part) == live_release(site);

    free(marks.items);
    return is_marked;
}

static size_t share_after(int64_t slices, int64_t count)
{
    return (size_t)(slices * SHARE_COUNT / count);
}

static status fill_slice(build_site *site, build_slice part, error *err)
{
    status result = build_site_join(site, err);

    if (result == STATUS_OK && site->layout == NULL && is_published(site, part)) {
        build_site_choose(site, site->listed.live);
        site->report->was_published = true;
        return STATUS_OK;
    }
    if (result == STATUS_OK && site->layout == NULL)
        result = build_site_create(site, err);
    if (result == STATUS_OK)
        result = build_site_fill(site, share_after(part.number - 1, part.count),
                                 share_after(part.number, part.count), err);
    if (result != STATUS_OK)
        return result;

    index_address address = build_site_address(site, site->report->index);
    char *mark = string_format("%s.slice-%" PRId64 "-of-%" PRId64 ".release-%" PRId64, address.name,
                               part.number, part.count, live_release(site));

    result = index_add_alias(&address, mark, err);
    free(mark);
    return result;
}

status slices_fill(build_report *out, const build_order *order, build_slice part, error *err)
{
    build_site site;
    status result = build_site_open(&site, out, order, err);

    return build_site_close(&site, result == STATUS_OK ? fill_slice(&site, part, err) : result);
}

/* Of the ways that the work was cut, the one that is nearest to done. Zero without marks. */
static int64_t likeliest_count(const slice_marks *marks, int64_t release)
{
    int64_t *done = NEW_ARRAY(int64_t, SHARE_COUNT + 1);
    int64_t best = 0;

    for (size_t i = 0; i < marks->count; i++)
        done[marks->items[i].part.count] += marks->items[i].release == release;
    for (size_t i = 0; i < marks->count; i++) {
        int64_t count = marks->items[i].part.count;

        if (best == 0 || done[count] * best > done[best] * count)
            best = count;
    }
    free(done);
    return best;
}

static status check_marks(const slice_marks *marks, int64_t release, error *err)
{
    int64_t count = likeliest_count(marks, release);
    buffer faults = {0};
    size_t fault_count = 0;

    if (count == 0)
        return error_set(err, STATUS_CONFLICT,
                         "no slice is done for the catalog's present settings; first run `aisle "
                         "publish --slice I/N` for each I from 1 to N");
    for (int64_t number = 1; number <= count; number++) {
        int64_t made_from = release_of(marks, (build_slice){number, count});

        if (made_from == release || ++fault_count > MOST_NAMED_SLICES)
            continue;
        buffer_printf(&faults, "%s%" PRId64 "/%" PRId64, fault_count > 1 ? ", " : "", number,
                      count);
        if (made_from == 0)
            buffer_append(&faults, SLICE(" is missing"));
        else
            buffer_printf(&faults, " is of release %" PRId64, made_from);
    }
    if (fault_count > MOST_NAMED_SLICES)
        buffer_printf(&faults, ", and %zu more", fault_count - MOST_NAMED_SLICES);
    if (fault_count > 0)
        error_write(err,
                    "release %" PRId64 " lacks slices: %s; run them with `aisle publish --slice`, "
                    "and finish again",
                    release, buffer_string(&faults));
    buffer_free(&faults);
    return fault_count > 0 ? STATUS_CONFLICT : STATUS_OK;
}

static const listed_index *find_chosen(const build_site *site)
{
    for (size_t i = 0; site->layout != NULL && i < site->listed.count; i++) {
        if (strcmp(site->listed.items[i].name, site->report->index) == 0)
            return &site->listed.items[i];
    }
    return NULL;
}

static status finish(build_site *site, error *err)
{
    status result = build_site_join(site, err);

    if (result != STATUS_OK)
        return result;

    const listed_index *index = site->layout != NULL ? find_chosen(site) : finished_index(site);
    slice_marks marks = marks_of(index);

    result = check_marks(&marks, live_release(site), err);
    free(marks.items);
    if (result != STATUS_OK)
        return result;
    if (site->layout != NULL)
        return index_launch(site, err);
    build_site_choose(site, index);
    site->report->was_published = true;
    return STATUS_OK;
}

status slices_finish(build_report *out, const build_order *order, error *err)
{
    build_site site;
    status result = build_site_open(&site, out, order, err);

    return build_site_close(&site, result == STATUS_OK ? finish(&site, err) : result);
}
