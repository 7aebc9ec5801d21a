#include "index/store_patches.h"

#include "base/shared_block.h"
#include "model/location_stock.h"

/* A shared block. */
typedef struct patched_store {
    size_t count;
    size_t capacity;
    size_t name_length;
    char name[LOCATION_MAX_BYTES];
    offer_stock patches[];
} patched_store;

struct store_patches {
    atomic_size_t holders;
    VECTOR(const patched_store *) stores; /* in order of name */
};

static slice name_of(const patched_store *store)
{
    return (slice){store->name, store->name_length};
}

static size_t bytes_for(size_t capacity)
{
    return sizeof(patched_store) + capacity * sizeof(offer_stock);
}

/* Where it is, or would be. */
static bool find_store(size_t *out, const store_patches *self, slice store)
{
    size_t end = self->stores.count;

    for (*out = 0; *out < end;) {
        size_t middle = *out + (end - *out) / 2;

        if (slice_compare(name_of(self->stores.items[middle]), store) < 0)
            *out = middle + 1;
        else
            end = middle;
    }
    return *out < self->stores.count && slice_equals(name_of(self->stores.items[*out]), store);
}

static store_patches *for_writing(store_patches *shared)
{
    if (shared != NULL && shared->holders == 1)
        return shared;

    store_patches *copy = NEW(store_patches);

    copy->holders = 1;
    for (size_t i = 0; shared != NULL && i < shared->stores.count; i++)
        VECTOR_PUSH(&copy->stores, shared_retain(shared->stores.items[i]));
    store_patches_release(shared);
    return copy;
}

static void insert_store(store_patches *self, size_t at, slice store)
{
    patched_store *added = shared_zeroed(bytes_for(0));

    added->name_length = store.length;
    memcpy(added->name, store.data, store.length);
    VECTOR_PUSH(&self->stores, NULL);
    for (size_t i = self->stores.count - 1; i > at; i--)
        self->stores.items[i] = self->stores.items[i - 1];
    self->stores.items[at] = added;
}

/* Takes the caller's hold. */
static patched_store *with_room(const patched_store *store)
{
    if (store->count < store->capacity)
        return shared_for_writing(store, bytes_for(store->capacity));

    size_t capacity = store->count + store->count / 2 + 1;
    patched_store *grown =
        memcpy(shared_zeroed(bytes_for(capacity)), store, bytes_for(store->count));

    grown->capacity = capacity;
    shared_release(store);
    return grown;
}

void store_patches_add(store_patches **self, slice store, size_t offer_number, int64_t stock)
{
    size_t at;

    *self = for_writing(*self);
    if (!find_store(&at, *self, store))
        insert_store(*self, at, store);

    patched_store *patched = with_room((*self)->stores.items[at]);

    patched->patches[patched->count++] = (offer_stock){stock, .offer = (uint32_t)offer_number};
    (*self)->stores.items[at] = patched;
}

stock_list store_patches_of(const store_patches *self, slice store)
{
    size_t at;

    if (self == NULL || !find_store(&at, self, store))
        return (stock_list){0};
    return (stock_list){self->stores.items[at]->patches, self->stores.items[at]->count};
}

void store_patches_list_names(string_table *out, const store_patches *self)
{
    for (size_t i = 0; self != NULL && i < self->stores.count; i++)
        string_table_add(out, name_of(self->stores.items[i]));
}

void store_patches_retain(store_patches *self)
{
    if (self != NULL)
        self->holders++;
}

void store_patches_release(store_patches *self)
{
    if (self == NULL || --self->holders > 0)
        return;
    for (size_t i = 0; i < self->stores.count; i++)
        shared_release(self->stores.items[i]);
    free(self->stores.items);
    free(self);
}
