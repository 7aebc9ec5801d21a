#include "search/page_head.h"

#include "search/parameter.h"
#include "search/pins.h"
#include "search/plugin_hooks.h"
#include "search/text_search.h"

/* Inside the head, the window's order follows, so that no later page depends on what a plugin does
 * then. Past it, the engine's position follows. */
typedef struct head_position {
    uint64_t fingerprint;
    uint64_t next; /* the number of the next hit inside the head, or zero past it */
} head_position;

typedef struct pager {
    reading *within;
    search_request *request;
    const head_plan *plan;
    pinning pinned;
    size_t start; /* the number of the page's first hit, unless there is `after` */
    size_t limit;
    slice after;
    slice order; /* a byte for each hit of the window; empty until it is known */
} pager;

static status read_position(pager *self, slice position, error *err)
{
    head_position head = {0};

    if (position.length == 0)
        return STATUS_OK;
    memcpy(&head, position.data, MINIMUM(position.length, sizeof head));
    if (position.length < sizeof head || head.fingerprint != self->plan->fingerprint) {
        error_write(err, "a plugin now rewrites this search in another way; start again without "
                         "the cursor");
        error_blame(err, "cursor");
        return STATUS_EXPIRED;
    }
    if (head.next > SEARCH_MOST_OFFSET) /* which is deeper than any head */
        return parameter_error(err, "cursor", "the cursor is damaged; start again without it");
    self->start = head.next;
    *(head.next > 0 ? &self->order : &self->after) = slice_after(position, sizeof head);
    return STATUS_OK;
}

static slice make_position(const pager *self, size_t next, slice rest)
{
    const head_position head = {self->plan->fingerprint, next};

    if (next == 0 && rest.length == 0)
        return rest;

    char *bytes = ARENA_ARRAY(&self->within->desk->pool, char, sizeof head + rest.length);

    memcpy(bytes, &head, sizeof head);
    if (rest.length > 0)
        memcpy(bytes + sizeof head, rest.data, rest.length);
    return (slice){bytes, sizeof head + rest.length};
}

/* The hits that are not pinned. Where there are pins, *out already has its total and facets. */
static status fetch(engine_result *out, pager *self, size_t offset, size_t limit, error *err)
{
    engine_query *query = &self->request->query;

    query->offset = offset;
    query->limit = limit;
    query->after = self->after;
    if (self->pinned.has_counted)
        return pins_fetch_others(out, &self->pinned, self->within, query, err);
    return text_search_run(out, self->within, self->request, err);
}

static bool is_order_of(slice order, size_t count)
{
    for (size_t i = 0; i < order.length; i++) {
        if ((uint8_t)order.data[i] >= count)
            return false;
    }
    return order.length == count;
}

static void reorder(engine_result *found, pager *self)
{
    size_t count = MINIMUM(found->hit_count, self->plan->window);
    arena *pool = &self->within->desk->pool;
    engine_hit *before = ARENA_ARRAY(pool, engine_hit, count);

    memcpy(before, found->hits, count * sizeof *before);
    if (!is_order_of(self->order, count)) {
        uint8_t *order = ARENA_ARRAY(pool, uint8_t, count);

        plugins_rerank(order, self->within, self->request, before, count);
        self->order = (slice){(const char *)order, count};
    }
    for (size_t i = 0; i < count; i++)
        found->hits[i] = before[(uint8_t)self->order.data[i]];
}

/* Pins close up where the other hits run out. */
static void lay_out_page(engine_result *found, pager *self, size_t end)
{
    const pinning *pinned = &self->pinned;
    size_t count = MINIMUM(end, found->hit_count + pinned->count);
    size_t skipped = MINIMUM(self->start, count);
    engine_hit *hits = ARENA_ARRAY(&self->within->desk->pool, engine_hit, count);
    bool *is_pinned = ARENA_ARRAY(&self->within->desk->pool, bool, count);

    for (size_t i = 0, pins_used = 0; i < count; i++) {
        is_pinned[i] = pins_used < pinned->count &&
                       (pinned->items[pins_used].place <= i || i - pins_used == found->hit_count);
        hits[i] = is_pinned[i] ? pinned->items[pins_used++].hit : found->hits[i - pins_used];
    }
    found->hits = hits + skipped;
    found->hit_count = count - skipped;
    self->request->notes.is_pinned = is_pinned + skipped;
}

static status turn_page(engine_result *out, pager *self, error *err)
{
    size_t pins = self->pinned.count;
    size_t last_place = pins > 0 ? self->pinned.items[pins - 1].place + 1 : 0;
    size_t others = MAXIMUM(self->plan->window, last_place); /* that are in the head */
    size_t end = self->start + self->limit;
    status result;

    if (self->after.length > 0 || self->start >= others + pins || self->limit == 0) {
        result = fetch(out, self, self->start - MINIMUM(self->start, pins), self->limit, err);
        if (result == STATUS_OK)
            out->position = make_position(self, 0, out->position);
        return result;
    }

    bool leaves_head = end >= others + pins;
    size_t needed = leaves_head ? end - pins : MAXIMUM(self->plan->window, MINIMUM(end, others));

    if ((result = fetch(out, self, 0, needed, err)) != STATUS_OK)
        return result;
    if (self->plan->window > 0 && out->hit_count > 1)
        reorder(out, self);
    lay_out_page(out, self, end);
    if (leaves_head)
        out->position = make_position(self, 0, out->position);
    else
        out->position = end < out->total ? make_position(self, end, self->order) : (slice){0};
    return STATUS_OK;
}

status page_head_search(engine_result *out, reading *within, search_request *request,
                        const head_plan *plan, error *err)
{
    engine_query *query = &request->query;
    pager self = {within, request, plan, .start = query->offset, .limit = query->limit};
    status result = read_position(&self, query->after, err);

    query->after = (slice){0};
    query->offset = 0;
    if (result == STATUS_OK && plan->pins.count > 0)
        result = pins_search(&self.pinned, out, within, request, plan->pins, err);
    return result == STATUS_OK ? turn_page(out, &self, err) : result;
}
