/* Finds the records in XML of no known shape. */
#include "feed/mapping.h"
#include "feed/xml_layout.h"
#include "feed/xml_scan.h"

enum { MOST_PATHS = 4096, DEEPEST_RECORD = 16, ATTRIBUTES_SEEN = 64, ELEMENTS_SEEN = 4 };

/* The elements that have one path. */
typedef struct candidate {
    size_t count;
    size_t depth;
    bool has_fields;
    role_set roles; /* of their children and attributes */
} candidate;

typedef struct survey {
    const recipe *rules;
    string_table paths;
    VECTOR(candidate) candidates;
    buffer path;
    size_t depth;
    struct {
        size_t path_length;
        uint32_t number;
    } open[DEEPEST_RECORD];
} survey;

static void note_field(const survey *state, candidate *owner, slice name)
{
    owner->has_fields = true;
    owner->roles |= mapping_roles_of(state->rules, slice_first(name, NAME_MAX_BYTES));
}

static void enter(survey *state, const xml_tag *tag)
{
    if (state->depth++ >= DEEPEST_RECORD)
        return;
    state->open[state->depth - 1].path_length = state->path.length;
    xml_path_append(&state->path, slice_first(tag->name, NAME_MAX_BYTES));

    uint32_t number = string_table_add(&state->paths, buffer_slice(&state->path));
    slice attributes = tag->attributes;
    slice name;

    state->open[state->depth - 1].number = number;
    if (number == state->candidates.count) {
        VECTOR_PUSH(&state->candidates, (candidate){.depth = state->depth});
        if (state->depth > 1)
            note_field(state, &state->candidates.items[state->open[state->depth - 2].number],
                       tag->name);
    }

    candidate *entered = &state->candidates.items[number];

    entered->count++;
    for (size_t i = 0; entered->count <= ELEMENTS_SEEN && i < ATTRIBUTES_SEEN &&
                       xml_next_attribute(&name, &attributes);
         i++)
        note_field(state, entered, name);
}

static void leave(survey *state)
{
    if (state->depth > 0 && --state->depth < DEEPEST_RECORD)
        state->path.length = state->open[state->depth].path_length;
}

/* A list of categories also has ids and names, but no prices. */
static int merit_of(const candidate *found, const recipe *rules)
{
    bool suffices = recipe_is_satisfied(rules, found->roles);
    bool is_priced = suffices && (found->roles & ROLES_OF_PRICES) != 0;

    if (!found->has_fields || (found->depth == 1 && !suffices))
        return 0;
    return 1 + (found->count > 1) + 2 * suffices + 2 * is_priced;
}

static bool is_better(const candidate *one, const candidate *other, const recipe *rules)
{
    if (merit_of(one, rules) != merit_of(other, rules))
        return merit_of(one, rules) > merit_of(other, rules);
    return one->depth != other->depth ? one->depth < other->depth : one->count > other->count;
}

bool xml_survey(buffer *path, slice head, const recipe *rules)
{
    survey state = {.rules = rules};
    candidate best = {0};
    xml_tag tag;

    for (size_t at = 0; state.candidates.count < MOST_PATHS && xml_next_tag(&tag, head, at);
         at = tag.end) {
        if (tag.kind == TAG_OPEN || tag.kind == TAG_EMPTY)
            enter(&state, &tag);
        if (tag.kind == TAG_CLOSE || tag.kind == TAG_EMPTY)
            leave(&state);
    }
    for (size_t i = 0; i < state.candidates.count; i++) {
        if (!is_better(&state.candidates.items[i], &best, rules))
            continue;
        best = state.candidates.items[i];
        buffer_clear(path);
        buffer_append(path, string_table_get(&state.paths, i));
    }
    string_table_free(&state.paths);
    free(state.candidates.items);
    buffer_free(&state.path);
    return recipe_is_satisfied(rules, best.roles);
}
