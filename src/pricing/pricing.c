#include "base/parallel.h"
#include "pricing/price_cache.h"
#include "pricing/price_sheet.h"

/* Past this a memo starts afresh, which forgets the conditions of rules that are gone. */
enum { LARGEST_MEMO_BYTES = 512 * KIB, MEMO_OWNER = 0 };

typedef struct cached_sheet {
    cache_entry entry;
    price_sheet sheet;
} cached_sheet;

typedef struct cached_memo {
    cache_entry entry;
    pthread_mutex_t lock; /* also keeps two requests from making the same sheet */
    match_memo matches;
    size_t settled_bytes; /* its size after the first sheet */
} cached_memo;

typedef struct held_sheet {
    uint64_t serial;
    cached_sheet *cached;
} held_sheet;

typedef struct channel_prices {
    price_list base;
    price_cache *cache;
    rule_book *book;
    book_channel *channel;
    int64_t now;
    uint64_t plan_hash;
    int64_t plan_until; /* a shared sheet may be of an earlier book, and know of no rule to come */
    bool has_plan;
    channel_plan plan;
    price_list *parent; /* opened when its sheets are first needed */
    VECTOR(held_sheet) held;
} channel_prices;

static void destroy_sheet(cache_entry *entry, price_memory *memory)
{
    cached_sheet *cached = (cached_sheet *)entry;

    memory->bytes -= sizeof cached->sheet;
    price_sheet_free(&cached->sheet);
    free(cached);
}

static void destroy_memo(cache_entry *entry, price_memory *memory)
{
    cached_memo *cached = (cached_memo *)entry;

    memory->bytes -= cached->matches.bytes;
    match_memo_free(&cached->matches);
    pthread_mutex_destroy(&cached->lock);
    free(cached);
}

static const channel_plan *plan_of(channel_prices *self)
{
    if (!self->has_plan) {
        plan_make(&self->plan, self->book, &self->channel->settings, self->now, false);
        self->has_plan = true;
    }
    return &self->plan;
}

static cached_memo *lock_memo(price_cache *cache, const offer_columns *columns)
{
    const cache_key key = {columns->serial, MEMO_OWNER};
    cached_memo *memo = (cached_memo *)price_cache_find(cache, key, 0, 0);

    if (memo == NULL) {
        memo = NEW(cached_memo);
        memo->entry =
            (cache_entry){key, .holds = TIME_SPAN_ALL, .holders = 1, .destroy = destroy_memo};
        pthread_mutex_init(&memo->lock, NULL);
        price_cache_add(cache, &memo->entry, columns);
    }
    pthread_mutex_lock(&memo->lock);
    return memo;
}

static void make_sheet(price_sheet *out, cached_memo *memo, sheet_order *order)
{
    order->memory->bytes -= memo->matches.bytes;
    if (memo->matches.bytes > LARGEST_MEMO_BYTES + 2 * memo->settled_bytes) {
        match_memo_free(&memo->matches);
        memo->settled_bytes = 0;
    }
    order->matches = &memo->matches;
    price_sheet_make(out, order);
    if (memo->settled_bytes == 0)
        memo->settled_bytes = memo->matches.bytes;
    order->memory->bytes += memo->matches.bytes + sizeof *out;
}

static const price_sheet *sheet_of(channel_prices *self, const offer_columns *columns);

/* A channel that prices as its parent does shares every block that its own rules leave alone. */
static channel_prices *parent_of(channel_prices *self)
{
    const channel *own = &self->channel->settings;

    if (self->parent == NULL && own->parent != NULL &&
        own->parent->includes_tax == own->includes_tax &&
        book_channel_of(own->parent)->settings_hash == self->channel->settings_hash)
        self->parent = pricing_open(self->cache, self->book, own->parent, self->now);
    return (channel_prices *)self->parent;
}

static cache_key key_of(const channel_prices *self, const offer_columns *columns)
{
    return (cache_key){columns->serial, slice_hash(self->channel->settings.name)};
}

static uint64_t variant_of(const channel_prices *self, const offer_columns *columns)
{
    return self->plan_hash + columns->revision;
}

static cached_sheet *find_cached(const channel_prices *self, const offer_columns *columns)
{
    cache_entry *found =
        price_cache_find(self->cache, key_of(self, columns), variant_of(self, columns), self->now);

    if (cache_entry_fits(found, variant_of(self, columns), self->now))
        return (cached_sheet *)found;
    price_cache_release(self->cache, found);
    return NULL;
}

/* It changes nothing of the list, once that has its plan and its parent has this sheet. */
static cached_sheet *make_cached(channel_prices *self, const offer_columns *columns)
{
    const cache_key key = key_of(self, columns);
    channel_prices *parent = parent_of(self);
    sheet_order order = {plan_of(self), columns,
                         .donors = {parent != NULL ? sheet_of(parent, columns) : NULL},
                         price_cache_memory(self->cache)};
    cached_memo *memo = lock_memo(self->cache, columns);
    cache_entry *found = price_cache_find(self->cache, key, variant_of(self, columns), self->now);

    if (!cache_entry_fits(found, variant_of(self, columns), self->now)) {
        cached_sheet *made = memory_resize(NULL, 1, sizeof *made);

        order.donors[1] = found != NULL ? &((cached_sheet *)found)->sheet : NULL;
        make_sheet(&made->sheet, memo, &order);
        made->entry = (cache_entry){key, variant_of(self, columns), made->sheet.holds, .holders = 1,
                                    .destroy = destroy_sheet};
        price_cache_release(self->cache, found);
        found = &made->entry;
        price_cache_add(self->cache, found, columns);
    }
    pthread_mutex_unlock(&memo->lock);
    price_cache_release(self->cache, &memo->entry);
    return (cached_sheet *)found;
}

/* Holds the sheet if it is cached. */
static cached_sheet *find_ready(channel_prices *self, const offer_columns *columns)
{
    for (size_t i = 0; i < self->held.count; i++) {
        if (self->held.items[i].serial == columns->serial)
            return self->held.items[i].cached;
    }

    cached_sheet *cached = find_cached(self, columns);

    if (cached != NULL)
        VECTOR_PUSH(&self->held, (held_sheet){columns->serial, cached});
    return cached;
}

static const price_sheet *sheet_of(channel_prices *self, const offer_columns *columns)
{
    cached_sheet *cached = find_ready(self, columns);

    if (cached == NULL) {
        cached = make_cached(self, columns);
        VECTOR_PUSH(&self->held, (held_sheet){columns->serial, cached});
    }
    return &cached->sheet;
}

typedef struct preparation {
    channel_prices *list;
    VECTOR(offer_batch) missing;
    held_sheet *made;
} preparation;

static status make_missing(void *context, size_t number, size_t worker, error *err)
{
    preparation *job = context;
    const offer_columns *columns = job->missing.items[number].columns;

    (void)worker;
    (void)err;
    job->made[number] = (held_sheet){columns->serial, make_cached(job->list, columns)};
    return STATUS_OK;
}

static void prepare(price_list *list, batch_list batches)
{
    channel_prices *self = (channel_prices *)list;
    preparation job = {.list = self};
    error unused;

    for (size_t i = 0; i < batches.count; i++) {
        if (find_ready(self, batches.items[i].columns) == NULL)
            VECTOR_PUSH(&job.missing, batches.items[i]);
    }
    if (job.missing.count == 0)
        return;
    if (parent_of(self) != NULL)
        prepare(self->parent, (batch_list){job.missing.items, job.missing.count});
    (void)plan_of(self);
    VECTOR_RESERVE(&self->held, job.missing.count);
    job.made = self->held.items + self->held.count;
    (void)parallel_for(job.missing.count, parallel_cores(), make_missing, &job, &unused);
    self->held.count += job.missing.count;
    free(job.missing.items);
}

static const price_table *price_columns(price_list *list, const offer_columns *columns)
{
    return &sheet_of((channel_prices *)list, columns)->prices.table;
}

static int64_t holds_until(const price_list *list)
{
    const channel_prices *self = (const channel_prices *)list;
    int64_t until = self->held.count > 0 ? self->plan_until : INT64_MAX;

    for (size_t i = 0; i < self->held.count; i++)
        until = MINIMUM(until, self->held.items[i].cached->sheet.holds.end);
    return until;
}

static void close_list(price_list *list)
{
    channel_prices *self = (channel_prices *)list;

    for (size_t i = 0; i < self->held.count; i++)
        price_cache_release(self->cache, &self->held.items[i].cached->entry);
    if (self->parent != NULL)
        close_list(self->parent);
    if (self->has_plan)
        plan_free(&self->plan);
    free(self->held.items);
    free(self);
}

static uint64_t find_plan_hash(channel_prices *self)
{
    book_channel *own = self->channel;

    pthread_mutex_lock(&self->book->plan_lock);

    uint64_t hash = own->plan_hash;
    bool is_known = own->plan_holds.start <= self->now && self->now < own->plan_holds.end;

    self->plan_until = own->plan_holds.end;
    pthread_mutex_unlock(&self->book->plan_lock);
    if (is_known)
        return hash;

    const channel_plan *plan = plan_of(self);

    pthread_mutex_lock(&self->book->plan_lock);
    own->plan_hash = plan->hash;
    own->plan_holds = plan->holds;
    pthread_mutex_unlock(&self->book->plan_lock);
    self->plan_until = plan->holds.end;
    return plan->hash;
}

price_list *pricing_open(price_cache *cache, rule_book *book, const channel *sold_on, int64_t now)
{
    channel_prices *self = NEW(channel_prices);

    self->base = (price_list){sold_on->currency, sold_on->decimals, price_columns,
                              prepare,           holds_until,       close_list};
    self->cache = cache;
    self->book = book;
    self->channel = book->channels + (book_channel_of(sold_on) - book->channels);
    self->now = now;
    self->plan_hash = find_plan_hash(self);
    return &self->base;
}
