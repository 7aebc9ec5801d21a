#include "store/popularity_scores.h"

#include <inttypes.h>

/* Each list has a dictionary, and then an amount beside each of its texts. */
enum { SECTIONS_PER_LIST = 2 };

const container_kind popularity_scores_kind = {"AISLEPOP", 1,
                                               (size_t)SCORE_LIST_COUNT *SECTIONS_PER_LIST, NULL};

status popularity_scores_write(const char *path, const score_source lists[SCORE_LIST_COUNT],
                               error *err)
{
    container_writer *file;
    status result = container_writer_open(&file, path, &popularity_scores_kind, err);

    for (size_t i = 0; result == STATUS_OK && i < SCORE_LIST_COUNT; i++) {
        dictionary_write(file, i * SECTIONS_PER_LIST, &lists[i].texts);
        container_write_section(file, i * SECTIONS_PER_LIST + 1, lists[i].scores,
                                lists[i].texts.count * sizeof(amount));
    }
    if (result == STATUS_OK)
        result = container_writer_finish(file, err);
    container_writer_free(file);
    return result;
}

status popularity_latest_version(int64_t *out, catalog *target, error *err)
{
    json_object *row;
    status result = database_select_one(
        &row, target->db, SQL("SELECT max(number) AS number FROM popularity_versions"), err);

    *out = json_member_integer(row, "number");
    json_object_put(row);
    return result;
}

static bool open_list(score_list *out, const container *file, size_t first_section)
{
    if (!dictionary_open(&out->texts, container_section(file, first_section)))
        return false;
    out->scores = container_array(file, first_section + 1, out->texts.count, sizeof(amount));
    if (out->scores == NULL)
        return out->texts.count == 0;
    for (size_t i = 0; i < out->texts.count; i++) {
        if ((uint64_t)out->scores[i] >= AMOUNT_LIMIT) /* it would overflow a sum */
            return false;
    }
    return true;
}

static status open_file(popularity_scores **out, const catalog *target, file_name name, error *err)
{
    char *path = string_format("%s/%s", target->snapshots_folder, name.text);
    popularity_scores *self = NEW(popularity_scores);
    status result = container_open(&self->file, path, &popularity_scores_kind, err);

    self->holders = 1;
    if (result == STATUS_OK)
        result = container_check_once(&self->file, &popularity_scores_kind, 0, err);
    for (size_t i = 0; result == STATUS_OK && i < SCORE_LIST_COUNT; i++) {
        if (!open_list(&self->lists[i], &self->file, i * SECTIONS_PER_LIST))
            result = container_damaged(&self->file, err, "its sections do not fit together");
    }
    if (result == STATUS_OK)
        *out = self;
    else
        popularity_scores_release(self);
    free(path);
    return result;
}

status popularity_scores_open(popularity_scores **out, catalog *target, int64_t version, error *err)
{
    json_object *row;
    file_name name;

    *out = NULL;
    if (version == 0)
        return STATUS_OK;

    status result = database_select_one(
        &row, target->db,
        SQL_WITH("SELECT file FROM popularity_versions WHERE number = ?", sql_integer(version)),
        err);

    if (result == STATUS_OK && row == NULL)
        result = error_set(err, STATUS_NOT_FOUND,
                           "version %" PRId64 " of popularity is no longer kept", version);
    else if (json_member(row, "file") != NULL &&
             file_name_parse(&name, json_slice(json_member(row, "file"))))
        result = open_file(out, target, name, err);
    json_object_put(row);
    return result;
}

popularity_scores *popularity_scores_retain(popularity_scores *self)
{
    if (self != NULL)
        self->holders++;
    return self;
}

void popularity_scores_release(popularity_scores *self)
{
    if (self == NULL || --self->holders > 0)
        return;
    container_close(&self->file);
    free(self);
}

amount popularity_scores_find(const popularity_scores *self, slice key)
{
    const score_list *offers = &self->lists[SCORED_OFFERS];
    uint32_t number;

    return dictionary_find(&number, &offers->texts, key) ? offers->scores[number] : 0;
}
