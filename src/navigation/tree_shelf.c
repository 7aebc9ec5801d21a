#include "navigation/tree_shelf.h"

#include "base/clock.h"

enum { MOST_COLD_TREES = 256, MOST_WARM_TREES = 256, IDLE_SECONDS = 5 * 60 };

struct tree_shelf {
    pthread_mutex_t lock;
    VECTOR(shelved_tree *) trees;
    size_t most_bytes;
};

tree_shelf *tree_shelf_new(size_t most_bytes)
{
    tree_shelf *self = NEW(tree_shelf);

    pthread_mutex_init(&self->lock, NULL);
    self->most_bytes = most_bytes;
    return self;
}

static void free_tree(shelved_tree *kept)
{
    category_tree_free(&kept->tree);
    for (size_t i = 0; i < KEPT_ANSWERS; i++)
        shared_text_release(kept->answers[i].made);
    buffer_free(&kept->name);
    pthread_mutex_destroy(&kept->lock);
    free(kept);
}

void tree_shelf_free(tree_shelf *self)
{
    for (size_t i = 0; i < self->trees.count; i++)
        free_tree(self->trees.items[i]);
    pthread_mutex_destroy(&self->lock);
    free(self->trees.items);
    free(self);
}

static shelf_load load_of(const tree_shelf *self, bool are_warm)
{
    shelf_load load = {0};

    for (size_t i = 0; i < self->trees.count; i++) {
        if (self->trees.items[i]->is_warm == are_warm)
            load = (shelf_load){load.count + 1, load.bytes + self->trees.items[i]->bytes};
    }
    return load;
}

static bool lacks_room(const tree_shelf *self, shelf_load more)
{
    shelf_load cold = load_of(self, false);

    return cold.count + more.count > MOST_COLD_TREES ||
           cold.bytes + load_of(self, true).bytes + more.bytes > self->most_bytes;
}

/* Where the least recently used is that may go, or the number of trees. */
static size_t find_spare(const tree_shelf *self)
{
    shelved_tree **trees = self->trees.items;
    size_t oldest = self->trees.count;

    for (size_t i = 0; i < self->trees.count; i++) {
        if (trees[i]->users == 0 && !trees[i]->is_warm &&
            (oldest == self->trees.count || trees[i]->used_at < trees[oldest]->used_at))
            oldest = i;
    }
    return oldest;
}

static shelved_tree *find_or_add(tree_shelf *self, const void *catalog, slice name)
{
    for (size_t i = 0; i < self->trees.count; i++) {
        shelved_tree *kept = self->trees.items[i];

        if (kept->catalog == catalog && slice_equals(buffer_slice(&kept->name), name))
            return kept;
    }

    size_t spare = find_spare(self);
    shelved_tree *chosen = spare < self->trees.count ? self->trees.items[spare] : NULL;

    if (chosen == NULL || chosen->catalog != catalog ||
        !lacks_room(self, (shelf_load){1, chosen->bytes})) {
        chosen = NEW(shelved_tree);
        chosen->catalog = catalog;
        pthread_mutex_init(&chosen->lock, NULL);
        VECTOR_PUSH(&self->trees, chosen);
    }
    chosen->view_stamp = 0;
    buffer_clear(&chosen->name);
    buffer_append(&chosen->name, name);
    return chosen;
}

shelved_tree *tree_shelf_take(tree_shelf *self, const void *catalog, slice name)
{
    pthread_mutex_lock(&self->lock);

    shelved_tree *taken = find_or_add(self, catalog, name);

    taken->users++;
    pthread_mutex_unlock(&self->lock);
    pthread_mutex_lock(&taken->lock);
    return taken;
}

/* The last that is not warm stays, however large, so that it is not made anew for each request. */
static shelved_tree *remove_spare(tree_shelf *self)
{
    int64_t idle_before = clock_microseconds() - (int64_t)IDLE_SECONDS * MICROSECONDS_PER_SECOND;
    shelved_tree *removed = NULL;

    pthread_mutex_lock(&self->lock);

    size_t spare = find_spare(self);

    if (spare < self->trees.count &&
        (self->trees.items[spare]->used_at < idle_before ||
         (lacks_room(self, (shelf_load){0}) && load_of(self, false).count > 1))) {
        removed = self->trees.items[spare];
        self->trees.items[spare] = self->trees.items[--self->trees.count];
    }
    pthread_mutex_unlock(&self->lock);
    return removed;
}

void tree_shelf_sweep(tree_shelf *self)
{
    for (shelved_tree *spare; (spare = remove_spare(self)) != NULL;)
        free_tree(spare);
}

void tree_shelf_return(tree_shelf *self, shelved_tree *taken, bool keeps_warm)
{
    size_t bytes = category_tree_bytes(&taken->tree);

    for (size_t i = 0; i < KEPT_ANSWERS; i++)
        bytes += taken->answers[i].made != NULL ? taken->answers[i].made->text.capacity : 0;
    pthread_mutex_unlock(&taken->lock);
    pthread_mutex_lock(&self->lock);
    taken->bytes = bytes;
    taken->used_at = clock_microseconds();
    taken->is_warm |= keeps_warm;
    taken->users--;
    pthread_mutex_unlock(&self->lock);
    tree_shelf_sweep(self);
}

void tree_shelf_cool(tree_shelf *self, const void *catalog)
{
    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; i < self->trees.count; i++)
        self->trees.items[i]->is_warm &= self->trees.items[i]->catalog != catalog;
    pthread_mutex_unlock(&self->lock);
}

bool tree_shelf_can_warm_more(tree_shelf *self)
{
    pthread_mutex_lock(&self->lock);

    shelf_load warm = load_of(self, true);

    pthread_mutex_unlock(&self->lock);
    return warm.count < MOST_WARM_TREES && warm.bytes < self->most_bytes / 2;
}

shelf_load tree_shelf_load(tree_shelf *self)
{
    pthread_mutex_lock(&self->lock);

    shelf_load warm = load_of(self, true);
    shelf_load cold = load_of(self, false);

    pthread_mutex_unlock(&self->lock);
    return (shelf_load){warm.count + cold.count, warm.bytes + cold.bytes};
}
