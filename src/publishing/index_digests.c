#include "publishing/digests.h"

#include "base/parallel.h"

enum {
    HALF_BITS = 32,
    PAGE_DOCUMENTS = 10000, /* the most that an index gives by default */
    LISTING_WORKERS = 4,
    SUMS_TIMEOUT_MS = 10 * 60 * 1000,
};

static void write_query(buffer *out, const share_set *shares)
{
    buffer_append_string(out, "{\"track_total_hits\":false,");
    if (shares == NULL)
        return;
    buffer_append_string(out,
                         "\"query\":{\"bool\":{\"filter\":{\"terms\":{\"" DOCUMENT_SHARE "\":[");

    const char *separator = "";

    FOR_EACH_BIT (share, shares->bits, COUNT_OF(shares->bits)) {
        buffer_printf(out, "%s%zu", separator, share);
        separator = ",";
    }
    buffer_append_string(out, "]}}}},");
}

/* Frees the body. */
static status search(json_object **out, const index_link *index, buffer *body, int64_t timeout_ms,
                     error *err)
{
    cluster_request request = {
        .path = "/_search?allow_partial_search_results=false&request_cache=false&filter_path="
                "timed_out,_shards,aggregations,hits.hits.sort,hits.hits.fields",
        .body = buffer_slice(body),
        .timeout_ms = timeout_ms};
    status result = index_call(out, index, request, err);

    buffer_free(body);
    return result;
}

static uint64_t sum_in(json_object *bucket, const char *name)
{
    return (uint64_t)json_object_get_double(json_member(json_member(bucket, name), "value"));
}

status index_digests_sum(share_sum sums[SHARE_COUNT], const index_link *index,
                         const share_set *shares, error *err)
{
    buffer body = {0};
    json_object *answer;

    write_query(&body, shares);
    buffer_printf(&body,
                  "\"size\":0,\"aggs\":{\"shares\":{"
                  "\"terms\":{\"field\":\"" DOCUMENT_SHARE "\",\"size\":%d},\"aggs\":{"
                  "\"high\":{\"sum\":{\"field\":\"" DOCUMENT_DIGEST_HIGH "\"}},"
                  "\"low\":{\"sum\":{\"field\":\"" DOCUMENT_DIGEST_LOW "\"}},"
                  "\"offers\":{\"sum\":{\"field\":\"" DOCUMENT_OFFER_COUNT "\"}}}}}}",
                  SHARE_COUNT);

    status result = search(&answer, index, &body, SUMS_TIMEOUT_MS, err);
    json_object *buckets =
        json_member(json_member(json_member(answer, "aggregations"), "shares"), "buckets");

    for (size_t i = 0; result == STATUS_OK && i < json_length(buckets); i++) {
        json_object *bucket = json_object_array_get_idx(buckets, i);
        uint64_t share = (uint64_t)json_member_integer(bucket, "key");

        if (share < SHARE_COUNT)
            sums[share] =
                (share_sum){sum_in(bucket, "high"), sum_in(bucket, "low"), sum_in(bucket, "offers"),
                            (uint64_t)json_member_integer(bucket, "doc_count")};
    }
    json_object_put(answer);
    return result;
}

typedef struct listing {
    const index_link *index;
    VECTOR(share_set) groups; /* each fills about one page */
    digest_list *lists;       /* for each worker */
} listing;

static json_object *first_of(json_object *values)
{
    return json_length(values) > 0 ? json_object_array_get_idx(values, 0) : NULL;
}

static uint64_t number_in(json_object *hit, const char *name)
{
    return (uint64_t)json_object_get_int64(first_of(json_member(json_member(hit, "fields"), name)));
}

/* *last is the key of the page's last product. */
static status take_page(digest_list *out, product_key *last, json_object *hits,
                        const index_link *index, error *err)
{
    for (size_t i = 0; i < json_length(hits); i++) {
        json_object *hit = json_object_array_get_idx(hits, i);

        if (!product_key_parse(last, json_slice(first_of(json_member(hit, "sort")))))
            return error_set(err, STATUS_CORRUPT,
                             "the index %s has a document that is not Aisle's; "
                             "`aisle publish --full` makes a new one",
                             index->name);
        if (number_in(hit, DOCUMENT_OFFER_COUNT) > 0)
            VECTOR_PUSH(out,
                        (product_digest){*last, number_in(hit, DOCUMENT_DIGEST_HIGH) << HALF_BITS |
                                                    number_in(hit, DOCUMENT_DIGEST_LOW)});
    }
    return STATUS_OK;
}

/* `after` is NULL for the first page. */
static void write_page_request(buffer *out, const share_set *shares, const product_key *after)
{
    write_query(out, shares);
    if (after != NULL) {
        buffer_append_string(out, "\"search_after\":[\"");
        product_key_write(out, *after);
        buffer_append_string(out, "\"],");
    }
    buffer_printf(out,
                  "\"size\":%d,\"sort\":[\"" DOCUMENT_PRODUCT "\"],\"stored_fields\":\"_none_\","
                  "\"docvalue_fields\":[\"" DOCUMENT_DIGEST_HIGH "\",\"" DOCUMENT_DIGEST_LOW
                  "\",\"" DOCUMENT_OFFER_COUNT "\"]}",
                  PAGE_DOCUMENTS);
}

static status list_group(void *context, size_t group, size_t worker, error *err)
{
    listing *job = context;
    product_key last = {0};
    status result = STATUS_OK;

    for (size_t page = 0, count = PAGE_DOCUMENTS; result == STATUS_OK && count == PAGE_DOCUMENTS;
         page++) {
        buffer body = {0};
        json_object *answer;

        write_page_request(&body, &job->groups.items[group], page > 0 ? &last : NULL);
        result = search(&answer, job->index, &body, 0, err);

        json_object *hits = json_member(json_member(answer, "hits"), "hits");

        count = json_length(hits);
        if (result == STATUS_OK)
            result = take_page(&job->lists[worker], &last, hits, job->index, err);
        json_object_put(answer);
    }
    return result;
}

status index_digests_list(digest_list *out, const index_link *index,
                          const share_sum sums[SHARE_COUNT], const share_set *shares, error *err)
{
    listing job = {index, .lists = NEW_ARRAY(digest_list, LISTING_WORKERS)};
    uint64_t in_group = 0;
    status result = STATUS_OK;

    FOR_EACH_BIT (share, shares->bits, COUNT_OF(shares->bits)) {
        if (sums[share].offers == 0)
            continue;
        if (job.groups.count == 0 || in_group + sums[share].documents >= PAGE_DOCUMENTS) {
            VECTOR_PUSH(&job.groups, (share_set){0});
            in_group = 0;
        }
        bitset_add(job.groups.items[job.groups.count - 1].bits, share);
        in_group += sums[share].documents;
    }
    if (job.groups.count > 0)
        result = parallel_for(job.groups.count, MINIMUM(job.groups.count, LISTING_WORKERS),
                              list_group, &job, err);
    digest_lists_join(out, job.lists, LISTING_WORKERS);
    free(job.groups.items);
    return result;
}
