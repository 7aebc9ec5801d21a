/* Each kernel in plain C. A file includes this with KERNEL set to a function's attributes, and the
 * compiler then vectorises what it can for that processor. */
#ifndef AISLE_INDEX_KERNELS_PLAIN_H
#define AISLE_INDEX_KERNELS_PLAIN_H

#include "index/kernels.h"

#ifndef KERNEL
#define KERNEL
#endif

KERNEL static inline bool plain_intersect(uint64_t *target, const uint64_t *other, size_t words)
{
    uint64_t left = 0;

    for (size_t i = 0; i < words; i++)
        left |= target[i] &= other[i];
    return left != 0;
}

KERNEL static inline bool plain_subtract(uint64_t *target, const uint64_t *other, size_t words)
{
    uint64_t left = 0;

    for (size_t i = 0; i < words; i++)
        left |= target[i] &= ~other[i];
    return left != 0;
}

KERNEL static inline bool plain_unite(uint64_t *target, const uint64_t *other, size_t words)
{
    uint64_t left = 0;

    for (size_t i = 0; i < words; i++)
        left |= target[i] |= other[i];
    return left != 0;
}

KERNEL static inline size_t plain_count_common(const uint64_t *left, const uint64_t *right,
                                               size_t words)
{
    size_t count = 0;

    for (size_t i = 0; i < words; i++)
        count += (size_t)__builtin_popcountll(left[i] & right[i]);
    return count;
}

KERNEL static inline size_t plain_list(uint16_t *offers, uint16_t *before, const uint64_t *bits,
                                       size_t words)
{
    size_t count = 0;

    for (size_t i = 0; i < words; i++) {
        before[i] = (uint16_t)count;
        for (uint64_t word = bits[i]; word != 0; word &= word - 1)
            offers[count++] = (uint16_t)(i * WORD_BITS + (size_t)__builtin_ctzll(word));
    }
    return count;
}

KERNEL static inline void plain_look_up_in_bits(uint8_t *restrict out, const uint16_t *offers,
                                                size_t count, const uint64_t *holders, size_t words,
                                                const uint8_t *impacts)
{
    uint16_t before[KERNEL_MAX_WORDS];

    for (size_t i = 0, held = 0; i < words; i++) {
        before[i] = (uint16_t)held;
        held += (size_t)__builtin_popcountll(holders[i]);
    }
    for (size_t i = 0; i < count; i++) {
        size_t at = offers[i] / WORD_BITS;
        uint64_t up_to_it = holders[at] << (WORD_BITS - 1 - offers[i] % WORD_BITS);
        size_t if_held = (size_t)((int64_t)up_to_it >> (WORD_BITS - 1));
        size_t place = before[at] + (size_t)__builtin_popcountll(up_to_it) - 1;

        out[i] = (uint8_t)(impacts[place & if_held] & if_held);
    }
}

KERNEL static inline void plain_gather_from_bits(uint8_t *out, const ranked_bits *matches,
                                                 const uint64_t *holders, const uint8_t *impacts)
{
    plain_look_up_in_bits(out, matches->offers, matches->count, holders, matches->words, impacts);
}

KERNEL static inline void plain_survey_impacts(impact_survey *survey, const uint8_t *impacts,
                                               size_t count)
{
    const uint8_t first_code = IN_CODE << IMPACT_FIELD_SHIFT;
    uint8_t highest = survey->highest;
    uint8_t nearest = UINT8_MAX;

    for (size_t i = 0; i < count; i++) {
        uint8_t above_codes = impacts[i] - first_code;

        highest = impacts[i] > highest ? impacts[i] : highest;
        nearest = above_codes < nearest ? above_codes : nearest;
    }
    survey->highest = highest;
    survey->has_code |= nearest <= IMPACT_MOST_REPEATS;
}

KERNEL static inline void plain_pick_bytes(uint8_t *restrict out, const ranked_bits *matches,
                                           const uint8_t *column)
{
    const uint16_t *offers = matches->offers;

    for (size_t i = 0, count = matches->count; i < count; i++)
        out[i] = column[offers[i]];
}

KERNEL static inline void plain_pick_shorts(void *restrict out, const ranked_bits *matches,
                                            const void *column)
{
    const uint16_t *offers = matches->offers;
    const size_t size = sizeof(uint16_t);

    for (size_t i = 0, count = matches->count; i < count; i++)
        memcpy((char *)out + i * size, (const char *)column + offers[i] * size, size);
}

KERNEL static inline void plain_gather_from_list(uint8_t *restrict out, const ranked_bits *matches,
                                                 const uint16_t *holders, size_t holder_count,
                                                 const uint8_t *impacts)
{
    memset(out, 0, matches->count);
    for (size_t i = 0; i < holder_count; i++) {
        size_t at = holders[i] / WORD_BITS;
        uint64_t up_to_it = matches->bits[at] << (WORD_BITS - 1 - holders[i] % WORD_BITS);
        size_t place = matches->before[at] + (size_t)__builtin_popcountll(up_to_it) - 1;
        size_t if_match = (size_t)((int64_t)up_to_it >> (WORD_BITS - 1));

        /* A holder that is no match writes into the slack, which is cheaper than a branch. */
        out[(place & if_match) | (matches->count & ~if_match)] = impacts[i];
    }
}

static inline const int64_t *values_of_word(const int64_t *const *blocks, size_t word)
{
    return blocks[word / KERNEL_BLOCK_WORDS] + word % KERNEL_BLOCK_WORDS * WORD_BITS;
}

KERNEL static inline uint64_t plain_word_within(uint64_t word, const int64_t *values, int64_t least,
                                                int64_t most)
{
    uint64_t kept = 0;

    for (; word != 0; word &= word - 1) {
        int at = __builtin_ctzll(word);

        kept |= (uint64_t)((uint64_t)(values[at] - least) <= (uint64_t)(most - least)) << at;
    }
    return kept;
}

KERNEL static inline bool plain_keep_octets(uint64_t *restrict bits, size_t words,
                                            const uint8_t *values, uint8_t most)
{
    uint8_t *octets = (uint8_t *)bits;
    uint8_t left = 0;

    for (size_t i = 0; i < words * sizeof *bits; i++)
        left |= octets[i] &= (uint8_t) - (values[i] <= most);
    return left != 0;
}

KERNEL static inline void plain_add_to_titles(const match_tally *titles,
                                              const uint8_t *restrict impacts, size_t count,
                                              uint8_t span)
{
    uint8_t *restrict covered = titles->covered;
    uint8_t *restrict closeness = titles->closeness;
    uint8_t *restrict previous = titles->previous;

    for (size_t i = 0; i < count; i++) {
        covered[i] += impact_is_in_title(impacts[i]) ? span : 0;
        closeness[i] += impact_closeness(previous[i], impacts[i], span);
        previous[i] = impacts[i];
    }
}

KERNEL static inline void plain_add_by_impact(float *restrict sums, const uint8_t *impacts,
                                              size_t count, const float *table, float share)
{
    for (size_t i = 0; i < count; i++)
        sums[i] += share * table[impacts[i]];
}

KERNEL static inline void plain_multiply_by_impact(float *restrict scores, const uint8_t *impacts,
                                                   size_t count, const float *table)
{
    for (size_t i = 0; i < count; i++)
        scores[i] *= table[impacts[i]];
}

KERNEL static inline void plain_total_up(float *restrict scores, const match_tally *titles,
                                         size_t count, const tally_scale *scale)
{
    const match_tally of = *titles;
    const tally_scale by = *scale;

    for (size_t i = 0; i < count; i++) {
        tally_factors found = tally_factors_of(&of, i, &by);

        scores[i] *= (of.named[i] * found.named + of.described[i] * found.described) *
                     found.proximity * found.whole_title;
    }
}

KERNEL static inline void plain_multiply_among(float *factors, const ranked_bits *matches,
                                               const uint64_t *chosen, float factor)
{
    const uint16_t *offers = matches->offers;
    const float by_choice[] = {1, factor};

    for (size_t i = 0, count = matches->count; i < count; i++)
        factors[i] *= by_choice[bitset_has(chosen, offers[i])];
}

KERNEL static inline void plain_scores_to_keys(int64_t *keys, const float *scores, size_t count)
{
    for (size_t i = 0; i < count; i++)
        keys[i] = score_key(scores[i]);
}

KERNEL static inline size_t plain_find_at_most(const int64_t *keys, size_t start, size_t count,
                                               int64_t bar)
{
    while (start < count && keys[start] > bar)
        start++;
    return start;
}

/* The offers that follow one of `bits` in their run. Adding ones all along a run carries any of
 * its bits up to its end, and no further. *carry goes on to the next word. */
KERNEL static inline uint64_t after_in_runs(uint64_t *carry, uint64_t bits, uint64_t ends)
{
    uint64_t inner = bits & ~ends;
    uint64_t sum;
    uint64_t carried = __builtin_add_overflow(inner, ~ends, &sum);

    carried |= __builtin_add_overflow(sum, *carry, &sum);
    *carry = carried;
    return sum ^ inner ^ ~ends;
}

KERNEL static inline size_t plain_count_runs(const uint64_t *bits, const uint64_t *ends,
                                             size_t words)
{
    uint64_t carry = 0;
    size_t count = 0;

    for (size_t i = 0; i < words; i++)
        count += (size_t)__builtin_popcountll(bits[i] & ~after_in_runs(&carry, bits[i], ends[i]));
    return count;
}

KERNEL static inline void plain_number_runs(uint16_t *restrict out, const ranked_bits *matches,
                                            const uint64_t *ends, const uint16_t *first_runs)
{
    const uint16_t *offers = matches->offers;

    for (size_t i = 0, count = matches->count; i < count; i++) {
        size_t at = offers[i] / WORD_BITS;
        uint64_t earlier = ((uint64_t)1 << offers[i] % WORD_BITS) - 1;

        out[i] = (uint16_t)(first_runs[at] + __builtin_popcountll(ends[at] & earlier));
    }
}

KERNEL static inline void plain_find_leaders(uint64_t *out, const uint64_t *bits,
                                             const uint64_t *ends, size_t words)
{
    uint64_t carry = 0;

    for (size_t i = 0; i < words; i++)
        out[i] = bits[i] & ~after_in_runs(&carry, bits[i], ends[i]);
}

extern const kernels kernels_avx2;
extern const kernels kernels_avx512;

#endif
