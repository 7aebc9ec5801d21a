#include "feed/availability.h"

#include "feed/byte_scan.h"
#include "feed/characters.h"
#include "feed/dialect.h"

enum { LONGEST_WORD = 96 };

/* In lower case, without spaces, `_` and `-`. */
static const char *const *const availability_words[] = {
    [AVAILABILITY_IN_STOCK] = NAMES(
        "instock", "available", "true", "yes", "y", "limitedavailability", "lowstock", "onlineonly",
        "instoreonly", "auflager", "lieferbar", "enstock", "disponible", "ja", "sofortlieferbar",
        "verfügbar", "disponibile", "opvoorraad", "wmagazynie", "dostępny", "skladem", "emestoque",
        "stokta", "вналичии", "Вналичии", "naskladě", "nasklade", "skladom"),
    [AVAILABILITY_OUT_OF_STOCK] = NAMES(
        "outofstock", "soldout", "unavailable", "notavailable", "notinstock", "discontinued",
        "false", "no", "n", "nichtauflager", "nichtlieferbar", "ausverkauft", "agotado", "nein",
        "nichtverfügbar", "rupturedestock", "épuisé", "esaurito", "esgotado", "nietopvoorraad",
        "uitverkocht", "niedostępny", "brakwmagazynie", "vyprodáno", "vypredané", "nenískladem",
        "sold", "markassold", "нетвналичии", "Нетвналичии", "stoktayok", "tükendi"),
    [AVAILABILITY_PREORDER] = NAMES("preorder", "presale", "comingsoon", "vorbestellbar"),
    [AVAILABILITY_BACKORDER] =
        NAMES("backorder", "onbackorder", "backordered", "availablefororder", "madetoorder",
              "buildtoorder", "ondisplaytoorder", "подзаказ", "Подзаказ", "naobjednávku"),
};

/* These decide wherever they stand in a phrase. "In stock" does not: it may be "back in stock
 * soon". */
static const char *const *const telling_words[] = {
    [AVAILABILITY_OUT_OF_STOCK] =
        NAMES("outofstock", "soldout", "unavailable", "notavailable", "notinstock", "nostock",
              "nolonger", "notcurrently", "discontinued", "instocksoon", "nichtauflager",
              "nichtlieferbar", "nichtverfügbar", "nichtvorrätig", "nichtmehr", "ausverkauft",
              "vergriffen", "agotado", "sinstock", "nodisponible", "nondisponib", "indisponible",
              "indisponível", "rupture", "épuisé", "esaurito", "esgotado", "nietopvoorraad",
              "nietleverbaar", "uitverkocht", "niedostępn"),
    [AVAILABILITY_PREORDER] = NAMES("preorder", "vorbestell"),
    [AVAILABILITY_BACKORDER] = NAMES("backorder"),
};

static bool read_phrase(availability *out, slice letters)
{
    for (*out = 0; *out <= AVAILABILITY_BACKORDER; (*out)++) {
        for (pattern_list word = telling_words[*out]; word != NULL && *word != NULL; word++) {
            if (find_text(letters, 0, slice_of(*word)) < letters.length)
                return true;
        }
    }
    *out = AVAILABILITY_IN_STOCK;
    return patterns_match(NULL, NAMES("only#left*", "instock,*", "instock.", "instock!"), letters);
}

bool availability_read(availability *out, slice text)
{
    char letters[LONGEST_WORD];
    size_t length = 0;
    int64_t count;

    for (*out = 0; *out <= AVAILABILITY_BACKORDER; (*out)++) {
        if (slice_equals(text, availability_name(*out)))
            return true;
    }
    if (slice_to_integer(&count, text)) {
        *out = count > 0 ? AVAILABILITY_IN_STOCK : AVAILABILITY_OUT_OF_STOCK;
        return true;
    }
    for (size_t i = 0; i < text.length && length < sizeof letters; i++) {
        if (text.data[i] == '/')
            length = 0; /* https://schema.org/InStock */
        else if (text.data[i] != ' ' && text.data[i] != '_' && text.data[i] != '-')
            letters[length++] = ascii_lower(text.data[i]);
    }
    for (*out = 0; *out <= AVAILABILITY_BACKORDER; (*out)++) {
        if (characters_are_one_of((slice){letters, length}, availability_words[*out]))
            return true;
    }
    return read_phrase(out, (slice){letters, length});
}
