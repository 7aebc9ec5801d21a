#include "replica/published_facts.h"

#include "base/json_texts.h"
#include "publishing/control_tree.h"
#include "query/made_census.h"
#include "text/lexicon_pack.h"

typedef struct published_tree {
    slice role;
    slice part_name;
    shared_text *part;
} published_tree;

typedef struct published_facts {
    engine base;
    lexicon_list words;
    slice word_parts[LEXICON_MOST_PARTS]; /* their names */
    slice_list builtins;
    slice_list attributes; /* this and the next two are in byte order */
    slice_list sources;
    slice_list locations;
    VECTOR(published_tree) trees;
    arena pool;
} published_facts;

static const published_tree *find_tree(const published_facts *self, const char *role)
{
    for (size_t i = 0; i < self->trees.count; i++) {
        if (slice_is(self->trees.items[i].role, role))
            return &self->trees.items[i];
    }
    return NULL;
}

static status take_census(engine_result *out, engine *base, const engine_query *query, arena *pool,
                          error *err)
{
    ASSERT(query->census != NULL);

    category_census **kept = query->census->kept;
    const published_tree *tree =
        find_tree((published_facts *)base, control_tree_role(query, query->channel, pool).text);

    *out = (engine_result){0};
    if (tree == NULL)
        return error_set(err, STATUS_NOT_FOUND, "this category tree is not published");
    if (made_census_is_of(*kept, tree->part_name))
        return STATUS_OK;

    category_census *made = made_census_new(tree->part_name);

    return made_census_keep(kept, made,
                            control_tree_read(made, buffer_slice(&tree->part->text), err));
}

static lexicon_list list_lexicons(engine *base)
{
    return ((published_facts *)base)->words;
}

static int compare_names(const void *left, const void *right)
{
    return slice_compare(*(const slice *)left, *(const slice *)right);
}

static bool is_among(slice name, slice_list ordered)
{
    return bsearch(&name, ordered.items, ordered.count, sizeof name, compare_names) != NULL;
}

static bool has_field(engine *base, field which)
{
    const published_facts *self = (published_facts *)base;

    return which.id == FIELD_ATTRIBUTE
               ? is_among(which.name, self->attributes)
               : slice_list_has(self->builtins, field_builtin(which.id).name);
}

static slice_list attribute_names(engine *base, arena *pool)
{
    (void)pool;
    return ((published_facts *)base)->attributes;
}

static bool has_source(engine *base, slice name)
{
    return is_among(name, ((published_facts *)base)->sources);
}

static bool has_location(engine *base, slice name)
{
    return is_among(name, ((published_facts *)base)->locations);
}

static void close_facts(engine *base)
{
    published_facts *self = (published_facts *)base;

    for (size_t i = 0; i < self->words.count; i++)
        lexicon_release((lexicon *)self->words.items[i]);
    for (size_t i = 0; i < self->trees.count; i++)
        shared_text_release(self->trees.items[i].part);
    free(self->trees.items);
    arena_free(&self->pool);
    free(self);
}

/* No shopper's read asks for the rest. */
static const engine_functions functions = {
    .search = take_census,
    .lexicons = list_lexicons,
    .has_field = has_field,
    .attribute_names = attribute_names,
    .has_source = has_source,
    .has_location = has_location,
    .close = close_facts,
};

static void read_lexicons(published_facts *self, const edition *published,
                          const published_facts *earlier)
{
    for (size_t i = 0; i < LEXICON_MOST_PARTS; i++) {
        numbered_role role = control_role("lexicon", i);
        const shared_text *part = edition_part(published, "view", role.text);

        if (part == NULL)
            return;
        self->word_parts[i] = arena_copy(
            &self->pool, slice_of(control_head_part(published->head, "view", role.text)));
        self->words.items[self->words.count++] =
            earlier != NULL && slice_equals(earlier->word_parts[i], self->word_parts[i])
                ? lexicon_retain((lexicon *)earlier->words.items[i])
                : lexicon_unpack(buffer_slice(&part->text));
    }
}

static void list_trees(published_facts *self, const edition *published, json_object *parts)
{
    json_object_object_foreach (parts, role, name) {
        if (slice_starts_with(slice_of(role), SLICE("tree.")))
            VECTOR_PUSH(&self->trees, (published_tree){arena_copy(&self->pool, slice_of(role)),
                                                       arena_copy(&self->pool, json_slice(name)),
                                                       shared_text_retain(
                                                           edition_part(published, "view", role))});
    }
}

status published_facts_open(engine **out, const edition *published, const engine *earlier,
                            error *err)
{
    json_object *group = json_member(published->head, "view");
    json_object *names;
    status result = edition_parse(&names, published, "view", "names", err);

    *out = NULL;
    if (names == NULL)
        return result != STATUS_OK
                   ? result
                   : error_set(err, STATUS_CORRUPT, "its control index has no view");

    published_facts *self = NEW(published_facts);

    self->base = (engine){&functions, 1, (uint64_t)json_member_integer(group, "offers")};
    self->builtins = json_copy_texts(json_member(names, "builtins"), &self->pool);
    self->attributes = json_copy_texts(json_member(names, "attributes"), &self->pool);
    self->sources = json_copy_texts(json_member(names, "sources"), &self->pool);
    self->locations = json_copy_texts(json_member(names, "locations"), &self->pool);
    read_lexicons(self, published, (const published_facts *)earlier);
    list_trees(self, published, json_member(group, "parts"));
    json_object_put(names);
    *out = &self->base;
    return STATUS_OK;
}

arena *published_facts_pool(engine *self)
{
    return &((published_facts *)self)->pool;
}
