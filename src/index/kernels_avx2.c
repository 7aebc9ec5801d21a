/* The kernels that no compiler vectorises, for AVX2. */
#include "base/processor.h"

#ifdef PROCESSOR_X86
#define KERNEL FOR_AVX2
#include "index/kernels_plain.h"

#include <immintrin.h>

enum { WORDS_PER_VECTOR = 4, FEW_BITS = 4, BYTE_BITS = 8 };

/* For each byte, the places of its set bits. */
static uint16_t bit_places[UINT8_MAX + 1][BYTE_BITS];

__attribute__((constructor)) static void fill_bit_places(void)
{
    for (unsigned byte = 0; byte <= UINT8_MAX; byte++) {
        for (unsigned left = byte, count = 0; left != 0; left &= left - 1)
            bit_places[byte][count++] = (uint16_t)__builtin_ctz(left);
    }
}

/* A bit for each of the next 64 words that is not zero. */
KERNEL static inline uint64_t occupied_words(const uint64_t *bits, size_t words)
{
    size_t count = words < WORD_BITS ? words : WORD_BITS;
    uint64_t empty = 0;
    size_t at = 0;

    for (; at + WORDS_PER_VECTOR <= count; at += WORDS_PER_VECTOR) {
        __m256i is_empty = _mm256_cmpeq_epi64(_mm256_loadu_si256((const void *)(bits + at)),
                                              _mm256_setzero_si256());

        empty |= (uint64_t)_mm256_movemask_pd(_mm256_castsi256_pd(is_empty)) << at;
    }
    for (; at < count; at++)
        empty |= (uint64_t)(bits[at] == 0) << at;
    return _bzhi_u64(~empty, (unsigned)count);
}

KERNEL static inline uint64_t mask_of(__m256i low, __m256i high)
{
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)(uint32_t)_mm256_movemask_epi8(high)
                                                     << 32;
}

KERNEL static inline uint64_t bytes_equal(const uint8_t *bytes, uint8_t value)
{
    const __m256i *halves = (const void *)bytes;
    __m256i values = _mm256_set1_epi8((char)value);

    return mask_of(_mm256_cmpeq_epi8(_mm256_loadu_si256(halves), values),
                   _mm256_cmpeq_epi8(_mm256_loadu_si256(halves + 1), values));
}

KERNEL static inline uint64_t bytes_at_least(const uint8_t *bytes, uint8_t least)
{
    __m256i low = _mm256_loadu_si256((const __m256i *)bytes);
    __m256i high = _mm256_loadu_si256((const __m256i *)bytes + 1);
    __m256i leasts = _mm256_set1_epi8((char)least);

    return mask_of(_mm256_cmpeq_epi8(_mm256_max_epu8(low, leasts), low),
                   _mm256_cmpeq_epi8(_mm256_max_epu8(high, leasts), high));
}

KERNEL static inline size_t count_runs(const uint64_t *bits, const uint64_t *ends, size_t words)
{
    return plain_count_runs(bits, ends, words);
}

#include "index/kernels_masks.h"

/* Both ways write more than there is, since a loop of unknown length costs more than that. */
KERNEL static inline void list_word(uint16_t *offers, uint64_t word, size_t first)
{
    if (__builtin_popcountll(word) <= FEW_BITS) {
        for (size_t i = 0; i < FEW_BITS; i++, word &= word - 1)
            offers[i] = (uint16_t)(first + _tzcnt_u64(word));
        return;
    }

    __m128i firsts = _mm_set1_epi16((short)first);

    for (size_t i = 0; i < sizeof word; i++, word >>= BYTE_BITS) {
        __m128i places = _mm_loadu_si128((const void *)bit_places[(uint8_t)word]);

        _mm_storeu_si128((void *)offers, _mm_add_epi16(places, firsts));
        offers += __builtin_popcount((uint8_t)word);
        firsts = _mm_add_epi16(firsts, _mm_set1_epi16(BYTE_BITS));
    }
}

KERNEL static size_t list(uint16_t *offers, uint16_t *before, const uint64_t *bits, size_t words)
{
    size_t count = 0;

    for (size_t start = 0; start < words; start += WORD_BITS) {
        for (uint64_t left = occupied_words(bits + start, words - start); left != 0;
             left &= left - 1) {
            size_t i = start + (size_t)__builtin_ctzll(left);

            list_word(offers + count, bits[i], i * WORD_BITS);
            before[i] = (uint16_t)count;
            count += (size_t)__builtin_popcountll(bits[i]);
        }
    }
    return count;
}

KERNEL static inline uint64_t word_outside(const int64_t *values, int64_t least, int64_t most)
{
    const __m256i leasts = _mm256_set1_epi64x(least);
    const __m256i mosts = _mm256_set1_epi64x(most);
    uint64_t outside = 0;

    for (size_t at = 0; at < WORD_BITS; at += WORDS_PER_VECTOR) {
        __m256i some = _mm256_loadu_si256((const void *)(values + at));
        __m256i is_outside =
            _mm256_or_si256(_mm256_cmpgt_epi64(leasts, some), _mm256_cmpgt_epi64(some, mosts));

        outside |= (uint64_t)_mm256_movemask_pd(_mm256_castsi256_pd(is_outside)) << at;
    }
    return outside;
}

KERNEL static void keep_within(uint64_t *bits, size_t words, const int64_t *values, int64_t least,
                               int64_t most)
{
    for (size_t i = 0; i < words; i++) {
        if (bits[i] == 0)
            continue;

        /* The values may end inside the last word. */
        if (__builtin_popcountll(bits[i]) <= FEW_BITS || i + 1 == words)
            plain_keep_within(bits + i, 1, values + i * WORD_BITS, least, most);
        else
            bits[i] &= ~word_outside(values + i * WORD_BITS, least, most);
    }
}

KERNEL static size_t find_at_most(const int64_t *keys, size_t start, size_t count, int64_t bar)
{
    const __m256i bars = _mm256_set1_epi64x(bar);

    for (; start + 2 * WORDS_PER_VECTOR <= count; start += 2 * WORDS_PER_VECTOR) {
        __m256i low = _mm256_loadu_si256((const void *)(keys + start));
        __m256i high = _mm256_loadu_si256((const void *)(keys + start + WORDS_PER_VECTOR));
        __m256i are_above =
            _mm256_and_si256(_mm256_cmpgt_epi64(low, bars), _mm256_cmpgt_epi64(high, bars));

        if (_mm256_movemask_epi8(are_above) != -1)
            break;
    }
    return plain_find_at_most(keys, start, count, bar);
}

const kernels kernels_avx2 = {
    .intersect = plain_intersect,
    .subtract = plain_subtract,
    .unite = plain_unite,
    .count_common = plain_count_common,
    .list = list,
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
    .find_at_most = find_at_most,
    .count_runs = plain_count_runs,
    .number_runs = plain_number_runs,
    .find_leaders = plain_find_leaders,
    .add_runs = add_runs,
};
#endif
