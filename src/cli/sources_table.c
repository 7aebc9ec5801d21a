#include "cli/sources_table.h"

#include "cli/drift_page.h"
#include "cli/output.h"
#include "cli/table.h"
#include "cli/terminal.h"

static void write_followed(buffer *out, json_object *followed)
{
    static const table_member members[] = {
        {"source", "Live source", COLUMN_CUT},
        {"type", "Type", COLUMN_PLAIN},
        {"state", "State", COLUMN_PLAIN},
        {"lag_ms", "Lag (ms)", COLUMN_RIGHT},
        {"waiting", "Waiting", COLUMN_RIGHT},
        {"dead_letters", "Dead letters", COLUMN_RIGHT | COLUMN_COUNT},
        {0},
    };

    buffer_append_byte(out, '\n');
    table_write_objects(out, members, followed);
    for (size_t i = 0; i < json_length(followed); i++) {
        json_object *source = json_object_array_get_idx(followed, i);

        if (i == 0 && slice_is(json_slice(json_member(source, "state")), "paused"))
            buffer_printf(out, "\nNothing is followed: %s\n", json_member_string(source, "error"));
        drift_write_last(out, json_member(source, "reconciliation"));
        if (json_member(source, "last_error") == NULL)
            continue;
        buffer_printf(out, "\n%s last failed at %s: ", json_member_string(source, "source"),
                      json_member_string(source, "last_error_at"));
        terminal_append_line(out, json_slice(json_member(source, "last_error")));
        buffer_append_byte(out, '\n');
    }
}

static void name_roles(json_object *sources, item_noun noun)
{
    for (size_t i = 0; i < json_length(sources); i++) {
        json_object *source = json_object_array_get_idx(sources, i);

        if (slice_is(json_slice(json_member(source, "role")), "offers"))
            json_set_string(source, "role", noun.many);
    }
}

void sources_table_write(buffer *out, json_object *sources, item_noun noun)
{
    const table_member members[] = {
        {"source", "Source", COLUMN_CUT},
        {"status", "Status", COLUMN_PLAIN},
        {"offers", noun.heading, COLUMN_RIGHT | COLUMN_COUNT},
        {"imported_at", "Imported", COLUMN_PLAIN},
        {"role", "Role", COLUMN_OPTIONAL},
        {"schedule", "Schedule", COLUMN_CUT | COLUMN_OPTIONAL},
        {"from", "From", COLUMN_CUT | COLUMN_OPTIONAL},
        {0},
    };
    int64_t troubled = 0;

    if (json_length(sources) == 0) {
        buffer_append_string(out, "There are no sources; `aisle import FILE` makes one.\n");
        return;
    }

    json_object *followed = json_object_new_array();

    name_roles(sources, noun);
    table_write_objects(out, members, sources);
    for (size_t i = 0; i < json_length(sources); i++) {
        json_object *source = json_object_array_get_idx(sources, i);

        if (json_member(source, "type") != NULL)
            json_object_array_add(followed, json_object_get(source));
        else
            troubled +=
                json_member(source, "reasons") != NULL || json_member(source, "error") != NULL;
    }
    if (json_length(followed) > 0)
        write_followed(out, followed);
    json_object_put(followed);
    if (troubled > 0) {
        buffer_append_byte(out, '\n');
        count_write(out, troubled, "source");
        buffer_append_string(out, " held or failed; `aisle review` says why.\n");
    }
}
