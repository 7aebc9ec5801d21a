#include "opensearch/bulk_batch.h"

#include "base/json_writer.h"
#include "opensearch/refusal.h"

#define BEFORE_ID "{\"index\":{\"_id\":"
#define AFTER_ID ",\"version\":"

void bulk_batch_add(bulk_batch *self, slice id, int64_t version, slice document)
{
    buffer *lines = &self->lines;

    buffer_append(lines, SLICE(BEFORE_ID));
    json_write_string(lines, id);
    buffer_append(lines, SLICE(AFTER_ID));
    buffer_append_integer(lines, version);
    buffer_append(lines, SLICE(",\"version_type\":\"external_gte\"}}\n"));
    buffer_append(lines, document);
    buffer_append_byte(lines, '\n');
    VECTOR_PUSH(&self->ends, lines->length);
}

void bulk_batch_free(bulk_batch *self)
{
    buffer_free(&self->lines);
    free(self->ends.items);
    *self = (bulk_batch){0};
}

slice bulk_part_lines(bulk_part part)
{
    const size_t *ends = part.batch->ends.items;
    size_t start = part.first > 0 ? ends[part.first - 1] : 0;

    return (slice){part.batch->lines.data + start, ends[part.first + part.count - 1] - start};
}

bulk_part bulk_batch_part(const bulk_batch *self, size_t first, size_t most_bytes)
{
    size_t count = 1;

    while (first + count < self->ends.count &&
           bulk_part_lines((bulk_part){self, first, count + 1}).length <= most_bytes)
        count++;
    return (bulk_part){self, first, count};
}

void bulk_part_blame(bulk_part part, error *err)
{
    slice rest = slice_after(bulk_part_lines(part), strlen(BEFORE_ID));
    const char *end = memmem(rest.data, rest.length, AFTER_ID, strlen(AFTER_ID));

    error_prefix(err, "document %.*s: ", (int)(end - rest.data), rest.data);
}

/* Nearly every answer is one of these for each document, which is not worth a tree. */
static size_t count_successes(slice answer)
{
    const slice success = SLICE("{\"index\":{\"status\":20");
    size_t count = 0;

    for (const char *found;
         (found = memmem(answer.data, answer.length, success.data, success.length)) != NULL;
         count++)
        answer = slice_after(answer, (size_t)(found - answer.data) + success.length);
    return count;
}

static void explain(bulk_part one, json_object *item, error *err)
{
    buffer reason = {0};

    cluster_write_reason(&reason, json_member(item, "error"));
    error_write(err, "the cluster answered %d: %s", (int)json_member_integer(item, "status"),
                buffer_string(&reason));
    bulk_part_blame(one, err);
    buffer_free(&reason);
}

static status settle_items(bulk_counts *counts, bulk_batch *again, bulk_part part,
                           json_object *items, error *err)
{
    status result = STATUS_OK;

    for (size_t i = 0; i < part.count; i++) {
        json_object *item = json_member(json_object_array_get_idx(items, i), "index");
        int code = (int)json_member_integer(item, "status");
        bulk_part one = {part.batch, part.first + i, 1};

        if (code / 100 == 2) {
            counts->written++;
        } else if (code == CODE_CONFLICT) {
            counts->superseded++;
        } else if (refusal_status(code) == STATUS_UNAVAILABLE) {
            buffer_append(&again->lines, bulk_part_lines(one));
            VECTOR_PUSH(&again->ends, again->lines.length);
            counts->retried++;
            if (result == STATUS_OK)
                explain(one, item, err);
            result = STATUS_UNAVAILABLE;
        } else {
            explain(one, item, err);
            return code == CODE_NOT_FOUND ? STATUS_NOT_FOUND : STATUS_SYSTEM;
        }
    }
    return result;
}

status bulk_part_settle(bulk_counts *counts, bulk_batch *again, bulk_part part, slice answer,
                        error *err)
{
    json_object *parsed = NULL;

    if (count_successes(answer) == part.count) {
        counts->written += part.count;
        return STATUS_OK;
    }

    status result = json_parse(&parsed, answer, err);
    json_object *items = json_member(parsed, "items");

    if (result == STATUS_OK && json_object_is_type(items, json_type_array) &&
        json_length(items) == part.count)
        result = settle_items(counts, again, part, items, err);
    else
        result = error_set(err, STATUS_SYSTEM,
                           "the cluster's answer does not account for the %zu documents sent; "
                           "check what stands between Aisle and its nodes",
                           part.count);
    json_object_put(parsed);
    return result;
}
