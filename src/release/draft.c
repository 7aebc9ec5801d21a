#include "release/draft.h"

static bool analyses_alike(const manifest *left, const manifest *right)
{
    return slice_is(slice_of(left->language), right->language) &&
           slice_is(slice_of(left->products_by), right->products_by) &&
           slice_is(slice_of(left->private_fields), right->private_fields) &&
           field_schema_equals(&left->schema, &right->schema);
}

static bool index_alike(const manifest *left, const manifest *right)
{
    return analyses_alike(left, right) && left->folded_at == right->folded_at &&
           manifest_sources_equal(&left->sources, &right->sources) &&
           (left->change_files.count == 0 ||
            (manifest_sources_equal(&left->removed, &right->removed) &&
             manifest_sources_equal(&left->supplements, &right->supplements)));
}

static bool are_alike(const manifest *left, const manifest *right)
{
    return index_alike(left, right) && left->currency == right->currency &&
           left->is_sample == right->is_sample &&
           manifest_sources_equal(&left->removed, &right->removed) &&
           manifest_sources_equal(&left->supplements, &right->supplements);
}

/* The live release and the one before it keep their index, which makes a rollback instant. */
static bool reuse_index(draft *self, catalog *target, int64_t release)
{
    generation index = {0};
    manifest kept = {0};
    error ignored;
    bool fits = release > 0 && manifest_load(&kept, target, release, &ignored) == STATUS_OK &&
                kept.release > 0 && index_alike(&kept, &self->next) &&
                generation_open(&index, target->index_folder, kept.generation, &self->base_index,
                                &ignored) == STATUS_OK;

    if (fits) {
        self->next.generation = kept.generation;
        string_table_add(&self->index_files, slice_of(kept.generation.text));
        for (size_t i = 0; i < index.count; i++)
            string_table_add(&self->index_files, slice_of(index.parts[i].name.text));
    }
    generation_close(&index);
    manifest_free(&kept);
    return fits;
}

static status open_files(draft *self, catalog *target, const workspace *staged,
                         const release_change *change, error *err)
{
    status result = manifest_load(&self->base, target, MANIFEST_LIVE, err);
    error ignored;

    manifest_copy(&self->next, &self->base);
    self->next.restores = 0;
    if (result != STATUS_OK ||
        (result = change->edit(&self->next, change->context, err)) != STATUS_OK)
        return result;
    manifest_keep_changes(&self->next, &self->base);

    /* An index that cannot be opened is simply built again. */
    self->has_base_index = self->base.release > 0 && !change->rebuilds_index &&
                           analyses_alike(&self->base, &self->next) &&
                           generation_open(&self->base_index, target->index_folder,
                                           self->base.generation, NULL, &ignored) == STATUS_OK;
    self->differs =
        !are_alike(&self->base, &self->next) || (self->base.release > 0 && !self->has_base_index);
    if (!self->differs ||
        (!change->rebuilds_index && (reuse_index(self, target, self->base.release) ||
                                     reuse_index(self, target, self->base.release - 1))))
        return STATUS_OK;
    return stored_offers_open(&self->offers, &self->next, target, staged, NULL, err);
}

status draft_build(draft *out, catalog *target, const workspace *staged,
                   const release_change *change, error *err)
{
    folder_lock lock;
    status result = catalog_lock_files(&lock, target, LOCK_SHARED, err);

    *out = (draft){0};
    if (result == STATUS_OK)
        result = open_files(out, target, staged, change, err);
    folder_lock_release(&lock);
    if (result != STATUS_OK || out->offers == NULL)
        return result;

    const index_update update = {
        .offers = out->offers,
        .base = out->has_base_index ? &out->base_index : NULL,
        .base_release = &out->base,
        .folder = staged->folder,
        .progress = change->progress,
    };

    return index_update_run(&out->next.generation, &out->index_files, &update, err);
}

void draft_discard(const draft *self, const workspace *staged)
{
    for (size_t i = 0; i < string_table_count(&self->index_files); i++) {
        char *path = string_format("%s/%.*s", staged->folder,
                                   SLICE_ARGUMENTS(string_table_get(&self->index_files, i)));

        files_remove(path);
        free(path);
    }
}

void draft_free(draft *self)
{
    stored_offers_release(self->offers);
    generation_close(&self->base_index);
    manifest_free(&self->base);
    manifest_free(&self->next);
    string_table_free(&self->index_files);
    *self = (draft){0};
}
