#include "publishing/index_list.h"

#include "store/catalog_identity.h"

enum { MOST_NUMBER_DIGITS = 12 };

static int64_t number_in(slice name, slice alias)
{
    int64_t number;

    if (!slice_starts_with(name, alias) ||
        !slice_starts_with(slice_after(name, alias.length), SLICE(".")))
        return 0;

    slice digits = slice_after(name, alias.length + 1);

    return digits.length <= MOST_NUMBER_DIGITS && slice_to_integer(&number, digits)
               ? MAXIMUM(number, 0)
               : 0;
}

static listed_index read_index(const char *name, json_object *described, const char *alias,
                               const char *owner)
{
    json_object *meta = json_member(json_member(described, "mappings"), "_meta");
    json_object *settings = json_member(json_member(described, "settings"), "index");
    char *loading = string_format("%s" INDEX_LOADING, name);
    listed_index read = {.name = name,
                         .number = number_in(slice_of(name), slice_of(alias)),
                         .aliases = json_member(described, "aliases")};
    error ignored;

    read.is_ours = read.number > 0 && slice_is(json_slice(json_member(meta, "owner")), owner);
    read.is_live = json_member(read.aliases, alias) != NULL;
    read.is_loading = !read.is_live && json_member(read.aliases, loading) != NULL;
    slice_to_integer(&read.shards, json_slice(json_member(settings, "number_of_shards")));
    if (read.is_ours)
        (void)layout_read(&read.layout, meta, &ignored);
    free(loading);
    return read;
}

static int compare_indexes(const void *left, const void *right)
{
    return COMPARE(((const listed_index *)right)->number, ((const listed_index *)left)->number);
}

static status read_answer(index_list *out, const char *alias, const catalog *target, error *err)
{
    char owner[INDEX_OWNER_SIZE];

    if (!json_object_is_type(out->answer, json_type_object))
        return error_set(err, STATUS_SYSTEM,
                         "the cluster gave no list of indexes; check catalog.engine.urls");
    if (json_member(out->answer, alias) != NULL)
        return error_set(err, STATUS_CONFLICT,
                         "the cluster has an index named %s, which is the name of this catalog's "
                         "alias; delete it, or set another catalog.engine.prefix",
                         alias);
    catalog_index_owner(owner, target);
    out->items = NEW_ARRAY(listed_index, (size_t)json_object_object_length(out->answer));
    json_object_object_foreach (out->answer, name, described)
        out->items[out->count++] = read_index(name, described, alias, owner);
    memory_sort(out->items, out->count, sizeof *out->items, compare_indexes);
    for (size_t i = 0; i < out->count; i++) {
        if (out->items[i].is_live && (out->live == NULL || !out->items[i].is_ours))
            out->live = &out->items[i];
    }
    return STATUS_OK;
}

status index_list_read(index_list *out, cluster *destination, const catalog *target,
                       const cluster_request *how, error *err)
{
    const char *alias = cluster_settings_of(destination)->alias;
    char *path = string_format("/%s,%s.*?ignore_unavailable=true&allow_no_indices=true&filter_path="
                               "**.aliases,**.mappings._meta,**.settings.index.number_of_shards",
                               alias, alias);
    cluster_request request = *how;

    *out = (index_list){0};
    request.path = path;

    status result = cluster_call(&out->answer, destination, &request, err);

    free(path);
    return result == STATUS_OK ? read_answer(out, alias, target, err) : result;
}

void index_list_free(index_list *self)
{
    for (size_t i = 0; i < self->count; i++)
        layout_release(self->items[i].layout);
    free(self->items);
    json_object_put(self->answer);
    *self = (index_list){0};
}

status index_list_check_owner(const index_list *self, error *err)
{
    if (self->live == NULL || self->live->is_ours)
        return STATUS_OK;
    return error_set(err, STATUS_CONFLICT,
                     "the catalog's alias is on the index %s, which this data folder did not make; "
                     "set another catalog.engine.prefix, or replace it with `aisle publish "
                     "--take-over`",
                     self->live->name);
}
