/* What requests leave behind, on a clock that the test moves. */
#include "search/desks.h"
#include "unit.h"

enum { BURST = 4 };

static size_t count_arenas(const desks *all)
{
    size_t count = 0;

    for (const desk *each = all->spare; each != NULL; each = each->next)
        count += each->pool.newest != NULL;
    return count;
}

static void serve_at_once(desks *all, size_t count)
{
    desk *lent[BURST];

    for (size_t i = 0; i < count; i++) {
        lent[i] = desks_borrow(all);
        arena_zeroed(&lent[i]->pool, 1, KIB);
    }
    for (size_t i = 0; i < count; i++)
        desks_return(all, lent[i]);
}

TEST(only_the_desks_in_use_keep_their_arenas_after_a_burst)
{
    desks all = DESKS_EMPTY;

    serve_at_once(&all, BURST);
    desks_tidy(&all, 1);
    desks_tidy(&all, 1);
    assert_int_equal(count_arenas(&all), BURST);
    serve_at_once(&all, 2);
    desks_tidy(&all, 2);
    assert_int_equal(count_arenas(&all), 2);
    desks_tidy(&all, 3);
    assert_int_equal(count_arenas(&all), 1);
    serve_at_once(&all, BURST);
    assert_int_equal(count_arenas(&all), BURST);
    desks_free(&all);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_desks_in_use_keep_their_arenas_after_a_burst),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
