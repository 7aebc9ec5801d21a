#include "search/mirrored_views.h"

#include "base/clock.h"

#include <unistd.h>

enum { KEPT_SECONDS = 6 * SECONDS_PER_MINUTE, LONGEST_WAIT_MS = 1500, NAP_MS = 10 };

static bool serves(const view *candidate, view_name name)
{
    name.position = candidate->position;
    return view_is(candidate, name);
}

void mirrored_views_switch(served_catalog *self, view *latest)
{
    pthread_mutex_lock(&self->switching);

    view *before = self->live;

    self->live = view_retain(latest);
    if (!serves(latest, view_name_of(before)) && latest->lineage == before->lineage) {
        view_pin(before, clock_now() + KEPT_SECONDS);
        VECTOR_PUSH(&self->retired, view_retain(before));
    }
    pthread_mutex_unlock(&self->switching);
    view_release(before);
}

static bool is_ahead(view_name name, const view *live)
{
    return name.release > live->release.release || name.pricing_version > live->pricing_version ||
           name.search_revision > live->search_revision ||
           name.popularity_version > live->popularity_version;
}

static view *find_kept(bool *may_come, served_catalog *self, view_name name)
{
    pthread_mutex_lock(&self->switching);

    view *found = serves(self->live, name) ? self->live : NULL;

    for (size_t i = self->retired.count; found == NULL && i-- > 0;) {
        view *kept = self->retired.items[i];

        found = serves(kept, name) && kept->lineage == self->live->lineage ? kept : NULL;
    }
    if (found != NULL)
        view_retain(found);
    *may_come = found == NULL && is_ahead(name, self->live);
    pthread_mutex_unlock(&self->switching);
    return found;
}

view *mirrored_views_find(served_catalog *self, view_name name)
{
    bool may_come;
    view *found = find_kept(&may_come, self, name);

    for (int waited = 0; may_come && waited < LONGEST_WAIT_MS; waited += NAP_MS) {
        usleep(NAP_MS * MICROSECONDS_PER_MILLISECOND);
        found = find_kept(&may_come, self, name);
    }
    return found;
}
