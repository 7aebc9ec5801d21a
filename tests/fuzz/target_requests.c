/* A request as it reaches the router: `METHOD TARGET`, headers, an empty line and the body. That
 * takes in query strings, the words of a search, sorts, facets, aggregations and Algolia's filters.
 * Only routes that read are called, and each answer has to be well-formed and no server error. */
#include "api/formats.h"
#include "api/router.h"
#include "api/routes.h"
#include "base/clock.h"
#include "shop.h"

#include <libxml/parser.h>

typedef struct headers {
    slice lines;
    arena *pool;
} headers;

static backend served;
static char *admin_key;

static void start_serving(void)
{
    static const operation_settings sharing = {.workers = 2, .deadline_ms = 10000};
    static const cache_settings caches = {.memory_mib = SEARCH_LEAST_CACHE_MIB};
    static const server_access access;
    const char *folder = shop_address()->data_folder;
    json_object *key;
    error err;

    fuzz_require_ok(keys_create(&key, folder, &(key_request){.role = KEY_ADMIN}, &err), &err);
    admin_key = string_format("Bearer %s", json_member_string(key, "key"));
    json_object_put(key);
    fuzz_require_ok(backend_open(&served, folder, fuzz_complain, &err), &err);
    served.access = &access;
    served.operation = operation_new(&sharing, folder, fuzz_complain);
    fuzz_require_ok(caching_start(&served, &caches, &err), &err);
    fuzz_require_ok(backend_refresh(&served, &err), &err);
}

/* The value `admin` stands for that key. */
static const char *find_header(void *connection, const char *wanted)
{
    const headers *given = connection;

    for (slice name, value, rest = given->lines; slice_split(&value, &rest, '\n');) {
        if (slice_split(&name, &value, ':') && slice_is_ignoring_case(name, wanted))
            return slice_is(value, " admin") ? admin_key
                                             : arena_copy(given->pool, slice_trim(value)).data;
    }
    return NULL;
}

static bool only_reads(const http_request *request)
{
    static const char *const endings[] = {"/search", "/multi-search", "/suggest",
                                          "/lookup", "/aggregate",    "/pages/draft/preview"};
    slice query = request->target;
    slice path = {0};

    slice_split(&path, &query, '?');
    if (slice_is(request->method, "GET") || http_request_is_for_algolia(request))
        return true;
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (slice_ends_with(path, slice_of(endings[i])))
            return slice_is(request->method, "POST");
    }
    return false;
}

static bool is_compressed(const http_request *request)
{
    return http_request_header(request, "Accept-Encoding").length > 0;
}

static void check_reply(const http_reply *reply)
{
    slice content = http_reply_content(reply);
    slice type = slice_of(reply->content_type);

    if (content.length == 0)
        return;
    if (slice_ends_with(type, SLICE("json")))
        json_object_put(fuzz_json(content));
    if (slice_is(type, XML_TYPE) || slice_is(type, PROBLEM_XML_TYPE)) {
        xmlDoc *document = xmlReadMemory(content.data, (int)content.length, NULL, NULL,
                                         XML_PARSE_NONET | XML_PARSE_NOWARNING);

        ASSERT(document != NULL);
        xmlFreeDoc(document);
    }
}

static void run(slice input, arena *pool)
{
    slice line = fuzz_take_line(&input);
    const char *gap = input.length > 0 ? memmem(input.data, input.length, "\n\n", 2) : NULL;
    headers given = {slice_first(input, gap != NULL ? (size_t)(gap - input.data) : SIZE_MAX), pool};
    request_record noted = {.started = clock_microseconds()};
    http_request request = {.body = fuzz_isolate(slice_after(input, given.lines.length + 2)),
                            .find_header = find_header,
                            .connection = &given,
                            .record = &noted};
    http_reply reply = {0};

    slice_split(&request.method, &line, ' ');
    request.target = line;
    if (memchr(line.data, '\0', line.length) != NULL || !only_reads(&request))
        return;
    if (admin_key == NULL)
        start_serving();
    request_record_name(&noted, http_request_header(&request, "X-Request-Id"));
    router_answer(&reply, &served, &request);
    ASSERT(reply.code != HTTP_INTERNAL_ERROR);
    if (!is_compressed(&request))
        check_reply(&reply);
    http_reply_return_lent(&reply);
    buffer_free(&reply.headers);
    buffer_free(&reply.body);
}

const fuzz_target fuzz_requests = {"requests", .run = run};
