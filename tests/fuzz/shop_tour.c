#include "shop_tour.h"

#include "analytics/aggregate.h"
#include "api/parameters.h"
#include "navigation/categories.h"
#include "search/export.h"
#include "shop.h"

typedef status (*shop_read)(buffer *out, search_service *service, const read_request *request,
                            error *err);

static status discard(void *destination, slice bytes, error *err)
{
    (void)destination;
    (void)bytes;
    (void)err;
    return STATUS_OK;
}

static status export(buffer *out, search_service *service, const read_request *request, error *err)
{
    (void)out;
    return export_run(service, request, &(export_options){.write = discard}, err);
}

static status search_brands(buffer *out, search_service *service, const read_request *request,
                            error *err)
{
    return search_facet_values(out, service, request, SLICE("brand"), err);
}

static status list_categories(buffer *out, search_service *service, const read_request *request,
                              error *err)
{
    navigator *trees = navigator_new(service, SEARCH_LEAST_CACHE_MIB);
    shared_text *listed;
    status result = categories_list(&listed, trees, request, err);

    (void)out;
    shared_text_release(listed);
    navigator_free(trees);
    return result;
}

static status search_twice(buffer *out, search_service *service, const read_request *request,
                           error *err)
{
    json_object *answer = NULL;
    status result = search_run(out, service, request, err);

    if (result == STATUS_OK && json_parse(&answer, buffer_slice(out), err) == STATUS_OK) {
        json_set_string(request->parameters, "cursor", json_member_string(answer, "next"));
        buffer_clear(out);
        result = search_run(out, service, request, err);
    }
    json_object_put(answer);
    return result;
}

static const struct {
    shop_read read;
    const char *parameters;
} stops[] = {
    {search_twice, "q=red mug steel&limit=2&facets=brand,category,price,tags&variants=color"},
    {search_run, "q=ketle gr&prefix=true&match=any&limit=2&explain=true&highlight=true"},
    {search_run, "q=lamp&group=none&limit=2&channel=de&expand=related&facets=stock"},
    {search_twice, "sort=title:desc,made:asc&limit=2&filter=weight > 1 OR gtin EXISTS"},
    {search_run, "sort=price:asc&channel=jp&limit=2&filter=category = Home AND id != A3"},
    {search_run, "location=berlin&filter=stock > 1&sort=popularity:desc&limit=2&"
                 "facets=availability,source"},
    {search_run, "near=52,13&limit=2&slice=1/2"},
    {search_suggest, "q=red m"},
    {search_brands, "facet_query=n"},
    {search_look_up, "ids=acme/A0,acme/A10,acme/A11,acme/A12,acme/A24,acme/N1,outlet/A1"},
    {search_look_up, "gtins=4006381333931&fields=id"},
    {aggregate_run, "group_by=category:1,made:month&sum=weight&mean=price&distinct=product"},
    {list_categories, ""},
    {export, ""},
};

void shop_tour(bool is_sound)
{
    search_service *service;
    buffer answer = {0};
    arena pool = {0};
    error err = {0};

    fuzz_require_ok(search_service_open(&service, shop_address()->data_folder, &err), &err);
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        json_object *parameters;

        fuzz_require_ok(
            parameters_read(&parameters, slice_of(stops[i].parameters), SLICE(""), &pool, &err),
            &err);

        const read_request request = shop_request(parameters);

        buffer_clear(&answer);

        status result = stops[i].read(&answer, service, &request, &err);

        if (!fuzz_accepts(result, &err) && is_sound)
            fuzz_require_ok(result, &err);
        json_object_put(parameters);
        if (search_service_stamp(service, SLICE("main")) == 0)
            break; /* the catalog was refused as it was opened */
    }
    search_service_close(service);
    buffer_free(&answer);
    arena_free(&pool);
}
