#include "index/position.h"

typedef struct position {
    uint64_t source_hash;
    uint64_t id_hash;
    float score;
    uint32_t place; /* the part, then the offer in two bytes */
} position;

slice position_write(const search *self, const candidate *last)
{
    const segment *offers = self->index->parts[last->part].segment;
    position *made = ARENA_NEW(self->pool, position);

    *made = (position){slice_hash(segment_source(offers, last->offer)),
                       slice_hash(segment_id(offers, last->offer)), last->score,
                       last->part << 16 | last->offer};
    return (slice){(const char *)made, sizeof *made};
}

static bool is_at(const position *sought, const generation *index, size_t number,
                  size_t offer_number)
{
    if (number >= index->count)
        return false;

    const generation_part *part = &index->parts[number];

    return offer_number < part->segment->count && part_is_live(part, offer_number) &&
           slice_hash(segment_id(part->segment, offer_number)) == sought->id_hash &&
           slice_hash(segment_source(part->segment, offer_number)) == sought->source_hash;
}

static bool find_offer(position *sought, const generation *index)
{
    if (is_at(sought, index, sought->place >> 16, (uint16_t)sought->place))
        return true;

    /* What has moved is in the last parts. */
    for (size_t part = index->count; part-- > 0;) {
        for (size_t i = 0; i < index->parts[part].segment->count; i++) {
            sought->place = (uint32_t)(part << 16 | i);
            if (is_at(sought, index, part, i))
                return true;
        }
    }
    return false;
}

bool position_read(candidate *out, search *self, const sort_keys *sort)
{
    position sought;

    if (self->query->after.length != sizeof sought)
        return false;
    memcpy(&sought, self->query->after.data, sizeof sought);
    if (!find_offer(&sought, self->index))
        return false;
    *out = (candidate){
        .score = sought.score, .part = sought.place >> 16, .offer = (uint16_t)sought.place};
    out->rank = candidate_segment(sort, out)->ranks[out->offer];
    (void)search_prices(self, out->part);
    if (self->query->sort_count > 0)
        out->key = sort_key_of(sort, 0, out);
    return true;
}
