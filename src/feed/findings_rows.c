/* The rejected rows, as a snapshot's notes hold them. */
#include "feed/findings.h"

static const char *identify_row(buffer *out, json_object *entry)
{
    buffer_clear(out);
    buffer_printf(out, "%s:%s:%s", json_member_string(entry, "file"),
                  json_member_string(entry, "line"), json_member_string(entry, "id"));
    return buffer_string(out);
}

static void restore_texts(json_object *rows, json_object *earlier)
{
    json_object *texts = json_object_new_object();
    buffer key = {0};

    for (size_t i = 0; i < json_length(earlier); i++) {
        json_object *entry = json_object_array_get_idx(earlier, i);

        json_set_slice(texts, identify_row(&key, entry), json_slice(json_member(entry, "row")));
    }
    for (size_t i = 0; i < json_length(rows); i++) {
        json_object *entry = json_object_array_get_idx(rows, i);

        if (json_slice(json_member(entry, "row")).length == 0)
            json_set_slice(entry, "row", json_slice(json_member(texts, identify_row(&key, entry))));
    }
    buffer_free(&key);
    json_object_put(texts);
}

json_object *findings_rejected_rows(const findings *list, slice_list files, json_object *earlier)
{
    json_object *rows = json_object_new_array();

    for (size_t i = 0; i < list->kept.count && json_length(rows) < MOST_REJECTED_ROWS; i++) {
        const finding *found = &list->kept.items[i];
        remark said = found->said;

        if (!fault_rejects(said.kind))
            continue;

        json_object *entry = json_append_object(rows);

        json_set_string(entry, "file", place_file(found->place, files));
        json_set_integer(entry, "line", (int64_t)place_line(found->place));
        json_set_slice(entry, "id", found->id);
        json_set_string(entry, "field", NULL);
        if (remark_subject(said).length > 0)
            json_set_slice(entry, "field", remark_subject(said));
        json_set_slice(entry, "value", said.value);
        json_set_string(entry, "reason", fault_reason(said.kind));
        json_set_slice(entry, "row", found->row);
        json_set_string(entry, "fault", fault_summary(said.kind));
    }
    if (earlier != NULL)
        restore_texts(rows, earlier);
    return rows;
}

void findings_restore_unstored(findings *list, json_object *rows, slice_list files)
{
    size_t part = 0;

    for (size_t i = 0; i < json_length(rows); i++) {
        json_object *entry = json_object_array_get_idx(rows, i);
        finding found = {
            .said = {FAULT_NONE + 1, ROLE_COUNT, .value = json_slice(json_member(entry, "value"))},
            .id = json_slice(json_member(entry, "id")),
            .row = json_slice(json_member(entry, "row")),
        };

        while (part + 1 < files.count &&
               !slice_equals(files.items[part], json_slice(json_member(entry, "file"))))
            part++;
        while (fault_leaves_no_record(found.said.kind) &&
               !slice_is(json_slice(json_member(entry, "fault")), fault_summary(found.said.kind)))
            found.said.kind++;
        found.place = place_make(part, (uint64_t)json_member_integer(entry, "line"));
        if (fault_leaves_no_record(found.said.kind))
            findings_add(list, found);
    }
}
