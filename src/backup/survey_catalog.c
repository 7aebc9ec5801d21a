/* A catalog's databases are read first, since their logs cannot be emptied meanwhile. */
#include "backup/file_check.h"
#include "backup/survey.h"
#include "events/event_store.h"
#include "index/index_check.h"
#include "jobs/job_store.h"

#include <inttypes.h>

typedef struct catalog_survey {
    survey *whole;
    inventory listed;
    manifest live;
    bool has_damaged_offers; /* or a damaged index, so the two cannot be compared */
} catalog_survey;

static stored_thing thing_at(catalog_survey *self, stored_kind kind, const char *inner)
{
    return (stored_thing){
        kind, self->listed.target->name,
        .path = arena_printf(&self->listed.strings, "%s/%s", self->listed.path, inner)};
}

static status check_log_row(void *context, const sql_value *cells, error *err)
{
    catalog_survey *self = context;

    if ((int64_t)slice_hash(cells[2].text) == cells[1].integer)
        return STATUS_OK;

    stored_thing log = thing_at(self, STORED_LOG, CATALOG_DATABASE);

    error_write(err, "is damaged: the live changes at %" PRId64 " fail their checksum",
                cells[0].integer);
    json_set_integer(damage_add(self->whole->damaged, &log, err->message), "position",
                     cells[0].integer);
    return STATUS_OK;
}

static status survey_own_database(catalog_survey *self, const stored_thing *thing, error *err)
{
    catalog *target = self->listed.target;
    status result = inventory_add_catalog(&self->listed, err);
    error later;

    if (result == STATUS_OK &&
        (result = manifest_load(&self->live, target, MANIFEST_LIVE, err)) == STATUS_OK &&
        (result =
             database_visit(target->db, SQL("SELECT position, checksum, records FROM change_log"),
                            check_log_row, self, err)) == STATUS_OK)
        return survey_database(self->whole, target->db, thing->path, &self->listed.links, err);

    /* Damage can make a query fail in any way, and the check has the better words for it. */
    if (result == STATUS_SYSTEM && database_check(target->db, &later) == STATUS_CORRUPT)
        result = error_set(err, STATUS_CORRUPT, "%s", later.message);
    return result;
}

/* Without that database, the next delivery starts afresh. */
static status survey_jobs(catalog_survey *self, error *err)
{
    inventory *listed = &self->listed;
    const stored_thing thing = thing_at(self, STORED_JOBS, "jobs/jobs.db");
    const char *path =
        arena_printf(&listed->strings, "%s/%s", self->whole->data_folder, thing.path);
    database *jobs = NULL;
    status result = files_exist(path)
                        ? job_store_open(&jobs, listed->target->folder, CATALOG_EXISTING, err)
                        : STATUS_OK;

    if (jobs != NULL && (result = database_check(jobs, err)) == STATUS_OK &&
        (result = inventory_add_ledgers(listed, jobs, err)) == STATUS_OK)
        result = survey_database(self->whole, jobs, thing.path, &listed->links, err);
    database_close(jobs);
    return survey_judge(self->whole, &thing, path, result, err);
}

static status survey_events(catalog_survey *self, error *err)
{
    inventory *listed = &self->listed;
    const stored_thing thing = thing_at(self, STORED_EVENTS, EVENTS_DATABASE);
    database *events;
    status result = event_store_open(&events, listed->target->folder, CATALOG_EXISTING, err);

    if (events != NULL && (result = database_begin_reading(events, err)) == STATUS_OK &&
        (result = database_check(events, err)) == STATUS_OK &&
        (result = event_store_check(events, err)) == STATUS_OK)
        result = survey_database(self->whole, events, thing.path, &listed->links, err);
    database_close(events);
    return survey_judge(
        self->whole, &thing,
        arena_printf(&listed->strings, "%s/%s", self->whole->data_folder, thing.path), result, err);
}

static status survey_file(catalog_survey *self, const listed_file *file, error *err)
{
    stored_kind kind = file->thing.kind;
    status result = file_check(file, err);

    if (result == STATUS_OK)
        return survey_take(self->whole, file->thing.path, file->link, err);
    self->has_damaged_offers |=
        kind == STORED_SNAPSHOT || kind == STORED_CHANGES || kind == STORED_INDEX;
    return survey_judge(self->whole, &file->thing, file->link, result, err);
}

static status compare_index(catalog_survey *self, error *err)
{
    inventory *listed = &self->listed;
    const stored_thing thing = thing_at(
        self, STORED_INDEX, arena_printf(&listed->strings, "index/%s", self->live.generation.text));
    stored_offers *offers;
    status result =
        stored_offers_open(&offers, &self->live, listed->target, &listed->links, NULL, err);

    if (result != STATUS_OK)
        return result;
    result = index_check_offers(offers, listed->links.folder, err);
    stored_offers_release(offers);

    /* Every listed file has just been read, so one that cannot be opened is not listed. */
    if (result == STATUS_SYSTEM)
        result = error_set(err, STATUS_CORRUPT, "needs a file that is not listed");
    return survey_judge(self->whole, &thing, "", result, err);
}

static status survey_files(catalog_survey *self, error *err)
{
    status result = survey_jobs(self, err);

    if (result == STATUS_OK)
        result = survey_events(self, err);
    for (size_t i = 0; result == STATUS_OK && i < self->listed.files.count; i++)
        result = survey_file(self, &self->listed.files.items[i], err);
    if (result == STATUS_OK && self->live.release > 0 && !self->has_damaged_offers)
        result = compare_index(self, err);
    return result;
}

status survey_catalog(survey *self, const char *name, file_name folder, error *err)
{
    catalog_survey one = {.whole = self};
    inventory *listed = &one.listed;

    listed->path = arena_printf(&listed->strings, "catalogs/%s", folder.text);

    const stored_thing thing = {
        STORED_DATABASE, name,
        .path = arena_printf(&listed->strings, "%s/" CATALOG_DATABASE, listed->path)};
    const char *path = arena_printf(&listed->strings, "%s/%s", self->data_folder, thing.path);
    status result = survey_expect_database(path, err);

    if (result == STATUS_OK &&
        (result = catalog_open(&listed->target, self->data_folder, slice_of(name), CATALOG_EXISTING,
                               err)) == STATUS_OK)
        result = survey_own_database(&one, &thing, err);
    result = result == STATUS_OK ? survey_files(&one, err)
                                 : survey_judge(self, &thing, path, result, err);
    manifest_free(&one.live);
    inventory_free(listed);
    catalog_close(listed->target);
    return result;
}
