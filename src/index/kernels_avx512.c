/* The kernels that gain from compress, expand and mask instructions, which no compiler finds. */
#include "base/processor.h"

#ifdef PROCESSOR_X86
#define KERNEL FOR_AVX512
#include "index/kernels_plain.h"

#include <immintrin.h>

enum { WORDS_PER_VECTOR = 8, FLOATS_PER_VECTOR = 16, SHORTS_PER_VECTOR = 32 };

/* A bit for each of the next 64 words that is not zero. */
KERNEL static inline uint64_t occupied_words(const uint64_t *bits, size_t words)
{
    uint64_t present = words >= WORD_BITS ? UINT64_MAX : ((uint64_t)1 << words) - 1;
    uint64_t occupied = 0;

    for (size_t at = 0; at < WORD_BITS && at < words; at += WORDS_PER_VECTOR) {
        __m512i some = _mm512_maskz_loadu_epi64((__mmask8)(present >> at), bits + at);

        occupied |= (uint64_t)_mm512_test_epi64_mask(some, some) << at;
    }
    return occupied;
}

KERNEL static inline uint64_t bytes_equal(const uint8_t *bytes, uint8_t value)
{
    return _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(bytes), _mm512_set1_epi8((char)value));
}

KERNEL static inline uint64_t impacts_reaching(const uint8_t *impacts, const impact_floors *floors)
{
    const __m512i halves = _mm512_set1_epi8(IMPACT_HALVES - 1);
    __m512i table = _mm512_broadcast_i32x4(_mm_loadu_si128((const void *)floors->lower));
    __m512i some = _mm512_loadu_si512(impacts);

    return _mm512_cmpge_epu8_mask(some & halves,
                                  _mm512_shuffle_epi8(table, _mm512_srli_epi16(some, 4) & halves));
}

KERNEL static inline size_t count_equal(const uint8_t *bytes, size_t words, uint8_t value)
{
    size_t count = 0;

    for (size_t i = 0; i < words; i++)
        count += (size_t)__builtin_popcountll(bytes_equal(bytes + i * WORD_BITS, value));
    return count;
}

KERNEL static inline uint64_t word_within(const int64_t *values, int64_t least, int64_t most)
{
    const __m512i leasts = _mm512_set1_epi64(least);
    const __m512i mosts = _mm512_set1_epi64(most);
    uint64_t within = 0;

    for (size_t at = 0; at < WORD_BITS; at += WORDS_PER_VECTOR) {
        __m512i some = _mm512_loadu_si512(values + at);

        within |=
            (uint64_t)(_mm512_cmple_epi64_mask(leasts, some) & _mm512_cmple_epi64_mask(some, mosts))
            << at;
    }
    return within;
}

KERNEL static size_t count_runs(const uint64_t *bits, const uint64_t *ends, size_t words);

#include "index/kernels_masks.h"

KERNEL static size_t list(uint16_t *offers, uint16_t *before, const uint64_t *bits, size_t words)
{
    const __m512i places = _mm512_set_epi64(
        0x3F3E3D3C3B3A3938, 0x3736353433323130, 0x2F2E2D2C2B2A2928, 0x2726252423222120,
        0x1F1E1D1C1B1A1918, 0x1716151413121110, 0x0F0E0D0C0B0A0908, 0x0706050403020100);
    size_t count = 0;

    for (size_t start = 0; start < words; start += WORD_BITS) {
        for (uint64_t left = occupied_words(bits + start, words - start); left != 0;
             left &= left - 1) {
            size_t i = start + (size_t)__builtin_ctzll(left);
            size_t found = (size_t)__builtin_popcountll(bits[i]);
            __m512i first = _mm512_set1_epi16((short)(i * WORD_BITS));
            __m512i packed = _mm512_mask_compress_epi8(places, bits[i], places);
            __m512i low = _mm512_cvtepu8_epi16(_mm512_castsi512_si256(packed));

            _mm512_storeu_si512(offers + count, _mm512_add_epi16(low, first));
            if (found > SHORTS_PER_VECTOR) {
                __m512i high = _mm512_cvtepu8_epi16(_mm512_extracti64x4_epi64(packed, 1));

                _mm512_storeu_si512(offers + count + SHORTS_PER_VECTOR,
                                    _mm512_add_epi16(high, first));
            }
            before[i] = (uint16_t)count;
            count += found;
        }
    }
    return count;
}

KERNEL static void gather_from_bits(uint8_t *out, const ranked_bits *matches,
                                    const uint64_t *holders, const uint8_t *impacts)
{
    const uint64_t *bits = matches->bits;
    size_t words = matches->words;

    if (matches->count < 2 * words) {
        plain_gather_from_bits(out, matches, holders, impacts);
        return;
    }
    for (size_t i = 0; i < words; i++) {
        unsigned held = (unsigned)__builtin_popcountll(holders[i]);
        __m512i packed = _mm512_maskz_loadu_epi8(_bzhi_u64(UINT64_MAX, held), impacts);
        __m512i spread = _mm512_maskz_expand_epi8(holders[i], packed);

        _mm512_storeu_si512(out, _mm512_mask_compress_epi8(spread, bits[i], spread));
        out += __builtin_popcountll(bits[i]);
        impacts += held;
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): other processors write there */
KERNEL static void prepare_picks(ranked_bits *matches, uint16_t *room)
{
    (void)matches;
    (void)room;
}

KERNEL static void pick_bytes(uint8_t *out, const ranked_bits *matches, const uint8_t *column)
{
    const uint64_t *bits = matches->bits;

    FOR_EACH_OCCUPIED (i, bits, matches->words) {
        __m512i some = _mm512_maskz_loadu_epi8(bits[i], column + i * WORD_BITS);

        _mm512_storeu_si512(out, _mm512_mask_compress_epi8(some, bits[i], some));
        out += __builtin_popcountll(bits[i]);
    }
}

KERNEL static void pick_shorts(void *out, const ranked_bits *matches, const void *column)
{
    const uint64_t *bits = matches->bits;
    char *next = out;

    if (matches->offers != NULL && matches->count < matches->words) {
        plain_pick_shorts(out, matches, column);
        return;
    }
    FOR_EACH_OCCUPIED (i, bits, matches->words) {
        for (size_t half = 0; half < 2; half++) {
            __mmask32 wanted = (__mmask32)(bits[i] >> half * SHORTS_PER_VECTOR);
            __m512i some = _mm512_maskz_loadu_epi16(wanted, (const char *)column +
                                                                (2 * i + half) * sizeof some);

            _mm512_storeu_si512(next, _mm512_mask_compress_epi16(some, wanted, some));
            next += (size_t)__builtin_popcount(wanted) * sizeof(uint16_t);
        }
    }
}

KERNEL static size_t find_at_most(const int64_t *keys, size_t start, size_t count, int64_t bar)
{
    const __m512i bars = _mm512_set1_epi64(bar);

    for (; start + WORDS_PER_VECTOR <= count; start += WORDS_PER_VECTOR) {
        __mmask8 found = _mm512_cmple_epi64_mask(_mm512_loadu_si512(keys + start), bars);

        if (found != 0)
            return start + (size_t)__builtin_ctz(found);
    }
    return plain_find_at_most(keys, start, count, bar);
}

/* The leaders among the next eight words. It is the long addition of after_in_runs, with the
 * carries between words added up as masks. */
KERNEL static inline __m512i leaders_of(unsigned *carry, const uint64_t *bits, const uint64_t *ends,
                                        __mmask8 present)
{
    const __m512i ones = _mm512_set1_epi64(-1);
    __m512i some = _mm512_maskz_loadu_epi64(present, bits);
    __m512i inner = _mm512_xor_si512(_mm512_maskz_loadu_epi64(present, ends), ones);
    __m512i added = _mm512_and_si512(some, inner);
    __m512i sum = _mm512_add_epi64(added, inner);
    unsigned passing = _mm512_cmpeq_epu64_mask(sum, ones);
    unsigned carried = ((unsigned)_mm512_cmplt_epu64_mask(sum, inner) << 1 | *carry) + passing;

    sum = _mm512_mask_sub_epi64(sum, (__mmask8)(carried ^ passing), sum, ones);
    *carry = carried >> WORDS_PER_VECTOR;
    return _mm512_andnot_si512(_mm512_xor_si512(sum, _mm512_xor_si512(added, inner)), some);
}

KERNEL static inline __mmask8 first_words(size_t count)
{
    return count >= WORDS_PER_VECTOR ? UINT8_MAX : (__mmask8)((1U << count) - 1);
}

KERNEL static size_t count_runs(const uint64_t *bits, const uint64_t *ends, size_t words)
{
    __m512i counts = _mm512_setzero_si512();
    unsigned carry = 0;

    for (size_t at = 0; at < words; at += WORDS_PER_VECTOR) {
        __m512i leaders = leaders_of(&carry, bits + at, ends + at, first_words(words - at));

        counts = _mm512_add_epi64(counts, _mm512_popcnt_epi64(leaders));
    }
    return (size_t)_mm512_reduce_add_epi64(counts);
}

KERNEL static void find_leaders(uint64_t *out, const uint64_t *bits, const uint64_t *ends,
                                size_t words)
{
    unsigned carry = 0;

    for (size_t at = 0; at < words; at += WORDS_PER_VECTOR) {
        __mmask8 present = first_words(words - at);

        _mm512_mask_storeu_epi64(out + at, present,
                                 leaders_of(&carry, bits + at, ends + at, present));
    }
}

KERNEL static inline __mmask16 first_floats(size_t count)
{
    return count >= FLOATS_PER_VECTOR ? UINT16_MAX : (__mmask16)((1U << count) - 1);
}

/* Permutes pick from 32 values at a time, and the higher bits choose among eight such picks. That
 * beats a gather. */
KERNEL __attribute__((always_inline)) static inline __m512
look_up(const float *table, const uint8_t *impacts, __mmask16 present)
{
    enum { PICKS = 8, PER_PICK = 2 * FLOATS_PER_VECTOR };
    __m512i places = _mm512_cvtepu8_epi32(_mm_maskz_loadu_epi8(present, impacts));
    __m512 picks[PICKS];

    for (size_t i = 0; i < PICKS; i++)
        picks[i] =
            _mm512_permutex2var_ps(_mm512_loadu_ps(table + i * PER_PICK), places,
                                   _mm512_loadu_ps(table + i * PER_PICK + FLOATS_PER_VECTOR));
    for (size_t left = PICKS / 2, bit = PER_PICK; left > 0; left /= 2, bit *= 2) {
        __mmask16 is_higher = _mm512_test_epi32_mask(places, _mm512_set1_epi32((int)bit));

        for (size_t i = 0; i < left; i++)
            picks[i] = _mm512_mask_blend_ps(is_higher, picks[2 * i], picks[2 * i + 1]);
    }
    return picks[0];
}

KERNEL static void add_by_impact(float *restrict sums, const uint8_t *impacts, size_t count,
                                 const float *restrict table, float share)
{
    for (size_t at = 0; at < count; at += FLOATS_PER_VECTOR) {
        __mmask16 present = first_floats(count - at);
        __m512 added = _mm512_mul_ps(_mm512_set1_ps(share), look_up(table, impacts + at, present));

        _mm512_storeu_ps(sums + at,
                         _mm512_add_ps(_mm512_maskz_loadu_ps(present, sums + at), added));
    }
}

KERNEL static void multiply_by_impact(float *restrict scores, const uint8_t *impacts, size_t count,
                                      const float *restrict table)
{
    for (size_t at = 0; at < count; at += FLOATS_PER_VECTOR) {
        __mmask16 present = first_floats(count - at);

        _mm512_storeu_ps(scores + at, _mm512_mul_ps(_mm512_maskz_loadu_ps(present, scores + at),
                                                    look_up(table, impacts + at, present)));
    }
}

/* Few are chosen as a rule, so it goes by words and not by the matches. */
KERNEL static void multiply_among(float *factors, const ranked_bits *matches,
                                  const uint64_t *chosen, float factor)
{
    FOR_EACH_OCCUPIED (i, matches->bits, matches->words) {
        float *first = factors + matches->before[i];

        for (uint64_t places = _pext_u64(chosen[i], matches->bits[i]); places != 0;
             places &= places - 1)
            first[__builtin_ctzll(places)] *= factor;
    }
}

const kernels kernels_avx512 = {
    .intersect = plain_intersect,
    .subtract = plain_subtract,
    .unite = plain_unite,
    .count_common = plain_count_common,
    .list = list,
    .gather_from_bits = gather_from_bits,
    .gather_from_list = plain_gather_from_list,
    .look_up_in_bits = plain_look_up_in_bits,
    .survey_impacts = plain_survey_impacts,
    .add_strong = add_strong,
    .prepare_picks = prepare_picks,
    .pick_bytes = pick_bytes,
    .pick_shorts = pick_shorts,
    .pick_bits = pick_bits,
    .count_places = count_places,
    .keep_within = keep_within,
    .add_to_titles = plain_add_to_titles,
    .add_by_impact = add_by_impact,
    .multiply_by_impact = multiply_by_impact,
    .total_up = plain_total_up,
    .multiply_among = multiply_among,
    .scores_to_keys = plain_scores_to_keys,
    .find_at_most = find_at_most,
    .count_runs = count_runs,
    .number_runs = plain_number_runs,
    .find_leaders = find_leaders,
    .spread_runs = spread_runs,
    .keep_octets = plain_keep_octets,
};
#endif
