#include "index/term_reader.h"

#include "index/field_terms.h"
#include "index/id_terms.h"
#include "model/private_fields.h"

enum { BYTES_PER_TERM = 40, KEPT_ATTRIBUTES = 64 };

/* Each field is read again only if its text is not that of the offer before. */
struct term_reader {
    term_memo memo;
    field_terms title;
    field_terms description;
    field_terms brand;
    field_terms category_path;
    field_terms category_name;
    field_terms id;
    field_terms sku;
    field_terms mpn;
    field_terms attributes[KEPT_ATTRIBUTES];
    VECTOR(uint32_t) places; /* for each term, one more than its place among the next, or zero */
    VECTOR(uint32_t) occurrences;
    VECTOR(uint32_t) described; /* the first of those, as the description alone made them */
    const char *private_fields;
    VECTOR(slice) wordless; /* the names of attributes that are not searched */
    bool has_skus;
    bool has_mpns;
    bool leaves_out_ids;
};

term_reader *term_reader_new(analyzer *words, const char *private_fields,
                             const field_schema *schema)
{
    term_reader *reader = NEW(term_reader);
    slice declared = schema != NULL ? slice_of(schema->declared) : SLICE("");

    reader->memo.words = words;
    reader->private_fields = private_fields;
    reader->has_skus = private_fields_search_builtin(private_fields, FIELD_SKU);
    reader->has_mpns = private_fields_search_builtin(private_fields, FIELD_MPN);
    for (field_declaration next; field_declaration_take(&next, &declared);) {
        if (next.type != DECLARED_TEXT)
            VECTOR_PUSH(&reader->wordless, next.name);
    }
    return reader;
}

void term_reader_leave_out_ids(term_reader *reader)
{
    reader->leaves_out_ids = true;
}

static void visit_fields(term_reader *reader, void (*visit)(field_terms *))
{
    field_terms *const named[] = {
        &reader->title,         &reader->description, &reader->brand, &reader->category_path,
        &reader->category_name, &reader->id,          &reader->sku,   &reader->mpn};

    for (size_t i = 0; i < COUNT_OF(named); i++)
        visit(named[i]);
    for (size_t i = 0; i < KEPT_ATTRIBUTES; i++)
        visit(&reader->attributes[i]);
}

void term_reader_reuse(term_reader *reader)
{
    term_memo_reuse(&reader->memo);
    visit_fields(reader, field_terms_forget);
    reader->described.count = 0;
}

void term_reader_free(term_reader *reader)
{
    if (reader == NULL)
        return;
    term_memo_free(&reader->memo);
    visit_fields(reader, field_terms_free);
    free(reader->places.items);
    free(reader->occurrences.items);
    free(reader->described.items);
    free(reader->wordless.items);
    free(reader);
}

static void make_room(term_reader *reader, size_t term_count)
{
    while (reader->places.count < string_table_count(&reader->memo.terms))
        VECTOR_PUSH(&reader->places, 0);
    VECTOR_RESERVE(&reader->occurrences, term_count + 1);
}

/* The term's occurrence in this offer. Without branches, since nothing predicts which repeat. */
static inline uint32_t *occurrence_of(term_reader *reader, uint32_t term)
{
    uint32_t *place = &reader->places.items[term];
    bool is_new = *place == 0;

    reader->occurrences.items[reader->occurrences.count] = term << IMPACT_BITS;
    reader->occurrences.count += is_new;
    *place = is_new ? (uint32_t)reader->occurrences.count : *place;
    return &reader->occurrences.items[*place - 1];
}

static void forget_after(term_reader *reader, size_t kept)
{
    for (size_t i = kept; i < reader->occurrences.count; i++)
        reader->places.items[reader->occurrences.items[i] >> IMPACT_BITS] = 0;
    reader->occurrences.count = kept;
}

/* It comes first, so that a variant can start from where the one before stood after it. */
static void add_description(term_reader *reader, slice text)
{
    const field_terms *read = &reader->description;
    bool is_new = field_terms_read_prose(&reader->description, &reader->memo, text);

    forget_after(reader, is_new ? 0 : reader->described.count);
    make_room(reader, read->terms.count);
    if (!is_new) {
        for (size_t i = 0, count = reader->described.count; i < count; i++)
            reader->occurrences.items[i] = reader->described.items[i];
        return;
    }
    for (size_t i = 0; i < read->terms.count; i++) {
        uint32_t *occurrence = occurrence_of(reader, read->terms.items[i]);

        *occurrence += (*occurrence & IMPACT_MOST_REPEATS) != IMPACT_MOST_REPEATS;
    }
    reader->described.count = 0;
    VECTOR_RESERVE(&reader->described, reader->occurrences.count + 1);
    reader->described.count = reader->occurrences.count;
    memcpy(reader->described.items, reader->occurrences.items,
           reader->described.count * sizeof(uint32_t));
}

static void place_in_field(term_reader *reader, uint32_t term, impact_field where)
{
    uint32_t *occurrence = occurrence_of(reader, term);
    uint32_t placed =
        term << IMPACT_BITS | where << IMPACT_FIELD_SHIFT | (*occurrence & IMPACT_MOST_REPEATS);

    *occurrence = MAXIMUM(*occurrence, placed);
}

/* `of_things` is for the terms that say what a name is the name of. */
static void add_field(term_reader *reader, const field_terms *read, impact_field of_things,
                      impact_field of_others)
{
    make_room(reader, read->terms.count);
    for (size_t i = 0; i < read->terms.count; i++) {
        bool is_thing =
            i < read->marks.count && read->marks.items[i] >> IMPACT_ROLE_SHIFT == ROLE_THING;

        place_in_field(reader, read->terms.items[i], is_thing ? of_things : of_others);
    }
}

static void count_as_named(term_reader *reader, const field_terms *name)
{
    for (size_t i = 0; i < name->entries.count; i++) {
        if (name->entries.items[i] != MEMO_NO_ENTRY)
            reader->memo.named.items[name->entries.items[i]]++;
    }
}

static void add_category(term_reader *reader, slice path, impact_field of_name)
{
    const char *mark = memrchr(path.data, '>', path.length);
    size_t name_start = mark != NULL ? (size_t)(mark + 1 - path.data) : 0;

    field_terms_read_name(&reader->category_path, &reader->memo, slice_first(path, name_start),
                          NULL);
    field_terms_read_name(&reader->category_name, &reader->memo, slice_after(path, name_start),
                          NULL);
    add_field(reader, &reader->category_path, IN_CATEGORY, IN_CATEGORY);
    add_field(reader, &reader->category_name, of_name, IN_CATEGORY);
    count_as_named(reader, &reader->category_name);
}

/* Feeds also list a path's levels one by one, so only the last of the deepest names the offer. */
static void add_categories(term_reader *reader, slice_list paths)
{
    size_t deepest = 0;

    for (size_t i = 0, most = 0; paths.count > 1 && i < paths.count; i++) {
        size_t depth = 0;

        for (size_t at = 0; at < paths.items[i].length; at++)
            depth += paths.items[i].data[at] == '>';
        deepest = depth >= most ? i : deepest;
        most = MAXIMUM(most, depth);
    }
    for (size_t i = 0; i < paths.count; i++)
        add_category(reader, paths.items[i], i == deepest ? IN_CATEGORY_NAME : IN_CATEGORY);
}

static bool is_plain_code(slice code)
{
    for (size_t i = 0; i < code.length; i++) {
        if (!ascii_is_digit(code.data[i]) && !ascii_is_letter(code.data[i]))
            return false;
    }
    return true;
}

/* An id is the feed's own, and nobody looks for a part of one word of it. */
static void add_code(term_reader *reader, field_terms *parts, slice code)
{
    bool is_id = parts == &reader->id;
    bool has_digit = false;

    for (size_t i = 0; i < code.length; i++)
        has_digit |= ascii_is_digit(code.data[i]);
    if (code.length > 0 && !(is_id && has_digit && is_plain_code(code))) {
        field_terms_read_name(parts, &reader->memo, code, NULL);
        add_field(reader, parts, IN_ATTRIBUTE, IN_ATTRIBUTE);
    }
    if (!has_digit)
        return;

    slice whole = is_plain_code(code) ? analyzer_word(reader->memo.words, code).term
                                      : analyzer_join(reader->memo.words, code);

    if (whole.length == 0)
        return;

    uint32_t term;

    if (is_id && reader->leaves_out_ids && id_is_own_term(code) &&
        !string_table_find(&term, &reader->memo.terms, whole))
        return;
    term = string_table_add(&reader->memo.terms, whole);
    make_room(reader, 1);
    place_in_field(reader, term, whole.length >= SHORTEST_CODE ? IN_CODE : IN_ATTRIBUTE);
}

/* The impact of a term in the title, given its mark there and its impact so far. */
static uint8_t title_impact(uint8_t mark, uint8_t impact, bool is_brand)
{
    impact_field where = impact >> IMPACT_FIELD_SHIFT;

    if (impact_is_in_title(impact)) {
        bool is_better = mark >> IMPACT_ROLE_SHIFT > impact >> IMPACT_ROLE_SHIFT;
        /* The same place is an alias of the word, and the next one a stutter. */
        bool is_repeat = !is_brand && (uint8_t)(mark - impact) % IMPACT_POSITIONS > 1;
        uint8_t kept = is_better ? mark | (impact & (IMPACT_STRESSED | IMPACT_DESCRIBED)) : impact;

        return is_repeat ? kept | IMPACT_STRESSED : kept;
    }
    if (where == IN_CODE)
        return impact;

    /* The category knows better than word order what the offer is. */
    if (where == IN_CATEGORY_NAME && mark >> IMPACT_ROLE_SHIFT != ROLE_COMPANION)
        mark |= ROLE_THING << IMPACT_ROLE_SHIFT | IMPACT_STRESSED;
    return (impact & IMPACT_MOST_REPEATS) != 0 ? mark | IMPACT_DESCRIBED : mark;
}

/* It comes once the fields that bear on its impacts are known. */
static void add_title(term_reader *reader)
{
    const field_terms *read = &reader->title;

    make_room(reader, read->terms.count);
    for (size_t i = 0; i < read->terms.count; i++) {
        uint32_t term = read->terms.items[i];
        uint32_t *occurrence = occurrence_of(reader, term);

        *occurrence = term << IMPACT_BITS |
                      title_impact(read->marks.items[i], (uint8_t)*occurrence,
                                   read->words.items[read->owners.items[i].word].is_brand);
    }
    count_as_named(reader, read);
}

static bool is_searched(const term_reader *reader, const attribute *value)
{
    return private_fields_search_attribute(reader->private_fields, value->name,
                                           value->is_private) &&
           !slice_list_has((slice_list){reader->wordless.items, reader->wordless.count},
                           value->name) &&
           !slice_starts_with(value->value, SLICE("https://")) &&
           !slice_starts_with(value->value, SLICE("http://"));
}

/* They come last, since variants differ in how many terms they have here. */
static void add_attributes(term_reader *reader, const offer *item)
{
    for (size_t i = 0; i < item->attribute_count; i++) {
        field_terms *read = &reader->attributes[i % KEPT_ATTRIBUTES];

        if (!is_searched(reader, &item->attributes[i]))
            continue;
        field_terms_read_prose(read, &reader->memo, item->attributes[i].value);
        add_field(reader, read, IN_ATTRIBUTE, IN_ATTRIBUTE);
    }
}

offer_terms term_reader_read(term_reader *reader, const offer *item)
{
    add_description(reader, item->description);
    add_categories(reader, item->categories);
    if (!slice_equals(item->brand, buffer_slice(&reader->brand.text)))
        field_terms_forget(&reader->title);
    field_terms_read_name(&reader->brand, &reader->memo, item->brand, NULL);
    add_field(reader, &reader->brand, IN_BRAND, IN_BRAND);
    count_as_named(reader, &reader->brand);
    field_terms_read_name(&reader->title, &reader->memo, item->title, &reader->brand);
    add_code(reader, &reader->id, item->id);
    add_code(reader, &reader->sku, reader->has_skus ? item->sku : SLICE(""));
    add_code(reader, &reader->mpn, reader->has_mpns ? item->mpn : SLICE(""));
    add_title(reader);
    add_attributes(reader, item);
    return (offer_terms){reader->occurrences.count, reader->title.length,
                         reader->description.length, reader->occurrences.items};
}

slice term_reader_get(uint8_t *impact, const term_reader *reader, size_t number)
{
    *impact = (uint8_t)reader->occurrences.items[number];
    return string_table_get(&reader->memo.terms, reader->occurrences.items[number] >> IMPACT_BITS);
}

uint8_t term_reader_find(const term_reader *reader, slice term)
{
    uint32_t number;

    if (!string_table_find(&number, &reader->memo.terms, term) || number >= reader->places.count ||
        reader->places.items[number] == 0)
        return 0;
    return (uint8_t)reader->occurrences.items[reader->places.items[number] - 1];
}

const term_memo *term_reader_memo(const term_reader *reader)
{
    return &reader->memo;
}

size_t term_reader_bytes(const term_reader *reader)
{
    return reader->places.count * BYTES_PER_TERM + term_memo_bytes(&reader->memo);
}
