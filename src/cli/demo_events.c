#include "cli/demo_events.h"

#include "cli/sample_random.h"
#include "events/event_intake.h"
#include "release/popularity.h"

enum { DAYS = 28, LEAST_VISITS = 60, MOST_VISITS = 1000, OFFERS_PER_VISIT = 20 };
enum { HITS_KEPT = 8, HITS_VIEWED = 3, LONGEST_PAUSE = 90 };
enum { CLICK_PERCENT = 55, CLICK_OUT_PERCENT = 30, PURCHASE_PERCENT = 22, REFUND_PERCENT = 6 };

/* The commonest first. The shop has nothing for some of them. */
static const char *const queries[] = {
    "wireless headphones",
    "laptop",
    "running shoes",
    "coffee machine",
    "jacket",
    "oled tv",
    "vouchers",
    "air fryer",
    "smartphone",
    "jeans",
    "tent",
    "lawnmower",
    "backpack",
    "sofa",
    "monitor",
    "kettle",
    "dress",
    "trampoline",
    "yoga mat",
    "soundbar",
    "boots",
    "aquarium",
    "rug",
    "projector",
};

typedef struct visits {
    sample_random dice;
    json_object *answers; /* beside the queries */
    json_object *events;
    arena names;

    const char *visitor; /* this and the next two are of the visit at hand */
    const char *search_id;
    int64_t time;
} visits;

static status search_for(json_object *answers, search_service *service, const char *catalog_name,
                         const char *query, error *err)
{
    const read_request request = {slice_of(catalog_name), json_object_new_object(),
                                  .now = clock_now()};
    json_object *answer;
    buffer text = {0};
    status result;

    json_set_string(request.parameters, "q", query);
    json_set_integer(request.parameters, "limit", HITS_KEPT);
    if ((result = search_run(&text, service, &request, err)) == STATUS_OK &&
        (result = json_parse(&answer, buffer_slice(&text), err)) == STATUS_OK)
        json_object_array_add(answers, answer);
    json_object_put(request.parameters);
    buffer_free(&text);
    return result;
}

static status search_for_all(json_object *answers, const catalog_address *address, error *err)
{
    search_service *service;
    status result = search_service_open(&service, address->data_folder, err);

    if (result != STATUS_OK)
        return result;
    for (size_t i = 0; result == STATUS_OK && i < COUNT_OF(queries); i++)
        result = search_for(answers, service, address->name, queries[i], err);
    search_service_close(service);
    return result;
}

static json_object *add_event(visits *self, event_type type)
{
    const char *id =
        arena_printf(&self->names, SAMPLE_EVENT_PREFIX "%zu", json_length(self->events));
    json_object *made = json_append_object(self->events);

    self->time += type == EVENT_VIEW ? 0 : sample_between(&self->dice, 1, LONGEST_PAUSE);
    json_set_string(made, "id", id);
    json_set_string(made, "type", event_type_name(type));
    json_set_integer(made, "time", self->time);
    json_set_string(made, "visitor", self->visitor);
    if (type == EVENT_SEARCH)
        self->search_id = id;
    else
        json_set_string(made, "search_id", self->search_id);
    return made;
}

static json_object *add_event_on_hit(visits *self, event_type type, json_object *hits, size_t place)
{
    json_object *hit = json_object_array_get_idx(hits, place);
    json_object *made = add_event(self, type);

    json_set_string(made, "source", json_member_string(hit, "source"));
    json_set_string(made, "offer", json_member_string(hit, "id"));
    json_set_integer(made, "position", (int64_t)place + 1);
    return made;
}

/* `sign` is "-" for a refund. */
static void add_purchase(visits *self, json_object *hits, size_t place, const char *sign)
{
    json_object *hit = json_object_array_get_idx(hits, place);
    json_object *made = add_event_on_hit(self, EVENT_PURCHASE, hits, place);

    json_set_integer(made, "quantity", 1);
    json_set_string(made, "amount",
                    arena_printf(&self->names, "%s%s", sign, json_member_string(hit, "price")));
    json_set_string(made, "currency", json_member_string(hit, "currency"));
}

static void add_visit(visits *self)
{
    unsigned which = sample_skewed(&self->dice, COUNT_OF(queries));
    json_object *answer = json_object_array_get_idx(self->answers, which);
    json_object *hits = json_member(answer, "hits");
    json_object *search = add_event(self, EVENT_SEARCH);

    json_set_string(search, "query", queries[which]);
    json_set_integer(search, "results", json_member_integer(answer, "total"));
    if (json_length(hits) == 0)
        return;

    size_t chosen = sample_skewed(&self->dice, json_length(hits));

    for (size_t place = 0; place < json_length(hits); place++) {
        if (place < HITS_VIEWED || place == chosen)
            add_event_on_hit(self, EVENT_VIEW, hits, place);
    }
    if (!sample_chance(&self->dice, CLICK_PERCENT))
        return;
    add_event_on_hit(self, EVENT_CLICK, hits, chosen);
    if (sample_chance(&self->dice, CLICK_OUT_PERCENT)) {
        add_event_on_hit(self, EVENT_CLICK_OUT, hits, chosen);
    } else if (sample_chance(&self->dice, PURCHASE_PERCENT)) {
        add_purchase(self, hits, chosen, "");
        if (sample_chance(&self->dice, REFUND_PERCENT))
            add_purchase(self, hits, chosen, "-");
    }
}

static void add_visits(visits *self, size_t count)
{
    const int64_t latest = clock_now() - SECONDS_PER_HOUR;

    for (size_t i = 0; i < count; i++) {
        self->visitor = arena_printf(&self->names, "v%u", sample_below(&self->dice, count));
        self->time = latest - sample_below(&self->dice, (size_t)DAYS * SECONDS_PER_DAY);
        add_visit(self);
    }
}

status demo_events_install(const catalog_address *address, size_t offers, error *err)
{
    visits made = {.answers = json_object_new_array(), .events = json_object_new_array()};
    json_object *loaded = NULL;
    json_object *scored = NULL;
    status result = search_for_all(made.answers, address, err);

    if (result == STATUS_OK) {
        add_visits(&made, MINIMUM(LEAST_VISITS + offers / OFFERS_PER_VISIT, MOST_VISITS));
        result = events_load(&loaded, address->data_folder, address->name, made.events, err);
    }
    if (result == STATUS_OK)
        result = popularity_update(&scored, address, &(popularity_update_options){0}, err);
    json_object_put(scored);
    json_object_put(loaded);
    json_object_put(made.events);
    json_object_put(made.answers);
    arena_free(&made.names);
    return result;
}
