#include "search/hit_reader.h"

void hit_reader_start(hit_reader *out, const view *from, offer_reader *offers,
                      const engine_result *found)
{
    out->from = from;
    out->offers = offers;
    out->found = found;
    out->first = 0;
    out->count = 0;
}

static void find_places(hit_reader *self, size_t first)
{
    self->first = first;
    self->count = MINIMUM(self->found->hit_count - first, STORED_AT_ONCE);
    for (size_t i = 0; i < self->count; i++) {
        self->places[i].source = self->found->hits[first + i].source;
        self->places[i].id = self->found->hits[first + i].id;
    }
    stored_offers_find_all(self->places, self->count, self->from->offers, self->from->position);
    stored_offers_prefetch_read(self->from->offers, self->places);
}

status hit_reader_read(offer *out, hit_reader *self, size_t number, error *err)
{
    const engine_hit *hit = &self->found->hits[number];

    if (hit->item != NULL)
        return view_read_hit(out, self->from, self->offers, hit, err);
    if (number >= self->first + self->count)
        find_places(self, number);

    const stored_place *place = &self->places[number - self->first];

    if (number + 1 < self->first + self->count)
        stored_offers_prefetch_read(self->from->offers, place + 1);
    return place->exists ? stored_offers_read(out, self->offers, self->from->offers, place, err)
                         : view_read_hit(out, self->from, self->offers, hit, err);
}
