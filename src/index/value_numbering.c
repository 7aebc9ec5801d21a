#include "index/value_numbering.h"

#include "index/segment_format.h"
#include "text/value_key.h"

/* The added entries that have one key. */
typedef struct key_group {
    slice entry;
    uint32_t end;   /* in their order */
    uint32_t place; /* in the earlier numbering, or the one that it goes before */
    bool is_known;
    bool is_contested;
} key_group;

typedef VECTOR(key_group) group_list;

uint32_t value_numbering_find(const value_numbering *self, slice key)
{
    uint32_t first = 1;
    uint32_t end = self != NULL ? self->count + 1 : 1;

    while (first < end) {
        uint32_t middle = first + (end - first) / 2;

        if (slice_compare(self->entries[middle], key) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

/* Whether any of them changes the numbering. */
static bool find_groups(group_list *out, const value_numbering *earlier, const new_values *added,
                        const uint32_t *sorted)
{
    bool differs = false;

    for (uint32_t end = 0; end < added->count;) {
        key_group group = {.entry = added->get(added->context, sorted[end])};
        slice key = value_entry_key(group.entry);
        slice last = group.entry;

        for (end++; end < added->count; end++) {
            slice next = added->get(added->context, sorted[end]);

            if (!slice_equals(value_entry_key(next), key))
                break;
            last = next;
        }
        group.end = end;
        group.place = value_numbering_find(earlier, key);
        group.is_known = group.place <= earlier->count &&
                         slice_equals(value_entry_key(earlier->entries[group.place]), key);
        group.is_contested =
            !slice_equals(group.entry, last) ||
            (group.is_known && !slice_equals(group.entry, earlier->entries[group.place]));
        differs |= !group.is_known || (group.is_contested && !earlier->is_contested[group.place]);
        VECTOR_PUSH(out, group);
    }
    return differs;
}

/* Sets each group's place to its new one. */
static value_numbering *merge(uint32_t *moved, const value_numbering *earlier, group_list *groups,
                              arena *text)
{
    value_numbering *self = NEW(value_numbering);
    size_t room = earlier->count + groups->count + 1;

    self->holders = 1;
    self->entries = NEW_ARRAY(slice, room);
    self->is_contested = NEW_ARRAY(bool, room);
    self->has_contested = earlier->has_contested;
    for (uint32_t at = 0, old = 1; at <= groups->count; at++) {
        key_group *group = at < groups->count ? &groups->items[at] : NULL;

        for (uint32_t end = group != NULL ? group->place + group->is_known : earlier->count + 1;
             old < end; old++) {
            moved[old] = ++self->count;
            self->entries[self->count] = earlier->entries[old];
            self->is_contested[self->count] = earlier->is_contested[old];
        }
        if (group == NULL)
            break;
        if (!group->is_known)
            self->entries[++self->count] = arena_copy(text, group->entry);
        group->place = self->count;
        self->is_contested[self->count] |= group->is_contested;
        self->has_contested |= group->is_contested;
    }
    self->number_count = value_numbering_find(self, VALUE_KEY_TEXTS) - 1;
    return self;
}

static void measure_depths(value_numbering *self)
{
    self->depths = NEW_ARRAY(uint8_t, self->count + 1);
    for (uint32_t place = 1; place <= self->count; place++) {
        slice key = value_entry_key(self->entries[place]);

        for (size_t i = 0; i < key.length; i++)
            self->depths[place] += key.data[i] == VALUE_KEY_LEVEL;
    }
}

value_numbering *value_numbering_extend(uint32_t **moved, value_numbering *earlier,
                                        const new_values *added)
{
    static const value_numbering empty;
    const value_numbering *before = earlier != NULL ? earlier : &empty;
    uint32_t *sorted = string_sort(added->count, added->get, added->context);
    value_numbering *self = earlier;
    group_list groups = {0};

    *moved = NULL;
    if (find_groups(&groups, before, added, sorted) || earlier == NULL) {
        *moved = NEW_ARRAY(uint32_t, before->count + 1);
        self = merge(*moved, before, &groups, added->text);
        if (added->are_categories)
            measure_depths(self);
    } else {
        self->holders++;
    }
    for (size_t i = 0, at = 0; i < groups.count; i++) {
        for (; at < groups.items[i].end; at++)
            added->places[sorted[at]] = groups.items[i].place;
    }
    free(groups.items);
    free(sorted);
    return self;
}

void value_numbering_release(value_numbering *self)
{
    if (self == NULL || --self->holders > 0)
        return;
    if (self->names != NULL)
        name_index_free(self->names);
    free(self->parents);
    free(self->entries);
    free(self->is_contested);
    free(self->depths);
    free(self);
}
