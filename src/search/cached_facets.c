#include "search/cached_facets.h"

#include "query/filter_identity.h"
#include "search/request_key.h"
#include "search/steering.h"

/* Each facet is this head, and then each of its values: a facet_value, and that one's text. */
typedef struct facet_head {
    size_t count;
    amount_range range;
} facet_head;

static void pack(buffer *out, const facet_result *facets, size_t count)
{
    for (const facet_result *facet = facets; facet < facets + count; facet++) {
        buffer_append_bytes(out, &(facet_head){facet->count, facet->range}, sizeof(facet_head));
        for (size_t i = 0; i < facet->count; i++) {
            buffer_append_bytes(out, &facet->values[i], sizeof(facet_value));
            buffer_append(out, facet->values[i].value);
        }
    }
}

static facet_result *unpack(slice packed, size_t count, arena *pool)
{
    facet_result *facets = ARENA_ARRAY(pool, facet_result, count);
    const char *next = arena_copy(pool, packed).data;

    for (facet_result *facet = facets; facet < facets + count; facet++) {
        facet_head head;

        memcpy(&head, next, sizeof head);
        next += sizeof head;
        *facet = (facet_result){ARENA_ARRAY(pool, facet_value, head.count), head.count, head.range};
        for (facet_value *each = facet->values; each < facet->values + head.count; each++) {
            memcpy(each, next, sizeof *each);
            each->value.data = next + sizeof *each;
            next = each->value.data + each->value.length;
        }
    }
    return facets;
}

static status search_and_keep(engine_result *out, reading *within, search_request *request,
                              const cache_query *wanted, error *err)
{
    buffer *packed = &within->desk->scratch;
    status result = steering_run(out, within, request, err);

    if (result != STATUS_OK || within->trace->is_flawed || within->is_inexact)
        return result;
    read_trace_end_by(within->trace, within->prices->holds_until(within->prices));
    buffer_clear(packed);
    pack(packed, out->facets, request->query.facets.count);
    answer_cache_add(search_service_answers(within->service), wanted,
                     (slice_list){(slice[]){buffer_slice(packed)}, 1}, within->trace->holds_until);
    return STATUS_OK;
}

static status search_and_reuse(engine_result *out, reading *within, search_request *request,
                               const cached_bytes *kept, error *err)
{
    const search_request asked = *request;

    request->query.facets.count = 0;

    status result = steering_run(out, within, request, err);

    /* Without a plugin that was skipped, these are other hits than were counted. */
    if (result == STATUS_OK && within->trace->is_flawed) {
        *request = asked;
        return steering_run(out, within, request, err);
    }
    request->query.facets = asked.query.facets;
    out->facets = unpack(kept->bytes, asked.query.facets.count, &within->desk->pool);
    read_trace_end_by(within->trace, kept->until);
    return result;
}

status cached_facets_search(engine_result *out, reading *within, search_request *request,
                            error *err)
{
    answer_cache *cache = search_service_answers(within->service);
    buffer *name = &within->desk->scratch;

    if (cache == NULL || request->query.facets.count == 0 || within->trace == NULL ||
        within->trace->is_flawed)
        return steering_run(out, within, request, err);
    buffer_clear(name);
    request_key_write_facets(name, within, request);

    /* A walk on an earlier view must not displace the live one's. */
    if (within->trace->view_stamp != view_stamp_of(within->view))
        identity_add_number(name, view_stamp_of(within->view));

    cache_query wanted = {CACHED_FACETS, identity_take(name, 0, &within->desk->pool),
                          view_stamp_of(within->view), .now = within->now};
    const cached_bytes *kept = answer_cache_claim(cache, &wanted);
    status result = kept != NULL ? search_and_reuse(out, within, request, kept, err)
                                 : search_and_keep(out, within, request, &wanted, err);

    answer_cache_unclaim(cache, &wanted);
    answer_cache_release(kept);
    return result;
}
