/* The routes of categories and pages. */
#ifndef AISLE_API_NAVIGATION_ROUTES_H
#define AISLE_API_NAVIGATION_ROUTES_H

#include "api/routes.h"

status answer_categories(http_reply *reply, const route_call *call, error *err);
status answer_category(http_reply *reply, const route_call *call, error *err);
status answer_pages(http_reply *reply, const route_call *call, error *err);
status answer_page(http_reply *reply, const route_call *call, error *err);
status answer_page_preview(http_reply *reply, const route_call *call, error *err);
status answer_put_page(http_reply *reply, const route_call *call, error *err);
status answer_patch_page(http_reply *reply, const route_call *call, error *err);
status answer_delete_page(http_reply *reply, const route_call *call, error *err);

#endif
