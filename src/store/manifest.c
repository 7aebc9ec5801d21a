#include "store/manifest.h"

#include "base/clock.h"

const char *manifest_copy_string(manifest *self, const char *string)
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
    out->language = manifest_copy_string(out, original->language);
    out->products_by = manifest_copy_string(out, original->products_by);
    out->private_fields = manifest_copy_string(out, original->private_fields);
    out->schema = field_schema_copy(&original->schema, &out->strings);
    out->cause = manifest_copy_string(out, original->cause);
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

void manifest_set_removed_at(manifest *self, slice source, int64_t position)
{
    put_in(&self->removed, self, (manifest_source){source, .floor = position});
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
        manifest_set_removed_at(self, source, clock_now_in_microseconds());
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
