#include "api/navigation_routes.h"

#include "api/conditional_edit.h"
#include "navigation/categories.h"
#include "navigation/page_search.h"
#include "navigation/pages.h"
#include "search/parameter.h"

status answer_categories(http_reply *reply, const route_call *call, error *err)
{
    status result =
        categories_list(&reply->shared, call->backend->caches.navigation, &call->request, err);

    if (result == STATUS_OK)
        reply->lent = buffer_slice(&reply->shared->text);
    return result;
}

status answer_category(http_reply *reply, const route_call *call, error *err)
{
    return categories_get(&reply->body, call->backend->caches.navigation, &call->request,
                          call->placeholders[1], err);
}

/* What an editor gets may have drafts, so no cache is to keep it. */
static void keep_editors_uncached(const route_call *call)
{
    if (call->request.is_operator && call->request.trace != NULL)
        call->request.trace->is_flawed = true;
}

status answer_pages(http_reply *reply, const route_call *call, error *err)
{
    keep_editors_uncached(call);
    return pages_list(&reply->body, call->backend->caches.navigation, &call->request, err);
}

status answer_page(http_reply *reply, const route_call *call, error *err)
{
    entity_tag tag;
    status result = pages_get(&reply->body, &tag, call->backend->caches.navigation, &call->request,
                              call->placeholders[1], err);

    keep_editors_uncached(call);
    if (result == STATUS_OK && call->request.is_operator)
        http_reply_add_header(reply, "ETag", tag.text);
    return result;
}

status answer_page_preview(http_reply *reply, const route_call *call, error *err)
{
    json_object *given = NULL;
    status result = parameters_check(call->request.parameters, page_parameters, err);

    if (result == STATUS_OK &&
        (result = conditional_edit_read_body(&given, call->http, err)) == STATUS_OK)
        result = pages_preview(&reply->body, call->backend->caches.navigation, &call->request,
                               call->placeholders[1], given, err);
    json_object_put(given);
    return result;
}

static void write_outcome(http_reply *reply, const page_outcome *outcome)
{
    if (outcome->page == NULL) {
        reply->code = HTTP_NO_CONTENT;
        return;
    }
    reply->code = outcome->is_new ? HTTP_CREATED : HTTP_OK;
    http_reply_add_header(reply, "ETag", outcome->tag.text);
    json_write_tree(&reply->body, outcome->page);
}

static status answer_edit(http_reply *reply, const route_call *call, page_edit_kind kind,
                          error *err)
{
    static const search_parameter none[] = {{0}};
    const edit_conditions conditions = conditional_edit_read(call->http);
    page_edit edit = {kind, call->request.catalog, call->placeholders[1],
                      .conditions = &conditions};
    page_outcome outcome = {0};
    status result = parameters_check(call->request.parameters, none, err);

    if (result == STATUS_OK && kind != PAGE_DELETE)
        result = conditional_edit_read_body(&edit.value, call->http, err);
    if (result == STATUS_OK && (result = pages_edit(&outcome, call->backend->caches.navigation,
                                                    &edit, err)) == STATUS_OK) {
        (void)backend_refresh(call->backend, err); /* the server's next one tells of a failure */
        write_outcome(reply, &outcome);
    }
    json_object_put(outcome.page);
    json_object_put(edit.value);
    return conditional_edit_finish(reply, result, outcome.verdict, err);
}

status answer_put_page(http_reply *reply, const route_call *call, error *err)
{
    return answer_edit(reply, call, PAGE_PUT, err);
}

status answer_patch_page(http_reply *reply, const route_call *call, error *err)
{
    return answer_edit(reply, call, PAGE_PATCH, err);
}

status answer_delete_page(http_reply *reply, const route_call *call, error *err)
{
    return answer_edit(reply, call, PAGE_DELETE, err);
}
