#include "search/plugin_counts.h"

#include "base/clock.h"

void plugin_counts_start(plugin_counts *out)
{
    *out = (plugin_counts){0};
    pthread_mutex_init(&out->lock, NULL);
}

void plugin_counts_free(plugin_counts *self)
{
    pthread_mutex_destroy(&self->lock);
    string_table_free(&self->names);
    free(self->items.items);
}

/* Under the lock. */
static plugin_count *count_of(plugin_counts *self, const char *name)
{
    size_t number = string_table_add(&self->names, slice_of(name));

    if (number == self->items.count)
        VECTOR_PUSH(&self->items, (plugin_count){0});
    return &self->items.items[number];
}

void plugin_counts_add(plugin_counts *self, const char *name, status outcome, const error *cause)
{
    pthread_mutex_lock(&self->lock);

    plugin_count *count = count_of(self, name);

    count->calls++;
    if (outcome != STATUS_OK) {
        ++*(outcome == STATUS_TOO_LARGE ? &count->overruns : &count->failures);
        count->last_error_at = clock_now();
        error_write(&count->last_error, "%s", cause->message);
    }
    pthread_mutex_unlock(&self->lock);
}

void plugin_counts_get(plugin_count *out, plugin_counts *self, const char *name)
{
    pthread_mutex_lock(&self->lock);
    *out = *count_of(self, name);
    pthread_mutex_unlock(&self->lock);
}
