/* The last hour's requests, on a clock that the tests move. */
#include "api/traffic.h"
#include "base/arena.h"
#include "base/clock.h"
#include "unit.h"

#define MINUTE ((int64_t)SECONDS_PER_MINUTE * MICROSECONDS_PER_SECOND)

static int64_t count_of(traffic *counted, const char *name, int64_t now, const char *member)
{
    json_object *report = traffic_report(counted, slice_of(name), now);
    int64_t count = json_member_integer(report, member);

    json_object_put(report);
    return count;
}

TEST(a_minute_is_forgotten_after_an_hour_and_its_place_is_used_again)
{
    traffic *counted = traffic_new();
    int64_t now = clock_microseconds();

    traffic_add(counted, SLICE("main"), 200, now, now);
    traffic_add(counted, SLICE("main"), 503, now, now);
    traffic_add(counted, SLICE("main"), 400, now + MINUTE, now + MINUTE);
    assert_int_equal(count_of(counted, "main", now + 59 * MINUTE, "requests"), 3);
    assert_int_equal(count_of(counted, "main", now + 59 * MINUTE, "errors"), 1);
    assert_int_equal(count_of(counted, "main", now + 60 * MINUTE, "requests"), 1);

    traffic_add(counted, SLICE("main"), 304, now + 60 * MINUTE, now + 60 * MINUTE);
    assert_int_equal(count_of(counted, "main", now + 60 * MINUTE, "requests"), 2);
    assert_int_equal(count_of(counted, "main", now + 60 * MINUTE, "errors"), 0);
    assert_int_equal(count_of(counted, "main", now + 60 * MINUTE, "refused"), 1);
    traffic_free(counted);
}

static double microseconds_of(json_object *report, const char *member)
{
    return json_object_get_double(json_member(report, member)) * MICROSECONDS_PER_MILLISECOND;
}

TEST(a_percentile_is_at_most_an_eighth_too_high)
{
    for (int64_t slow = 1; slow < MINUTE; slow += slow / 3 + 1) {
        traffic *counted = traffic_new();
        int64_t now = clock_microseconds();

        for (int i = 0; i < 100; i++)
            traffic_add(counted, SLICE("main"), 200, now - (i < 95 ? 0 : slow), now);

        json_object *report = traffic_report(counted, SLICE("main"), now);

        assert_true(microseconds_of(report, "p95_ms") == 0);
        assert_true(microseconds_of(report, "p99_ms") >= (double)slow - 0.001);
        assert_true(microseconds_of(report, "p99_ms") <= (double)slow * 1.125);
        json_object_put(report);
        traffic_free(counted);
    }
}

TEST(names_that_are_only_refused_take_no_place_and_the_others_are_bounded)
{
    traffic *counted = traffic_new();
    int64_t now = clock_microseconds();
    arena names = {0};

    for (int i = 0; i < 3000; i++)
        traffic_add(counted, slice_of(arena_printf(&names, "absent%d", i)), 404, now, now);
    for (int i = 0; i < 3000; i++)
        traffic_add(counted, slice_of(arena_printf(&names, "shop%d", i)), 200, 0, now + 9 * MINUTE);
    assert_int_equal(count_of(counted, "absent0", now, "requests"), 0);
    assert_int_equal(count_of(counted, "shop999", now + 9 * MINUTE, "requests"), 1);
    assert_int_equal(count_of(counted, "shop1000", now + 9 * MINUTE, "requests"), 0);
    arena_free(&names);
    traffic_free(counted);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_minute_is_forgotten_after_an_hour_and_its_place_is_used_again),
        cmocka_unit_test(a_percentile_is_at_most_an_eighth_too_high),
        cmocka_unit_test(names_that_are_only_refused_take_no_place_and_the_others_are_bounded),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
