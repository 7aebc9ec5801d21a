#include "algolia/facet_values.h"

#include "search/parameter.h"
#include "text/value_key.h"

typedef struct keyed_value {
    slice key;
    facet_value *value;
} keyed_value;

status value_listing_read(value_listing *out, json_object *query, const char *limit_name,
                          size_t largest, error *err)
{
    status result = parameter_count(&out->most, query, limit_name, largest, err);

    if (result != STATUS_OK)
        return result;
    return parameter_either(&out->is_alphabetical, query, "sortFacetValuesBy", "count", "alpha",
                            err);
}

/* Returns the path's level, and sets *last to its own name. */
static int split_path(slice *last, slice path)
{
    const slice separator = SLICE(CATEGORY_SEPARATOR);
    int level = 0;

    for (const char *found;
         (found = memmem(path.data, path.length, separator.data, separator.length)) != NULL;
         level++)
        path = slice_after(path, (size_t)(found - path.data) + separator.length);
    *last = path;
    return level;
}

static int compare_keys(const void *left, const void *right)
{
    return slice_compare(((const keyed_value *)left)->key, ((const keyed_value *)right)->key);
}

static keyed_value *sort_by_key(facet_result values, field_type type, desk *at)
{
    keyed_value *sorted = ARENA_ARRAY(&at->pool, keyed_value, values.count);

    for (size_t i = 0; i < values.count; i++) {
        buffer_clear(&at->scratch);
        value_key_write(&at->scratch, type, values.values[i].value);
        sorted[i] =
            (keyed_value){arena_copy(&at->pool, buffer_slice(&at->scratch)), &values.values[i]};
    }
    memory_sort(sorted, values.count, sizeof *sorted, compare_keys);
    return sorted;
}

static facet_result keep_level(facet_result counted, int level, arena *pool)
{
    facet_result kept = {.values = ARENA_ARRAY(pool, facet_value, counted.count)};
    slice unused;

    for (size_t i = 0; i < counted.count; i++) {
        if (split_path(&unused, counted.values[i].value) == level)
            kept.values[kept.count++] = counted.values[i];
    }
    return kept;
}

facet_result facet_values_pick(facet_result counted, const algolia_attribute *of,
                               value_listing listing, desk *at)
{
    facet_result picked =
        of->level != ANY_LEVEL ? keep_level(counted, of->level, &at->pool) : counted;
    size_t count = MINIMUM(picked.count, listing.most);

    if (listing.is_alphabetical) {
        const keyed_value *sorted = sort_by_key(picked, field_type_of(of->which.id), at);

        picked.values = ARENA_ARRAY(&at->pool, facet_value, count);
        for (size_t i = 0; i < count; i++)
            picked.values[i] = *sorted[i].value;
    }
    picked.count = count;
    return picked;
}

static bool is_below(slice key, slice parent)
{
    return key.length > parent.length && slice_starts_with(key, parent) &&
           key.data[parent.length] == VALUE_KEY_LEVEL;
}

/* In the order of keys, a category comes right before those below it. */
void facet_values_align_paths(facet_result *categories, desk *at)
{
    const keyed_value *sorted = sort_by_key(*categories, FIELD_TYPE_CATEGORY, at);
    const keyed_value *latest[CATEGORY_MAX_DEPTH] = {0};

    for (const keyed_value *each = sorted; each < sorted + categories->count; each++) {
        slice name;
        int level = split_path(&name, each->value->value);

        if (level >= CATEGORY_MAX_DEPTH)
            continue;
        latest[level] = each;

        const keyed_value *parent = level > 0 ? latest[level - 1] : NULL;

        if (parent != NULL && is_below(each->key, parent->key) &&
            !slice_starts_with(each->value->value, parent->value->value))
            each->value->value = slice_of(arena_printf(&at->pool, "%.*s" CATEGORY_SEPARATOR "%.*s",
                                                       SLICE_ARGUMENTS(parent->value->value),
                                                       SLICE_ARGUMENTS(name)));
    }
}
