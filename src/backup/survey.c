#include "backup/survey.h"

#include <sys/stat.h>
#include <unistd.h>

enum { CREATION_NAPS = 100, NAP_MICROSECONDS = 10000 };

static const stored_thing control_thing = {STORED_DATABASE, .path = CONTROL_DATABASE};

status survey_judge(survey *self, const stored_thing *thing, const char *found_at, status outcome,
                    error *err)
{
    bool is_database = thing->kind == STORED_DATABASE || thing->kind == STORED_JOBS ||
                       thing->kind == STORED_EVENTS;
    slice problem = slice_of(outcome != STATUS_OK ? err->message : "");

    if (outcome == STATUS_OK || outcome == STATUS_SYSTEM ||
        (outcome == STATUS_TOO_NEW && is_database))
        return outcome;
    if (slice_starts_with(problem, slice_of(found_at)))
        problem = slice_trim(slice_after(problem, strlen(found_at)));

    json_object *damage = damage_add(self->damaged, thing, problem.data);

    if (outcome == STATUS_TOO_NEW && !stored_kind_is_derived(thing->kind))
        damage_mark_newer(damage);
    return STATUS_OK;
}

static bool is_keeping(const survey *self)
{
    return self->keep != NULL && json_length(self->damaged) == 0;
}

status survey_take(survey *self, const char *path, const char *found_at, error *err)
{
    self->files++;
    self->bytes += (int64_t)files_size(found_at);
    progress_report(self->progress, "Reading", (uint64_t)self->files, 0);
    return is_keeping(self) ? self->keep(self->context, path, found_at, err) : STATUS_OK;
}

/* A catalog is registered a moment before it has its database. */
status survey_expect_database(const char *path, error *err)
{
    for (int naps = 0; naps < CREATION_NAPS; naps++) {
        if (!files_is_blank(path))
            return STATUS_OK;
        usleep(NAP_MICROSECONDS);
    }
    return error_set(err, STATUS_CORRUPT, "%s is %s", path,
                     files_exist(path) ? "empty" : "missing");
}

status survey_database(survey *self, database *db, const char *path, const workspace *scratch,
                       error *err)
{
    char *copy = is_keeping(self)
                     ? string_format("%s/%s", scratch->folder, file_name_random(".db").text)
                     : NULL;
    status result = database_check(db, err);

    if (result == STATUS_OK && copy != NULL)
        result = database_copy(db, copy, err);
    database_end_reading(db);
    if (result == STATUS_OK)
        result = survey_take(self, path, copy != NULL ? copy : database_path(db), err);
    if (copy != NULL)
        files_remove(copy);
    free(copy);
    return result;
}

static status list_catalogs(json_object **rows, const survey *self, database *control, error *err)
{
    status result = database_select(
        rows, control,
        SQL_WITH("SELECT name, folder FROM catalogs WHERE name = coalesce(?, name) ORDER BY name",
                 sql_string(self->catalog)),
        err);

    for (size_t i = 0; result == STATUS_OK && i < json_length(*rows); i++) {
        json_object *row = json_object_array_get_idx(*rows, i);

        if (name_check("catalog", json_slice(json_member(row, "name")), err) != STATUS_OK ||
            !file_name_parse(&(file_name){0}, json_slice(json_member(row, "folder"))))
            result = error_set(err, STATUS_CORRUPT, "is damaged: a catalog's name is unreadable");
    }
    return result;
}

/* *rows are the catalogs, or NULL if they cannot be known. */
static status survey_control(json_object **rows, survey *self, const char *path, error *err)
{
    catalog home = {.work_folder = string_format("%s/work", self->data_folder)};
    workspace scratch = {0};
    database *control = NULL;
    status result = survey_expect_database(path, err);

    if (result == STATUS_OK && self->keep != NULL &&
        (result = files_make_folder(home.work_folder, err)) == STATUS_OK)
        result = workspace_open(&scratch, &home, err);
    if (result == STATUS_OK &&
        (result = control_open(&control, self->data_folder, CATALOG_EXISTING, err)) == STATUS_OK &&
        (result = database_begin_reading(control, err)) == STATUS_OK &&
        (result = list_catalogs(rows, self, control, err)) == STATUS_OK)
        result = survey_database(self, control, CONTROL_DATABASE, &scratch, err);
    if (result != STATUS_OK) {
        json_object_put(*rows);
        *rows = NULL;
    }
    database_close(control);
    workspace_close(&scratch);
    free(home.work_folder);
    return survey_judge(self, &control_thing, path, result, err);
}

/* They are the operator's, and have no checksums. */
static status survey_plugins(survey *self, error *err)
{
    char *folder = string_format("%s/plugins", self->data_folder);
    string_table names = {0};
    status result = files_exist(folder) ? files_list(&names, folder, err) : STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < string_table_count(&names); i++) {
        char *path = string_format("plugins/%.*s", SLICE_ARGUMENTS(string_table_get(&names, i)));
        char *found_at = string_format("%s/%s", self->data_folder, path);
        struct stat facts;

        if (stat(found_at, &facts) == 0 && S_ISREG(facts.st_mode))
            result = survey_take(self, path, found_at, err);
        free(found_at);
        free(path);
    }
    string_table_free(&names);
    free(folder);
    return result;
}

static status survey_all(json_object *names, survey *self, error *err)
{
    char *control_path = string_format("%s/" CONTROL_DATABASE, self->data_folder);
    char *catalogs_path = string_format("%s/catalogs", self->data_folder);
    json_object *rows = NULL;
    status result = files_exist(control_path) || files_exist(catalogs_path)
                        ? survey_control(&rows, self, control_path, err)
                        : data_folder_missing(self->data_folder, err);

    if (rows != NULL && json_length(rows) == 0 && self->catalog != NULL)
        result = catalog_missing(slice_of(self->catalog), err);
    for (size_t i = 0; result == STATUS_OK && i < json_length(rows); i++) {
        json_object *row = json_object_array_get_idx(rows, i);
        file_name folder;

        file_name_parse(&folder, json_slice(json_member(row, "folder")));
        json_object_array_add(names, json_object_get(json_member(row, "name")));
        result = survey_catalog(self, json_member_string(row, "name"), folder, err);
        damage_join_remedies(self->damaged, json_member_string(row, "name"));
    }
    json_object_put(rows);
    free(catalogs_path);
    free(control_path);
    return result == STATUS_OK ? survey_plugins(self, err) : result;
}

status survey_run(json_object **report, survey *self, error *err)
{
    *report = json_object_new_object();
    json_set_boolean(*report, "ok", false);

    json_object *names = json_add_array(*report, "catalogs");

    self->damaged = json_add_array(*report, "damaged");

    status result = survey_all(names, self, err);

    json_set_boolean(*report, "ok", json_length(self->damaged) == 0);
    json_set_integer(*report, "files", self->files);
    json_set_integer(*report, "bytes", self->bytes);
    if (result != STATUS_OK) {
        json_object_put(*report);
        *report = NULL;
    }
    return result;
}
