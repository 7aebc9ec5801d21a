#include "analytics/empty_buckets.h"

#include "base/string_table.h"

/* All the buckets of a range or a calendar, in order. */
typedef VECTOR(bucket) axis;

typedef struct filling {
    const aggregate_request *request;
    axis axes[MOST_GROUPINGS];
    string_table present; /* groups, as `identify` writes them */
    VECTOR(aggregate_group) groups;
} filling;

static bool is_filled(const aggregate_request *request, size_t level)
{
    return request->fills && request->wanted.groupings[level].kind != GROUP_BY_VALUE;
}

static status too_many(error *err)
{
    return error_set(err, STATUS_TOO_LARGE, "there are too many buckets");
}

/* From the request's bounds or the first and last that have something. A range's are its edges. */
static status make_axis(axis *out, const aggregated *found, const aggregate_request *request,
                        size_t level, error *err)
{
    const grouping *wanted = &request->wanted.groupings[level];
    bool is_range = wanted->kind == GROUP_BY_RANGE;
    int64_t first = is_range ? 1 : INT64_MAX;
    int64_t last = is_range ? (int64_t)wanted->edge_count - 1 : INT64_MIN;
    int64_t unused;

    for (size_t i = 0; i < found->count; i++) {
        const bucket *each = found->groups[i].buckets[level];

        first = each != NULL ? MINIMUM(first, each->number) : first;
        last = each != NULL ? MAXIMUM(last, each->number) : last;
    }
    if (level == request->bounded && request->span.since != NO_BOUND)
        first = calendar_find(&unused, wanted->stretches, request->span.since);
    if (level == request->bounded && request->span.until != NO_BOUND)
        last = calendar_find(&unused, wanted->stretches, request->span.until - 1);
    for (int64_t at = first; at <= last;
         at = is_range ? at + 1 : calendar_next(wanted->stretches, at)) {
        if (out->count == request->wanted.most_groups)
            return too_many(err);
        VECTOR_PUSH(out, (bucket){.number = at});
    }
    return STATUS_OK;
}

status empty_buckets_check(const aggregate_request *request, error *err)
{
    axis whole = {0};
    status result = STATUS_OK;

    if (request->bounded < request->wanted.grouping_count && request->fills)
        result = make_axis(&whole, &(aggregated){0}, request, request->bounded, err);
    free(whole.items);
    return result;
}

/* Whether the group is new to the table. The engine gives each value one bucket, at one address. */
static bool note_group(string_table *seen, const aggregate_group *group,
                       const aggregate_request *request)
{
    int64_t identity[MOST_GROUPINGS] = {0};
    size_t before = string_table_count(seen);

    for (size_t level = 0; level < request->wanted.grouping_count; level++) {
        const bucket *each = group->buckets[level];

        if (each == NULL)
            identity[level] = INT64_MIN;
        else
            identity[level] = is_filled(request, level) ? each->number : (intptr_t)each;
    }
    return string_table_add(seen, (slice){(const char *)identity, sizeof identity}) == before;
}

/* Varies the filled buckets of `empty`, from that grouping on. */
static status fill_from(filling *self, aggregate_group *empty, size_t level, error *err)
{
    const aggregate_request *request = self->request;
    status result = STATUS_OK;

    if (level == request->wanted.grouping_count) {
        if (note_group(&self->present, empty, request))
            VECTOR_PUSH(&self->groups, *empty);
        return self->groups.count > request->wanted.most_groups ? too_many(err) : STATUS_OK;
    }
    if (!is_filled(request, level))
        return fill_from(self, empty, level + 1, err);
    for (size_t i = 0; result == STATUS_OK && i < self->axes[level].count; i++) {
        empty->buckets[level] = &self->axes[level].items[i];
        result = fill_from(self, empty, level + 1, err);
    }
    return result;
}

static bool has_named_values(const aggregate_request *request)
{
    for (size_t level = 0; level < request->named_groupings; level++) {
        if (!is_filled(request, level))
            return true;
    }
    return false;
}

static status fill_combinations(filling *self, const aggregated *found, error *err)
{
    static const number_summary no_numbers[MOST_SUMMED_FIELDS];
    static const uint64_t no_values[MOST_COUNTED_FIELDS];
    const aggregate_request *request = self->request;
    aggregate_group empty = {.summaries = no_numbers, .distinct = no_values};
    string_table combinations = {0};
    status result = STATUS_OK;

    if (found->count == 0 && !has_named_values(request))
        return fill_from(self, &empty, 0, err);
    for (size_t i = 0; result == STATUS_OK && i < found->count; i++) {
        for (size_t level = 0; level < request->wanted.grouping_count; level++)
            empty.buckets[level] =
                is_filled(request, level) ? NULL : found->groups[i].buckets[level];
        if (note_group(&combinations, &empty, request))
            result = fill_from(self, &empty, 0, err);
    }
    string_table_free(&combinations);
    return result;
}

static void *move_to_arena(arena *pool, void *items, size_t count, size_t size)
{
    void *moved = arena_allocate(pool, count, size);

    if (count > 0)
        memcpy(moved, items, count * size);
    free(items);
    return moved;
}

status empty_buckets_fill(aggregated *found, const aggregate_request *request, error *err)
{
    arena *pool = &request->within->desk->pool;
    filling self = {.request = request};
    bool has_axis = false;
    status result = STATUS_OK;

    for (size_t level = 0; result == STATUS_OK && level < request->wanted.grouping_count; level++) {
        axis *made = &self.axes[level];

        if (!is_filled(request, level))
            continue;
        has_axis = true;
        result = make_axis(made, found, request, level, err);
        made->items = move_to_arena(pool, made->items, made->count, sizeof(bucket));
    }
    if (result != STATUS_OK || (!has_axis && found->count > 0))
        return result;
    for (size_t i = 0; i < found->count; i++) {
        note_group(&self.present, &found->groups[i], request);
        VECTOR_PUSH(&self.groups, found->groups[i]);
    }
    result = fill_combinations(&self, found, err);
    found->groups =
        move_to_arena(pool, self.groups.items, self.groups.count, sizeof(aggregate_group));
    found->count = self.groups.count;
    string_table_free(&self.present);
    return result;
}
