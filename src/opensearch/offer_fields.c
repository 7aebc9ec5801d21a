#include "opensearch/offer_fields.h"

#include "model/popularity.h"
#include "opensearch/keyword.h"
#include "query/text_query.h"
#include "text/phrases.h"

#include <math.h>
#include <stdio.h>

enum { USUAL_TITLE_WORDS = 12, LONGEST_TITLE_WORDS = 64 };

const char *offer_price_field(field_id id)
{
    if (id == FIELD_PRICE)
        return "price";
    return id == FIELD_REGULAR_PRICE ? "regular" : "discount";
}

static bool mixes_numbers_and_text(const index_layout *layout, field which)
{
    if (which.id != FIELD_ATTRIBUTE)
        return field_type_of(which.id) == FIELD_TYPE_TEXT && which.id != FIELD_STOCK &&
               which.id != FIELD_POPULARITY && which.id != FIELD_AVAILABILITY;

    declared_type type = field_schema_type(&layout->schema, which);

    return type != DECLARED_NUMBER && type != DECLARED_MONEY;
}

field_home field_home_of(const index_layout *layout, field which)
{
    field_home home = {.has_twins = mixes_numbers_and_text(layout, which)};
    uint32_t slot;

    if (which.id != FIELD_ATTRIBUTE) {
        snprintf(home.path, sizeof home.path, OFFER_PATH("%s"), field_builtin(which.id).name.data);
    } else if (string_table_find(&slot, &layout->slots, which.name)) {
        snprintf(home.path, sizeof home.path, OFFER_PATH(OFFER_SLOT "%u"), slot);
    } else {
        snprintf(home.path, sizeof home.path, OFFER_PATH(OFFER_OTHERS));
        home.is_shared = true;
    }
    return home;
}

void offer_write_attribute_prefix(buffer *out, slice name)
{
    keyword_write_cut(out, name);
    buffer_append_byte(out, '=');
}

/* No attribute's name has an @, and no store's a zero byte. */
void offer_write_store_prefix(buffer *out, slice store)
{
    buffer_append_byte(out, '@');
    buffer_append(out, store);
    buffer_append_byte(out, '\0');
}

void offer_write_name(buffer *out, slice source, slice id)
{
    buffer_append_byte(out, KEYWORD_TEXT);
    buffer_append(out, source);
    buffer_append_byte(out, '\0');
    keyword_write_cut(out, id);
}

term_place term_place_of(uint8_t impact)
{
    int role = impact >> IMPACT_ROLE_SHIFT;

    if (!impact_is_in_title(impact))
        return (term_place)MINIMUM(impact >> IMPACT_FIELD_SHIFT, PLACE_CODE);
    if (role == ROLE_THING && (impact & IMPACT_STRESSED) != 0)
        return PLACE_STRESSED_THING;
    return (term_place)(PLACE_COMPANION + role - ROLE_COMPANION);
}

uint8_t term_place_impact(term_place place)
{
    static const uint8_t impacts[PLACE_COUNT] = {
        [PLACE_DESCRIPTION] = 1,
        [PLACE_ATTRIBUTE] = IN_ATTRIBUTE << IMPACT_FIELD_SHIFT,
        [PLACE_CATEGORY] = IN_CATEGORY << IMPACT_FIELD_SHIFT,
        [PLACE_CATEGORY_NAME] = IN_CATEGORY_NAME << IMPACT_FIELD_SHIFT,
        [PLACE_BRAND] = IN_BRAND << IMPACT_FIELD_SHIFT,
        [PLACE_CODE] = IN_CODE << IMPACT_FIELD_SHIFT,
        [PLACE_COMPANION] = ROLE_COMPANION << IMPACT_ROLE_SHIFT,
        [PLACE_QUALIFIER] = ROLE_QUALIFIER << IMPACT_ROLE_SHIFT,
        [PLACE_THING] = ROLE_THING << IMPACT_ROLE_SHIFT,
        [PLACE_STRESSED_THING] = ROLE_THING << IMPACT_ROLE_SHIFT | IMPACT_STRESSED,
    };

    return impacts[place];
}

void term_write(buffer *out, slice term)
{
    char *written = buffer_reserve(out, term.length);

    for (size_t i = 0; i < term.length; i++)
        written[i] = (char)((unsigned char)term.data[i] <= ' ' ? '_' : term.data[i]);
    out->length += term.length;
}

int64_t popularity_level(slice popularity)
{
    double share = popularity_share(popularity_number(popularity));

    return isfinite(share) ? (int64_t)(share * (LEVEL_LIMIT - 1)) : LEVEL_LIMIT - 1;
}

static double title_spread(size_t words)
{
    return 1 - USUAL_BREVITY + USUAL_BREVITY * (double)words / USUAL_TITLE_WORDS;
}

int64_t brevity_level(size_t title_words)
{
    size_t counted = MINIMUM(MAXIMUM(title_words, SHORT_TITLE_WORDS), LONGEST_TITLE_WORDS);

    return (int64_t)(log(title_spread(LONGEST_TITLE_WORDS) / title_spread(counted)) * LEVEL_LIMIT);
}
