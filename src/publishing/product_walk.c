#include "publishing/product_walk.h"

#include "base/parallel.h"
#include "publishing/product_batch.h"

enum {
    OWN_CACHE_BYTES = 64 * MIB,
    MOST_SPLIT_RUNS = 2 * MIB, /* that are listed at a time */
    ITEMS_PER_TASK = 8 * KIB,  /* of those, or of keys */
};

typedef struct split_run {
    product_key key;
    located_run run;
} split_run;

typedef struct walker {
    const product_walk *walk;
    const generation *index;
    price_cache *prices;
    const channel *channels[LAYOUT_MOST_CHANNELS];
    product_batch **batches; /* for each worker, from its first task on */
    const share_set *shares;
    VECTOR(split_run) splits;
    const product_key *keys;
    size_t key_count;
} walker;

/* The caller closes *out whatever comes of it. */
static status walker_open(walker *out, const product_walk *walk, error *err)
{
    const publication *of = walk->of;
    status result = STATUS_OK;

    *out = (walker){.walk = walk,
                    .index = view_generation(of->source),
                    .prices = of->prices != NULL ? of->prices : price_cache_new(OWN_CACHE_BYTES),
                    .batches = NEW_ARRAY(product_batch *, walk->workers)};
    ASSERT(of->layout->channels.count <= LAYOUT_MOST_CHANNELS);
    for (size_t i = 0; result == STATUS_OK && i < of->layout->channels.count; i++)
        result = rule_book_find_channel(&out->channels[i], of->source->prices,
                                        of->layout->channels.items[i], false, err);
    return result;
}

static void walker_close(walk_totals *out, walker *self)
{
    *out = (walk_totals){.holds_until = INT64_MAX};
    for (size_t i = 0; i < self->walk->workers; i++)
        product_batch_close(out, self->batches[i]);
    if (self->walk->of->prices == NULL)
        price_cache_free(self->prices);
    free(self->batches);
    free(self->splits.items);
}

static product_batch *batch_of(walker *self, size_t worker)
{
    if (self->batches[worker] == NULL)
        self->batches[worker] = product_batch_new(self->walk, worker, self->prices, self->channels);
    return self->batches[worker];
}

static status run_tasks(walker *self, size_t count, parallel_task task, error *err)
{
    return count > 0 ? parallel_for(count, MINIMUM(count, self->walk->workers), task, self, err)
                     : STATUS_OK;
}

static size_t tasks_for(size_t items)
{
    return (items + ITEMS_PER_TASK - 1) / ITEMS_PER_TASK;
}

static bool is_split(const generation_part *part, size_t run)
{
    return part->splits != NULL && part->splits[run] != 0;
}

static bool is_live(const generation_part *part, size_t run)
{
    const uint16_t *starts = part->segment->run_starts + run;

    return part->live == NULL ||
           bitset_next(part->live, bitset_words(starts[1]), starts[0]) < starts[1];
}

static bool is_wanted(const walker *self, const generation_part *part, size_t run)
{
    return share_set_has(self->shares, document_share(part->segment->run_keys[run])) &&
           is_live(part, run);
}

static status walk_part(void *context, size_t number, size_t worker, error *err)
{
    walker *self = context;
    const generation_part *part = &self->index->parts[number];
    product_batch *batch = batch_of(self, worker);
    status result = STATUS_OK;

    for (uint32_t run = 0; result == STATUS_OK && run < part->segment->run_count; run++) {
        if (!is_split(part, run) && is_wanted(self, part, run))
            result = product_batch_add(batch, part->segment->run_keys[run],
                                       &(located_run){(uint32_t)number, run}, 1, err);
    }
    return result == STATUS_OK ? product_batch_flush(batch, err) : result;
}

/* Lists those of one pass out of so many. False if they are too many. */
static bool list_splits(walker *self, size_t pass, size_t passes)
{
    self->splits.count = 0;
    for (uint32_t number = 0; number < self->index->count; number++) {
        const generation_part *part = &self->index->parts[number];

        for (uint32_t run = 0; part->splits != NULL && run < part->segment->run_count; run++) {
            if (is_split(part, run) && part->segment->run_keys[run].low % passes == pass &&
                is_wanted(self, part, run))
                VECTOR_PUSH(&self->splits,
                            (split_run){part->segment->run_keys[run], {number, run}});
        }
        if (self->splits.count > MOST_SPLIT_RUNS && passes < SHARE_COUNT)
            return false;
    }
    memory_sort(self->splits.items, self->splits.count, sizeof(split_run), product_key_order);
    return true;
}

/* A product belongs to the task that has its first run. */
static status walk_some_splits(void *context, size_t task, size_t worker, error *err)
{
    walker *self = context;
    const split_run *all = self->splits.items;
    size_t at = task * ITEMS_PER_TASK;
    size_t end = MINIMUM(at + ITEMS_PER_TASK, self->splits.count);
    product_batch *batch = batch_of(self, worker);
    run_list runs = {0};
    status result = STATUS_OK;

    while (at > 0 && at < end && product_key_equals(all[at].key, all[at - 1].key))
        at++;
    while (result == STATUS_OK && at < end) {
        product_key key = all[at].key;

        for (runs.count = 0; at < self->splits.count && product_key_equals(all[at].key, key); at++)
            VECTOR_PUSH(&runs, all[at].run);
        result = product_batch_add(batch, key, runs.items, runs.count, err);
    }
    free(runs.items);
    return result == STATUS_OK ? product_batch_flush(batch, err) : result;
}

/* A pass that is too large is halved. */
static status walk_splits(walker *self, size_t pass, size_t passes, error *err)
{
    if (list_splits(self, pass, passes))
        return run_tasks(self, tasks_for(self->splits.count), walk_some_splits, err);

    status result = walk_splits(self, pass, 2 * passes, err);

    return result == STATUS_OK ? walk_splits(self, pass + passes, 2 * passes, err) : result;
}

status product_walk_shares(walk_totals *out, const product_walk *walk, const share_set *shares,
                           error *err)
{
    walker self;
    status result = walker_open(&self, walk, err);

    self.shares = shares;
    if (result == STATUS_OK &&
        (result = run_tasks(&self, self.index->count, walk_part, err)) == STATUS_OK)
        result = walk_splits(&self, 0, 1, err);
    walker_close(out, &self);
    return result;
}

/* Keys often come a segment at a time, and a live run that is not split is the whole product. */
static void find_runs(run_list *runs, const generation *index, product_key key)
{
    uint32_t likely = runs->count > 0 ? runs->items[0].part : 0;

    runs->count = 0;
    if (likely < index->count) {
        const generation_part *part = &index->parts[likely];

        generation_find_runs(runs, &(generation){.parts = index->parts + likely, .count = 1}, key);
        if (runs->count == 1 && !is_split(part, runs->items[0].run) &&
            is_live(part, runs->items[0].run)) {
            runs->items[0].part = likely;
            return;
        }
    }
    runs->count = 0;
    generation_find_runs(runs, index, key);
}

static status walk_some_keys(void *context, size_t task, size_t worker, error *err)
{
    walker *self = context;
    size_t end = MINIMUM((task + 1) * ITEMS_PER_TASK, self->key_count);
    product_batch *batch = batch_of(self, worker);
    run_list runs = {0};
    status result = STATUS_OK;

    for (size_t i = task * ITEMS_PER_TASK; result == STATUS_OK && i < end; i++) {
        find_runs(&runs, self->index, self->keys[i]);
        result = product_batch_add(batch, self->keys[i], runs.items, runs.count, err);
    }
    free(runs.items);
    return result == STATUS_OK ? product_batch_flush(batch, err) : result;
}

status product_walk_keys(walk_totals *out, const product_walk *walk, const product_key *keys,
                         size_t count, error *err)
{
    walker self;
    status result = walker_open(&self, walk, err);

    self.keys = keys;
    self.key_count = count;
    if (result == STATUS_OK)
        result = run_tasks(&self, tasks_for(count), walk_some_keys, err);
    walker_close(out, &self);
    return result;
}
