/* The order in which requests are served, and who is turned away, on a clock that the tests move.
 */
#include "api/client_address.h"
#include "api/lane.h"
#include "base/clock.h"
#include "unit.h"

enum { MS = 1000, SECOND = 1000 * MS, START = 1000 * SECOND, MOST_TICKETS = 64 };

/* Callers who each keep some requests under way, which take a fixed time once they run. */
typedef struct caller {
    const char *account;
    uint64_t client;
    size_t connections;
    int64_t cost;
    int64_t used;
    int64_t longest_wait;
    size_t refusals[TICKET_STATE_COUNT];
} caller;

typedef struct world {
    fair_queue queue;
    int64_t now;
    size_t news[TRIP_REPEATED + 1];
    ticket tickets[MOST_TICKETS];
    bool is_out[MOST_TICKETS];
} world;

static ticket_state arrive(fair_queue *queue, ticket *out, const char *account, uint64_t client,
                           int64_t now)
{
    *out = (ticket){.client_id = client};
    fair_queue_arrive(queue, out, slice_of(account), now);
    return out->state;
}

static void step(world *self, caller *owner, size_t at, bool may_ask)
{
    ticket *own = &self->tickets[at];

    if (self->is_out[at] && own->state == TICKET_RUNNING &&
        self->now - own->started >= owner->cost) {
        self->news[fair_queue_leave(&self->queue, own, self->now)]++;
        owner->used += owner->cost;
        owner->longest_wait = MAXIMUM(owner->longest_wait, own->started - own->arrived);
        self->is_out[at] = false;
    } else if (self->is_out[at] && own->state > TICKET_RUNNING) {
        owner->refusals[own->state]++;
        self->is_out[at] = false;
    }
    if (!self->is_out[at] && may_ask) {
        arrive(&self->queue, own, owner->account, owner->client, self->now);
        self->is_out[at] = true;
    }
}

/* For so long, and then until all have left. */
static void run(world *self, caller *callers, size_t count, int64_t duration)
{
    self->now = MAXIMUM(self->now, START);
    for (int64_t end = self->now + duration; self->now < end || self->queue.running > 0;) {
        size_t at = 0;

        for (caller *next = callers; next < callers + count; next++) {
            for (size_t i = 0; i < next->connections; i++)
                step(self, next, at++, self->now < end);
        }
        assert_true(self->queue.running <= self->queue.limits.workers);
        self->now += MS;
    }
    assert_int_equal(self->queue.waiting, 0);
    assert_int_equal(self->queue.clock.rivals, 0);
    memset(self->is_out, 0, sizeof self->is_out);
}

TEST(a_key_gets_half_the_workers_and_a_bounded_queue)
{
    fair_queue queue = {.limits = {.workers = 8, .waiting = 3}};
    ticket tickets[11];

    for (size_t i = 0; i < 7; i++)
        assert_int_equal(arrive(&queue, &tickets[i], "a", 1, START),
                         i < 4 ? TICKET_RUNNING : TICKET_WAITING);
    assert_int_equal(arrive(&queue, &tickets[7], "a", 1, START), TICKET_FULL);
    assert_int_equal(arrive(&queue, &tickets[7], "b", 1, START), TICKET_RUNNING);
    assert_int_equal(arrive(&queue, &tickets[8], "b", 1, START), TICKET_RUNNING);
    assert_int_equal(arrive(&queue, &tickets[9], "b", 1, START), TICKET_WAITING);
    assert_int_equal(arrive(&queue, &tickets[10], "c", 1, START), TICKET_RUNNING);
    fair_queue_leave(&queue, &tickets[4], START + MS);
    assert_int_equal(tickets[4].state, TICKET_LATE);
    assert_int_equal(queue.waiting, 3);
    fair_queue_free(&queue);
}

TEST(a_full_queue_makes_room_for_a_modest_client_who_goes_first)
{
    fair_queue queue = {.limits = {.workers = 2, .waiting = 3}};
    ticket greedy[4];
    ticket modest;

    for (size_t i = 0; i < COUNT_OF(greedy); i++)
        arrive(&queue, &greedy[i], "site", 1, START);
    assert_int_equal(arrive(&queue, &modest, "site", 2, START), TICKET_WAITING);
    assert_int_equal(greedy[3].state, TICKET_FULL);
    fair_queue_leave(&queue, &greedy[0], START + MS);
    assert_int_equal(modest.state, TICKET_RUNNING);
    assert_int_equal(greedy[1].state, TICKET_WAITING);
    fair_queue_free(&queue);
}

TEST(keys_and_clients_get_equal_time_whatever_their_requests_cost)
{
    world self = {.queue.limits = {.workers = 2, .waiting = 50}};
    caller callers[] = {
        {"heavy", 1, 20, .cost = 100 * MS}, {"light", 1, 3, .cost = 2 * MS},
        {"other", 1, 3, .cost = 30 * MS},   {"shared", 1, 20, .cost = 50 * MS},
        {"shared", 2, 3, .cost = 3 * MS},
    };

    run(&self, callers, COUNT_OF(callers), 60 * SECOND);
    for (size_t i = 0; i < COUNT_OF(callers); i++) {
        int64_t due = i < 3 ? 30 * SECOND : 15 * SECOND;

        assert_in_range(callers[i].used, due - due / 10, due + due / 10);
    }
    fair_queue_free(&self.queue);
}

static const queue_limits usual = {8, 50, 200 * MS, 50 * MS, 2};

TEST(slow_requests_that_keep_nobody_waiting_shed_nobody)
{
    world self = {.queue.limits = usual};
    caller four = {"a", 1, 4, .cost = 3 * SECOND};
    caller one_slow_among_many[] = {{"a", 1, 1, .cost = 5 * SECOND}, {"a", 1, 8, .cost = MS}};

    run(&self, &four, 1, 30 * SECOND);
    assert_int_equal(four.longest_wait, 0);
    assert_false(self.tickets[0].is_pressed);
    run(&self, one_slow_among_many, 2, 12 * SECOND);
    assert_int_equal(self.queue.trips, 0);
    fair_queue_free(&self.queue);
}

TEST(a_flood_is_shed_and_told_of_once_while_others_never_wait)
{
    world self = {.queue.limits = usual};
    caller callers[] = {
        {"site", 1, 40, .cost = 60 * MS},
        {"site", 2, 1, .cost = 100 * MS},
        {"app", 1, 1, .cost = MS},
    };

    run(&self, callers, COUNT_OF(callers), 20 * SECOND);
    assert_in_range(self.queue.trips, 10, 20);
    assert_int_equal(self.news[TRIP_REPEATED], 1);
    assert_true(callers[0].refusals[TICKET_SHED] > 0);
    assert_int_equal(callers[1].refusals[TICKET_SHED] + callers[2].refusals[TICKET_SHED], 0);
    assert_true(callers[1].longest_wait <= 60 * MS);
    assert_int_equal(callers[2].longest_wait, 0);
    fair_queue_free(&self.queue);
}

TEST(a_key_that_was_shed_lately_gets_no_more_workers_than_cores)
{
    world self = {.queue.limits = usual};
    caller flood = {"a", 1, 40, .cost = 60 * MS};
    ticket *next = self.tickets;

    run(&self, &flood, 1, SECOND);
    assert_int_equal(self.queue.trips, 1);
    for (size_t i = 0; i < 3; i++)
        arrive(&self.queue, next++, "a", 1, self.now + SECOND);
    assert_int_equal(self.queue.running, 2);
    arrive(&self.queue, next, "a", 1, self.now + 3 * SECOND);
    assert_int_equal(self.queue.running, 4);
    fair_queue_free(&self.queue);
}

TEST(a_crowd_is_shed_for_one_second_and_degraded_no_longer)
{
    fair_queue queue = {.limits = {2, 50, 200 * MS, 50 * MS, 2}};
    ticket crowd[20];
    ticket late;
    int64_t now = START;
    size_t done = 0;

    for (size_t i = 0; i < COUNT_OF(crowd); i++)
        arrive(&queue, &crowd[i], "site", i, now);
    while (fair_queue_leave(&queue, &crowd[done++], now += 100 * MS) == TRIP_NONE)
        assert_true(crowd[done].is_pressed);
    assert_int_equal(done, 3);
    assert_int_equal(crowd[done].state, TICKET_SHED);
    assert_int_equal(arrive(&queue, &late, "site", 99, now + SECOND - 1), TICKET_SHED);
    assert_int_equal(arrive(&queue, &late, "site", 99, now + SECOND), TICKET_RUNNING);
    assert_false(late.is_pressed);
    fair_queue_free(&queue);
}

TEST(a_wait_ends_at_its_deadline)
{
    lane narrow;
    lane_place first;
    lane_place second;
    int64_t deadline = clock_microseconds() + MS;

    lane_open(&narrow, (queue_limits){2, .waiting = 1});
    assert_int_equal(lane_enter(&first, &narrow, SLICE("a"), 1, deadline), TICKET_RUNNING);
    assert_int_equal(lane_enter(&second, &narrow, SLICE("a"), 1, deadline), TICKET_LATE);
    assert_true(clock_microseconds() >= deadline);
    lane_leave(&narrow, &first);
    assert_int_equal(lane_count(&narrow).running + lane_count(&narrow).waiting, 0);
    assert_int_equal(lane_count(&narrow).entries[TICKET_LATE], 1);
    lane_close(&narrow);
}

static client_address address_of(const char *text)
{
    proxy_list one = {0};

    assert_true(proxy_list_add(&one, slice_of(text)));

    client_address found = one.items[0].start;

    free(one.items);
    return found;
}

TEST(only_trusted_proxies_are_believed)
{
    static const char *const cases[][3] = {
        {"10.1.2.3", "192.0.2.9, 192.0.2.1", "192.0.2.1"},
        {"10.1.2.3", "192.0.2.9,192.0.2.1:80 , fd00::7", "192.0.2.1"},
        {"10.127.0.1", "[2001:db8::1]:443", "2001:db8::1"},
        {"10.128.0.1", "192.0.2.1", "10.128.0.1"},
        {"10.1.2.3", "192.0.2.1, unknown", "10.1.2.3"},
        {"10.1.2.3", "", "10.1.2.3"},
    };
    static const char *const wrong[] = {"", "proxy", "10.0.0.0/", "10.0.0.0/33", "::/-1", "/8"};
    proxy_list trusted = {0};
    buffer out = {0};

    assert_true(proxy_list_add(&trusted, SLICE("10.0.0.0/9")));
    assert_true(proxy_list_add(&trusted, SLICE("fd00::/8")));
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_false(proxy_list_add(&trusted, slice_of(wrong[i])));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        client_address_write(
            &out, client_address_behind(&trusted, address_of(cases[i][0]), slice_of(cases[i][1])));
        assert_written(&out, cases[i][2]);
    }
    buffer_free(&out);
    free(trusted.items);
}

TEST(addresses_are_loopback_or_not_and_a_subscriber_is_one_client)
{
    assert_true(client_address_is_loopback(address_of("127.8.0.1")));
    assert_true(client_address_is_loopback(address_of("::1")));
    assert_false(client_address_is_loopback(address_of("0.0.0.0")));
    assert_false(client_address_is_loopback(address_of("::")));
    assert_int_equal(client_address_id(address_of("2001:db8::1")),
                     client_address_id(address_of("2001:db8::2")));
    assert_int_not_equal(client_address_id(address_of("192.0.2.1")),
                         client_address_id(address_of("192.0.2.2")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_key_gets_half_the_workers_and_a_bounded_queue),
        cmocka_unit_test(a_full_queue_makes_room_for_a_modest_client_who_goes_first),
        cmocka_unit_test(keys_and_clients_get_equal_time_whatever_their_requests_cost),
        cmocka_unit_test(slow_requests_that_keep_nobody_waiting_shed_nobody),
        cmocka_unit_test(a_flood_is_shed_and_told_of_once_while_others_never_wait),
        cmocka_unit_test(a_key_that_was_shed_lately_gets_no_more_workers_than_cores),
        cmocka_unit_test(a_crowd_is_shed_for_one_second_and_degraded_no_longer),
        cmocka_unit_test(a_wait_ends_at_its_deadline),
        cmocka_unit_test(only_trusted_proxies_are_believed),
        cmocka_unit_test(addresses_are_loopback_or_not_and_a_subscriber_is_one_client),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
