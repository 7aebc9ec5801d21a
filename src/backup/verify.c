/* Looks for damage and, if asked, removes what a catalog can do without. */
#include "backup/backup.h"
#include "backup/survey.h"
#include "pricing/pricing_store.h"
#include "release/import.h"
#include "release/popularity.h"

/* It may have gone live since it was found. */
static status forget_snapshot(catalog *target, sql_value file, error *err)
{
    const sql steps[] = {
        SQL_WITH("DELETE FROM releases WHERE number < (SELECT max(number) FROM releases) AND"
                 " number IN (SELECT release FROM release_sources WHERE snapshot = ?)",
                 file),
        SQL_WITH("UPDATE sources SET validators = NULL"
                 " WHERE name = (SELECT source FROM snapshots WHERE file = ?)",
                 file),
        SQL_WITH("DELETE FROM holds WHERE snapshot = ?", file),
        SQL_WITH("DELETE FROM snapshots WHERE file = ?"
                 " AND file NOT IN (SELECT snapshot FROM release_sources)",
                 file),
    };

    return database_execute_all(target->db, steps, COUNT_OF(steps), err);
}

/* Only the files of the latest two versions are kept. */
static status forget_fixed_prices(catalog *target, sql_value file, error *err)
{
    status result = STATUS_OK;

    for (bool is_kept = true; result == STATUS_OK && is_kept;) {
        json_object *row;

        result = database_select_one(
            &row, target->db,
            SQL_WITH("SELECT (SELECT max(number) FROM pricing_versions) - number AS age"
                     " FROM pricing_versions WHERE fixed_file = ? AND age < 2 ORDER BY age",
                     file),
            err);

        const pricing_change change = {"verify", "forget damaged fixed prices",
                                       .fixed_file =
                                           json_member_integer(row, "age") == 0 ? "" : NULL};

        is_kept = row != NULL;
        json_object_put(row);
        if (is_kept)
            result = pricing_add_version(target, &change, err);
    }
    return result;
}

static status forget(catalog *target, stored_kind kind, json_object *damage, error *err)
{
    sql_value file = sql_string(strrchr(json_member_string(damage, "path"), '/') + 1);

    switch (kind) {
    case STORED_SPARE_SNAPSHOT:
        return forget_snapshot(target, file, err);
    case STORED_CHANGES:
        return database_execute(
            target->db,
            SQL_WITH("UPDATE releases SET change_files = (SELECT json_group_array(value)"
                     " FROM json_each(change_files) WHERE value != ?)",
                     file),
            err);
    case STORED_LOG:
        return database_execute(target->db,
                                SQL_WITH("DELETE FROM change_log WHERE position = ?",
                                         sql_integer(json_member_integer(damage, "position"))),
                                err);
    default:
        return forget_fixed_prices(target, file, err);
    }
}

/* No fold and no release may be under way, since each would commit what it had read before. */
static status forget_alone(const catalog_address *address, stored_kind kind, json_object *damage,
                           error *err)
{
    catalog *target;
    folder_lock builds = {0};
    folder_lock commits = {0};
    status result =
        catalog_open(&target, address->data_folder, slice_of(address->name), CATALOG_EXISTING, err);

    if (result == STATUS_OK &&
        (result = catalog_lock_builds(&builds, target, LOCK_EXCLUSIVE, err)) == STATUS_OK &&
        (result = catalog_lock_commits(&commits, target, err)) == STATUS_OK &&
        (result = database_begin(target->db, err)) == STATUS_OK &&
        (result = database_end(target->db, forget(target, kind, damage, err), err)) == STATUS_OK)
        result = catalog_sweep(target, err);
    folder_lock_release(&commits);
    folder_lock_release(&builds);
    catalog_close(target);
    return result;
}

typedef struct repair {
    catalog_address address;
    const verify_options *options;
    bool needs_index;
    bool lacks_offers; /* from which to build one */
} repair;

static status compute_popularity(const catalog_address *address, error *err)
{
    json_object *unused;
    status result = popularity_update(&unused, address, &(popularity_update_options){0}, err);

    json_object_put(unused);
    return result;
}

static status repair_one(repair *self, json_object *damage, error *err)
{
    stored_kind kind = stored_kind_named(json_member_string(damage, "kind"));
    bool has_writes = kind == STORED_CHANGES || kind == STORED_LOG;
    bool is_forgotten =
        kind == STORED_SPARE_SNAPSHOT || kind == STORED_SPARE_FIXED_PRICES ||
        (self->options->gives_up_lost && (has_writes || kind == STORED_FIXED_PRICES));

    if (kind == STORED_POPULARITY)
        return compute_popularity(&self->address, err);
    self->needs_index |= kind == STORED_INDEX || (has_writes && is_forgotten);
    self->lacks_offers |= kind == STORED_SNAPSHOT || (kind == STORED_CHANGES && !is_forgotten);
    return is_forgotten ? forget_alone(&self->address, kind, damage, err) : STATUS_OK;
}

static status repair_catalog(repair *self, json_object *damaged, error *err)
{
    const reindex_options options = {.progress = self->options->progress};
    json_object *unused = NULL;
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < json_length(damaged); i++) {
        json_object *damage = json_object_array_get_idx(damaged, i);

        if (slice_is(json_slice(json_member(damage, "catalog")), self->address.name))
            result = repair_one(self, damage, err);
    }
    if (result == STATUS_OK && self->needs_index && !self->lacks_offers)
        result = reindex_run(&unused, &self->address, &options, err);
    json_object_put(unused);
    return result;
}

static bool is_among(json_object *damage, json_object *damaged)
{
    for (size_t i = 0; i < json_length(damaged); i++) {
        if (json_object_equal(damage, json_object_array_get_idx(damaged, i)))
            return true;
    }
    return false;
}

/* A repair would give up what a newer Aisle can still read. */
static bool has_newer(json_object *damaged)
{
    for (size_t i = 0; i < json_length(damaged); i++) {
        if (damage_is_newer(json_object_array_get_idx(damaged, i)))
            return true;
    }
    return false;
}

static void note_repairs(json_object *report, json_object *before)
{
    json_object *repaired = json_add_array(report, "repaired");

    for (size_t i = 0; i < json_length(before); i++) {
        json_object *damage = json_object_array_get_idx(before, i);

        if (!is_among(damage, json_member(report, "damaged")))
            json_object_array_add(repaired, json_object_get(damage));
    }
}

status verify_run(json_object **report, const char *data_folder, const verify_options *options,
                  error *err)
{
    const survey start = {data_folder, options->catalog, .progress = options->progress};
    survey look = start;
    json_object *first;
    status result = survey_run(&first, &look, err);
    json_object *damaged = json_member(first, "damaged");
    json_object *names = json_member(first, "catalogs");

    *report = NULL;
    if (!options->repairs || json_length(damaged) == 0 || has_newer(damaged)) {
        *report = json_object_get(first);
    } else {
        for (size_t i = 0; result == STATUS_OK && i < json_length(names); i++) {
            const char *name = json_object_get_string(json_object_array_get_idx(names, i));

            result =
                repair_catalog(&(repair){{data_folder, name}, .options = options}, damaged, err);
        }
        look = start;
        if (result == STATUS_OK)
            result = survey_run(report, &look, err);
    }
    if (*report != NULL)
        note_repairs(*report, damaged);
    json_object_put(first);
    return result;
}
