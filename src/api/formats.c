#include "api/formats.h"

#include "base/json_writer.h"
#include "base/xml_writer.h"
#include "search/parameter.h"

enum { FULL_WEIGHT = 1000, UNLISTED = -1 };

/* The `q` among a media range's parameters, in thousandths. */
static int weight_of(slice parameters)
{
    for (slice next; slice_split(&next, &parameters, ';');) {
        slice value = slice_after(slice_trim(next), strlen("q="));
        int weight = 0;
        int scale = FULL_WEIGHT;

        if (!slice_is_ignoring_case(slice_first(slice_trim(next), strlen("q=")), "q="))
            continue;
        for (size_t i = 0; i < value.length; i++) {
            bool is_digit = ascii_is_digit(value.data[i]);

            weight += is_digit ? (value.data[i] - '0') * scale : 0;
            scale = is_digit ? scale / 10 : MINIMUM(scale, FULL_WEIGHT / 10);
        }
        return MINIMUM(weight, FULL_WEIGHT);
    }
    return FULL_WEIGHT;
}

/* JSON wins a tie. Browsers rank XML above the rest, but whoever uses one expects JSON too. */
static answer_format format_accepted(const http_request *request)
{
    slice rest = http_request_header(request, "Accept");
    int of_json = UNLISTED;
    int of_xml = 0;
    int of_any = 0;

    for (slice range; slice_split(&range, &rest, ',');) {
        slice type = {0};

        slice_split(&type, &range, ';');
        type = slice_trim(type);
        if (slice_is_ignoring_case(type, "text/html"))
            return FORMAT_JSON;
        if (slice_is_ignoring_case(type, XML_TYPE) || slice_is_ignoring_case(type, "text/xml"))
            of_xml = MAXIMUM(of_xml, weight_of(range));
        else if (slice_is_ignoring_case(type, JSON_TYPE))
            of_json = weight_of(range);
        else if (slice_is(type, "*/*") || slice_is_ignoring_case(type, "application/*"))
            of_any = weight_of(range);
    }
    return of_xml > 0 && (of_json != UNLISTED ? of_xml > of_json : of_xml >= of_any) ? FORMAT_XML
                                                                                     : FORMAT_JSON;
}

status format_choose(answer_format *out, json_object *parameters, const http_request *request,
                     error *err)
{
    *out = format_accepted(request);

    bool is_xml = *out == FORMAT_XML;
    status result = parameter_either(&is_xml, parameters, "format", "json", "xml", err);

    if (result == STATUS_OK)
        *out = is_xml ? FORMAT_XML : FORMAT_JSON;
    json_object_object_del(parameters, "format");
    return result;
}

answer_format format_guess(const http_request *request)
{
    slice query = request->target;
    slice part;

    if (http_request_is_for_algolia(request))
        return FORMAT_ALGOLIA;
    slice_split(&part, &query, '?');
    while (slice_split(&part, &query, '&')) {
        if (slice_is_ignoring_case(part, "format=xml"))
            return FORMAT_XML;
        if (slice_is_ignoring_case(part, "format=json"))
            return FORMAT_JSON;
    }
    return format_accepted(request);
}

static void restate_problem(http_reply *reply)
{
    static const char key_hint[] =
        ". An Algolia client takes that key as its API key, or \"public\" for none";
    json_object *problem;
    error unused;

    if (strcmp(reply->content_type, PROBLEM_JSON_TYPE) != 0 ||
        json_parse(&problem, buffer_slice(&reply->body), &unused) != STATUS_OK)
        return;

    char *message = string_format("%s%s", json_member_string(problem, "detail"),
                                  reply->code == HTTP_UNAUTHORIZED ? key_hint : "");

    buffer_clear(&reply->body);
    json_write_open(&reply->body, '{');
    JSON_WRITE_KEY(&reply->body, "message");
    json_write_string(&reply->body, slice_of(message));
    JSON_WRITE_KEY(&reply->body, "status");
    json_write_integer(&reply->body, reply->code);
    json_write_close(&reply->body, '}');
    reply->content_type = JSON_TYPE;
    free(message);
    json_object_put(problem);
}

void format_apply(http_reply *reply, answer_format format)
{
    if (format == FORMAT_ALGOLIA)
        restate_problem(reply);

    /* What comes from the cache is in its format already. */
    if (format != FORMAT_XML || reply->lender != NULL || http_reply_content(reply).length == 0)
        return;

    bool is_problem = strcmp(reply->content_type, PROBLEM_JSON_TYPE) == 0;
    json_object *tree;
    error err;

    /* Only a stored setting could be nested too deeply to be read back, and then stays JSON. */
    if ((!is_problem && strcmp(reply->content_type, JSON_TYPE) != 0) ||
        json_parse(&tree, http_reply_content(reply), &err) != STATUS_OK)
        return;
    http_reply_return_lent(reply);
    buffer_clear(&reply->body);
    xml_write_document(&reply->body, is_problem ? "problem" : "response",
                       is_problem ? "urn:ietf:rfc:7807" : NULL, tree);
    reply->content_type = is_problem ? PROBLEM_XML_TYPE : XML_TYPE;
    json_object_put(tree);
}
