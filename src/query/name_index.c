#include "query/name_index.h"

#include "base/bitset.h"
#include "text/unicode.h"

struct name_index {
    size_t name_count;
    string_table words;
    uint32_t *order;  /* of the words, by their bytes */
    size_t *starts;   /* by place in that order, and for the end: where its names are */
    uint32_t *names;  /* word after word, so those of one start are one stretch */
    lexicon *spelled; /* of the words that could be misspelt */
};

typedef struct occurrence {
    uint32_t word;
    uint32_t name;
} occurrence;

typedef struct index_builder {
    name_index *made;
    uint32_t name;
    VECTOR(occurrence) found;
} index_builder;

static void add_word(void *context, slice typed, slice plain)
{
    index_builder *builder = context;
    bool is_spaced = unicode_script_kind(typed) == SCRIPT_SPACED;

    for (; plain.length > 0;
         plain = slice_after(plain, is_spaced ? plain.length : unicode_cluster_length(plain)))
        VECTOR_PUSH(&builder->found,
                    (occurrence){string_table_add(&builder->made->words, plain), builder->name});
}

static void invert(name_index *self, const occurrence *found, size_t count)
{
    size_t word_count = string_table_count(&self->words);
    size_t *next = NEW_ARRAY(size_t, word_count);

    self->order = string_table_order(&self->words);
    self->starts = NEW_ARRAY(size_t, word_count + 1);
    self->names = NEW_ARRAY(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        next[found[i].word]++;
    for (size_t place = 0; place < word_count; place++) {
        self->starts[place + 1] = self->starts[place] + next[self->order[place]];
        next[self->order[place]] = self->starts[place];
    }
    for (size_t i = 0; i < count; i++)
        self->names[next[found[i].word]++] = found[i].name;
    free(next);
}

static slice word_at(const name_index *self, size_t place)
{
    return string_table_get(&self->words, self->order[place]);
}

static lexicon *make_lexicon(const name_index *self)
{
    lexicon_builder *builder = lexicon_builder_new();
    buffer entry = {0};

    for (size_t place = 0; place < string_table_count(&self->words); place++) {
        slice plain = word_at(self, place);

        /* With a letter more, which the typo may be. */
        buffer_clear(&entry);
        buffer_append(&entry, plain);
        buffer_append_byte(&entry, 'x');
        if (typos_allowed(buffer_slice(&entry)) == 0)
            continue;
        buffer_clear(&entry);
        lexicon_write_entry(&entry, plain, plain);
        lexicon_builder_add(builder, buffer_slice(&entry),
                            (uint32_t)(self->starts[place + 1] - self->starts[place]));
    }
    buffer_free(&entry);
    return lexicon_builder_finish(builder);
}

name_index *name_index_new(analyzer *reader, size_t count, string_getter get, const void *context)
{
    name_index *self = NEW(name_index);
    index_builder builder = {.made = self};

    self->name_count = count;
    for (; builder.name < count; builder.name++)
        name_visit_words(reader, get(context, builder.name), add_word, &builder);
    invert(self, builder.found.items, builder.found.count);
    free(builder.found.items);
    self->spelled = make_lexicon(self);
    return self;
}

void name_index_free(name_index *self)
{
    if (self == NULL)
        return;
    string_table_free(&self->words);
    free(self->order);
    free(self->starts);
    free(self->names);
    lexicon_release(self->spelled);
    free(self);
}

/* Where the names begin of the words that start so or, with `is_end`, of those after them. */
static size_t find_bound(const name_index *self, slice start, bool is_end)
{
    size_t first = 0;
    size_t end = string_table_count(&self->words);

    while (first < end) {
        size_t middle = first + (end - first) / 2;
        int order = slice_compare(slice_first(word_at(self, middle), start.length), start);

        if (order < 0 || (order == 0 && is_end))
            first = middle + 1;
        else
            end = middle;
    }
    return self->starts[first];
}

const uint64_t *name_index_match(const name_index *self, const name_query *query, arena *pool)
{
    size_t length = bitset_words(self->name_count);
    uint64_t *matched = ARENA_ARRAY(pool, uint64_t, length);
    uint64_t *having = ARENA_ARRAY(pool, uint64_t, length);

    bitset_fill(matched, self->name_count);
    for (const slice_list *word = query->words; word < query->words + query->count; word++) {
        bitset_clear(having, length);
        for (size_t i = 0; i < word->count; i++) {
            size_t end = find_bound(self, word->items[i], true);

            for (size_t at = find_bound(self, word->items[i], false); at < end; at++)
                bitset_add(having, self->names[at]);
        }
        for (size_t i = 0; i < length; i++)
            matched[i] &= having[i];
    }
    return matched;
}

lexicon_list name_index_lexicons(const name_index *self)
{
    return (lexicon_list){{self->spelled}, 1};
}
