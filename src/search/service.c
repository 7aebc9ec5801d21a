#include "search/mirrored_views.h"
#include "search/reading.h"

#include <sodium.h>

struct search_service {
    char *data_folder;
    _Atomic(served_catalog *) catalogs; /* only ever added to, so that it is read without a lock */
    pthread_mutex_t opening;
    price_cache *prices;
    answer_cache *answers;
    desks desks;
};

status search_service_open(search_service **out, const char *data_folder, error *err)
{
    *out = NULL;
    if (sodium_init() < 0)
        return error_set(err, STATUS_SYSTEM, "libsodium could not start");
    *out = NEW(search_service);
    (*out)->data_folder = memory_copy_string(data_folder);
    (*out)->prices = price_cache_new(0);
    search_service_limit_cache(*out, SEARCH_CACHE_MIB);
    pthread_mutex_init(&(*out)->opening, NULL);
    (*out)->desks = DESKS_EMPTY;
    return STATUS_OK;
}

void search_service_limit_cache(search_service *service, size_t mebibytes)
{
    size_t bytes = MAXIMUM(mebibytes, SEARCH_LEAST_CACHE_MIB) * MIB;

    /* A third is left for answers, the rules, the numbering of facets and the requests under way.
     */
    price_cache_limit(service->prices, bytes - bytes / 3);
}

void search_service_keep_answers(search_service *service, size_t most_bytes)
{
    service->answers = answer_cache_new(most_bytes);
}

answer_cache *search_service_answers(const search_service *service)
{
    return service->answers;
}

size_t search_service_price_bytes(const search_service *service)
{
    return price_cache_bytes(service->prices);
}

void search_service_close(search_service *service)
{
    for (served_catalog *served = service->catalogs, *next; served != NULL; served = next) {
        next = served->next;
        served_catalog_close(served);
    }
    desks_free(&service->desks);
    price_cache_free(service->prices);
    answer_cache_free(service->answers);
    pthread_mutex_destroy(&service->opening);
    free(service->data_folder);
    free(service);
}

status search_service_refresh(search_service *service, int64_t now, error *err)
{
    status result = STATUS_OK;

    desks_tidy(&service->desks, now);
    for (served_catalog *served = service->catalogs; served != NULL; served = served->next) {
        error of_catalog;
        status outcome = served_catalog_refresh(served, now, &of_catalog);

        if (outcome == STATUS_OK)
            outcome = served_catalog_take_fold(served, &of_catalog);
        if (outcome != STATUS_OK) {
            result = outcome;
            *err = of_catalog;
        }
    }
    return result;
}

static served_catalog *find_catalog(search_service *service, slice name)
{
    served_catalog *served = service->catalogs;

    while (served != NULL && !slice_is(name, served->store->name))
        served = served->next;
    return served;
}

static status find_or_open(served_catalog **out, search_service *service, slice name,
                           view *mirrored, error *err)
{
    status result = STATUS_OK;

    if ((*out = find_catalog(service, name)) != NULL)
        return STATUS_OK;
    pthread_mutex_lock(&service->opening);
    if ((*out = find_catalog(service, name)) == NULL &&
        (result = served_catalog_open(out, service->data_folder, name, mirrored, err)) ==
            STATUS_OK) {
        (*out)->next = service->catalogs;
        service->catalogs = *out;
    }
    pthread_mutex_unlock(&service->opening);
    return result;
}

status search_service_catalog(served_catalog **out, search_service *service, slice name, error *err)
{
    return find_or_open(out, service, name, NULL, err);
}

status search_service_mirror(search_service *service, slice name, view *latest, error *err)
{
    served_catalog *served;
    status result = find_or_open(&served, service, name, latest, err);

    if (result == STATUS_OK)
        mirrored_views_switch(served, latest);
    return result;
}

uint64_t search_service_stamp(search_service *service, slice catalog_name)
{
    served_catalog *served = find_catalog(service, catalog_name);
    view *live = served != NULL ? served_catalog_live(served) : NULL;
    uint64_t stamp = live != NULL ? view_stamp_of(live) : 0;

    view_release(live);
    return stamp;
}

/* A cluster that lacks some of the view gives answers that must not be kept under its stamp. */
static void trace_cluster(const reading *self)
{
    bool is_there = self->catalog->published_stamp == self->trace->view_stamp;
    int64_t until = self->catalog->published_until;

    self->trace->is_flawed |= !is_there || self->now >= until;
    read_trace_end_by(self->trace, until);
}

static bool outruns_cluster(const reading *self)
{
    int64_t until = self->catalog->published_until;

    return self->view->embedded != NULL && until > 0 && self->now >= until;
}

status reading_begin(reading *out, search_service *service, const read_request *request, error *err)
{
    *out = (reading){service,
                     .sees_private = request->sees_private,
                     .is_anonymous = request->is_anonymous,
                     .is_operator = request->is_operator,
                     .shape = request->shape,
                     .is_degraded = request->is_degraded,
                     .deadline = request->deadline,
                     .trace = request->trace,
                     .shown_requests = request->shown_requests,
                     .scope_hash = request->scope_hash,
                     .shape_hash = request->shape_hash,
                     .scope = request->scope,
                     .clock_time = request->now,
                     .now = request->now};
    err->parameter[0] = '\0';

    status result = search_service_catalog(&out->catalog, service, request->catalog, err);

    if (result == STATUS_OK) {
        out->view = served_catalog_live(out->catalog);
        out->desk = desks_borrow(&service->desks);
        out->outruns_cluster = outruns_cluster(out);
        result = reading_fit_scope(out, err);
    }
    if (result == STATUS_OK && out->trace != NULL) {
        out->trace->view_stamp = view_stamp_of(out->view);
        out->trace->is_flawed |= out->is_degraded;
        if (out->view->prices_until > out->now)
            read_trace_end_by(out->trace, out->view->prices_until);
        if (out->view->cluster != NULL && !out->catalog->is_mirror)
            trace_cluster(out);
    }
    return result;
}

void reading_fork(reading *out, const reading *original)
{
    *out = *original;
    out->view = view_retain(original->view);
    out->desk = desks_borrow(&original->service->desks);
    out->prices = NULL;
}

void reading_end(reading *self)
{
    if (self->prices != NULL && self->trace != NULL)
        read_trace_end_by(self->trace, self->prices->holds_until(self->prices));
    if (self->prices != NULL)
        self->prices->close(self->prices);
    view_release(self->view);
    if (self->desk != NULL)
        desks_return(&self->service->desks, self->desk);
}

void reading_open_prices(reading *self, const channel *sold_on)
{
    self->sold_on = sold_on;
    self->prices = pricing_open(self->service->prices, self->view->prices, sold_on, self->now);
}

status reading_choose_channel(reading *self, slice name, error *err)
{
    const channel *sold_on;
    status result = reading_find_channel(&sold_on, self, name, err);

    if (result == STATUS_OK)
        reading_open_prices(self, sold_on);
    return result;
}
