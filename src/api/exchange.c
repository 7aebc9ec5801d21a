#include "api/exchange.h"

#include "search/answer_cache.h"

void http_reply_return_lent(http_reply *reply)
{
    answer_cache_release(reply->lender);
    shared_text_release(reply->shared);
    reply->lender = NULL;
    reply->shared = NULL;
}

void http_reply_add_header(http_reply *reply, const char *name, const char *value)
{
    buffer_append_bytes(&reply->headers, name, strlen(name) + 1);
    for (; *value != '\0'; value++)
        buffer_append_byte(&reply->headers, (char)((unsigned char)*value < ' ' ? ' ' : *value));
    buffer_append_byte(&reply->headers, '\0');
}

status http_reply_json(http_reply *reply, status outcome, json_object *report)
{
    if (outcome == STATUS_OK)
        json_write_tree(&reply->body, report);
    json_object_put(report);
    return outcome;
}
