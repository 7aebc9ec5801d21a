#include "store/manifest.h"

#include "base/clock.h"

#include <inttypes.h>

static const char *copy_string(manifest *self, const char *string)
{
    return string != NULL ? arena_copy(&self->strings, slice_of(string)).data : NULL;
}

/* *out is where the source is, or would be. */
static bool find_in(size_t *out, const manifest_sources *list, slice source)
{
    size_t first = 0;
    size_t end = list->count;

    while (first < end) {
        size_t middle = first + (end - first) / 2;

        if (slice_compare(list->items[middle].name, source) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    *out = first;
    return first < list->count && slice_equals(list->items[first].name, source);
}

static void put_in(manifest_sources *list, manifest *self, manifest_source source)
{
    size_t at;

    if (find_in(&at, list, source.name)) {
        source.name = list->items[at].name;
    } else {
        VECTOR_RESERVE(list, 1);
        memmove(list->items + at + 1, list->items + at, (list->count++ - at) * sizeof source);
        source.name = arena_copy(&self->strings, source.name);
    }
    list->items[at] = source;
}

static bool read_changes(manifest *out, json_object *row)
{
    json_object *files = json_member(row, "change_files");
    json_object *floors = json_member(row, "floors");

    out->folded_at = json_member_integer(row, "folded_at");
    for (size_t i = 0; i < json_length(files); i++) {
        file_name name;

        if (!file_name_parse(&name, json_slice(json_object_array_get_idx(files, i))))
            return false;
        VECTOR_PUSH(&out->change_files, name);
    }
    if (!json_object_is_type(floors, json_type_object))
        return false;
    json_object_object_foreach (floors, name, floor)
        put_in(&out->removed, out,
               (manifest_source){slice_of(name), .floor = json_object_get_int64(floor)});
    return true;
}

static bool read_rows(manifest *out, json_object *row, json_object *sources)
{
    out->release = json_member_integer(row, "number");
    out->created_at = json_member_integer(row, "created_at");
    out->language = copy_string(out, json_member_string(row, "language"));
    out->currency = currency_parse(json_slice(json_member(row, "currency")));
    out->products_by = copy_string(out, json_member_string(row, "products_by"));
    out->private_fields = copy_string(out, json_member_string(row, "private_fields"));
    out->is_sample = json_member_integer(row, "is_sample") != 0;
    out->cause = copy_string(out, json_member_string(row, "cause"));
    out->restores = json_member_integer(row, "restores");
    for (size_t i = 0; i < json_length(sources); i++) {
        json_object *source = json_object_array_get_idx(sources, i);
        file_name snapshot;

        if (!file_name_parse(&snapshot, json_slice(json_member(source, "snapshot"))))
            return false;
        manifest_set(out,
                     (manifest_source){json_slice(json_member(source, "source")), snapshot,
                                       json_member_integer(source, "imported_at")},
                     json_member_integer(source, "is_supplement") != 0);
    }
    return out->currency != CURRENCY_NONE && read_changes(out, row) &&
           file_name_parse(&out->generation, json_slice(json_member(row, "generation")));
}

status manifest_load(manifest *out, catalog *target, int64_t release, error *err)
{
    json_object *row = NULL;
    json_object *sources = NULL;
    status result = STATUS_OK;

    *out = (manifest){0};
    if (release == MANIFEST_LIVE)
        result = manifest_live_release(&release, target, err);
    if (result != STATUS_OK)
        return result;

    /* A release's sources never change and are only removed with it, so with the sources read first
     * a release that is still there afterwards is complete. */
    result =
        database_select(&sources, target->db,
                        SQL_WITH("SELECT listed.*, imported_at FROM release_sources AS listed"
                                 " JOIN snapshots ON file = snapshot WHERE release = ? ORDER BY 2",
                                 sql_integer(release)),
                        err);
    if (result == STATUS_OK)
        result = database_select_one(
            &row, target->db,
            SQL_WITH("SELECT * FROM releases WHERE number = ?", sql_integer(release)), err);
    if (row != NULL && !read_rows(out, row, sources))
        result = error_set(err, STATUS_CORRUPT, "%s/catalog.db is damaged at release %" PRId64,
                           target->folder, release);
    json_object_put(row);
    json_object_put(sources);
    return result;
}

static void copy_sources(manifest *out, const manifest_sources *list, bool are_supplements)
{
    for (size_t i = 0; i < list->count; i++)
        manifest_set(out, list->items[i], are_supplements);
}

static void copy_changes(manifest *out, const manifest *original)
{
    out->folded_at = original->folded_at;
    out->change_files.count = 0;
    for (size_t i = 0; i < original->change_files.count; i++)
        VECTOR_PUSH(&out->change_files, original->change_files.items[i]);
    for (size_t i = 0, at; i < original->removed.count; i++) {
        if (!find_in(&at, &out->removed, original->removed.items[i].name))
            put_in(&out->removed, out, original->removed.items[i]);
    }
}

void manifest_copy(manifest *out, const manifest *original)
{
    *out = (manifest){
        .release = original->release,
        .created_at = original->created_at,
        .currency = original->currency,
        .is_sample = original->is_sample,
        .restores = original->restores,
        .generation = original->generation,
    };
    out->language = copy_string(out, original->language);
    out->products_by = copy_string(out, original->products_by);
    out->private_fields = copy_string(out, original->private_fields);
    out->cause = copy_string(out, original->cause);
    copy_changes(out, original);
    copy_sources(out, &original->sources, false);
    copy_sources(out, &original->supplements, true);
}

void manifest_free(manifest *self)
{
    free(self->sources.items);
    free(self->supplements.items);
    free(self->removed.items);
    free(self->change_files.items);
    arena_free(&self->strings);
    *self = (manifest){0};
}

status manifest_live_release(int64_t *out, catalog *target, error *err)
{
    json_object *row;
    status result =
        database_select_one(&row, target->db, SQL("SELECT max(number) AS live FROM releases"), err);

    *out = json_member_integer(row, "live");
    json_object_put(row);
    return result;
}

bool manifest_find(size_t *out, const manifest *self, slice source)
{
    return find_in(out, &self->sources, source);
}

const file_name *manifest_snapshot(const manifest *self, slice source)
{
    size_t at;

    if (find_in(&at, &self->sources, source))
        return &self->sources.items[at].snapshot;
    return find_in(&at, &self->supplements, source) ? &self->supplements.items[at].snapshot : NULL;
}

static void remove_from(manifest_sources *list, slice source)
{
    size_t at;

    if (!find_in(&at, list, source))
        return;
    ASSERT(list->items != NULL);
    for (list->count--; at < list->count; at++)
        list->items[at] = list->items[at + 1];
}

int64_t manifest_removed_at(const manifest *self, slice source)
{
    size_t at;

    return find_in(&at, &self->removed, source) ? self->removed.items[at].floor : 0;
}

int64_t manifest_floor(const manifest *self, slice source)
{
    size_t at;

    return find_in(&at, &self->sources, source) ? self->sources.items[at].floor
                                                : manifest_removed_at(self, source);
}

void manifest_set(manifest *self, manifest_source source, bool is_supplement)
{
    remove_from(is_supplement ? &self->sources : &self->supplements, source.name);
    put_in(is_supplement ? &self->supplements : &self->sources, self, source);
}

void manifest_remove(manifest *self, slice source)
{
    if (self->release > 0)
        put_in(&self->removed, self,
               (manifest_source){source, .floor = clock_now_in_microseconds()});
    remove_from(&self->sources, source);
    remove_from(&self->supplements, source);
}

void manifest_keep_changes(manifest *self, const manifest *base)
{
    copy_changes(self, base);
    for (size_t i = 0; base->is_sample && !self->is_sample && i < base->sources.count; i++) {
        if (manifest_snapshot(self, base->sources.items[i].name) == NULL)
            manifest_remove(self, base->sources.items[i].name);
    }
}

bool manifest_source_equals(const manifest *left, const manifest *right, slice source)
{
    const file_name *of_left = manifest_snapshot(left, source);
    const file_name *of_right = manifest_snapshot(right, source);

    return manifest_floor(left, source) == manifest_floor(right, source) &&
           strcmp(of_left != NULL ? of_left->text : "", of_right != NULL ? of_right->text : "") ==
               0;
}

bool manifest_sources_equal(const manifest_sources *left, const manifest_sources *right)
{
    bool equal = left->count == right->count;

    for (size_t i = 0; equal && i < left->count; i++)
        equal = strcmp(left->items[i].snapshot.text, right->items[i].snapshot.text) == 0 &&
                left->items[i].floor == right->items[i].floor;
    return equal;
}

static status insert_sources(catalog *target, int64_t release, const manifest_sources *list,
                             bool are_supplements, error *err)
{
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < list->count; i++)
        result = database_execute(target->db,
                                  SQL_WITH("INSERT INTO release_sources VALUES (?, ?, ?, ?)",
                                           sql_integer(release), sql_slice(list->items[i].name),
                                           sql_string(list->items[i].snapshot.text),
                                           sql_integer(are_supplements)),
                                  err);
    return result;
}

status manifest_update(catalog *target, const manifest *self, const string_table *index_files,
                       error *err)
{
    sql_value release = sql_integer(self->release);
    json_object *files = json_object_new_array();
    json_object *floors = json_object_new_object();

    for (size_t i = 0; i < self->change_files.count; i++)
        json_object_array_add(files, json_object_new_string(self->change_files.items[i].text));
    for (size_t i = 0; i < self->removed.count; i++)
        json_set_integer(floors, self->removed.items[i].name.data, self->removed.items[i].floor);

    const sql steps[] = {
        SQL_WITH("UPDATE releases SET (generation, folded_at, change_files, floors) = (?, ?, ?, ?)"
                 " WHERE number = ?",
                 sql_string(self->generation.text), sql_integer(self->folded_at), sql_json(files),
                 sql_json(floors), release),
        SQL_WITH("DELETE FROM index_files WHERE release = ?", release),
    };
    status result = database_execute_all(target->db, steps, COUNT_OF(steps), err);

    for (size_t i = 0; result == STATUS_OK && i < string_table_count(index_files); i++)
        result = database_execute(target->db,
                                  SQL_WITH("INSERT INTO index_files VALUES (?, ?)", release,
                                           sql_slice(string_table_get(index_files, i))),
                                  err);
    json_object_put(files);
    json_object_put(floors);
    return result;
}

status manifest_insert(catalog *target, const manifest *self, const string_table *index_files,
                       error *err)
{
    currency_code code = currency_name(self->currency);
    status result = database_execute(
        target->db,
        SQL_WITH(
            "INSERT INTO releases VALUES (?, ?, ?, ?, ?, ?, ?, ?, '', 0, '[]', '{}', ?)",
            sql_integer(self->release), sql_integer(self->created_at), sql_string(self->language),
            sql_string(code.letters), sql_string(self->products_by), sql_integer(self->is_sample),
            sql_string(self->cause), sql_integer(self->restores), sql_string(self->private_fields)),
        err);

    if (result != STATUS_OK ||
        (result = insert_sources(target, self->release, &self->sources, false, err)) != STATUS_OK ||
        (result = insert_sources(target, self->release, &self->supplements, true, err)) !=
            STATUS_OK)
        return result;
    return manifest_update(target, self, index_files, err);
}
