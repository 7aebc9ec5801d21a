#include "opensearch/text_memo.h"

#include "base/clock.h"

enum { MOST_KEY_BYTES = 4 * MIB, LIFETIME_SECONDS = 60 };

void text_memo_start(text_memo *out)
{
    *out = (text_memo){0};
    pthread_mutex_init(&out->lock, NULL);
}

void text_memo_free(text_memo *self)
{
    string_table_free(&self->keys);
    free(self->values.items);
    arena_free(&self->strings);
    pthread_mutex_destroy(&self->lock);
}

static void lock_and_tidy(text_memo *self)
{
    int64_t now = clock_microseconds() / MICROSECONDS_PER_SECOND;

    pthread_mutex_lock(&self->lock);
    if (now - self->started_at < LIFETIME_SECONDS && self->keys.bytes.length < MOST_KEY_BYTES)
        return;
    string_table_clear(&self->keys);
    self->values.count = 0;
    arena_reset(&self->strings);
    self->started_at = now;
}

bool text_memo_find(slice *out, text_memo *self, slice key, arena *pool)
{
    uint32_t number;

    lock_and_tidy(self);

    bool is_known = string_table_find(&number, &self->keys, key);

    if (is_known)
        *out = arena_copy(pool, self->values.items[number]);
    pthread_mutex_unlock(&self->lock);
    return is_known;
}

void text_memo_add(text_memo *self, slice key, slice value)
{
    lock_and_tidy(self);
    if (string_table_add(&self->keys, key) == self->values.count)
        VECTOR_PUSH(&self->values, arena_copy(&self->strings, value));
    pthread_mutex_unlock(&self->lock);
}
