#include "backup/inventory.h"

#include "jobs/delivery_target.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum { COPY_BYTES = 64 * MIB };

/* All that catalog_sweep keeps, but for the popularity that only cursors may still need. */
static const char select_files[] =
    "WITH live AS (SELECT * FROM releases ORDER BY number DESC LIMIT 1)"
    " SELECT iif(file IN (SELECT snapshot FROM release_sources JOIN live ON release = number),"
    "  'snapshot', 'spare_snapshot') AS kind, 'snapshots' AS folder, file, source, digest"
    "  FROM snapshots"
    " UNION ALL SELECT 'changes', 'snapshots', value, NULL, NULL FROM live, json_each(change_files)"
    " UNION ALL SELECT iif(max(number) = (SELECT max(number) FROM pricing_versions),"
    "  'fixed_prices', 'spare_fixed_prices'), 'snapshots', fixed_file, NULL, NULL"
    "  FROM pricing_versions WHERE number >= (SELECT max(number) - 1 FROM pricing_versions)"
    "  AND fixed_file != '' GROUP BY fixed_file"
    " UNION ALL SELECT 'popularity', 'snapshots', file, NULL, NULL FROM popularity_versions"
    "  WHERE number = (SELECT max(number) FROM popularity_versions) AND file IS NOT NULL"
    " UNION ALL SELECT DISTINCT 'index', 'index', file, NULL, NULL FROM index_files";

static const char select_ledgers[] =
    "SELECT 'ledger' AS kind, 'deliveries/' || name AS folder,"
    " json_extract(value, '$.ledger') AS file FROM subjects, json_each(checkpoint, '$.shares')"
    " WHERE subjects.kind = '" DELIVERY_KIND "' AND file != ''";

static status copy_file(const char *from, const char *to, error *err)
{
    int source = open(from, O_RDONLY | O_CLOEXEC);

    if (source < 0)
        return errno == ENOENT ? STATUS_NOT_FOUND : error_system(err, "cannot open %s", from);

    int copy = open(to, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    ssize_t sent = copy < 0 ? -1 : 1;

    while (sent > 0)
        sent = sendfile(copy, source, NULL, COPY_BYTES);

    status result = sent < 0 ? error_system(err, "cannot copy %s to %s", from, to) : STATUS_OK;

    if (copy >= 0)
        close(copy);
    close(source);
    return result;
}

/* STATUS_NOT_FOUND, with no message, if it is missing. Not every file system has links. */
static status link_file(const char *from, const char *to, error *err)
{
    if (linkat(AT_FDCWD, from, AT_FDCWD, to, AT_SYMLINK_FOLLOW) == 0 || errno == EEXIST)
        return STATUS_OK;
    return copy_file(from, to, err);
}

static const char *keep_member(inventory *self, json_object *row, const char *name)
{
    json_object *value = json_member(row, name);

    return value != NULL ? arena_copy(&self->strings, json_slice(value)).data : NULL;
}

static status add_file(inventory *self, json_object *row, const database *lister, error *err)
{
    file_name name;

    if (!file_name_parse(&name, json_slice(json_member(row, "file"))))
        return error_set(err, STATUS_CORRUPT, "%s is damaged: a file's name is unreadable",
                         database_path(lister));

    arena *pool = &self->strings;
    const char *inner = arena_printf(pool, "%s/%s", json_member_string(row, "folder"), name.text);
    const listed_file added = {
        {stored_kind_named(json_member_string(row, "kind")), self->target->name,
         arena_printf(pool, "%s/%s", self->path, inner), keep_member(self, row, "source"),
         keep_member(self, row, "digest")},
        arena_printf(pool, "%s/%s", self->links.folder, name.text),
    };

    VECTOR_PUSH(&self->files, added);
    return link_file(arena_printf(pool, "%s/%s", self->target->folder, inner), added.link, err);
}

/* Adds to `missing` the names of those that are. */
static status add_listed(inventory *self, string_table *missing, database *lister,
                         const char *query, error *err)
{
    json_object *rows = NULL;
    status result = database_begin_reading(lister, err);

    if (result == STATUS_OK)
        result = database_select(&rows, lister, SQL(query), err);
    for (size_t i = 0; result == STATUS_OK && i < json_length(rows); i++) {
        json_object *row = json_object_array_get_idx(rows, i);

        if ((result = add_file(self, row, lister, err)) == STATUS_NOT_FOUND) {
            string_table_add(missing, json_slice(json_member(row, "file")));
            result = STATUS_OK;
        }
    }
    json_object_put(rows);
    return result;
}

status inventory_add_catalog(inventory *self, error *err)
{
    string_table missing = {0};
    folder_lock lock = {0};
    status result = workspace_open(&self->links, self->target, err);

    if (result == STATUS_OK &&
        (result = catalog_lock_files(&lock, self->target, LOCK_SHARED, err)) == STATUS_OK)
        result = add_listed(self, &missing, self->target->db, select_files, err);
    folder_lock_release(&lock);
    string_table_free(&missing);
    return result;
}

/* Ledgers are removed under no lock, once the next plan has committed. So one that is gone is
 * missing only if a later list still has it. */
status inventory_add_ledgers(inventory *self, database *jobs, error *err)
{
    const size_t first = self->files.count;
    string_table missing = {0};
    status result;

    for (;;) {
        size_t known = string_table_count(&missing);

        result = add_listed(self, &missing, jobs, select_ledgers, err);
        if (result != STATUS_OK || string_table_count(&missing) == known)
            break;
        database_end_reading(jobs);
        self->files.count = first;
    }
    string_table_free(&missing);
    return result;
}

void inventory_free(inventory *self)
{
    workspace_close(&self->links);
    free(self->files.items);
    arena_free(&self->strings);
}
