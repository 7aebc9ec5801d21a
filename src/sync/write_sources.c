#include "sync/write_sources.h"

#include "release/source_config.h"
#include "release/source_state.h"

static status select_source(json_object **row, database *db, const char *name, error *err)
{
    return database_select_one(
        row, db,
        SQL_WITH("SELECT settings FROM sources WHERE name = ? AND NOT is_retired",
                 sql_string(name)),
        err);
}

write_source *write_sources_get(write_sources *self, slice name)
{
    uint32_t number;

    if (self->last == NULL || !slice_is(name, self->last->name))
        self->last =
            string_table_find(&number, &self->names, name) ? self->beside.items[number] : NULL;
    return self->last;
}

static status add(write_sources *self, catalog *target, slice name, error *err)
{
    json_object *row = NULL;
    status result = name_check("source", name, err);

    if (result != STATUS_OK)
        return result;

    write_source *added = NEW(write_source);

    memcpy(added->name, name.data, name.length);
    if (target != NULL &&
        (result = select_source(&row, target->db, added->name, err)) != STATUS_OK) {
        free(added);
        return result;
    }

    json_object *settings = json_member(row, "settings");

    added->unit = currency_parse(json_slice(json_member(settings, "currency")));
    added->allows_free = json_object_get_boolean(json_member(settings, "allow_free"));
    added->is_supplement = source_config_is_supplement(settings);
    string_table_add(&self->names, name);
    VECTOR_PUSH(&self->beside, added);
    self->last = added;
    json_object_put(row);
    return STATUS_OK;
}

status write_sources_find(write_source **out, write_sources *self, catalog *target, slice name,
                          error *err)
{
    status result =
        write_sources_get(self, name) != NULL ? STATUS_OK : add(self, target, name, err);

    *out = self->last;
    if (result == STATUS_OK && (*out)->is_supplement)
        return error_set(err, STATUS_INVALID,
                         "the source %s is a supplement, and has no offers; write to the source "
                         "that it adds to",
                         (*out)->name);
    return result;
}

static status record_source(json_object *made, catalog *within, const char *name, error *err)
{
    json_object *row;
    status result = select_source(&row, within->db, name, err);

    if (result == STATUS_OK && row == NULL)
        result = source_settings_write(within, name, json_add_object(made, name), err);
    if (result == STATUS_OK)
        result = source_note_live_changes(within->db, name, err);
    json_object_put(row);
    return result;
}

status write_sources_record(const write_sources *self, database *db, error *err)
{
    catalog within = {.db = db};
    json_object *made = json_object_new_object();
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < self->beside.count; i++) {
        if (self->beside.items[i]->is_changed)
            result = record_source(made, &within, self->beside.items[i]->name, err);
    }
    if (result == STATUS_OK && json_object_object_length(made) > 0)
        result = sources_note_change(&within, made, "write", err);
    json_object_put(made);
    return result;
}

void write_sources_clear(write_sources *self)
{
    for (size_t i = 0; i < self->beside.count; i++)
        free(self->beside.items[i]);
    free(self->beside.items);
    string_table_free(&self->names);
    *self = (write_sources){0};
}
