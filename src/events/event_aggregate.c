#include "events/event_aggregate.h"

#include "analytics/aggregate.h"
#include "events/event_record.h"
#include "search/parameter.h"

/* It has none of the catalog's price rules, synonyms or plugins, which are about offers. */
static status open_view(view **out, const event_access *access, error *err)
{
    const view *of_offers = access->within.view;
    const char *language_code = of_offers->release.language;
    const pricing_inputs no_rules = {.catalog_currency = of_offers->release.currency};
    const event_index_terms terms = {
        language_code, access->settings.revision,
        event_settings_oldest(&access->settings, access->within.clock_time)};
    view *made = NEW(view);
    status result;

    *out = made;
    made->holders = 1;
    made->offers = stored_offers_retain(of_offers->offers); /* which own the manifest's text */
    made->release = of_offers->release;
    made->release.schema = event_record_schema;
    made->release.private_fields = NULL;
    if ((result = rule_book_compile(&made->prices, &no_rules, err)) != STATUS_OK ||
        (result = search_settings_compile(&made->settings, NULL, language_code,
                                          &event_record_schema, err)) != STATUS_OK)
        return result;
    return event_index_engine(&made->engine, access->index, &terms, err);
}

/* An event's channel is one of its fields, and no price list. */
static status narrow_to_channel(read_scope *out, const reading *within, json_object *parameters,
                                error *err)
{
    arena *pool = &within->desk->pool;
    const channel *named;
    slice name = {0};
    filter term;
    status result;

    if ((result = parameter_text(&name, parameters, "channel", err)) != STATUS_OK ||
        name.length == 0 ||
        (result = reading_find_channel(&named, within, name, err)) != STATUS_OK ||
        (result = filter_any_of(&term, (field){FIELD_ATTRIBUTE, SLICE("channel")},
                                (slice_list){&named->name, 1}, pool, err)) != STATUS_OK)
        return result;
    out->offers = filter_all_of(&term, 1, pool);
    return STATUS_OK;
}

static status aggregate_events(buffer *out, event_access *access, json_object *parameters,
                               error *err)
{
    read_scope scope = {.has_every_channel = true, .offers = FILTER_EVERYTHING};
    int64_t start = clock_microseconds();
    reading of_events;
    status result = narrow_to_channel(&scope, &access->within, parameters, err);

    if (result != STATUS_OK)
        return result;

    json_object *others = json_object_new_object();

    json_merge_patch(others, parameters);
    json_object_object_del(others, "channel");
    reading_fork(&of_events, &access->within);
    view_release(of_events.view);
    of_events.scope = &scope;
    result = open_view(&of_events.view, access, err);

    /* Later requests gain from the indexing, so it is not held against this one. */
    if (of_events.deadline != 0)
        of_events.deadline += clock_microseconds() - start;
    if (result == STATUS_OK)
        result = aggregate_answer(out, &of_events, others, err);
    reading_end(&of_events);
    json_object_put(others);
    return result;
}

status aggregate_catalog_or_events(buffer *out, event_service *service, const read_request *request,
                                   error *err)
{
    bool is_of_events = false;
    event_access access;
    status result =
        parameter_either(&is_of_events, request->parameters, "from", "catalog", "events", err);

    if (result != STATUS_OK)
        return result;
    if (!is_of_events)
        return aggregate_run(out, event_service_catalogs(service), request, err);

    /* A key's scope is a condition on offers, which an event does not keep enough of to pass. */
    if (!request->is_operator)
        return error_set(err, STATUS_FORBIDDEN, "events are read with an admin key; use one");
    if ((result = event_access_begin(&access, service, request, err)) == STATUS_OK)
        result = aggregate_events(out, &access, request->parameters, err);
    reading_end(&access.within);
    return result;
}
