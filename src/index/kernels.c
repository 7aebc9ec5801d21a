#include "index/kernels_plain.h"

static void add_strong(uint64_t *target, const uint64_t *holders, size_t words,
                       const uint8_t *impacts, size_t count, const impact_floors *floors)
{
    (void)count;
    for (size_t i = 0; i < words; i++) {
        for (uint64_t left = holders[i]; left != 0; left &= left - 1)
            target[i] |= impact_reaches(*impacts++, floors) ? left & -left : 0;
    }
}

static void pick_bits(uint64_t *out, const ranked_bits *matches, const uint64_t *column)
{
    for (size_t i = 0; i < matches->count; i++)
        out[i / WORD_BITS] |= (uint64_t)bitset_has(column, matches->offers[i]) << i % WORD_BITS;
}

static void count_places(uint32_t *counts, size_t place_count, const uint8_t *places, size_t count,
                         const uint64_t *ends)
{
    uint32_t found[KERNEL_MAX_PLACES + 1] = {0};
    uint64_t seen = 0;

    for (size_t i = 0; i < count; i++) {
        found[places[i]] += ~seen >> places[i] & 1;
        seen = ends == NULL || bitset_has(ends, i) ? 0 : seen | (uint64_t)1 << places[i];
    }
    for (size_t place = 1; place <= place_count; place++)
        counts[place] += found[place];
}

static bool keep_within(uint64_t *bits, size_t words, const int64_t *const *blocks, int64_t least,
                        int64_t most)
{
    uint64_t left = 0;

    for (size_t i = 0; i < words; i++) {
        if (bits[i] != 0)
            left |= bits[i] = plain_word_within(bits[i], values_of_word(blocks, i), least, most);
    }
    return left != 0;
}

static void spread_runs(uint64_t *out, size_t words, const uint64_t *runs, size_t run_words,
                        const uint64_t *ends)
{
    uint64_t carry = 0;
    uint64_t is_start = 1;

    for (size_t i = 0, run = 0; i < words; i++) {
        uint64_t chosen = 0;

        for (uint64_t left = ends[i] << 1 | is_start; left != 0; left &= left - 1, run++)
            chosen |= run < run_words * WORD_BITS && bitset_has(runs, run) ? left & -left : 0;
        out[i] = chosen | after_in_runs(&carry, chosen, ends[i]);
        is_start = ends[i] >> (WORD_BITS - 1);
    }
}

static const kernels scalar = {
    .intersect = plain_intersect,
    .subtract = plain_subtract,
    .unite = plain_unite,
    .count_common = plain_count_common,
    .list = plain_list,
    .gather_from_bits = plain_gather_from_bits,
    .gather_from_list = plain_gather_from_list,
    .look_up_in_bits = plain_look_up_in_bits,
    .survey_impacts = plain_survey_impacts,
    .add_strong = add_strong,
    .pick_bytes = plain_pick_bytes,
    .pick_shorts = plain_pick_shorts,
    .pick_bits = pick_bits,
    .count_places = count_places,
    .keep_within = keep_within,
    .add_to_titles = plain_add_to_titles,
    .add_by_impact = plain_add_by_impact,
    .multiply_by_impact = plain_multiply_by_impact,
    .total_up = plain_total_up,
    .multiply_among = plain_multiply_among,
    .scores_to_keys = plain_scores_to_keys,
    .find_at_most = plain_find_at_most,
    .count_runs = plain_count_runs,
    .number_runs = plain_number_runs,
    .find_leaders = plain_find_leaders,
    .spread_runs = spread_runs,
    .keep_octets = plain_keep_octets,
};

const kernels *kernels_for(processor_level level)
{
#ifdef PROCESSOR_X86
    if (level == PROCESSOR_AVX512)
        return &kernels_avx512;
    if (level == PROCESSOR_AVX2)
        return &kernels_avx2;
#endif
    (void)level;
    return &scalar;
}

const kernels *kernels_best(void)
{
    return kernels_for(processor_best_level());
}
