/* Each kernel of each level that this machine runs, against the obvious loop. */
#include "base/integer_sort.h"
#include "index/kernels.h"
#include "unit.h"

enum { WORDS = 77, OFFERS = WORDS * WORD_BITS, ROOM = OFFERS + KERNEL_SLACK, ROUNDS = 60 };

typedef struct offer_group {
    uint64_t bits[WORDS];
    uint16_t list[ROOM];
    uint16_t before[WORDS];
    size_t count;
} offer_group;

static void draw(offer_group *out, uint64_t *seed, const kernels *run)
{
    static const size_t odds[] = {1, 2, 3, 30, 2000};
    size_t one_in = odds[random_below(seed, COUNT_OF(odds))];
    size_t count = 0;

    *out = (offer_group){0};
    for (size_t i = 0; i < OFFERS; i++) {
        if (random_below(seed, one_in) == 0)
            bitset_add(out->bits, i);
    }
    out->count = run->list(out->list, out->before, out->bits, WORDS);
    FOR_EACH_BIT (number, out->bits, WORDS)
        assert_int_equal(out->list[count++], number);
    assert_int_equal(out->count, count);
}

static void check_gathering(uint64_t *seed, const kernels *run)
{
    static offer_group matches;
    static offer_group holders;
    static uint8_t by_offer[OFFERS];
    static uint8_t from_bits[ROOM];
    static uint8_t from_list[ROOM];
    size_t common = 0;

    draw(&matches, seed, run);
    draw(&holders, seed, run);

    const ranked_bits ranked = {matches.bits, matches.list, matches.before, WORDS,
                                .count = matches.count};
    uint8_t *impacts = NEW_ARRAY(uint8_t, holders.count);

    memset(by_offer, 0, sizeof by_offer);
    for (size_t i = 0; i < holders.count; i++)
        impacts[i] = by_offer[holders.list[i]] = (uint8_t)(1 + random_below(seed, UINT8_MAX));
    run->gather_from_bits(from_bits, &ranked, holders.bits, impacts);
    run->gather_from_list(from_list, &ranked, holders.list, holders.count, impacts);
    for (size_t i = 0; i < matches.count; i++) {
        assert_int_equal(from_bits[i], by_offer[matches.list[i]]);
        assert_int_equal(from_list[i], by_offer[matches.list[i]]);
        common += from_bits[i] != 0;
    }
    assert_int_equal(run->count_common(matches.bits, holders.bits, WORDS), common);
    assert_int_equal(run->intersect(matches.bits, holders.bits, WORDS), common > 0);
    assert_false(run->subtract(matches.bits, holders.bits, WORDS));
    free(impacts);
}

static void draw_ends(offer_group *ends, uint64_t *seed, const kernels *run)
{
    draw(ends, seed, run);
    bitset_add(ends->bits, OFFERS - 1);
}

static void check_runs(uint64_t *seed, const kernels *run)
{
    static offer_group matches;
    static offer_group ends;
    uint64_t leaders[WORDS];
    uint64_t spread[WORDS];
    bool has_match = false;
    size_t count = 0;

    draw(&matches, seed, run);
    draw_ends(&ends, seed, run);
    run->find_leaders(leaders, matches.bits, ends.bits, WORDS);
    run->spread_runs(spread, WORDS, matches.bits, WORDS, ends.bits);
    for (size_t i = 0, number = 0; i < OFFERS; number += bitset_has(ends.bits, i++)) {
        assert_int_equal(bitset_has(leaders, i), bitset_has(matches.bits, i) && !has_match);
        assert_int_equal(bitset_has(spread, i), bitset_has(matches.bits, number));
        count += bitset_has(leaders, i);
        has_match = (has_match || bitset_has(matches.bits, i)) && !bitset_has(ends.bits, i);
    }
    assert_int_equal(run->count_runs(matches.bits, ends.bits, WORDS), count);
}

static void check_run_numbers(uint64_t *seed, const kernels *run)
{
    static offer_group matches;
    static offer_group ends;
    static uint16_t run_of[OFFERS];
    static uint16_t found[ROOM];
    uint16_t first_runs[WORDS];

    draw(&matches, seed, run);
    draw_ends(&ends, seed, run);
    for (size_t i = 0, number = 0; i < OFFERS; number += bitset_has(ends.bits, i++))
        run_of[i] = (uint16_t)number;
    for (size_t i = 0; i < WORDS; i++)
        first_runs[i] = run_of[i * WORD_BITS];
    run->number_runs(
        found,
        &(ranked_bits){matches.bits, matches.list, matches.before, WORDS, .count = matches.count},
        ends.bits, first_runs);
    for (size_t i = 0; i < matches.count; i++)
        assert_int_equal(found[i], run_of[matches.list[i]]);
}

static void check_picking(uint64_t *seed, const kernels *run)
{
    static offer_group matches;
    static offer_group marked;
    static uint8_t bytes[OFFERS];
    static uint16_t shorts[OFFERS];
    static uint16_t octets[OFFERS / OCTET + KERNEL_SLACK];
    static uint8_t picked_bytes[ROOM];
    static uint16_t picked_shorts[ROOM];
    uint64_t picked_bits[WORDS + 1] = {0};
    uint64_t strong[WORDS] = {0};
    impact_floors floors;

    for (size_t i = 0; i < IMPACT_HALVES; i++)
        floors.lower[i] = (uint8_t)random_below(seed, IMPACT_HALVES + 1);
    draw(&matches, seed, run);
    draw(&marked, seed, run);
    for (size_t i = 0; i < OFFERS; i++)
        bytes[i] = (uint8_t)(shorts[i] = (uint16_t)random_below(seed, UINT16_MAX));

    ranked_bits ranked = {matches.bits, matches.list, matches.before, WORDS,
                          .count = matches.count};

    if (run->prepare_picks != NULL && random_below(seed, 2) == 0) {
        ranked = (ranked_bits){matches.bits, .words = WORDS, .count = matches.count};
        run->prepare_picks(&ranked, octets);
    }
    run->pick_bytes(picked_bytes, &ranked, bytes);
    run->pick_shorts(picked_shorts, &ranked, shorts);
    run->pick_bits(picked_bits, &ranked, marked.bits);
    run->add_strong(strong, matches.bits, WORDS, picked_bytes, matches.count, &floors);
    for (size_t i = 0; i < matches.count; i++) {
        assert_int_equal(picked_bytes[i], bytes[matches.list[i]]);
        assert_int_equal(picked_shorts[i], shorts[matches.list[i]]);
        assert_int_equal(bitset_has(picked_bits, i), bitset_has(marked.bits, matches.list[i]));
    }
    for (size_t i = 0; i < OFFERS; i++)
        assert_int_equal(bitset_has(strong, i),
                         bitset_has(matches.bits, i) && impact_reaches(bytes[i], &floors));
}

static void check_places(uint64_t *seed, const kernels *run)
{
    static offer_group ends;
    uint8_t places[ROOM] = {0};
    uint32_t counts[2][KERNEL_MAX_PLACES + 1] = {0};
    size_t count = random_below(seed, OFFERS + 1);
    size_t place_count = 1 + random_below(seed, KERNEL_MAX_PLACES);

    draw_ends(&ends, seed, run);
    for (size_t i = 0; i < count; i++)
        places[i] = (uint8_t)random_below(seed, place_count + 1);
    run->count_places(counts[0], place_count, places, count, NULL);
    run->count_places(counts[1], place_count, places, count, ends.bits);
    for (size_t place = 1; place <= place_count; place++) {
        bool has_it = false;

        for (size_t i = 0; i < count; i++) {
            counts[0][place] -= places[i] == place;
            counts[1][place] -= places[i] == place && !has_it;
            has_it = (has_it || places[i] == place) && !bitset_has(ends.bits, i);
        }
        assert_int_equal(counts[0][place], 0);
        assert_int_equal(counts[1][place], 0);
    }
}

/* More of one place than a byte can count, in every lane. */
static void check_crowded_place(const kernels *run)
{
    static uint8_t places[KERNEL_MAX_WORDS * WORD_BITS + KERNEL_SLACK];
    uint32_t counts[2] = {0};

    memset(places, 1, UINT16_MAX);
    run->count_places(counts, 1, places, UINT16_MAX, NULL);
    assert_int_equal(counts[1], UINT16_MAX);
}

static void check_ranges(uint64_t *seed, const kernels *run)
{
    static offer_group given;
    static int64_t values[OFFERS];
    uint64_t kept[WORDS];
    const int64_t *blocks[WORDS / KERNEL_BLOCK_WORDS + 1];
    int64_t least = random_below(seed, 50);
    int64_t most = least + random_below(seed, 50);

    draw(&given, seed, run);
    for (size_t i = 0; i < OFFERS; i++)
        values[i] = (int64_t)random_below(seed, 100) - 1;
    bitset_copy(kept, given.bits, WORDS);
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        blocks[i] = values + i * KERNEL_BLOCK_WORDS * WORD_BITS;

    bool is_any_left = run->keep_within(kept, WORDS, blocks, least, most);

    assert_int_equal(is_any_left, bitset_next(kept, WORDS, 0) < OFFERS);
    for (size_t i = 0; i < OFFERS; i++)
        assert_int_equal(bitset_has(kept, i),
                         bitset_has(given.bits, i) && values[i] >= least && values[i] <= most);
    for (size_t i = 0, found = 0; i < OFFERS; i++) {
        if (values[i] > 0)
            continue;
        assert_int_equal(run->find_at_most(values, found, OFFERS, 0), i);
        found = i + 1;
    }
    assert_int_equal(run->find_at_most(values, 3, OFFERS, -2), OFFERS);
}

static void check_octets(uint64_t *seed, const kernels *run)
{
    static offer_group given;
    uint8_t values[OFFERS / OCTET];
    uint64_t kept[WORDS];
    uint8_t most = (uint8_t)random_below(seed, UINT8_MAX + 1);

    draw(&given, seed, run);
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = (uint8_t)random_below(seed, UINT8_MAX + 1);
    bitset_copy(kept, given.bits, WORDS);

    bool is_any_left = run->keep_octets(kept, WORDS, values, most);

    assert_int_equal(is_any_left, bitset_next(kept, WORDS, 0) < OFFERS);
    for (size_t i = 0; i < OFFERS; i++)
        assert_int_equal(bitset_has(kept, i),
                         bitset_has(given.bits, i) && values[i / OCTET] <= most);
}

static void check_scoring(uint64_t *seed, const kernels *run)
{
    static offer_group matches;
    static offer_group chosen;
    static uint8_t impacts[ROOM];
    static float scores[ROOM];
    float table[UINT8_MAX + 1];

    draw(&matches, seed, run);
    draw(&chosen, seed, run);
    for (size_t i = 0; i < COUNT_OF(table); i++)
        table[i] = (float)i;
    for (size_t i = 0; i < matches.count; i++) {
        impacts[i] = (uint8_t)random_below(seed, COUNT_OF(table));
        scores[i] = 1;
    }
    run->add_by_impact(scores, impacts, matches.count, table, 2);
    run->multiply_by_impact(scores, impacts, matches.count, table);
    run->multiply_among(
        scores,
        &(ranked_bits){matches.bits, matches.list, matches.before, WORDS, .count = matches.count},
        chosen.bits, 3);
    for (size_t i = 0; i < matches.count; i++)
        assert_int_equal((int)scores[i], (1 + 2 * impacts[i]) * impacts[i] *
                                             (bitset_has(chosen.bits, matches.list[i]) ? 3 : 1));
}

TEST(kernels_agree_with_the_obvious)
{
    uint64_t seed = 1;

    for (processor_level level = 0; level <= processor_best_level(); level++) {
        check_crowded_place(kernels_for(level));
        for (int round = 0; round < ROUNDS; round++) {
            check_gathering(&seed, kernels_for(level));
            check_runs(&seed, kernels_for(level));
            check_run_numbers(&seed, kernels_for(level));
            check_picking(&seed, kernels_for(level));
            check_places(&seed, kernels_for(level));
            check_scoring(&seed, kernels_for(level));
            check_octets(&seed, kernels_for(level));
            check_ranges(&seed, kernels_for(level));
        }
    }
}

TEST(integers_sort_as_by_comparison)
{
    static uint64_t items[2 * OFFERS];
    uint64_t seed = 2;

    for (int round = 0; round < ROUNDS; round++) {
        size_t count = random_below(&seed, OFFERS);
        size_t spread = (size_t)1 << random_below(&seed, 32);
        uint64_t sum = 0;

        for (size_t i = 0; i < count; i++)
            sum += items[i] = (uint64_t)random_below(&seed, spread) << 32 | random_below(&seed, 9);
        integer_sort(items, items + count, count);
        for (size_t i = 0; i < count; i++) {
            assert_true(i == 0 || items[i - 1] <= items[i]);
            sum -= items[i];
        }
        assert_int_equal(sum, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_agree_with_the_obvious),
        cmocka_unit_test(integers_sort_as_by_comparison),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
