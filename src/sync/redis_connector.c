/* `type: redis`. Ids move from the application's list to one of this source's own, and leave that
 * only once their rows are committed. */
#include "sync/id_queue.h"
#include "sync/queue_connectors.h"
#include "sync/redis_link.h"

static status check_broker(json_object *value, error *err)
{
    return id_queue_check_url(json_slice(value), "redis", "rediss", err);
}

static const json_rule members[] = {
    ROW_STORE_RULES,
    {"broker", RULE_TEXT, .is_required = true, .check = check_broker},
    {"list", RULE_TEXT, .is_required = true},
    {"ca_file", .kind = RULE_TEXT},
    {0},
};

#ifdef AISLE_HAS_REDIS

#include <stdio.h>

enum { NUMBER_SIZE = 32, MOVES_AT_ONCE = 2000 };

typedef struct redis_queue {
    id_queue base;
    redis_link link;
    const char *list;
    char *held; /* the name of the source's own list */
} redis_queue;

static status connect_queue(redis_queue *self, live_run *run, error *err)
{
    json_object *settings = live_run_settings(run);

    self->list = json_member_string(settings, "list");
    self->held = string_format("%s:%s", self->list, live_run_identity(run));
    if (check_broker(json_member(settings, "broker"), err) == STATUS_OK)
        return redis_link_open(&self->link, run, err);
    error_prefix(err, "broker: ");
    return STATUS_INVALID;
}

/* Redis may forget its latest writes in a restart or a failover, and then has a new run_id. A user
 * who may not ask for it goes without. */
static status open_queue(id_queue *base, error *err)
{
    redis_queue *self = (redis_queue *)base;
    status result = connect_queue(self, base->run, err);

    if (result != STATUS_OK)
        return result;
    REDIS_QUEUE(&self->link, "LLEN", self->list);
    if ((result = redis_link_await(&self->link, 1, err)) != STATUS_OK)
        return result;
    REDIS_QUEUE(&self->link, "INFO", "server");
    if ((result = redis_link_await(&self->link, 1, err)) == STATUS_SYSTEM)
        return result;

    const char *facts = self->link.reply->str;
    const char *run_id = result == STATUS_OK && facts != NULL ? strstr(facts, "run_id:") : NULL;

    buffer_printf(&base->identity, "%s ", self->list);
    if (run_id != NULL)
        buffer_append_bytes(&base->identity, run_id, strcspn(run_id, "\r\n"));
    return STATUS_OK;
}

static status count_items(int64_t *out, redis_queue *self, const char *list, error *err)
{
    REDIS_QUEUE(&self->link, "LLEN", list);

    status result = redis_link_await(&self->link, 1, err);

    *out = result == STATUS_OK ? self->link.reply->integer : 0;
    return result;
}

static status count_waiting(int64_t *out, id_queue *base, error *err)
{
    redis_queue *self = (redis_queue *)base;

    return count_items(out, self, self->list, err);
}

static status move_items(redis_queue *self, const char *from, const char *to, int64_t count,
                         error *err)
{
    status result = STATUS_OK;

    for (; result == STATUS_OK && count > 0; count -= MOVES_AT_ONCE) {
        size_t moves = (size_t)MINIMUM(count, MOVES_AT_ONCE);

        for (size_t i = 0; i < moves; i++)
            REDIS_QUEUE(&self->link, "LMOVE", from, to, "LEFT", "RIGHT");
        result = redis_link_await(&self->link, moves, err);
    }
    return result;
}

/* Messages are read from the source's own list alone, so those that an earlier run left there
 * come first, and `acknowledge` removes exactly what was read. */
static status read_held(redis_queue *self, size_t most, error *err)
{
    char first[NUMBER_SIZE];
    char last[NUMBER_SIZE];

    (void)snprintf(first, sizeof first, "%zu", self->base.message_count);
    (void)snprintf(last, sizeof last, "%zu", self->base.message_count + most - 1);
    REDIS_QUEUE(&self->link, "LRANGE", self->held, first, last);

    status result = redis_link_await(&self->link, 1, err);

    for (size_t i = 0; result == STATUS_OK && i < self->link.reply->elements; i++) {
        const redisReply *item = self->link.reply->element[i];

        id_queue_add(&self->base, (slice){item->str, item->len});
    }
    return result;
}

static status take(id_queue *base, size_t most, int64_t milliseconds, error *err)
{
    redis_queue *self = (redis_queue *)base;
    size_t before = base->message_count;
    int64_t waiting = 0;
    status result = read_held(self, most, err);

    if (result != STATUS_OK || base->message_count > before ||
        (result = count_waiting(&waiting, base, err)) != STATUS_OK)
        return result;
    if (waiting > 0) {
        result = move_items(self, self->list, self->held, MINIMUM(waiting, (int64_t)most), err);
    } else if (milliseconds > 0) {
        char seconds[NUMBER_SIZE];

        (void)snprintf(seconds, sizeof seconds, "%.3f", (double)milliseconds / 1000);
        REDIS_QUEUE(&self->link, "BLMOVE", self->list, self->held, "LEFT", "RIGHT", seconds);
        result = redis_link_await(&self->link, 1, err);
    }
    return result == STATUS_OK ? read_held(self, most, err) : result;
}

static status acknowledge(id_queue *base, error *err)
{
    redis_queue *self = (redis_queue *)base;
    char count[NUMBER_SIZE];

    (void)snprintf(count, sizeof count, "%zu", base->message_count);
    REDIS_QUEUE(&self->link, "LTRIM", self->held, count, "-1");
    return redis_link_await(&self->link, 1, err);
}

static void close_queue(id_queue *base)
{
    redis_queue *self = (redis_queue *)base;

    redis_link_close(&self->link);
    free(self->held);
}

static status follow(live_run *run, error *err)
{
    static const id_queue_kind kind = {sizeof(redis_queue), open_queue,    take,
                                       acknowledge,         count_waiting, close_queue};

    return id_queue_follow(run, &kind, err);
}

/* Gives back what was taken and not committed. */
static status retire(live_run *run, error *err)
{
    redis_queue self = {0};
    int64_t count;
    status result = connect_queue(&self, run, err);

    if (result == STATUS_OK && (result = count_items(&count, &self, self.held, err)) == STATUS_OK)
        result = move_items(&self, self.held, self.list, count, err);
    close_queue(&self.base);
    return result;
}

const connector redis_connector = {"redis", members, .follow = follow, .replay = id_queue_replay,
                                   .retire = retire};

#else

const connector redis_connector = {
    "redis", members,
    .missing = "this program was built without Redis; install libhiredis-dev and build it again"};

#endif
