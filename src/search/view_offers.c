/* Reads a view's offers. */
#include "opensearch/cluster_engine.h"
#include "search/view.h"

#include "model/item_noun.h"

static status refuse_offer(const view *self, slice source, slice id, error *err)
{
    if (manifest_snapshot(&self->release, source) == NULL &&
        !self->engine->functions->has_source(self->engine, source))
        return error_set(err, STATUS_NOT_FOUND, "there is no source \"%.*s\"",
                         SLICE_ARGUMENTS(slice_excerpt(source)));
    return error_set(err, STATUS_NOT_FOUND, "the source %.*s has no offer \"%.*s\"",
                     SLICE_ARGUMENTS(source), SLICE_ARGUMENTS(slice_excerpt(id)));
}

status view_fetch_offer(offer *out, const view *self, slice source, slice id, arena *pool,
                        error *err)
{
    status result = cluster_engine_read(out, NULL, self->engine, source, id, SLICE(""), pool, err);

    return result == STATUS_NOT_FOUND ? refuse_offer(self, source, id, err) : result;
}

/* If the cluster cannot tell, reading the offer then says so. */
static bool may_have_remote_offer(const view *self, slice source, slice id)
{
    arena pool = {0};
    offer unused;
    error ignored;
    status result = view_fetch_offer(&unused, self, source, id, &pool, &ignored);

    arena_free(&pool);
    return result != STATUS_NOT_FOUND;
}

bool view_has_offer(const view *self, slice source, slice id)
{
    stored_place place;

    if (self->offers == NULL)
        return may_have_remote_offer(self, source, id);
    stored_offers_find(&place, self->offers, self->position, source, id);
    return place.exists;
}

source_counts view_sources(const view *self, arena *pool)
{
    return self->engine->functions->sources(self->engine, pool);
}

uint64_t view_count_offers(const view *self, slice source)
{
    arena pool = {0};
    source_counts all = view_sources(self, &pool);
    uint64_t count = 0;

    for (size_t i = 0; i < all.count; i++)
        count += slice_equals(all.items[i].name, source) ? all.items[i].offers : 0;
    arena_free(&pool);
    return count;
}

status view_read_offer(offer *out, const view *self, offer_reader *reader, slice source, slice id,
                       error *err)
{
    stored_place place;

    stored_offers_find(&place, self->offers, self->position, source, id);
    return place.exists ? stored_offers_read(out, reader, self->offers, &place, err)
                        : refuse_offer(self, source, id, err);
}

status view_read_hit(offer *out, const view *self, offer_reader *reader, const engine_hit *hit,
                     error *err)
{
    if (hit->item == NULL)
        return view_read_offer(out, self, reader, hit->source, hit->id, err);
    *out = *hit->item;
    return STATUS_OK;
}

status view_walk(const view *self, slice source, offer_reader *reader, offer_visitor visit,
                 void *context, error *err)
{
    return stored_offers_walk(self->offers, self->position, source, reader, visit, context, err);
}
