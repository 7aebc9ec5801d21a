#include "analytics/result_order.h"

#include "analytics/result_cells.h"
#include "text/value_key.h"

typedef struct sorting {
    const aggregate_request *request;
    const aggregate_group *groups;
    slice *keys[SORT_MAX_TERMS]; /* of the cells, by group, unless the term is of a bucket */
} sorting;

/* Cells are compared as they are shown, which is exact for numbers of any length. */
static slice *make_keys(const sorting *self, const result_column *column, size_t count)
{
    arena *pool = &self->request->within->desk->pool;
    slice *keys = ARENA_ZEROED(pool, slice, count);
    buffer cell = {0};
    buffer key = {0};

    for (size_t i = 0; i < count; i++) {
        buffer_clear(&cell);
        buffer_clear(&key);
        result_cell_write(&cell, self->request, column, &self->groups[i]);
        if (value_is_number(buffer_slice(&cell)))
            value_key_write_number(&key, buffer_slice(&cell));
        else /* a time, which its zone's letter would put after its own fractions */
            buffer_append(
                &key, slice_first(buffer_slice(&cell),
                                  cell.length - slice_ends_with(buffer_slice(&cell), SLICE("Z"))));
        keys[i] = arena_copy(pool, buffer_slice(&key));
    }
    buffer_free(&cell);
    buffer_free(&key);
    return keys;
}

static int compare_keys(slice left, slice right, bool descending)
{
    if (left.length == 0 || right.length == 0)
        return COMPARE(left.length == 0, right.length == 0);
    return descending ? slice_compare(right, left) : slice_compare(left, right);
}

static int compare_buckets(const bucket *left, const bucket *right, bool descending)
{
    if (left == NULL || right == NULL)
        return COMPARE(left == NULL, right == NULL);
    if (left->number != right->number)
        return (left->number < right->number) == descending ? 1 : -1;
    return left == right ? 0 : compare_keys(left->key, right->key, descending);
}

static int compare_groups(const void *left_number, const void *right_number, void *context)
{
    const sorting *self = context;
    const aggregate_request *request = self->request;
    uint32_t left = *(const uint32_t *)left_number;
    uint32_t right = *(const uint32_t *)right_number;
    const bucket *const *of_left = self->groups[left].buckets;
    const bucket *const *of_right = self->groups[right].buckets;
    int order = 0;

    for (size_t i = 0; order == 0 && i < request->order_count; i++) {
        size_t level = request->columns[request->order[i].column].of;
        bool descending = request->order[i].descending;

        order = self->keys[i] != NULL
                    ? compare_keys(self->keys[i][left], self->keys[i][right], descending)
                    : compare_buckets(of_left[level], of_right[level], descending);
    }
    for (size_t level = 0; order == 0 && level < request->wanted.grouping_count; level++)
        order = compare_buckets(of_left[level], of_right[level], false);
    return order;
}

const uint32_t *results_order(const aggregated *found, const aggregate_request *request)
{
    uint32_t *order = ARENA_ARRAY(&request->within->desk->pool, uint32_t, found->count);
    sorting self = {request, .groups = found->groups};

    for (size_t i = 0; i < request->order_count; i++) {
        const result_column *column = &request->columns[request->order[i].column];

        if (column->kind != RESULT_BUCKET)
            self.keys[i] = make_keys(&self, column, found->count);
    }
    for (size_t i = 0; i < found->count; i++)
        order[i] = (uint32_t)i;
    qsort_r(order, found->count, sizeof *order, compare_groups, &self);
    return order;
}
