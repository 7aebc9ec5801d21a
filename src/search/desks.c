#include "search/desks.h"

desk *desks_borrow(desks *self)
{
    pthread_mutex_lock(&self->lock);

    desk *lent = self->spare;

    if (lent != NULL)
        self->spare = lent->next;
    pthread_mutex_unlock(&self->lock);
    if (lent == NULL) {
        lent = NEW(desk);
        lent->reader = offer_reader_new();
    }
    lent->offers_in_scope = 0;
    lent->is_idle = false;
    return lent;
}

void desks_return(desks *self, desk *lent)
{
    arena_reset(&lent->pool);
    pthread_mutex_lock(&self->lock);
    lent->next = self->spare;
    self->spare = lent;
    pthread_mutex_unlock(&self->lock);
}

void desks_tidy(desks *self, int64_t now)
{
    VECTOR(arena) unused = {0};

    pthread_mutex_lock(&self->lock);
    for (desk *each = self->spare; now != self->tidied_at && each != NULL; each = each->next) {
        if (each->is_idle && each != self->spare && each->pool.newest != NULL) {
            VECTOR_PUSH(&unused, each->pool);
            each->pool = (arena){0};
        }
        each->is_idle = true;
    }
    self->tidied_at = now;
    pthread_mutex_unlock(&self->lock);

    /* Outside the lock, since it may take a call to the system. */
    for (size_t i = 0; i < unused.count; i++)
        arena_free(&unused.items[i]);
    free(unused.items);
}

void desks_free(desks *self)
{
    for (desk *spare = self->spare, *next; spare != NULL; spare = next) {
        next = spare->next;
        arena_free(&spare->pool);
        offer_reader_free(spare->reader);
        analyzer_free(spare->words);
        buffer_free(&spare->scratch);
        free(spare);
    }
    pthread_mutex_destroy(&self->lock);
}
