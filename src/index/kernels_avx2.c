/* The kernels that no compiler vectorises, for AVX2. */
#include "base/processor.h"

#ifdef PROCESSOR_X86
#define KERNEL FOR_AVX2
#include "base/prefetch.h"
#include "index/kernels_plain.h"

#include <immintrin.h>

enum { WORDS_PER_VECTOR = 4, FEW_BITS = 4, OCTETS_AHEAD = KERNEL_SLACK };

/* For each byte: the places of its set bits, and the shuffles that pick the bytes and the pairs of
 * bytes at those places. */
static uint16_t bit_places[UINT8_MAX + 1][OCTET];
static uint8_t byte_picks[UINT8_MAX + 1][OCTET];
static uint8_t short_picks[UINT8_MAX + 1][OCTET][2];

__attribute__((constructor)) static void fill_bit_places(void)
{
    for (unsigned byte = 0; byte <= UINT8_MAX; byte++) {
        for (unsigned left = byte, count = 0; left != 0; left &= left - 1, count++) {
            uint8_t place = (uint8_t)__builtin_ctz(left);

            bit_places[byte][count] = place;
            byte_picks[byte][count] = place;
            short_picks[byte][count][0] = 2 * place;
            short_picks[byte][count][1] = 2 * place + 1;
        }
    }
}

KERNEL static inline __m256i load(const void *bytes)
{
    return _mm256_loadu_si256(bytes);
}

KERNEL static inline unsigned top_bits(__m256i words)
{
    return (unsigned)_mm256_movemask_pd(_mm256_castsi256_pd(words));
}

/* A bit for each of the next 64 words that is not zero. */
KERNEL static inline uint64_t occupied_words(const uint64_t *bits, size_t words)
{
    size_t count = words < WORD_BITS ? words : WORD_BITS;
    uint64_t empty = 0;
    size_t at = 0;

    for (; at + WORDS_PER_VECTOR <= count; at += WORDS_PER_VECTOR) {
        __m256i is_empty = _mm256_cmpeq_epi64(load(bits + at), _mm256_setzero_si256());

        empty |= (uint64_t)top_bits(is_empty) << at;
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
    __m256i values = _mm256_set1_epi8((char)value);

    return mask_of(_mm256_cmpeq_epi8(load(bytes), values),
                   _mm256_cmpeq_epi8(load(bytes + sizeof values), values));
}

KERNEL static inline __m256i impacts_below(const uint8_t *impacts, __m256i floors)
{
    const __m256i halves = _mm256_set1_epi8(IMPACT_HALVES - 1);
    __m256i some = load(impacts);

    return _mm256_cmpgt_epi8(_mm256_shuffle_epi8(floors, _mm256_srli_epi16(some, 4) & halves),
                             some & halves);
}

KERNEL static inline uint64_t impacts_reaching(const uint8_t *impacts, const impact_floors *floors)
{
    __m256i table = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)floors->lower));

    return ~mask_of(impacts_below(impacts, table), impacts_below(impacts + sizeof table, table));
}

/* The number of set bits in each word, by a table of halves of bytes. */
KERNEL static inline __m256i count_bits(__m256i words)
{
    const __m256i table =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    const __m256i halves = _mm256_set1_epi8(0x0F);
    __m256i low = _mm256_shuffle_epi8(table, words & halves);
    __m256i high = _mm256_shuffle_epi8(table, _mm256_srli_epi16(words, 4) & halves);

    return _mm256_sad_epu8(_mm256_add_epi8(low, high), _mm256_setzero_si256());
}

KERNEL static inline size_t sum_of(__m256i words)
{
    return (size_t)(words[0] + words[1] + words[2] + words[3]);
}

KERNEL static inline size_t count_common(const uint64_t *left, const uint64_t *right, size_t words)
{
    __m256i counts = _mm256_setzero_si256();
    size_t at = 0;

    for (; at + WORDS_PER_VECTOR <= words; at += WORDS_PER_VECTOR)
        counts += count_bits(load(left + at) & load(right + at));
    return sum_of(counts) + plain_count_common(left + at, right + at, words - at);
}

/* Among 64 bytes for each word. Each lane counts in a byte, for as long as that holds. */
KERNEL static inline size_t count_equal(const uint8_t *bytes, size_t words, uint8_t value)
{
    const __m256i values = _mm256_set1_epi8((char)value);
    const __m256i zeros = _mm256_setzero_si256();
    __m256i counts = zeros;

    for (size_t i = 0; i < words;) {
        __m256i low = zeros;
        __m256i high = zeros;

        for (size_t end = words - i < UINT8_MAX ? words : i + UINT8_MAX; i < end; i++) {
            const uint8_t *some = bytes + i * WORD_BITS;

            low = _mm256_sub_epi8(low, _mm256_cmpeq_epi8(load(some), values));
            high = _mm256_sub_epi8(high, _mm256_cmpeq_epi8(load(some + sizeof low), values));
        }
        counts += _mm256_sad_epu8(low, zeros) + _mm256_sad_epu8(high, zeros);
    }
    return sum_of(counts);
}

/* The leaders among the next four words. It is the long addition of after_in_runs, with the
 * carries between words added up as masks. */
KERNEL static inline __m256i leaders_of(uint64_t *carry, const uint64_t *bits, const uint64_t *ends)
{
    __m256i some = load(bits);
    __m256i inner = ~load(ends);
    __m256i added = some & inner;
    __m256i sum = _mm256_add_epi64(added, inner);
    uint64_t passing = top_bits(_mm256_cmpeq_epi64(sum, _mm256_set1_epi64x(-1)));
    uint64_t carried = (top_bits(added | (inner & ~sum)) << 1 | *carry) + passing;
    __m256i entering = _mm256_srlv_epi64(_mm256_set1_epi64x((int64_t)(carried ^ passing)),
                                         _mm256_setr_epi64x(0, 1, 2, 3));

    *carry = carried >> WORDS_PER_VECTOR;
    return some & ~(_mm256_add_epi64(sum, entering & 1) ^ added ^ inner);
}

KERNEL static inline size_t count_runs(const uint64_t *bits, const uint64_t *ends, size_t words)
{
    __m256i counts = _mm256_setzero_si256();
    uint64_t carry = 0;
    size_t count = 0;
    size_t at = 0;

    for (; at + WORDS_PER_VECTOR <= words; at += WORDS_PER_VECTOR)
        counts += count_bits(leaders_of(&carry, bits + at, ends + at));
    for (; at < words; at++)
        count +=
            (size_t)__builtin_popcountll(bits[at] & ~after_in_runs(&carry, bits[at], ends[at]));
    return count + sum_of(counts);
}

KERNEL static void find_leaders(uint64_t *out, const uint64_t *bits, const uint64_t *ends,
                                size_t words)
{
    uint64_t carry = 0;
    size_t at = 0;

    for (; at + WORDS_PER_VECTOR <= words; at += WORDS_PER_VECTOR)
        _mm256_storeu_si256((void *)(out + at), leaders_of(&carry, bits + at, ends + at));
    for (; at < words; at++)
        out[at] = bits[at] & ~after_in_runs(&carry, bits[at], ends[at]);
}

/* One comparison tests both ends, once the range is moved to start at the lowest number. */
KERNEL static inline uint64_t word_within(const int64_t *values, int64_t least, int64_t most)
{
    const __m256i shifts = _mm256_set1_epi64x(least ^ INT64_MIN);
    const __m256i mosts = _mm256_sub_epi64(_mm256_set1_epi64x(most), shifts);
    uint64_t outside = 0;

    for (size_t at = 0; at < WORD_BITS; at += WORDS_PER_VECTOR) {
        __m256i some = _mm256_sub_epi64(load(values + at), shifts);

        outside |= (uint64_t)top_bits(_mm256_cmpgt_epi64(some, mosts)) << at;
    }
    return ~outside;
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

    for (size_t i = 0; i < sizeof word; i++, word >>= OCTET) {
        __m128i places = _mm_loadu_si128((const void *)bit_places[(uint8_t)word]);

        _mm_storeu_si128((void *)offers, _mm_add_epi16(places, firsts));
        offers += __builtin_popcount((uint8_t)word);
        firsts = _mm_add_epi16(firsts, _mm_set1_epi16(OCTET));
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

/* Matches come in stretches, so there are far fewer octets to go through than offers. */
KERNEL static void prepare_picks(ranked_bits *matches, uint16_t *room)
{
    const uint8_t *octets = (const uint8_t *)matches->bits;
    size_t length = matches->words * sizeof *matches->bits;
    size_t count = 0;
    size_t at = 0;

    for (; at + WORD_BITS <= length; at += WORD_BITS) {
        uint64_t occupied = ~bytes_equal(octets + at, 0);

        list_word(room + count, occupied, at);
        count += (size_t)__builtin_popcountll(occupied);
    }
    for (; at < length; at++) {
        room[count] = (uint16_t)at;
        count += octets[at] != 0;
    }
    memset(room + count, 0, OCTETS_AHEAD * sizeof *room);
    matches->octets = room;
    matches->octet_count = count;
}

KERNEL static void pick_bytes(uint8_t *restrict out, const ranked_bits *matches,
                              const uint8_t *column)
{
    const uint8_t *bits = (const uint8_t *)matches->bits;
    const uint16_t *octets = matches->octets;

    if (octets == NULL) {
        plain_pick_bytes(out, matches, column);
        return;
    }
    for (size_t i = 0, count = matches->octet_count; i < count; i++) {
        uint8_t wanted = bits[octets[i]];
        __m128i some = _mm_loadu_si64(column + (size_t)octets[i] * OCTET);

        prefetch(column + (size_t)octets[i + OCTETS_AHEAD] * OCTET);
        _mm_storeu_si64(out, _mm_shuffle_epi8(some, _mm_loadu_si64(byte_picks[wanted])));
        out += __builtin_popcount(wanted);
    }
}

KERNEL static void pick_shorts(void *restrict out, const ranked_bits *matches, const void *column)
{
    const uint8_t *bits = (const uint8_t *)matches->bits;
    const uint16_t *octets = matches->octets;
    char *next = out;

    if (octets == NULL) {
        plain_pick_shorts(out, matches, column);
        return;
    }
    for (size_t i = 0, count = matches->octet_count; i < count; i++) {
        uint8_t wanted = bits[octets[i]];
        __m128i some = _mm_loadu_si128((const __m128i *)column + octets[i]);
        __m128i picks = _mm_loadu_si128((const void *)short_picks[wanted]);

        prefetch((const __m128i *)column + octets[i + OCTETS_AHEAD]);
        _mm_storeu_si128((void *)next, _mm_shuffle_epi8(some, picks));
        next += (size_t)__builtin_popcount(wanted) * sizeof(uint16_t);
    }
}

KERNEL static size_t find_at_most(const int64_t *keys, size_t start, size_t count, int64_t bar)
{
    const __m256i bars = _mm256_set1_epi64x(bar);

    for (; start + 2 * WORDS_PER_VECTOR <= count; start += 2 * WORDS_PER_VECTOR) {
        __m256i low = load(keys + start);
        __m256i high = load(keys + start + WORDS_PER_VECTOR);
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
    .count_common = count_common,
    .list = list,
    .gather_from_bits = plain_gather_from_bits,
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
    .add_by_impact = plain_add_by_impact,
    .multiply_by_impact = plain_multiply_by_impact,
    .total_up = plain_total_up,
    .multiply_among = plain_multiply_among,
    .scores_to_keys = plain_scores_to_keys,
    .find_at_most = find_at_most,
    .count_runs = count_runs,
    .number_runs = plain_number_runs,
    .find_leaders = find_leaders,
    .spread_runs = spread_runs,
    .keep_octets = plain_keep_octets,
};
#endif
