#include "api/key_ring.h"

#include "base/json_texts.h"
#include "base/rate_meter.h"

#include <pthread.h>

typedef struct rate_meter {
    rate_limit limit;
    rate_bucket bucket;
} rate_meter;

typedef struct held_key {
    key_grant grant;
    slice hash;
    uint64_t row_hash; /* on a replica, a key opens more catalogs as they arrive */
} held_key;

typedef VECTOR(const held_key *) held_keys;

struct key_ring {
    pthread_mutex_t lock; /* guards `live`, which only the loading thread changes */
    held_keys live;       /* in the order of their ids */
    arena pool;           /* of every key that ever was, so that no request has to count its hold */
};

key_ring *key_ring_new(void)
{
    key_ring *self = NEW(key_ring);

    pthread_mutex_init(&self->lock, NULL);
    return self;
}

void key_ring_free(key_ring *self)
{
    pthread_mutex_destroy(&self->lock);
    free(self->live.items);
    arena_free(&self->pool);
    free(self);
}

static uint64_t hash_scope(json_object *row, key_role role)
{
    static const char *const members[] = {"channels", "sources", "filter"};
    buffer terms = {0};

    buffer_append_string(&terms, role == KEY_ADMIN ? "admin" : "");
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        if (json_member(row, members[i]) != NULL)
            buffer_printf(&terms, "%s=%s;", members[i],
                          json_text(json_member(row, members[i])).data);
    }

    uint64_t hash = terms.length > 0 ? slice_hash(buffer_slice(&terms)) | 1 : 0;

    buffer_free(&terms);
    return hash;
}

static void compile_scope(key_grant *key, json_object *row, arena *pool)
{
    read_scope *scope = ARENA_ZEROED(pool, read_scope, 1);
    error ignored;

    scope->forced = arena_copy(pool, json_slice(json_member(row, "filter")));
    scope->sources = key->sources;
    scope->is_compiled = read_scope_compile(scope, &(field_schema){0}, pool, &ignored) == STATUS_OK;
    scope->channels = json_copy_texts(json_member(row, "channels"), pool);
    scope->has_every_channel = slice_list_has(scope->channels, SLICE(KEY_EVERY_CHANNEL));
    key->scope = scope;
}

static status compile_meter(key_grant *key, slice typed, arena *pool, error *err)
{
    key_rate limit;
    status result = key_rate_parse(&limit, typed, err);

    if (result != STATUS_OK)
        return result;
    key->meter = ARENA_ZEROED(pool, rate_meter, 1);
    key->meter->limit = (rate_limit){limit.requests, limit.seconds};
    return STATUS_OK;
}

/* NULL if its terms cannot be read, so that it opens nothing. */
static const held_key *compile_key(json_object *row, arena *pool)
{
    held_key *made = ARENA_ZEROED(pool, held_key, 1);
    key_grant *key = &made->grant;
    slice id = slice_first(json_slice(json_member(row, "id")), KEY_ID_LENGTH);
    slice limit = json_slice(json_member(row, "rate_limit"));
    error ignored;

    made->row_hash = slice_hash(json_text(row));
    memcpy(key->id, id.data, id.length);
    made->hash = arena_copy(pool, json_slice(json_member(row, "hash")));
    if (json_member(row, "name") != NULL)
        key->name = arena_copy(pool, json_slice(json_member(row, "name"))).data;
    key->catalogs = json_copy_texts(json_member(row, "catalogs"), pool);
    key->sources = json_copy_texts(json_member(row, "sources"), pool);
    key->expires_at = json_member_integer(row, "expires_at");
    if (key_role_parse(&key->role, json_slice(json_member(row, "role")), &ignored) != STATUS_OK ||
        (limit.length > 0 && compile_meter(key, limit, pool, &ignored) != STATUS_OK))
        return NULL;
    if (key->role != KEY_ADMIN)
        compile_scope(key, row, pool);
    key->scope_hash = hash_scope(row, key->role);
    return made;
}

static const held_key *find_id(const held_keys *keys, slice id)
{
    size_t first = 0;
    size_t end = keys->count;

    while (first < end) {
        size_t middle = first + (end - first) / 2;
        int order = slice_compare(id, slice_of(keys->items[middle]->grant.id));

        if (order == 0)
            return keys->items[middle];
        if (order > 0)
            first = middle + 1;
        else
            end = middle;
    }
    return NULL;
}

status key_ring_load(key_ring *self, database *control, error *err)
{
    held_keys earlier = self->live;
    held_keys loaded = {0};
    json_object *rows;
    status result = keys_load(&rows, control, err);

    if (result != STATUS_OK)
        return result;
    for (size_t i = 0; i < json_length(rows); i++) {
        json_object *row = json_object_array_get_idx(rows, i);
        const held_key *key = find_id(&earlier, json_slice(json_member(row, "id")));

        if (key == NULL || key->row_hash != slice_hash(json_text(row)))
            key = compile_key(row, &self->pool);
        if (key != NULL)
            VECTOR_PUSH(&loaded, key);
    }
    pthread_mutex_lock(&self->lock);
    self->live = loaded;
    pthread_mutex_unlock(&self->lock);
    free(earlier.items);
    json_object_put(rows);
    return STATUS_OK;
}

bool key_ring_find(key_grant *out, key_ring *self, slice key)
{
    pthread_mutex_lock(&self->lock);

    const held_key *found = find_id(&self->live, key_id_of(key));

    pthread_mutex_unlock(&self->lock);
    if (found == NULL || !key_has_hash(key, found->hash))
        return false;
    *out = found->grant;
    return true;
}

int64_t key_grant_spend(const key_grant *key)
{
    return key->meter != NULL ? rate_bucket_spend(&key->meter->bucket, key->meter->limit, 1) : 0;
}
