#include "search/offer_names.h"

#include "store/catalog.h"

bool offer_name_parse(offer_name *out, slice text)
{
    error unused;

    *out = (offer_name){.id = slice_trim(text)};
    slice_split(&out->source, &out->id, '/');
    out->id = slice_trim(out->id);
    return out->id.length > 0 && name_check("source", out->source, &unused) == STATUS_OK;
}

static int compare_sources(const void *left, const void *right)
{
    return slice_compare(((const offer_name *)left)->source, ((const offer_name *)right)->source);
}

static filter any_of(field_id id, slice_list values, arena *pool)
{
    filter found;
    error unused;
    status result = filter_any_of(&found, field_builtin(id), values, pool, &unused);

    ASSERT(result == STATUS_OK);
    return found;
}

filter offer_names_filter(offer_name *names, size_t count, arena *pool)
{
    filter any = {FILTER_OR, .operands = ARENA_ARRAY(pool, filter, count)};
    slice *ids = ARENA_ARRAY(pool, slice, count);

    memory_sort(names, count, sizeof *names, compare_sources);
    for (size_t start = 0, end = 0; start < count; start = end) {
        for (; end < count && slice_equals(names[end].source, names[start].source); end++)
            ids[end] = names[end].id;

        const filter both[] = {any_of(FIELD_ID, (slice_list){ids + start, end - start}, pool),
                               any_of(FIELD_SOURCE, (slice_list){&names[start].source, 1}, pool)};

        any.operands[any.count++] = filter_all_of(both, COUNT_OF(both), pool);
    }
    return any;
}
