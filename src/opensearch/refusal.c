#include "opensearch/refusal.h"

#include <inttypes.h>

enum { LONGEST_REASON = 400 };

status refusal_status(int code)
{
    switch (code) {
    case CODE_NOT_FOUND:
        return STATUS_NOT_FOUND;
    case CODE_CONFLICT:
        return STATUS_CONFLICT;
    case CODE_TOO_LARGE:
        return STATUS_TOO_LARGE;
    case CODE_REQUEST_TIMEOUT:
    case CODE_TOO_MANY_REQUESTS:
        return STATUS_UNAVAILABLE;
    default:
        return code / 100 == 5 ? STATUS_UNAVAILABLE : STATUS_SYSTEM;
    }
}

/* On one line, and cut between characters. */
static void write_words(buffer *out, slice text)
{
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.data[i];

        if (i >= LONGEST_REASON && (byte & 0xC0) != 0x80) {
            buffer_append(out, SLICE("..."));
            return;
        }
        buffer_append_byte(out, (char)(byte < ' ' ? ' ' : byte));
    }
}

static void write_failure(buffer *out, json_object *failure)
{
    write_words(out, json_slice(json_member(failure, "type")));
    if (json_member(failure, "reason") != NULL) {
        buffer_append(out, SLICE(": "));
        write_words(out, json_slice(json_member(failure, "reason")));
    }
}

void cluster_write_reason(buffer *out, json_object *failure)
{
    json_object *roots = json_member(failure, "root_cause");
    json_object *cause = failure;

    if (!json_object_is_type(failure, json_type_object)) {
        write_words(out, json_slice(failure));
        return;
    }
    while (json_member(cause, "caused_by") != NULL)
        cause = json_member(cause, "caused_by");
    if (cause == failure && listed_count(roots) > 0)
        cause = listed_item(roots, 0);
    write_failure(out, failure);
    if (!slice_equals(json_slice(json_member(cause, "reason")),
                      json_slice(json_member(failure, "reason")))) {
        buffer_append(out, SLICE(", from "));
        write_failure(out, cause);
    }
}

static const char *advice_for(int code)
{
    if (code == CODE_UNAUTHORIZED)
        return "; check the username and password, or the api_key, in catalog.engine";
    if (code == CODE_FORBIDDEN)
        return "; check that this user may manage, write and read the catalog's indexes";
    return code / 100 == 3 ? "; list the URL that it redirects to in catalog.engine" : "";
}

status refusal_explain(const cluster_answer *answer, error *err)
{
    json_object *parsed = NULL;
    buffer reason = {0};

    /* A proxy's page is not JSON, and then the code is all that there is. */
    (void)json_parse(&parsed, buffer_slice(&answer->body), err);

    json_object *failure = json_member(parsed, "error");
    bool exists =
        slice_is(json_slice(json_member(failure, "type")), "resource_already_exists_exception");

    cluster_write_reason(&reason, failure);
    error_write(err, "answered %d%s%.*s%s", answer->code, reason.length > 0 ? ": " : "",
                SLICE_ARGUMENTS(buffer_slice(&reason)), advice_for(answer->code));
    buffer_free(&reason);
    json_object_put(parsed);
    return exists ? STATUS_CONFLICT : refusal_status(answer->code);
}

status cluster_check_whole(json_object *answer, error *err)
{
    json_object *shards = json_member(answer, "_shards");
    json_object *failures = json_member(shards, "failures");
    int64_t failed = json_member_integer(shards, "failed");
    buffer reason = {0};

    if (json_object_get_boolean(json_member(answer, "timed_out")))
        return error_set(err, STATUS_UNAVAILABLE, "the cluster ran out of time; try again");
    if (failed == 0)
        return STATUS_OK;
    if (listed_count(failures) > 0) {
        buffer_append(&reason, SLICE(": "));
        cluster_write_reason(&reason, json_member(listed_item(failures, 0), "reason"));
    }
    error_write(err, "%" PRId64 " of %" PRId64 " shards failed in the cluster%s", failed,
                json_member_integer(shards, "total"), buffer_string(&reason));
    buffer_free(&reason);
    return STATUS_UNAVAILABLE;
}
