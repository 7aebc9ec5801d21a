#include "opensearch/layout.h"

#include <inttypes.h>

/* Raise it with any change to the documents: indexes are then built again. Text analysis has its
 * version in SEGMENT_KIND. */
enum { DOCUMENT_FORMAT = 1, FORMATS_PER_ANALYSIS = 1000 };

#define META_MEMBER "layout"

static int64_t current_format(void)
{
    return (int64_t)SEGMENT_KIND->version * FORMATS_PER_ANALYSIS + DOCUMENT_FORMAT;
}

static void add_names(json_object *parent, const char *name, const string_table *names)
{
    json_object *list = json_add_array(parent, name);

    for (size_t i = 0; i < string_table_count(names); i++)
        json_object_array_add(list, json_new_slice(string_table_get(names, i)));
}

json_object *layout_meta(const index_layout *self)
{
    json_object *meta = json_object_new_object();
    json_object *made = json_add_object(meta, META_MEMBER);
    json_object *channels = json_add_array(made, "channels");

    json_set_integer(made, "format", current_format());
    json_set_string(made, "language", self->language);
    json_set_string(made, "private_fields", self->private_fields);
    json_set_boolean(made, "records", self->schema.is_records);
    json_set_slice(made, "declared", slice_of(self->schema.declared));
    json_set_slice(made, "time_zone", slice_of(self->schema.time_zone));
    for (size_t i = 0; i < self->channels.count; i++)
        json_object_array_add(channels, json_new_slice(self->channels.items[i]));
    add_names(made, "slots", &self->slots);
    return meta;
}

static index_layout *finish(index_layout *self)
{
    json_object *meta = layout_meta(self);
    field_declaration next;

    for (slice rest = slice_of(self->schema.declared); field_declaration_take(&next, &rest);) {
        if (next.type == DECLARED_GEO)
            string_table_add(&self->places, next.name);
    }
    self->identity = slice_hash(json_text(meta));
    self->holders = 1;
    json_object_put(meta);
    return self;
}

enum { CLAIM_DEFAULT, CLAIM_PUBLIC, CLAIM_ROOT, CLAIM_OTHER, CLAIM_COUNT };

static int claim_of(const channel *sold_on)
{
    if (slice_is(sold_on->name, CHANNEL_DEFAULT))
        return CLAIM_DEFAULT;
    if (sold_on->is_public)
        return CLAIM_PUBLIC;
    return sold_on->parent == NULL ? CLAIM_ROOT : CLAIM_OTHER;
}

static int compare_names(const void *left, const void *right)
{
    return slice_compare(*(const slice *)left, *(const slice *)right);
}

static slice_list choose_channels(const rule_book *prices, arena *pool)
{
    slice *names = ARENA_ARRAY(pool, slice, LAYOUT_MOST_CHANNELS);
    size_t count = 0;

    for (int claim = 0; claim < CLAIM_COUNT; claim++) {
        for (size_t i = 0; i < rule_book_channel_count(prices) && count < LAYOUT_MOST_CHANNELS;
             i++) {
            if (claim_of(rule_book_channel(prices, i)) == claim)
                names[count++] = arena_copy(pool, rule_book_channel(prices, i)->name);
        }
    }
    memory_sort(names, count, sizeof *names, compare_names);
    return (slice_list){names, count};
}

typedef struct attribute_use {
    slice name;
    uint64_t values;
} attribute_use;

static int compare_uses(const void *left_item, const void *right_item)
{
    const attribute_use *left = left_item;
    const attribute_use *right = right_item;

    return left->values != right->values ? COMPARE(right->values, left->values)
                                         : slice_compare(left->name, right->name);
}

static void add_commonest(string_table *slots, const generation *offers)
{
    string_table names = {0};
    VECTOR(attribute_use) uses = {0};

    for (size_t i = 0; i < offers->count; i++) {
        const segment *part = offers->parts[i].segment;

        for (uint32_t number = FIELD_ATTRIBUTE; number < part->field_names.count; number++) {
            slice name = slice_after(dictionary_get(&part->field_names, number), 1);
            uint32_t at = string_table_add(&names, name);

            if (at >= uses.count)
                VECTOR_PUSH(&uses, (attribute_use){name, 0});
            uses.items[MINIMUM(at, uses.count - 1)].values += part->fields[number].column_length;
        }
    }
    memory_sort(uses.items, uses.count, sizeof(attribute_use), compare_uses);
    for (size_t i = 0; i < uses.count && string_table_count(slots) < LAYOUT_MOST_SLOTS; i++)
        string_table_add(slots, uses.items[i].name);
    free(uses.items);
    string_table_free(&names);
}

index_layout *layout_choose(const manifest *release, const rule_book *prices,
                            const generation *offers)
{
    index_layout *self = NEW(index_layout);
    field_declaration next;

    self->language = arena_copy(&self->strings, slice_of(release->language)).data;
    self->private_fields = arena_copy(&self->strings, slice_of(release->private_fields)).data;
    self->schema = field_schema_copy(&release->schema, &self->strings);
    self->channels = choose_channels(prices, &self->strings);
    for (slice rest = slice_of(self->schema.declared);
         string_table_count(&self->slots) < LAYOUT_MOST_SLOTS &&
         field_declaration_take(&next, &rest);)
        string_table_add(&self->slots, next.name);
    add_commonest(&self->slots, offers);
    return finish(self);
}

static const char *copy_member(index_layout *self, json_object *stored, const char *name)
{
    return arena_copy(&self->strings, json_slice(json_member(stored, name))).data;
}

static const char *unless_empty(const char *text)
{
    return text[0] != '\0' ? text : NULL;
}

status layout_read(index_layout **out, json_object *meta, error *err)
{
    json_object *stored = json_member(meta, META_MEMBER);
    json_object *channels = json_member(stored, "channels");
    json_object *slots = json_member(stored, "slots");
    int64_t format = json_member_integer(stored, "format");

    *out = NULL;
    if (format == 0)
        return error_set(err, STATUS_CORRUPT,
                         "the index was not made by Aisle; choose another catalog.engine.prefix");
    if (format != current_format())
        return error_set(err, format < current_format() ? STATUS_TOO_OLD : STATUS_TOO_NEW,
                         "the index was made by another version of Aisle; run `aisle publish`");

    index_layout *self = NEW(index_layout);
    slice *names = ARENA_ARRAY(&self->strings, slice, json_length(channels));

    self->language = copy_member(self, stored, "language");
    self->private_fields = copy_member(self, stored, "private_fields");
    self->schema = (field_schema){json_object_get_boolean(json_member(stored, "records")),
                                  unless_empty(copy_member(self, stored, "declared")),
                                  unless_empty(copy_member(self, stored, "time_zone"))};
    for (size_t i = 0; i < json_length(channels); i++)
        names[i] = arena_copy(&self->strings, json_slice(json_object_array_get_idx(channels, i)));
    self->channels = (slice_list){names, json_length(channels)};
    for (size_t i = 0; i < json_length(slots); i++)
        string_table_add(&self->slots, json_slice(json_object_array_get_idx(slots, i)));
    *out = finish(self);
    return STATUS_OK;
}

index_layout *layout_retain(index_layout *self)
{
    self->holders++;
    return self;
}

void layout_release(index_layout *self)
{
    if (self == NULL || --self->holders > 0)
        return;
    string_table_free(&self->slots);
    string_table_free(&self->places);
    arena_free(&self->strings);
    free(self);
}

bool layout_reads_as(const index_layout *self, const manifest *release)
{
    return slice_is(slice_of(release->language), self->language) &&
           slice_is(slice_of(release->private_fields), self->private_fields) &&
           field_schema_equals(&self->schema, &release->schema);
}

bool layout_fits(const index_layout *self, const manifest *release, const rule_book *prices)
{
    arena pool = {0};
    slice_list wanted = choose_channels(prices, &pool);
    bool fits = wanted.count == self->channels.count && layout_reads_as(self, release);

    for (size_t i = 0; fits && i < wanted.count; i++)
        fits = slice_equals(wanted.items[i], self->channels.items[i]);
    arena_free(&pool);
    return fits;
}

bool layout_find_channel(size_t *out, const index_layout *self, slice name)
{
    for (*out = 0; *out < self->channels.count; ++*out) {
        if (slice_equals(self->channels.items[*out], name))
            return true;
    }
    return false;
}

void layout_write_guard(buffer *out, const index_layout *self, const char *owner)
{
    buffer_printf(out, "layout_%016" PRIx64, self->identity ^ slice_hash(slice_of(owner)));
}
