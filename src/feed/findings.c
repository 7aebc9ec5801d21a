#include "feed/findings.h"

#include "feed/characters.h"

#include <inttypes.h>
#include <unicode/utf8.h>

enum { SHOWN_OF_EACH_KIND = 5, MOST_ROW_BYTES = 16 * MIB };

const char *place_file(feed_place place, slice_list files)
{
    return place >> PLACE_LINE_BITS < files.count ? files.items[place >> PLACE_LINE_BITS].data : "";
}

void place_write(buffer *out, feed_place place, slice_list files)
{
    buffer_append_string(out, place_file(place, files));
    if (place_line(place) > 0)
        buffer_printf(out, ":%" PRIu64, place_line(place));
}

slice excerpt_keep(arena *pool, slice text)
{
    slice excerpt = slice_excerpt(text);

    return slice_of(arena_printf(pool, "%.*s%s", SLICE_ARGUMENTS(excerpt),
                                 excerpt.length < text.length ? "..." : ""));
}

slice row_excerpt(slice written)
{
    size_t length = MINIMUM(written.length, LONGEST_KEPT_ROW);

    while (length < written.length && U8_IS_TRAIL(written.data[length]))
        length--;
    return slice_first(written, length);
}

static void write_quoted(buffer *out, slice text)
{
    buffer_append_byte(out, '"');
    characters_collapse_spaces(out, text);
    buffer_append_byte(out, '"');
}

void findings_add(findings *list, finding found)
{
    fault kind = found.said.kind;

    list->counts[kind]++;
    if (list->counts[kind] > SHOWN_OF_EACH_KIND &&
        (!fault_rejects(kind) || list->counts[kind] > MOST_REJECTED_ROWS))
        return;
    found.said.value = excerpt_keep(&list->text, found.said.value);
    found.id = excerpt_keep(&list->text, found.id);
    if (!fault_rejects(kind))
        found.row = (slice){0};
    else if (list->row_bytes < MOST_ROW_BYTES)
        found.row = arena_copy(&list->text, row_excerpt(found.row));
    else
        found.row = excerpt_keep(&list->text, found.row);
    list->row_bytes += found.row.length;
    VECTOR_PUSH(&list->kept, found);
}

void findings_merge(findings *into, const findings *from)
{
    for (fault kind = 0; kind < FAULT_COUNT; kind++)
        into->counts[kind] += from->counts[kind];
    for (size_t i = 0; i < from->kept.count; i++)
        VECTOR_PUSH(&into->kept, from->kept.items[i]);
}

void findings_free(findings *list)
{
    free(list->kept.items);
    arena_free(&list->text);
    *list = (findings){0};
}

static uint64_t count_findings(const findings *list, bool rejections)
{
    uint64_t total = 0;

    for (fault kind = 0; kind < FAULT_COUNT; kind++)
        total += fault_rejects(kind) == rejections ? list->counts[kind] : 0;
    return total;
}

uint64_t findings_rejected(const findings *list)
{
    return count_findings(list, true);
}

uint64_t findings_warnings(const findings *list)
{
    return count_findings(list, false);
}

static int compare_findings(const void *left, const void *right)
{
    const finding *first = left;
    const finding *second = right;

    if (first->place != second->place)
        return COMPARE(first->place, second->place);
    if (first->said.kind != second->said.kind)
        return COMPARE(first->said.kind, second->said.kind);
    return slice_compare(first->id, second->id);
}

void findings_sort(findings *list)
{
    memory_sort(list->kept.items, list->kept.count, sizeof(finding), compare_findings);
}

static void write_message(buffer *out, const finding *found, slice_list files)
{
    place_write(out, found->place, files);
    buffer_append_string(out, ": ");
    if (place_line(found->place) == 0 && found->id.length > 0) {
        buffer_append_string(out, "offer ");
        write_quoted(out, found->id);
        buffer_append_string(out, ": ");
    }
    if (remark_subject(found->said).length > 0)
        buffer_printf(out, "%.*s ", SLICE_ARGUMENTS(remark_subject(found->said)));
    else if (found->said.value.length == 0)
        buffer_append_string(out, "the row ");
    if (found->said.value.length > 0) {
        write_quoted(out, found->said.value);
        buffer_append_byte(out, ' ');
    }
    buffer_append_string(out, fault_reason(found->said.kind));
    if (found->said.kind == FAULT_DUPLICATE) {
        buffer_append_byte(out, ' ');
        place_write(out, found->later, files);
    }
}

json_object *findings_messages(const findings *list, slice_list files)
{
    json_object *messages = json_object_new_array();
    uint64_t shown[FAULT_COUNT] = {0};
    buffer text = {0};

    for (size_t i = 0; i < list->kept.count; i++) {
        fault kind = list->kept.items[i].said.kind;

        if (shown[kind] == SHOWN_OF_EACH_KIND)
            continue;
        shown[kind]++;
        buffer_clear(&text);
        write_message(&text, &list->kept.items[i], files);
        buffer_append_string(&text, fault_rejects(kind) ? " (row rejected)" : "");
        json_object_array_add(messages, json_new_slice(buffer_slice(&text)));
    }
    for (fault kind = 0; kind < FAULT_COUNT; kind++) {
        uint64_t more = list->counts[kind] - shown[kind];

        if (more == 0)
            continue;
        buffer_clear(&text);
        buffer_printf(&text, "and %" PRIu64 " more %s%s %s", more,
                      fault_rejects(kind) ? "rejected " : "", more == 1 ? "row" : "rows",
                      fault_summary(kind));
        json_object_array_add(messages, json_new_slice(buffer_slice(&text)));
    }
    buffer_free(&text);
    return messages;
}

void findings_write_first_rejection(buffer *out, const findings *list, slice_list files)
{
    for (size_t i = 0; i < list->kept.count; i++) {
        if (fault_rejects(list->kept.items[i].said.kind)) {
            write_message(out, &list->kept.items[i], files);
            return;
        }
    }
}
