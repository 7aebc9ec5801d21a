#include "index/match_aggregate.h"

#include "base/parallel.h"
#include "index/alike_rows.h"
#include "index/distinct_tally.h"
#include "index/filter_bits.h"
#include "index/group_level.h"
#include "index/number_tally.h"

typedef struct row_counts {
    uint64_t all;
    uint64_t passed[MOST_COUNTED_FILTERS];
} row_counts;

typedef struct aggregator {
    const aggregation *wanted;
    group_level levels[MOST_GROUPINGS];
    VECTOR(row_counts) counts; /* by group */
    number_tally *summed;
    distinct_tally *counted;
    arena scratch; /* for one segment */
} aggregator;

typedef struct decoding {
    const segment *offers;
    column values;
    bool is_time;
} decoding;

typedef VECTOR(decoding) decoding_list;

static void list_decodings(decoding_list *out, const search *self, field which, bool is_time)
{
    for (size_t i = 0; field_type_of(which.id) != FIELD_TYPE_PRICE && i < self->index->count; i++) {
        const segment *offers = self->index->parts[i].segment;

        if (self->parts[i].matches == NULL)
            continue;

        column values = field_orders_column(self->orders, self->index, i, which);

        if (!decoded_column_is_kept(offers, &values, is_time))
            VECTOR_PUSH(out, (decoding){offers, values, is_time});
    }
}

static status decode_column(void *context, size_t item, size_t worker, error *err)
{
    const decoding *each = (const decoding *)context + item;

    (void)worker;
    (void)err;
    if (each->is_time)
        decoded_times(each->offers, &each->values, NULL);
    else
        decoded_numbers(each->offers, &each->values, NULL);
    return STATUS_OK;
}

/* The first aggregation of a field would spend most of its time on this, so every core helps. */
static status decode_ahead(const search *self, const aggregation *wanted, error *err)
{
    decoding_list missing = {0};

    for (size_t i = 0; i < wanted->grouping_count; i++) {
        const grouping *each = &wanted->groupings[i];

        if (each->kind != GROUP_BY_VALUE)
            list_decodings(&missing, self, each->which, each->kind == GROUP_BY_CALENDAR);
    }

    status result =
        parallel_for(missing.count, parallel_cores(), decode_column, missing.items, err);

    missing.count = 0; /* only now, since a field may be both grouped by and summed */
    for (size_t i = 0; i < wanted->summed_count; i++)
        list_decodings(&missing, self, wanted->summed[i].which, wanted->summed[i].is_time);
    if (result == STATUS_OK)
        result = parallel_for(missing.count, parallel_cores(), decode_column, missing.items, err);
    free(missing.items);
    return result;
}

static group_rows list_rows(const search *self, arena *pool)
{
    uint16_t *offers = ARENA_ARRAY(pool, uint16_t, self->largest_part);
    size_t count = self->run->list(offers, ARENA_ARRAY(pool, uint16_t, SEGMENT_MAX_WORDS),
                                   self->parts[self->part_number].matches, self->segment->words);

    return (group_rows){offers, ARENA_ZEROED(pool, uint32_t, count), count};
}

static void count_rows(aggregator *totals, const group_rows *rows, search *self)
{
    row_counts *counts = totals->counts.items;
    uint64_t *passed = search_take_bits(self);

    for (size_t i = 0, count = rows->count; i < count; i++)
        counts[rows->groups[i]].all++;
    for (size_t which = 0; which < totals->wanted->filter_count; which++) {
        bitset_copy(passed, self->parts[self->part_number].matches, self->segment->words);
        if (!filter_narrow(passed, self, &totals->wanted->filters[which]))
            continue;
        for (size_t i = 0; i < rows->count; i++)
            counts[rows->groups[i]].passed[which] += bitset_has(passed, rows->offers[i]);
    }
    search_return_bits(self, passed);
}

static size_t count_groups(const aggregator *totals, size_t levels)
{
    return levels > 0 ? group_level_count(&totals->levels[levels - 1]) : 1;
}

static status split_rows(group_rows *rows, aggregator *totals, const search *self, error *err)
{
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < totals->wanted->grouping_count; i++) {
        result = group_level_split(rows, &totals->levels[i], count_groups(totals, i), self,
                                   &totals->scratch, err);
        if (count_groups(totals, i + 1) > totals->wanted->most_groups)
            return error_set(err, STATUS_TOO_LARGE, "there are too many groups");
    }
    return result;
}

static status find_groups(group_rows *rows, aggregator *totals, const search *self, error *err)
{
    size_t levels = totals->wanted->grouping_count;
    alike_rows alike;

    for (size_t i = 0; i < levels; i++)
        bucket_codes_enter(&totals->levels[i].codes, self, &totals->scratch);
    if (levels < 2 || !alike_rows_find(&alike, rows, totals->levels, levels, &totals->scratch))
        return split_rows(rows, totals, self, err);

    status result = split_rows(&alike.firsts, totals, self, err);

    if (result == STATUS_OK)
        alike_rows_follow(rows, &alike);
    return result;
}

static status add_part(aggregator *totals, search *self, error *err)
{
    const aggregation *wanted = totals->wanted;
    arena *pool = &totals->scratch;
    group_rows rows = list_rows(self, pool);
    status result = find_groups(&rows, totals, self, err);
    size_t groups = count_groups(totals, wanted->grouping_count);

    if (result != STATUS_OK)
        return result;
    while (totals->counts.count < groups)
        VECTOR_PUSH(&totals->counts, (row_counts){0});
    count_rows(totals, &rows, self);
    for (size_t i = 0; result == STATUS_OK && i < wanted->summed_count; i++)
        result = number_tally_add(&totals->summed[i], &rows, groups, self, pool, err);
    for (size_t i = 0; result == STATUS_OK && i < wanted->counted_count; i++)
        result = distinct_tally_add(&totals->counted[i], &rows, groups, self, pool, err);
    return result;
}

static aggregate_group finish_group(aggregator *totals, size_t number, const bucket *const *buckets,
                                    arena *pool)
{
    const aggregation *wanted = totals->wanted;
    number_summary *summaries = ARENA_ARRAY(pool, number_summary, wanted->summed_count);
    uint64_t *distinct = ARENA_ARRAY(pool, uint64_t, wanted->counted_count);
    aggregate_group group = {
        .count = totals->counts.items[number].all, .summaries = summaries, .distinct = distinct};

    memcpy(group.passed, totals->counts.items[number].passed, sizeof group.passed);
    for (size_t i = 0; i < wanted->summed_count; i++)
        summaries[i] = number_tally_finish(&totals->summed[i], number, pool);
    for (size_t i = 0; i < wanted->counted_count; i++)
        distinct[i] = distinct_tally_finish(&totals->counted[i], number);
    for (size_t level = wanted->grouping_count; level-- > 0;) {
        subgroup found = group_level_get(&totals->levels[level], number);

        group.buckets[level] = found.code > 0 ? &buckets[level][found.code - 1] : NULL;
        number = found.parent;
    }
    return group;
}

static aggregated *finish(aggregator *totals, arena *pool)
{
    const aggregation *wanted = totals->wanted;
    const bucket *buckets[MOST_GROUPINGS] = {0};
    aggregated *found = ARENA_NEW(pool, aggregated);

    found->unsummed = ARENA_ARRAY(pool, uint64_t, wanted->summed_count);
    for (size_t i = 0; i < wanted->summed_count; i++)
        found->unsummed[i] = totals->summed[i].unsummed;
    for (size_t i = 0; i < wanted->grouping_count; i++) {
        buckets[i] = bucket_codes_list(&totals->levels[i].codes, pool);
        found->unplaced[i] = totals->levels[i].codes.unplaced;
    }
    found->groups = ARENA_ARRAY(pool, aggregate_group, totals->counts.count);
    for (size_t i = 0; i < totals->counts.count; i++) {
        if (totals->counts.items[i].all > 0)
            found->groups[found->count++] = finish_group(totals, i, buckets, pool);
    }
    return found;
}

static aggregator aggregator_new(const aggregation *wanted, arena *pool)
{
    aggregator made = {wanted, .summed = ARENA_ZEROED(pool, number_tally, wanted->summed_count),
                       .counted = ARENA_ZEROED(pool, distinct_tally, wanted->counted_count)};

    for (size_t i = 0; i < wanted->grouping_count; i++)
        made.levels[i].codes.wanted = &wanted->groupings[i];
    for (size_t i = 0; i < wanted->summed_count; i++)
        made.summed[i].wanted = &wanted->summed[i];
    for (size_t i = 0; i < wanted->counted_count; i++)
        made.counted[i].wanted = &wanted->counted[i];
    return made;
}

static void aggregator_free(aggregator *totals)
{
    for (size_t i = 0; i < totals->wanted->grouping_count; i++)
        group_level_free(&totals->levels[i]);
    for (size_t i = 0; i < totals->wanted->summed_count; i++)
        number_tally_free(&totals->summed[i]);
    for (size_t i = 0; i < totals->wanted->counted_count; i++)
        distinct_tally_free(&totals->counted[i]);
    free(totals->counts.items);
    arena_free(&totals->scratch);
}

status match_aggregate(aggregated **out, search *self, error *err)
{
    aggregator totals = aggregator_new(self->query->aggregation, self->pool);
    status result = decode_ahead(self, totals.wanted, err);

    for (uint32_t i = 0; result == STATUS_OK && i < self->index->count && !search_is_late(self);
         i++) {
        if (self->parts[i].matches == NULL)
            continue;
        search_return_to(self, i);
        arena_reset(&totals.scratch);
        result = add_part(&totals, self, err);
    }
    if (result == STATUS_OK && !self->is_late)
        *out = finish(&totals, self->pool);
    aggregator_free(&totals);
    return result;
}
