#include "publishing/offer_digest.h"

#include "feed/stored_locations.h"
#include "index/segment_patch.h"
#include "model/offer_bytes.h"

static const generation_part *part_of(const offer_digester *self, located_offer which)
{
    return &view_generation(self->source)->parts[which.part];
}

amount offer_digester_score(offer_digester *self, located_offer which)
{
    if (!view_popularity_has_offers(self->source->popularity))
        return 0;

    const segment *offers = part_of(self, which)->segment;

    buffer_clear(&self->scratch);
    change_key_write(&self->scratch, segment_source(offers, which.number),
                     segment_id(offers, which.number));
    return popularity_scores_find(view_popularity_scores(self->source->popularity),
                                  buffer_slice(&self->scratch));
}

/* What the offer's segment will have for it after the next fold. */
static uint64_t folded_hash(offer_digester *self, slice source, slice id)
{
    const stored_offers *offers = self->source->offers;
    stored_place place;
    offer item;

    stored_offers_find(&place, offers, self->source->position, source, id);
    if (!place.exists)
        return 0;
    if (place.body.length == 0)
        return stored_locations_hash(offers, &place);
    arena_reset(&self->lists);
    if (!offer_unpack(&item, place.body, &self->lists))
        return 0; /* whoever reads it tells of the damage */
    item.source = source;
    item.id = id;
    return offer_hash(&item, &self->scratch) ^ stored_locations_stamp(offers, &place);
}

static void add_fact(offer_digester *self, int64_t fact)
{
    buffer_append_bytes(&self->scratch, &fact, sizeof fact);
}

uint64_t offer_digest(offer_digester *self, located_offer which, const channel_price *prices)
{
    const generation_part *part = part_of(self, which);
    slice source = segment_source(part->segment, which.number);
    amount score = offer_digester_score(self, which);
    uint64_t hash = part_is_delta(part) || part->store_patches != NULL
                        ? folded_hash(self, source, segment_id(part->segment, which.number))
                        : segment_offer_hash(part->segment, which.number);

    buffer_clear(&self->scratch);
    add_fact(self, (int64_t)hash);
    add_fact(self, score);
    for (quick_field quick = 0; quick < QUICK_COUNT; quick++)
        add_fact(self, segment_quick_value(part->segment, which.number, quick));
    for (size_t i = 0; i < self->channel_count; i++) {
        add_fact(self, prices[i].is_sold);
        add_fact(self, prices[i].prices.price);
        add_fact(self, prices[i].prices.regular);
    }
    buffer_append(&self->scratch, source);
    return slice_hash(buffer_slice(&self->scratch));
}

void offer_digester_close(offer_digester *self)
{
    buffer_free(&self->scratch);
    arena_free(&self->lists);
}
