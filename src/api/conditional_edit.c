#include "api/conditional_edit.h"

#include "api/problem.h"

edit_conditions conditional_edit_read(const http_request *request)
{
    return (edit_conditions){http_request_header(request, "If-Match"),
                             slice_is(http_request_header(request, "If-None-Match"), "*")};
}

status conditional_edit_read_body(json_object **out, const http_request *request, error *err)
{
    status result = json_parse(out, request->body, err);

    if (result != STATUS_OK)
        error_prefix(err, "the body: ");
    else if (!json_object_is_type(*out, json_type_object))
        return error_set(err, STATUS_INVALID, "the body has to be a JSON object, as GET gives it");
    return result;
}

void conditional_edit_write(http_reply *reply, json_object *value)
{
    http_reply_add_header(reply, "ETag", entity_tag_of(value).text);
    json_write_tree(&reply->body, value);
}

status conditional_edit_finish(http_reply *reply, status outcome, precondition verdict,
                               const error *err)
{
    if (verdict == PRECONDITION_MET)
        return outcome;
    problem_write(reply,
                  verdict == PRECONDITION_MISSING ? HTTP_PRECONDITION_REQUIRED
                                                  : HTTP_PRECONDITION_FAILED,
                  err);
    return STATUS_OK;
}
