#include "index/term_writer.h"

#include "index/field_terms.h"
#include "index/scoring.h"
#include "index/segment_format.h"
#include "model/private_fields.h"
#include "store/dictionary.h"

enum { IMPACT_BITS = 8, BYTES_PER_TERM = 40 };

/* An id such as `7` is no model's name. */
enum { SHORTEST_CODE = 4 };

typedef struct term_use {
    uint32_t offers;
    uint32_t latest; /* one more than its latest place among the occurrences */
} term_use;

struct term_writer {
    term_memo memo;
    field_terms title;
    field_terms description;
    field_terms brand;
    field_terms category_path;
    field_terms category_name;
    field_terms code;
    field_terms attribute;
    VECTOR(term_use) uses;
    VECTOR(uint32_t) occurrences; /* offer after offer: a term's number, then its impact */
    VECTOR(uint32_t) offer_ends;
    VECTOR(text_lengths) lengths;
    uint32_t offer_start;
    const char *private_fields;
    VECTOR(slice) wordless; /* the names of attributes that are not searched */
    bool has_skus;
    bool has_mpns;
};

term_writer *term_writer_new(analyzer *words, const char *private_fields)
{
    term_writer *writer = NEW(term_writer);

    writer->memo.words = words;
    writer->private_fields = private_fields;
    writer->has_skus = private_fields_search_builtin(private_fields, FIELD_SKU);
    writer->has_mpns = private_fields_search_builtin(private_fields, FIELD_MPN);
    return writer;
}

void term_writer_free(term_writer *writer)
{
    if (writer == NULL)
        return;
    term_memo_free(&writer->memo);
    field_terms_free(&writer->title);
    field_terms_free(&writer->description);
    field_terms_free(&writer->brand);
    field_terms_free(&writer->category_path);
    field_terms_free(&writer->category_name);
    field_terms_free(&writer->code);
    field_terms_free(&writer->attribute);
    free(writer->uses.items);
    free(writer->occurrences.items);
    free(writer->offer_ends.items);
    free(writer->lengths.items);
    free(writer->wordless.items);
    free(writer);
}

void term_writer_declare(term_writer *writer, const field_schema *schema)
{
    field_declaration next;

    for (slice rest = slice_of(schema->declared); field_declaration_take(&next, &rest);) {
        if (next.type != DECLARED_TEXT)
            VECTOR_PUSH(&writer->wordless, next.name);
    }
}

static void make_room(term_writer *writer, size_t term_count)
{
    while (writer->uses.count < string_table_count(&writer->memo.terms))
        VECTOR_PUSH(&writer->uses, (term_use){0});
    VECTOR_RESERVE(&writer->occurrences, term_count);
}

/* The term's occurrence in this offer. Without branches, since nothing predicts which repeat. */
static inline uint32_t *occurrence_of(term_writer *writer, uint32_t term)
{
    term_use *use = &writer->uses.items[term];
    bool is_new = use->latest <= writer->offer_start;

    writer->occurrences.items[writer->occurrences.count] = term << IMPACT_BITS;
    writer->occurrences.count += is_new;
    use->offers += is_new;
    use->latest = is_new ? (uint32_t)writer->occurrences.count : use->latest;
    return &writer->occurrences.items[use->latest - 1];
}

static void add_description(term_writer *writer, slice text)
{
    const field_terms *read = &writer->description;

    field_terms_read_prose(&writer->description, &writer->memo, text);
    make_room(writer, read->terms.count);
    for (size_t i = 0; i < read->terms.count; i++) {
        uint32_t *occurrence = occurrence_of(writer, read->terms.items[i]);

        *occurrence += (*occurrence & IMPACT_MOST_REPEATS) != IMPACT_MOST_REPEATS;
    }
}

static void place_in_field(term_writer *writer, uint32_t term, impact_field where)
{
    uint32_t *occurrence = occurrence_of(writer, term);
    uint32_t placed =
        term << IMPACT_BITS | where << IMPACT_FIELD_SHIFT | (*occurrence & IMPACT_MOST_REPEATS);

    *occurrence = MAXIMUM(*occurrence, placed);
}

/* `of_things` is for the terms that say what a name is the name of. */
static void add_field(term_writer *writer, const field_terms *read, impact_field of_things,
                      impact_field of_others)
{
    make_room(writer, read->terms.count);
    for (size_t i = 0; i < read->terms.count; i++) {
        bool is_thing =
            i < read->marks.count && read->marks.items[i] >> IMPACT_ROLE_SHIFT == ROLE_THING;

        place_in_field(writer, read->terms.items[i], is_thing ? of_things : of_others);
    }
}

static void count_as_named(term_writer *writer, const field_terms *name)
{
    for (size_t i = 0; i < name->entries.count; i++) {
        if (name->entries.items[i] != MEMO_NO_ENTRY)
            writer->memo.named.items[name->entries.items[i]]++;
    }
}

static void add_category(term_writer *writer, slice path, impact_field of_name)
{
    const char *mark = memrchr(path.data, '>', path.length);
    size_t name_start = mark != NULL ? (size_t)(mark + 1 - path.data) : 0;

    field_terms_read_name(&writer->category_path, &writer->memo, slice_first(path, name_start),
                          NULL);
    field_terms_read_name(&writer->category_name, &writer->memo, slice_after(path, name_start),
                          NULL);
    add_field(writer, &writer->category_path, IN_CATEGORY, IN_CATEGORY);
    add_field(writer, &writer->category_name, of_name, IN_CATEGORY);
    count_as_named(writer, &writer->category_name);
}

/* Feeds also list a path's levels one by one, so only the last of the deepest names the offer. */
static void add_categories(term_writer *writer, slice_list paths)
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
        add_category(writer, paths.items[i], i == deepest ? IN_CATEGORY_NAME : IN_CATEGORY);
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
static void add_code(term_writer *writer, slice code, bool is_id)
{
    bool has_digit = false;

    for (size_t i = 0; i < code.length; i++)
        has_digit |= ascii_is_digit(code.data[i]);
    if (code.length > 0 && !(is_id && has_digit && is_plain_code(code))) {
        field_terms_read_name(&writer->code, &writer->memo, code, NULL);
        add_field(writer, &writer->code, IN_ATTRIBUTE, IN_ATTRIBUTE);
    }
    if (!has_digit)
        return;

    slice whole = is_plain_code(code) ? analyzer_word(writer->memo.words, code).term
                                      : analyzer_join(writer->memo.words, code);

    if (whole.length == 0)
        return;

    uint32_t term = string_table_add(&writer->memo.terms, whole);

    make_room(writer, 1);
    place_in_field(writer, term, whole.length >= SHORTEST_CODE ? IN_CODE : IN_ATTRIBUTE);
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

/* It comes last, when all else that has its words is known. */
static void add_title(term_writer *writer, slice text)
{
    const field_terms *read = &writer->title;

    field_terms_read_name(&writer->title, &writer->memo, text, &writer->brand);
    make_room(writer, read->terms.count);
    for (size_t i = 0; i < read->terms.count; i++) {
        uint32_t term = read->terms.items[i];
        uint32_t *occurrence = occurrence_of(writer, term);

        *occurrence = term << IMPACT_BITS |
                      title_impact(read->marks.items[i], (uint8_t)*occurrence,
                                   read->words.items[read->owners.items[i].word].is_brand);
    }
    count_as_named(writer, read);
}

static bool is_searched(const term_writer *writer, const attribute *value)
{
    return private_fields_search_attribute(writer->private_fields, value->name,
                                           value->is_private) &&
           !slice_list_has((slice_list){writer->wordless.items, writer->wordless.count},
                           value->name) &&
           !slice_starts_with(value->value, SLICE("https://")) &&
           !slice_starts_with(value->value, SLICE("http://"));
}

void term_writer_add(term_writer *writer, const offer *item)
{
    add_description(writer, item->description);
    for (size_t i = 0; i < item->attribute_count; i++) {
        if (!is_searched(writer, &item->attributes[i]))
            continue;
        field_terms_read_prose(&writer->attribute, &writer->memo, item->attributes[i].value);
        add_field(writer, &writer->attribute, IN_ATTRIBUTE, IN_ATTRIBUTE);
    }
    add_categories(writer, item->categories);
    if (!slice_equals(item->brand, buffer_slice(&writer->brand.text)))
        field_terms_forget(&writer->title);
    field_terms_read_name(&writer->brand, &writer->memo, item->brand, NULL);
    add_field(writer, &writer->brand, IN_BRAND, IN_BRAND);
    count_as_named(writer, &writer->brand);
    add_code(writer, item->id, true);
    add_code(writer, writer->has_skus ? item->sku : SLICE(""), false);
    add_code(writer, writer->has_mpns ? item->mpn : SLICE(""), false);
    add_title(writer, item->title);
    writer->offer_start = (uint32_t)writer->occurrences.count;
    VECTOR_PUSH(&writer->offer_ends, writer->offer_start);

    size_t steps =
        (writer->description.length + DESCRIPTION_WORDS_PER_STEP - 1) / DESCRIPTION_WORDS_PER_STEP;

    VECTOR_PUSH(&writer->lengths, (text_lengths){(uint8_t)MINIMUM(writer->title.length, UINT8_MAX),
                                                 (uint8_t)MINIMUM(steps, UINT8_MAX)});
}

offer_terms term_writer_read_alone(term_writer *writer, const offer *item)
{
    for (size_t i = 0; i < writer->occurrences.count; i++)
        writer->uses.items[writer->occurrences.items[i] >> IMPACT_BITS] = (term_use){0};
    writer->occurrences.count = 0;
    writer->offer_ends.count = 0;
    writer->lengths.count = 0;
    writer->offer_start = 0;
    term_writer_add(writer, item);
    return (offer_terms){writer->occurrences.count, writer->title.length};
}

slice term_writer_get(uint8_t *impact, const term_writer *writer, size_t number)
{
    *impact = (uint8_t)writer->occurrences.items[number];
    return string_table_get(&writer->memo.terms, writer->occurrences.items[number] >> IMPACT_BITS);
}

uint8_t term_writer_find(const term_writer *writer, slice term)
{
    uint32_t number;

    if (!string_table_find(&number, &writer->memo.terms, term) || number >= writer->uses.count ||
        writer->uses.items[number].latest == 0)
        return 0;
    return (uint8_t)writer->occurrences.items[writer->uses.items[number].latest - 1];
}

size_t term_writer_bytes(const term_writer *writer)
{
    return writer->occurrences.count * 3 * sizeof(uint32_t) + writer->uses.count * BYTES_PER_TERM +
           term_memo_bytes(&writer->memo);
}

/* Returns the postings term after term, in `order`, and leaves each term's end in `latest`. */
static uint32_t *invert(term_writer *writer, const uint32_t *order)
{
    uint32_t *inverted = memory_resize(NULL, writer->occurrences.count + 1, sizeof *inverted);
    term_use *uses = writer->uses.items;

    for (uint32_t i = 0, start = 0; i < writer->uses.count; start += uses[order[i++]].offers)
        uses[order[i]].latest = start;
    for (size_t offer_number = 0, at = 0; offer_number < writer->offer_ends.count; offer_number++) {
        for (size_t end = writer->offer_ends.items[offer_number]; at < end; at++) {
            uint32_t occurrence = writer->occurrences.items[at];

            inverted[uses[occurrence >> IMPACT_BITS].latest++] =
                posting_of(offer_number, (uint8_t)occurrence);
        }
    }
    return inverted;
}

void term_writer_finish(term_writer *writer, container_writer *file)
{
    uint32_t *order = string_table_order(&writer->memo.terms);
    uint32_t *inverted = invert(writer, order);
    postings_writer lists = {.offer_count = writer->offer_ends.count, .has_impacts = true};
    size_t used = 0;

    ASSERT(writer->uses.count == string_table_count(&writer->memo.terms));
    ASSERT(writer->uses.count <= UINT32_MAX >> IMPACT_BITS);
    for (size_t i = 0; i < writer->uses.count; i++) {
        term_use use = writer->uses.items[order[i]];

        if (use.offers == 0)
            continue; /* one for names only, of a token that no name has */
        order[used++] = order[i];
        postings_writer_add(&lists, inverted + use.latest - use.offers, use.offers);
    }
    free(inverted);
    postings_writer_finish(&lists, file, SEGMENT_TERM_POSTINGS);
    dictionary_write(file, SEGMENT_TERMS,
                     &(dictionary_source){used, string_table_getter, &writer->memo.terms, order,
                                          .hashed = true});
    dictionary_write(file, SEGMENT_WORDS,
                     &(dictionary_source){writer->memo.named.count, string_table_getter,
                                          &writer->memo.entries, NULL, .hashed = false});
    container_write_section(file, SEGMENT_WORDS_NAMED, writer->memo.named.items,
                            writer->memo.named.count * sizeof(uint32_t));
    container_write_section(file, SEGMENT_LENGTHS, writer->lengths.items,
                            writer->lengths.count * sizeof(text_lengths));
    free(order);
}
