#include "search/text_search.h"

#include "search/query_text.h"

status text_search_run(engine_result *out, reading *within, search_request *request, error *err)
{
    engine *searched = within->view->engine;
    status result = query_text_analyse(&request->query.text, within, request->text, err);

    if (result != STATUS_OK)
        return result;
    return searched->functions->search(out, searched, &request->query, &within->desk->pool, err);
}
