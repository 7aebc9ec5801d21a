/* The group `view` of a control index: all that a search needs of a view but its offers. */
#ifndef AISLE_PUBLISHING_CONTROL_VIEW_H
#define AISLE_PUBLISHING_CONTROL_VIEW_H

#include "pricing/pricing.h"
#include "publishing/control_draft.h"
#include "search/view.h"

/* Of `default`, the public channels and then keys' scopes. A replica counts any other tree in the
 * cluster. */
enum { CONTROL_MOST_TREES = 32 };

/* What the cluster holds. */
typedef struct held_view {
    view *source;
    int64_t priced_at;    /* this and the next are in seconds */
    int64_t holds_until;  /* none of its prices changes before this */
    int64_t caught_up_at; /* in microseconds, as read under the lock for publishing */
} held_view;

typedef struct sent_lexicon {
    lexicon *words;
    char *part_name;
} sent_lexicon;

/* Makes the next view of the same catalog cheap to publish. It starts as {0}. */
typedef struct control_memory {
    sent_lexicon lexicons[LEXICON_MOST_PARTS];
    struct category_census *censuses[CONTROL_MOST_TREES];
    price_cache *prices;
} control_memory;

void control_memory_free(control_memory *self);

/* The group's numbers, which are equal only if its parts would be. The caller puts the result. */
json_object *control_view_name(const held_view *held, const char *keys_part);

/* The parts `settings`, `search`, `channels`, `plugin.N`, `queries`, `names` and `lexicon.N`. */
void control_view_write(control_draft *draft, control_memory *kept, catalog *target,
                        const held_view *held);

/* The parts `tree.N`. `keys` are as control_access_write gives them. */
void control_trees_write(control_draft *draft, control_memory *kept, const held_view *held,
                         json_object *keys);

#endif
