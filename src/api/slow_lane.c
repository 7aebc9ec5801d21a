#include "api/slow_lane.h"

#include "base/heap.h"
#include "base/memory.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

enum { EXTRA_NICENESS = 10 };

struct slow_lane {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t running;
    size_t waiting;
    bool is_closed;
};

typedef struct errand {
    void (*work)(void *context);
    void *context;
} errand;

slow_lane *slow_lane_new(void)
{
    slow_lane *lane = NEW(slow_lane);

    pthread_mutex_init(&lane->lock, NULL);
    pthread_cond_init(&lane->changed, NULL);
    return lane;
}

void slow_lane_close(slow_lane *lane)
{
    pthread_mutex_lock(&lane->lock);
    lane->is_closed = true;
    pthread_cond_broadcast(&lane->changed);
    pthread_mutex_unlock(&lane->lock);
}

void slow_lane_free(slow_lane *lane)
{
    pthread_mutex_destroy(&lane->lock);
    pthread_cond_destroy(&lane->changed);
    free(lane);
}

static bool enter(slow_lane *lane)
{
    pthread_mutex_lock(&lane->lock);

    bool has_room = lane->waiting < SLOW_LANE_WAITING;

    lane->waiting++;
    while (has_room && !lane->is_closed && lane->running == SLOW_LANE_RUNNING)
        pthread_cond_wait(&lane->changed, &lane->lock);
    lane->waiting--;

    bool is_in = has_room && !lane->is_closed;

    lane->running += is_in;
    pthread_mutex_unlock(&lane->lock);
    return is_in;
}

static void leave(slow_lane *lane)
{
    pthread_mutex_lock(&lane->lock);
    lane->running--;
    pthread_cond_signal(&lane->changed);
    pthread_mutex_unlock(&lane->lock);
}

/* On Linux each thread has its own niceness, and cannot take it back: hence a thread for the call,
 * instead of the connection's. */
static void *run_errand(void *context)
{
    const errand *job = context;
    id_t thread = (id_t)gettid();

    setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + EXTRA_NICENESS);
    job->work(job->context);
    return NULL;
}

bool slow_lane_run(slow_lane *lane, void (*work)(void *context), void *context)
{
    errand job = {work, context};
    pthread_t thread;

    if (!enter(lane))
        return false;

    bool has_started = pthread_create(&thread, NULL, run_errand, &job) == 0;

    if (has_started)
        pthread_join(thread, NULL);
    leave(lane);
    heap_give_back();
    return has_started;
}
