#include "query/filter_identity.h"

static int compare_parts(const void *left, const void *right)
{
    return slice_compare(*(const slice *)left, *(const slice *)right);
}

void identity_add_set(buffer *out, slice *parts, size_t count)
{
    memory_sort(parts, count, sizeof *parts, compare_parts);
    identity_add_number(out, count);
    for (size_t i = 0; i < count; i++)
        buffer_append(out, parts[i]);
}

slice identity_take(buffer *out, size_t start, arena *pool)
{
    slice taken = arena_copy(pool, slice_after(buffer_slice(out), start));

    out->length = start;
    return taken;
}

static void add_member(buffer *out, const filter *node, size_t number, arena *pool)
{
    if (filter_has_operands(node)) {
        identity_add_filter(out, &node->operands[number], pool);
    } else if (node->kind == FILTER_VALUES) {
        identity_add_text(out, node->keys[number].low);
        identity_add_text(out, node->keys[number].high);
    } else if (node->kind == FILTER_NEAR) {
        buffer_append_bytes(out, node->circle, sizeof *node->circle);
    } else {
        buffer_append_bytes(out, &node->amounts[number], sizeof(amount_range));
    }
}

void identity_add_filter(buffer *out, const filter *node, arena *pool)
{
    buffer_append_byte(out, (char)node->kind);
    if (node->kind == FILTER_PRODUCT) {
        buffer_append_bytes(out, &node->product, sizeof node->product);
        return;
    }
    if (node->kind == FILTER_SHARE) {
        identity_add_number(out, node->count);
        identity_add_number(out, node->share);
        return;
    }
    if (filter_has_field(node))
        identity_add_field(out, node->which);

    slice *members = ARENA_ARRAY(pool, slice, node->count);
    size_t start = out->length;

    for (size_t i = 0; i < node->count; i++) {
        add_member(out, node, i, pool);
        members[i] = identity_take(out, start, pool);
    }
    identity_add_set(out, members, node->count);
}
