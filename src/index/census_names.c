#include "index/census_names.h"

#include "text/value_key.h"

void census_names_open(census_names *out, field_id id)
{
    *out = (census_names){.type = field_type_of(id)};
    string_table_add(&out->texts, SLICE(""));
    string_table_add(&out->keys, SLICE(""));
    VECTOR_PUSH(&out->spellings, (census_spelling){0});
    VECTOR_PUSH(&out->values, (value_name){0});
    VECTOR_PUSH(&out->parents, 0);
}

void census_names_close(census_names *self)
{
    string_table_free(&self->texts);
    string_table_free(&self->keys);
    free(self->spellings.items);
    free(self->values.items);
    free(self->parents.items);
    arena_free(&self->copies);
}

static uint32_t add_value(census_names *self, slice text, const census_spelling *first)
{
    buffer key = {0};

    value_key_write(&key, self->type, text);

    uint32_t value = string_table_add(&self->keys, buffer_slice(&key));

    if (value == self->values.count) {
        VECTOR_PUSH(&self->values,
                    (value_name){arena_copy(&self->copies, buffer_slice(&key)), first->name});
        VECTOR_PUSH(&self->parents, self->spellings.items[first->above].value);
    }
    buffer_free(&key);
    return value;
}

uint32_t census_names_add(census_names *self, slice text)
{
    uint32_t number;

    if (string_table_find(&number, &self->texts, text))
        return number;

    const char *mark =
        self->type == FIELD_TYPE_CATEGORY ? memrchr(text.data, '>', text.length) : NULL;
    census_spelling added = {.name = text};

    if (mark != NULL) {
        size_t length = (size_t)(mark - text.data);

        added.above = census_names_add(self, slice_trim(slice_first(text, length)));
        added.name = slice_trim(slice_after(text, length + 1));
    }
    added.name = arena_copy(&self->copies, added.name);
    added.value = add_value(self, text, &added);
    VECTOR_PUSH(&self->spellings, added);
    return string_table_add(&self->texts, text);
}

static bool is_commoner(const census_names *self, const int64_t *offers, size_t left, size_t right)
{
    if (offers[left] != offers[right])
        return offers[left] > offers[right];
    return slice_compare(string_table_get(&self->texts, left),
                         string_table_get(&self->texts, right)) < 0;
}

bool census_names_choose(census_names *self)
{
    if (self->spellings.count == self->values.count)
        return false;

    int64_t *offers = NEW_ARRAY(int64_t, self->spellings.count);
    size_t *best = NEW_ARRAY(size_t, self->values.count);
    bool has_changed = false;

    /* Backwards, so that a category has all the offers below it by its turn. */
    for (size_t i = self->spellings.count; i-- > 1;) {
        const census_spelling *next = &self->spellings.items[i];

        offers[i] += next->offers;
        if (next->above != 0)
            offers[next->above] += offers[i];
        if (is_commoner(self, offers, i, best[next->value]))
            best[next->value] = i;
    }
    for (size_t value = 1; value < self->values.count; value++) {
        slice name = self->spellings.items[best[value]].name;

        if (best[value] != 0 && !slice_equals(name, self->values.items[value].name)) {
            self->values.items[value].name = name;
            has_changed = true;
        }
    }
    free(offers);
    free(best);
    return has_changed;
}

size_t census_names_bytes(const census_names *self)
{
    enum { BYTES_PER_SPELLING = 160 };

    return self->spellings.count * BYTES_PER_SPELLING +
           2 * (self->texts.bytes.capacity + self->keys.bytes.capacity);
}
