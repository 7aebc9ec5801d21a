#include "search/retired_views.h"

#include <math.h>

/* Each root keeps its files on the disk, and each of the others its changes in memory. */
enum { MOST_ROOTS = 16, MOST_ADVANCED = 24 };

view *retired_views_nearest(const retired_views *self, view_name name)
{
    view *found = NULL;

    for (size_t i = 0; i < self->count; i++) {
        view *kept = self->items[i];

        if (view_leads_to(kept, name) && (found == NULL || kept->position >= found->position))
            found = kept;
    }
    return found;
}

static view *find_before(const retired_views *self, const view *later)
{
    view_name name = view_name_of(later);

    name.position--;
    return retired_views_nearest(self, name);
}

/* How much more there would be to replay without it, against how likely a cursor is to need it. */
static double worth_of(const retired_views *self, const view *kept, const view *live)
{
    const view *before = find_before(self, kept);
    double gap = (double)(kept->position - (before != NULL ? before : kept->root)->position);

    return kept->is_walked ? INFINITY : gap / (double)(live->position - kept->position + 1);
}

static size_t choose_advanced(const retired_views *self, const view *live)
{
    size_t chosen = self->count;
    double least = 0;

    for (size_t i = 0; i < self->count; i++) {
        if (self->items[i]->root == NULL)
            continue;

        double worth = worth_of(self, self->items[i], live);

        if (chosen == self->count || worth < least) {
            chosen = i;
            least = worth;
        }
    }

    view *before = find_before(self, self->items[chosen]);

    if (before != NULL)
        view_pin(before, self->items[chosen]->pinned_until);
    return chosen;
}

/* One that a request still holds is needed, since that request may yet give out a cursor. */
static size_t choose(const retired_views *self, const view *live, int64_t now)
{
    size_t first_root = self->count;
    size_t roots = 0;

    for (size_t i = 0; i < self->count; i++) {
        const view *kept = self->items[i];

        if (kept->holders == 1 && kept->pinned_until < now)
            return i;
        if (kept->root == NULL && roots++ == 0)
            first_root = i;
    }
    for (size_t i = 0; roots > MOST_ROOTS && i < self->count; i++) {
        if (self->items[i]->root == self->items[first_root])
            return i;
    }
    if (roots > MOST_ROOTS)
        return first_root;
    return self->count - roots > MOST_ADVANCED ? choose_advanced(self, live) : self->count;
}

view *retired_views_take(retired_views *self, const view *live, int64_t now)
{
    size_t at = choose(self, live, now);

    if (at == self->count)
        return NULL;

    view *taken = self->items[at];

    memmove(self->items + at, self->items + at + 1, (--self->count - at) * sizeof(view *));
    return taken;
}
