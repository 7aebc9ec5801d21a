/* Whether a caller wants JSON or XML, and the turning of the one into the other. */
#ifndef AISLE_API_FORMATS_H
#define AISLE_API_FORMATS_H

#include "api/exchange.h"

#define JSON_TYPE "application/json"
#define XML_TYPE "application/xml"
#define PROBLEM_JSON_TYPE "application/problem+json"
#define PROBLEM_XML_TYPE "application/problem+xml"

typedef enum answer_format {
    FORMAT_UNDECIDED,
    FORMAT_JSON,
    FORMAT_XML,
    FORMAT_ALGOLIA, /* JSON, with a problem as {"message", "status"} */
} answer_format;

/* By the parameter `format`, which it takes out, or else by `Accept`. */
status format_choose(answer_format *out, json_object *parameters, const http_request *request,
                     error *err);

/* For a request that fails before its parameters are read. */
answer_format format_guess(const http_request *request);

/* Puts an answer or a problem in JSON into the format. Any other reply stays. */
void format_apply(http_reply *reply, answer_format format);

#endif
