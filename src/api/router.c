#include "api/router.h"

#include "api/admission.h"
#include "api/algolia_request.h"
#include "api/cached_call.h"
#include "api/clearance.h"
#include "api/parameters.h"
#include "api/problem.h"
#include "api/replica_routes.h"
#include "api/routes.h"
#include "base/clock.h"

/* A proxy may send `http://host/path` for `/path`. */
static slice without_origin(slice target)
{
    const slice schemes[] = {SLICE("http://"), SLICE("https://")};

    for (size_t i = 0; i < COUNT_OF(schemes); i++) {
        if (!slice_starts_with(target, schemes[i]))
            continue;
        target = slice_after(target, schemes[i].length);
        while (target.length > 0 && target.data[0] != '/' && target.data[0] != '?')
            target = slice_after(target, 1);
        break;
    }
    return target;
}

/* Parts are split before they are decoded, so `%2F` in an id is no separator. A slash at the end
 * makes no difference. */
static bool path_matches(slice *placeholders, const route *candidate, slice path)
{
    slice pattern = slice_of(candidate->path);
    size_t count = 0;

    for (slice expected; slice_split(&expected, &pattern, '/');) {
        slice part;

        if (!slice_split(&part, &path, '/'))
            return false;
        if (slice_starts_with(expected, SLICE("{")) && part.length > 0) {
            ASSERT(count < ROUTE_MAX_PLACEHOLDERS);
            placeholders[count++] = part;
        } else if (!slice_equals(expected, part)) {
            return false;
        }
    }
    while (count < ROUTE_MAX_PLACEHOLDERS)
        placeholders[count++] = (slice){0};
    return path.length == 0;
}

static size_t count_filled(const slice *placeholders)
{
    size_t count = 0;

    while (count < ROUTE_MAX_PLACEHOLDERS && placeholders[count].length > 0)
        count++;
    return count;
}

/* Whether another route has the word that this one took for its last placeholder. */
static bool is_shadowed(const route *found, const slice *placeholders, slice path)
{
    size_t count = count_filled(placeholders);
    slice others[ROUTE_MAX_PLACEHOLDERS];

    if (count == 0 || !slice_ends_with(slice_of(found->path), SLICE("}")))
        return false;
    for (const route *other = routes; other->method != NULL; other++) {
        if (slice_ends_with(slice_of(other->path), placeholders[count - 1]) &&
            path_matches(others, other, path) && count_filled(others) < count)
            return true;
    }
    return false;
}

static const route *find_route(slice *placeholders, slice method, slice path)
{
    if (slice_is(method, "HEAD"))
        method = SLICE("GET");
    for (const route *candidate = routes; candidate->method != NULL; candidate++) {
        if (slice_is(method, candidate->method) && path_matches(placeholders, candidate, path) &&
            !is_shadowed(candidate, placeholders, path))
            return candidate;
    }
    return NULL;
}

/* Only the closest routes count: /jobs/resend is not a case of /jobs/{job}. */
static bool refuse_method(http_reply *reply, slice method, slice path)
{
    slice placeholders[ROUTE_MAX_PLACEHOLDERS];
    size_t fewest = SIZE_MAX;
    buffer allowed = {0};
    error err;

    for (const route *candidate = routes; candidate->method != NULL; candidate++) {
        if (!path_matches(placeholders, candidate, path) || count_filled(placeholders) > fewest)
            continue;
        if (count_filled(placeholders) < fewest)
            buffer_clear(&allowed);
        fewest = count_filled(placeholders);
        buffer_printf(&allowed, "%s%s%s", allowed.length > 0 ? ", " : "", candidate->method,
                      strcmp(candidate->method, "GET") == 0 ? ", HEAD" : "");
    }
    if (allowed.length == 0)
        return false;
    error_write(&err, "this path does not take %.*s; use %s",
                SLICE_ARGUMENTS(slice_excerpt(method)), buffer_string(&allowed));
    problem_write(reply, HTTP_METHOD_NOT_ALLOWED, &err);
    http_reply_add_header(reply, "Allow", buffer_string(&allowed));
    buffer_free(&allowed);
    return true;
}

static void refuse_path(http_reply *reply, slice path)
{
    error err;
    bool is_offer = path.length > 0 && memmem(path.data, path.length, "/offers/", 8) != NULL;

    error_write(&err, "there is no route %.*s; %s", SLICE_ARGUMENTS(slice_excerpt(path)),
                is_offer ? "an offer is at /v1/catalogs/{catalog}/offers/{source}/{id}, with any "
                           "slash in the id written as %2F"
                         : "search is at /v1/catalogs/main/search, and GET /v1 lists every route");
    problem_write(reply, HTTP_NOT_FOUND, &err);
}

typedef struct dispatch {
    const route *found;
    route_call call;
    http_reply *reply;
    shaping shaped;
    cached_call cached;
    status outcome;
    bool is_put_off; /* by its lane or by a cluster, for a second */
    error *err;
} dispatch;

static void answer_slowly(void *context)
{
    dispatch *job = context;

    job->outcome = job->found->answer(job->reply, &job->call, job->err);
}

/* These give HTTP_OK if the route wrote the reply, and otherwise the problem's code. */
static unsigned run_route(dispatch *job)
{
    const backend *from = job->call.backend;
    error ignored;

    if (cached_call_claim(&job->cached, job->reply))
        return HTTP_OK;
    if (!job->found->is_slow) {
        job->outcome = job->found->answer(job->reply, &job->call, job->err);
    } else if (slow_lane_run(from->slow_calls, answer_slowly, job)) {
        (void)backend_refresh(from, &ignored); /* the server's own next one tells of a failure */
    } else {
        error_write(job->err, "the server is busy with other slow calls; try again shortly");
        return HTTP_UNAVAILABLE;
    }
    return job->outcome == STATUS_OK ? HTTP_OK : problem_code_of(job->outcome);
}

static unsigned answer(dispatch *job)
{
    if (cached_call_find(&job->cached, job->reply, job->found, &job->call))
        return HTTP_OK;

    admission turn;
    unsigned code = admission_begin(&turn, job->found, &job->call, job->err);

    job->is_put_off = code == HTTP_TOO_MANY_REQUESTS;
    if (code == HTTP_OK) {
        code = run_route(job);
        job->is_put_off = job->outcome == STATUS_OVERLOADED;
        admission_end(&turn, &job->call, job->outcome, code);
    }
    return code;
}

static unsigned admit_and_answer(dispatch *job, slice query, arena *pool)
{
    route_call *call = &job->call;
    status result;

    for (size_t i = 0; i < ROUTE_MAX_PLACEHOLDERS; i++) {
        slice *part = &call->placeholders[i];

        if (part->length > 0 &&
            (result = parameters_decode_path_part(part, *part, pool, job->err)) != STATUS_OK)
            return problem_code_of(result);
    }
    if (strstr(job->found->path, "{catalog}") != NULL)
        call->request.catalog = call->placeholders[0];
    call->authorization = http_request_header(call->http, "Authorization");
    if (job->found->speaks_algolia &&
        (result = algolia_request_read(call, query, pool, job->err)) != STATUS_OK)
        return problem_code_of(result);
    call->address = (catalog_address){call->backend->data_folder, call->request.catalog.data};

    unsigned code = replica_routes_admit(call, job->found, job->err);

    if (code == HTTP_OK)
        code = clearance_begin(call, job->found, job->err);
    memcpy(call->http->record->key_id, call->key.id, sizeof call->key.id);
    if (code != HTTP_OK)
        return code;
    if (job->found->speaks_algolia)
        return answer(job);
    result =
        parameters_read(&call->request.parameters, job->found->is_file ? SLICE("") : query,
                        job->found->has_own_body ? SLICE("") : call->http->body, pool, job->err);
    if (result == STATUS_OK)
        result = shaping_begin(&job->shaped, job->found, call, job->err);
    return result == STATUS_OK ? answer(job) : problem_code_of(result);
}

body_kind router_body_kind(const backend *from, const http_request *request)
{
    slice placeholders[ROUTE_MAX_PLACEHOLDERS];
    slice query = without_origin(request->target);
    slice path = {0};
    key_grant key;
    error unused;

    slice_split(&path, &query, '?');

    const route *found = find_route(placeholders, request->method, path);

    if (found == NULL || !(found->is_bulk || found->is_upload) ||
        gate_admit(&key, from->gate, found->access, placeholders[0],
                   http_request_header(request, "Authorization"), &unused) != HTTP_OK ||
        key.role < KEY_WRITE)
        return BODY_SMALL;
    return found->is_upload ? BODY_UPLOAD : BODY_BULK;
}

void router_answer(http_reply *reply, const backend *from, const http_request *request)
{
    error err;
    dispatch job = {
        .call = {.backend = from, .http = request, .request.now = clock_now()},
        .reply = reply,
        .err = &err,
    };
    slice query = without_origin(request->target);
    slice path = {0};
    arena pool = {0};

    err.parameter[0] = '\0';
    slice_split(&path, &query, '?');
    reply->code = HTTP_OK;
    reply->content_type = "application/json";
    buffer_clear(&reply->headers);
    buffer_clear(&reply->body);
    if ((job.found = find_route(job.call.placeholders, request->method, path)) == NULL) {
        if (!refuse_method(reply, request->method, path))
            refuse_path(reply, path);
        shaping_end(&job.shaped, reply, request);
        cached_call_finish(&job.cached, reply, NULL, &job.call);
        return;
    }

    request->record->route = job.found;

    unsigned code = admit_and_answer(&job, query, &pool);

    if (code != HTTP_OK)
        problem_write(reply, code, &err);
    shaping_end(&job.shaped, reply, request);
    if (job.is_put_off)
        http_reply_add_header(reply, "Retry-After", "1");
    cached_call_finish(&job.cached, reply, job.found, &job.call);
    clearance_end(reply, &job.call, job.found);
    json_object_put(job.call.request.parameters);
    arena_free(&pool);
    if (code == HTTP_INTERNAL_ERROR) {
        error_prefix(&err, "request %s: %.*s %.*s: ", request->record->id,
                     SLICE_ARGUMENTS(request->method), SLICE_ARGUMENTS(slice_excerpt(path)));
        from->log(err.message);
    }
}
