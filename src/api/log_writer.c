#include "api/log_writer.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum { LARGEST_BACKLOG = MIB, STALL_MILLISECONDS = 500, GATHER_MILLISECONDS = 2 };

struct log_writer {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    buffer backlog;
    atomic_bool is_ending;
    atomic_uint_least64_t dropped;
};

/* Whole lines, and no more than a pipe takes at once: other writers' then never cut into them. */
static size_t next_piece(slice lines)
{
    slice most = slice_first(lines, PIPE_BUF);
    const char *last_end = memrchr(most.data, '\n', most.length);

    return last_end != NULL ? (size_t)(last_end + 1 - most.data) : most.length;
}

static void write_out(const log_writer *self, slice lines)
{
    struct pollfd watched = {.fd = STDERR_FILENO, .events = POLLOUT};

    while (lines.length > 0) {
        if (poll(&watched, 1, STALL_MILLISECONDS) <= 0) {
            if (self->is_ending)
                return;
            continue;
        }

        ssize_t written = write(watched.fd, lines.data, next_piece(lines));

        if (written >= 0)
            lines = slice_after(lines, (size_t)written);
        else if (errno != EAGAIN && errno != EINTR)
            return;
    }
}

static void *keep_writing(void *context)
{
    log_writer *self = context;

    for (bool is_last = false; !is_last;) {
        pthread_mutex_lock(&self->lock);
        while (self->backlog.length == 0 && !self->is_ending)
            pthread_cond_wait(&self->changed, &self->lock);

        buffer taken = self->backlog;

        self->backlog = (buffer){0};
        is_last = self->is_ending;
        pthread_mutex_unlock(&self->lock);
        write_out(self, buffer_slice(&taken));
        buffer_free(&taken);
        poll(NULL, 0, is_last ? 0 : GATHER_MILLISECONDS); /* or it would wake for every request */
    }
    return NULL;
}

log_writer *log_writer_new(void)
{
    log_writer *self = NEW(log_writer);

    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->changed, NULL);
    ASSERT(pthread_create(&self->thread, NULL, keep_writing, self) == 0);
    return self;
}

void log_writer_free(log_writer *self)
{
    pthread_mutex_lock(&self->lock);
    self->is_ending = true;
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
    pthread_join(self->thread, NULL);
    pthread_mutex_destroy(&self->lock);
    pthread_cond_destroy(&self->changed);
    free(self);
}

void log_writer_send(log_writer *self, buffer *lines)
{
    pthread_mutex_lock(&self->lock);
    if (self->backlog.length < LARGEST_BACKLOG)
        buffer_append(&self->backlog, buffer_slice(lines));
    else
        self->dropped++;
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
    buffer_free(lines);
}

uint64_t log_writer_dropped(const log_writer *self)
{
    return self->dropped;
}
