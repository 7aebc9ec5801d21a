#include "base/memory.h"
#include "opensearch/bulk_pace.h"
#include "unit.h"

enum { PLENTY = 1000, QUICK_MS = 10, SLOW_MS = 20000 };

static void answer(bulk_pace *pace, int times, bulk_outcome outcome, int64_t took_ms)
{
    for (int i = 0; i < times; i++)
        bulk_pace_learn(pace, &(bulk_sample){outcome, pace->bytes, took_ms, pace->cuts});
}

TEST(it_grows_to_its_limits_and_shrinks_to_one_small_request)
{
    bulk_pace pace = bulk_pace_start(3);

    answer(&pace, PLENTY, BULK_TAKEN, QUICK_MS);
    assert_int_equal(pace.bytes, 8 * MIB);
    assert_int_equal(pace.parallel, 12);
    answer(&pace, 1, BULK_TAKEN, SLOW_MS);
    assert_int_equal(pace.parallel, 6);
    answer(&pace, PLENTY, BULK_PUSHED_BACK, QUICK_MS);
    assert_int_equal(pace.bytes, 32 * KIB);
    assert_int_equal(pace.parallel, 1);
}

TEST(requests_that_are_refused_together_cause_one_cut)
{
    bulk_pace pace = bulk_pace_start(1);
    const bulk_sample refused = {BULK_PUSHED_BACK, pace.bytes, QUICK_MS, pace.cuts};

    for (int i = 0; i < 3; i++)
        bulk_pace_learn(&pace, &refused);
    assert_int_equal(pace.bytes, refused.bytes / 2);
}

TEST(a_size_that_was_too_large_is_not_tried_again_soon)
{
    bulk_pace pace = bulk_pace_start(1);
    size_t refused = pace.bytes;

    answer(&pace, 1, BULK_TOO_LARGE, QUICK_MS);
    answer(&pace, 20, BULK_TAKEN, QUICK_MS);
    assert_in_range(pace.bytes, refused / 2, refused - 1);
    answer(&pace, PLENTY, BULK_TAKEN, QUICK_MS);
    assert_true(pace.bytes > refused);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_grows_to_its_limits_and_shrinks_to_one_small_request),
        cmocka_unit_test(requests_that_are_refused_together_cause_one_cut),
        cmocka_unit_test(a_size_that_was_too_large_is_not_tried_again_soon),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
