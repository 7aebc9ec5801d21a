#include "search/text_terms.h"

#include "text/value_key.h"

text_kind text_kind_of(field_id id)
{
    static const text_kind kinds[FIELD_ATTRIBUTE + 1] = {
        [FIELD_TITLE] = TEXT_NAME,      [FIELD_BRAND] = TEXT_NAME,
        [FIELD_CATEGORIES] = TEXT_NAME, [FIELD_DESCRIPTION] = TEXT_PROSE,
        [FIELD_ATTRIBUTE] = TEXT_PROSE, [FIELD_ID] = TEXT_CODE,
        [FIELD_SKU] = TEXT_CODE,        [FIELD_MPN] = TEXT_CODE,
        [FIELD_GTIN] = TEXT_GTIN,
    };

    return kinds[id];
}

static placed_term place_alias(const token_alias *other, const token_reading *read, slice whole)
{
    slice word = read->word_count > 0 ? read->words[other->last_word].typed : whole;

    switch (other->kind) {
    case ALIAS_FORM:
        return (placed_term){other->term, word, false};
    case ALIAS_SIGNED:
        return (placed_term){other->term, slice_after(whole, (size_t)(word.data - whole.data)),
                             false};
    case ALIAS_SIZE:
    case ALIAS_JOINED:
        return (placed_term){other->term, whole, false};
    case ALIAS_PART:
    case ALIAS_PAIR:
        return (placed_term){other->term, whole, true};
    default:
        return (placed_term){other->term, word, true};
    }
}

static void visit_tokens(analyzer *reader, slice text, bool is_prose, term_visitor visit,
                         void *context)
{
    token_list tokens = analyzer_split(reader, text);

    for (const text_token *each = tokens.items; each < tokens.items + tokens.count; each++) {
        token_reading read = analyzer_read(reader, each);

        for (size_t i = 0; i < read.word_count; i++)
            visit(context, &(placed_term){read.words[i].term, read.words[i].typed, false});
        for (size_t i = 0; i < read.alias_count; i++) {
            placed_term found = place_alias(&read.aliases[i], &read, each->text);

            if (!is_prose || !read.aliases[i].only_in_names)
                visit(context, &found);
        }
    }
}

static bool is_address(slice text)
{
    return slice_starts_with(text, SLICE("https://")) || slice_starts_with(text, SLICE("http://"));
}

void text_visit_terms(analyzer *reader, slice text, field_id id, term_visitor visit, void *context)
{
    text_kind kind = text_kind_of(id);
    buffer key = {0};

    if (text.length == 0 || kind == TEXT_UNSEARCHED || (id == FIELD_ATTRIBUTE && is_address(text)))
        return;
    if (kind == TEXT_GTIN) {
        value_key_write(&key, FIELD_TYPE_GTIN, text);
        visit(context, &(placed_term){buffer_slice(&key), text, false});
        buffer_free(&key);
        return;
    }
    visit_tokens(reader, text, kind == TEXT_PROSE, visit, context);
    if (kind == TEXT_CODE)
        visit(context, &(placed_term){analyzer_join(reader, text), text, false});
}

void offer_visit_terms(analyzer *reader, const offer *item, term_visitor visit, void *context)
{
    text_visit_terms(reader, item->title, FIELD_TITLE, visit, context);
    text_visit_terms(reader, item->brand, FIELD_BRAND, visit, context);
    text_visit_terms(reader, item->description, FIELD_DESCRIPTION, visit, context);
    text_visit_terms(reader, item->id, FIELD_ID, visit, context);
    text_visit_terms(reader, item->sku, FIELD_SKU, visit, context);
    text_visit_terms(reader, item->mpn, FIELD_MPN, visit, context);
    for (size_t i = 0; i < item->categories.count; i++)
        text_visit_terms(reader, item->categories.items[i], FIELD_CATEGORIES, visit, context);
    for (size_t i = 0; i < item->attribute_count; i++) {
        if (!item->attributes[i].is_private)
            text_visit_terms(reader, item->attributes[i].value, FIELD_ATTRIBUTE, visit, context);
    }
}
