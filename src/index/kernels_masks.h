/* The kernels that work on 64 offers at a time, with BMI2. The file that includes this has
 * occupied_words, bytes_equal, impacts_reaching, count_equal, word_within and count_runs for its
 * processor. */
#ifndef AISLE_INDEX_KERNELS_MASKS_H
#define AISLE_INDEX_KERNELS_MASKS_H

#include "base/prefetch.h"
#include "index/kernels_plain.h"

#include <immintrin.h>

/* For the number of each word that is not zero. */
#define FOR_EACH_OCCUPIED(number, bits, words)                                                     \
    for (size_t start = 0, end = (words); start < end; start += WORD_BITS)                         \
        for (uint64_t left = occupied_words((bits) + start, end - start), number;                  \
             (number) = start + _tzcnt_u64(left), left != 0; left &= left - 1)

/* At least `count` bits from this one on. It may read the next word too. */
KERNEL static inline uint64_t bits_from(const uint64_t *bits, size_t first, size_t count)
{
    const uint64_t *both = bits + first / WORD_BITS;
    uint64_t some;

    if (__builtin_expect(count > WORD_BITS - OCTET, 0))
        return both[0] >> first % WORD_BITS | both[1] << 1 << ~first % WORD_BITS;
    memcpy(&some, (const char *)bits + first / OCTET, sizeof some);
    return some >> first % OCTET;
}

KERNEL static inline void add_strong(uint64_t *restrict target, const uint64_t *holders,
                                     size_t words, const uint8_t *impacts, size_t count,
                                     const impact_floors *floors)
{
    uint64_t strong[KERNEL_MAX_WORDS + 2];
    uint8_t last[WORD_BITS] = {0};
    size_t whole = count / WORD_BITS;

    for (size_t i = 0; i < whole; i++)
        strong[i] = impacts_reaching(impacts + i * WORD_BITS, floors);
    memcpy(last, impacts + whole * WORD_BITS, count % WORD_BITS);
    strong[whole] = impacts_reaching(last, floors);
    strong[whole + 1] = 0;
    for (size_t i = 0, held = 0; i < words; i++) {
        size_t here = (size_t)__builtin_popcountll(holders[i]);

        target[i] |= _pdep_u64(bits_from(strong, held, here), holders[i]);
        held += here;
    }
}

KERNEL static inline void pick_bits(uint64_t *out, const ranked_bits *matches,
                                    const uint64_t *column)
{
    const uint64_t *bits = matches->bits;
    uint64_t filling = 0;
    size_t count = 0;

    FOR_EACH_OCCUPIED (i, bits, matches->words) {
        unsigned __int128 placed = (unsigned __int128)_pext_u64(column[i], bits[i])
                                   << count % WORD_BITS;
        size_t at = count / WORD_BITS;

        out[at] = filling |= (uint64_t)placed;
        count += (size_t)__builtin_popcountll(bits[i]);
        filling = count / WORD_BITS == at ? filling : (uint64_t)(placed >> WORD_BITS);
    }
    out[count / WORD_BITS] = filling;
}

KERNEL static inline void count_places(uint32_t *counts, size_t place_count, const uint8_t *places,
                                       size_t count, const uint64_t *ends)
{
    uint64_t equal[KERNEL_MAX_WORDS];
    size_t words = bitset_words(count);

    for (size_t place = 1; place <= place_count; place++) {
        for (size_t i = 0; ends != NULL && i < words; i++)
            equal[i] = bytes_equal(places + i * WORD_BITS, (uint8_t)place);
        counts[place] += (uint32_t)(ends != NULL ? count_runs(equal, ends, words)
                                                 : count_equal(places, words, (uint8_t)place));
    }
}

/* The blocks lie anywhere, so the processor cannot tell what is read next. */
KERNEL static inline bool keep_within(uint64_t *bits, size_t words, const int64_t *const *blocks,
                                      int64_t least, int64_t most)
{
    enum { AHEAD = 8, FEW = 4 };
    uint16_t occupied[KERNEL_MAX_WORDS];
    uint64_t any = 0;
    size_t count = 0;

    FOR_EACH_OCCUPIED (i, bits, words)
        occupied[count++] = (uint16_t)i;
    for (size_t at = 0; at < count; at++) {
        size_t later = occupied[at + AHEAD < count ? at + AHEAD : at];
        size_t i = occupied[at];

        if (__builtin_popcountll(bits[later]) > FEW)
            prefetch_bytes(values_of_word(blocks, later), WORD_BITS * sizeof(int64_t));
        else
            prefetch(values_of_word(blocks, later) + __builtin_ctzll(bits[later]));

        /* The values may end inside the last word. */
        if (__builtin_popcountll(bits[i]) <= FEW || i + 1 == words)
            any |= bits[i] = plain_word_within(bits[i], values_of_word(blocks, i), least, most);
        else
            any |= bits[i] &= word_within(values_of_word(blocks, i), least, most);
    }
    return any != 0;
}

KERNEL static inline void spread_runs(uint64_t *restrict out, size_t words, const uint64_t *runs,
                                      size_t run_words, const uint64_t *ends)
{
    uint64_t padded[KERNEL_MAX_WORDS + 2];
    size_t run = 0;

    bitset_copy(padded, runs, run_words);
    bitset_clear(padded + run_words, 2);

    /* A word's first run may have begun in the word before, so each word stands alone. Taking a
     * run's first bit from the bit after its last sets all of its bits. */
    for (size_t i = 0; i < words; i++) {
        size_t ending = (size_t)__builtin_popcountll(ends[i]);
        uint64_t chosen = bits_from(padded, run, ending + 1);

        out[i] = _pdep_u64(chosen, ends[i] << 1) - _pdep_u64(chosen, ends[i] << 1 | 1);
        run += ending;
    }
}

#endif
