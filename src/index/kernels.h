/* The loops in which a search spends its time, compiled for each kind of processor. Offers are
 * numbered within their segment, and a list of them is rising. */
#ifndef AISLE_INDEX_KERNELS_H
#define AISLE_INDEX_KERNELS_H

#include "base/bitset.h"
#include "base/processor.h"
#include "index/scoring.h"

/* Vector code writes whole vectors, so every output array has this many items to spare. */
enum { KERNEL_SLACK = 64, KERNEL_MAX_WORDS = 1024, KERNEL_MAX_PLACES = 63, OCTET = 8 };
enum { KERNEL_BLOCK_WORDS = 16 };

/* A set of offers, with what it takes to find one's place among them. */
typedef struct ranked_bits {
    const uint64_t *bits;
    const uint16_t *offers;
    const uint16_t *before; /* for each word that is not zero, how many bits precede it */
    size_t words;
    size_t count;
    const uint16_t *octets; /* which bytes of `bits` are not zero; NULL unless picks need that */
    size_t octet_count;
} ranked_bits;

typedef struct kernels {
    /* These three change `target`, and say whether it has any bit left. */
    bool (*intersect)(uint64_t *target, const uint64_t *other, size_t words);
    bool (*subtract)(uint64_t *target, const uint64_t *other, size_t words);
    bool (*unite)(uint64_t *target, const uint64_t *other, size_t words);

    size_t (*count_common)(const uint64_t *left, const uint64_t *right, size_t words);

    /* Lists the offers of a set and fills `before` as in ranked_bits. Returns how many. */
    size_t (*list)(uint16_t *offers, uint16_t *before, const uint64_t *bits, size_t words);

    /* For each offer of `matches`, its impact among a term's postings, or zero. */
    void (*gather_from_bits)(uint8_t *out, const ranked_bits *matches, const uint64_t *holders,
                             const uint8_t *impacts);
    void (*gather_from_list)(uint8_t *out, const ranked_bits *matches, const uint16_t *holders,
                             size_t holder_count, const uint8_t *impacts);

    /* The same for numbers that rise or repeat. */
    void (*look_up_in_bits)(uint8_t *out, const uint16_t *numbers, size_t count,
                            const uint64_t *holders, size_t words, const uint8_t *impacts);

    /* Takes these into account too. */
    void (*survey_impacts)(impact_survey *survey, const uint8_t *impacts, size_t count);

    /* Adds those of the `count` holders whose impact reaches the floors. */
    void (*add_strong)(uint64_t *target, const uint64_t *holders, size_t words,
                       const uint8_t *impacts, size_t count, const impact_floors *floors);

    /* Readies a set whose offers are not listed for the next three, whose columns then have whole
     * words of offers. `room` has an item for each octet. NULL if they need the list. */
    void (*prepare_picks)(ranked_bits *matches, uint16_t *room);

    /* For each offer of `matches`, its item of a column: a byte, two bytes, or a bit. For bits,
     * `out` starts as zeros and has a word to spare. */
    void (*pick_bytes)(uint8_t *out, const ranked_bits *matches, const uint8_t *column);
    void (*pick_shorts)(void *out, const ranked_bits *matches, const void *column);
    void (*pick_bits)(uint64_t *out, const ranked_bits *matches, const uint64_t *column);

    /* Adds how often each place from 1 to `place_count` occurs. With `ends`, which has a bit for
     * the last of each run, it counts once in a run. Zeros follow the places, as their slack. */
    void (*count_places)(uint32_t *counts, size_t place_count, const uint8_t *places, size_t count,
                         const uint64_t *ends);

    /* Keeps the offers whose value is within the range, ends included, and says whether any is
     * left. The values are in blocks of KERNEL_BLOCK_WORDS words of offers. */
    bool (*keep_within)(uint64_t *bits, size_t words, const int64_t *const *blocks, int64_t least,
                        int64_t most);

    /* Adds a word, given its impact in each match, to what is known of their titles. */
    void (*add_to_titles)(const match_tally *titles, const uint8_t *impacts, size_t count,
                          uint8_t span);

    /* Each has a table with a value for every impact. The first adds that value times `share`. */
    void (*add_by_impact)(float *sums, const uint8_t *impacts, size_t count, const float *table,
                          float share);
    void (*multiply_by_impact)(float *scores, const uint8_t *impacts, size_t count,
                               const float *table);

    /* Multiplies each score by what its match's tally comes to. */
    void (*total_up)(float *scores, const match_tally *titles, size_t count,
                     const tally_scale *scale);

    /* Multiplies the factor of each match that is in `chosen`. */
    void (*multiply_among)(float *factors, const ranked_bits *matches, const uint64_t *chosen,
                           float factor);

    /* Falling scores give rising keys. */
    void (*scores_to_keys)(int64_t *keys, const float *scores, size_t count);

    /* The first place from `start` on whose key is at most `bar`, or `count`. */
    size_t (*find_at_most)(const int64_t *keys, size_t start, size_t count, int64_t bar);

    /* How many runs have an offer in the set. `ends` has a bit for the last offer of each. */
    size_t (*count_runs)(const uint64_t *bits, const uint64_t *ends, size_t words);

    /* The run of each offer of `matches`, given that of the first offer of each word. That is
     * quicker than to read them, since `ends` is in the cache. */
    void (*number_runs)(uint16_t *out, const ranked_bits *matches, const uint64_t *ends,
                        const uint16_t *first_runs);

    /* The first offer that the set has of each run. */
    void (*find_leaders)(uint64_t *out, const uint64_t *bits, const uint64_t *ends, size_t words);

    /* Every offer of the runs in `runs`. */
    void (*spread_runs)(uint64_t *out, size_t words, const uint64_t *runs, size_t run_words,
                        const uint64_t *ends);

    /* Keeps the octets whose byte in `values` is at most `most`, and says whether any bit is left.
     */
    bool (*keep_octets)(uint64_t *bits, size_t words, const uint8_t *values, uint8_t most);
} kernels;

const kernels *kernels_for(processor_level level);

/* Those for this machine. */
const kernels *kernels_best(void);

#endif
