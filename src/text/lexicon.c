#include "text/lexicon.h"

#include "base/string_table.h"

#include <unicode/utf8.h>

struct lexicon_builder {
    string_table entries;
    VECTOR(uint32_t) named;
};

void lexicon_write_entry(buffer *out, slice plain, slice form)
{
    buffer_append(out, plain);
    buffer_append_byte(out, '\0');
    if (!slice_equals(plain, form))
        buffer_append(out, form);
}

lexicon_builder *lexicon_builder_new(void)
{
    return NEW(lexicon_builder);
}

void lexicon_builder_add(lexicon_builder *builder, slice entry, uint32_t named)
{
    if (entry.length == 0 || entry.data[0] == '\0')
        return; /* of a damaged file */

    uint32_t number = string_table_add(&builder->entries, entry);

    if (number == builder->named.count)
        VECTOR_PUSH(&builder->named, 0);
    builder->named.items[number] += named;
}

static void build_trie(lexicon *self)
{
    VECTOR(lexicon_node) nodes = {0};
    VECTOR(uint32_t) path = {0}; /* the nodes of the word before */

    for (uint32_t number = 0; number <= self->count; number++) {
        slice plain = number < self->count ? self->words[number].plain : SLICE("");
        size_t depth = 0;

        for (size_t at = 0; at < plain.length || depth < path.count;) {
            int32_t character = -1;

            if (at < plain.length)
                U8_NEXT_OR_FFFD(plain.data, at, plain.length, character);
            if (depth < path.count && nodes.items[path.items[depth]].character != character) {
                while (path.count > depth)
                    nodes.items[path.items[--path.count]].end = (uint32_t)nodes.count;
            }
            if (character >= 0 && depth++ == path.count) {
                VECTOR_PUSH(&path, (uint32_t)nodes.count);
                VECTOR_PUSH(&nodes, (lexicon_node){character, 0, number, at == plain.length});
            }
        }
    }
    self->node_count = nodes.count;
    VECTOR_PUSH(&nodes, (lexicon_node){.first_word = (uint32_t)self->count});
    self->nodes = nodes.items;
    free(path.items);
}

lexicon *lexicon_builder_finish(lexicon_builder *builder)
{
    lexicon *self = NEW(lexicon);
    uint32_t *order = string_table_order(&builder->entries);

    self->holders = 1;
    self->count = builder->named.count;
    self->words = NEW_ARRAY(lexicon_word, self->count);

    char *next = NEW_ARRAY(char, builder->entries.bytes.length + self->count);

    self->text = (slice){next, builder->entries.bytes.length + self->count};
    for (size_t i = 0; i < self->count; i++) {
        slice stored = string_table_get(&builder->entries, order[i]);
        slice entry = {memcpy(next, stored.data, stored.length), stored.length};
        slice plain = {next, strnlen(next, entry.length)};
        slice form = slice_after(entry, plain.length + 1);

        self->words[i] =
            (lexicon_word){plain, form.length > 0 ? form : plain, builder->named.items[order[i]]};
        next += entry.length + 1;
    }
    build_trie(self);
    string_table_free(&builder->entries);
    free(builder->named.items);
    free(builder);
    free(order);
    return self;
}

lexicon *lexicon_retain(lexicon *self)
{
    self->holders++;
    return self;
}

void lexicon_release(lexicon *self)
{
    if (self == NULL || --self->holders > 0)
        return;
    free((char *)self->text.data);
    free(self->words);
    free(self->nodes);
    free(self);
}

/* The first word that is not below `plain` or, if `place` is set, that starts after it. */
static size_t first_from(const lexicon *self, slice plain, const char *place)
{
    size_t first = 0;
    size_t end = self->count;

    while (first < end) {
        size_t middle = first + (end - first) / 2;
        slice there = self->words[middle].plain;

        if (place != NULL ? there.data <= place : slice_compare(there, plain) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

bool lexicon_find(uint32_t *named, lexicon_list all, slice plain)
{
    bool is_found = false;

    *named = 0;
    for (size_t i = 0; i < all.count; i++) {
        const lexicon *self = all.items[i];

        for (size_t at = first_from(self, plain, NULL);
             at < self->count && slice_equals(self->words[at].plain, plain); at++) {
            *named += self->words[at].named;
            is_found = true;
        }
    }
    return is_found;
}

lexicon_matches lexicon_matches_make(size_t most, arena *pool)
{
    return (lexicon_matches){ARENA_ARRAY(pool, lexicon_match, most + 1), 0, most};
}

static bool precedes(const lexicon_match *left, const lexicon_match *right)
{
    return left->edits != right->edits ? left->edits < right->edits
                                       : left->word.named > right->word.named;
}

void lexicon_matches_offer(lexicon_matches *best, const lexicon_word *found, int edits)
{
    lexicon_match next = {*found, edits};
    size_t at = best->count;

    if (at == best->most && !precedes(&next, &best->items[at - 1]))
        return;
    for (size_t i = 0; i < best->count; i++) {
        if (!slice_equals(best->items[i].word.form, found->form))
            continue;
        if (!precedes(&next, &best->items[i]))
            return;
        at = i;
        best->count--;
        break;
    }
    for (; at > 0 && precedes(&next, &best->items[at - 1]); at--)
        best->items[at] = best->items[at - 1];
    best->items[at] = next;
    best->count = MINIMUM(best->count + 1, best->most);
}

void lexicon_complete(lexicon_matches *best, lexicon_list all, slice plain)
{
    for (size_t i = 0; i < all.count; i++) {
        const lexicon *self = all.items[i];

        for (size_t at = first_from(self, plain, NULL);
             at < self->count && slice_starts_with(self->words[at].plain, plain); at++)
            lexicon_matches_offer(best, &self->words[at], 0);
    }
}

void lexicon_containing(lexicon_matches *best, lexicon_list all, slice plain)
{
    for (size_t i = 0; plain.length > 0 && i < all.count; i++) {
        const lexicon *self = all.items[i];
        const char *end = self->text.data + self->text.length;

        for (const char *at = self->text.data;
             (at = memmem(at, (size_t)(end - at), plain.data, plain.length)) != NULL; at++) {
            const lexicon_word *found = &self->words[first_from(self, plain, at) - 1];

            if (at < found->plain.data + found->plain.length && found->plain.length > plain.length)
                lexicon_matches_offer(best, found, 0);
        }
    }
}
