/* The fields of a nested offer, as the mappings, the documents and the queries all name them. */
#ifndef AISLE_OPENSEARCH_OFFER_FIELDS_H
#define AISLE_OPENSEARCH_OFFER_FIELDS_H

#include "opensearch/layout.h"

#define OFFER_WORDS "words"   /* all its terms */
#define OFFER_PLACED "placed" /* those beyond its description, each after its place's digit */
#define OFFER_POPULAR "popular"
#define OFFER_BRIEF "brief"
#define OFFER_NAME "name" /* its source and id, which settle ties */
#define OFFER_PRODUCT "product"
#define OFFER_SLICE "slice"   /* the half of the product's key that slices go by */
#define OFFER_TREE "tree"     /* its categories, and all above them */
#define OFFER_OTHERS "others" /* attributes without a slot, and stock by store */
#define OFFER_UNSOLD "unsold" /* the numbers of the channels that do not sell it */

/* Each is followed by a number: of a slot, a place or a channel. Built-in fields keep their names.
 */
#define OFFER_SLOT "slot"
#define OFFER_PLACE "place"
const char *offer_price_field(field_id id);

/* OFFER_PLACED also has this, followed by the number of words in the title. */
#define TITLE_LENGTH_MARK "="

#define OFFER_PATH(name) DOCUMENT_OFFERS "." name

enum { FIELD_PATH_SIZE = 40 };

/* Where a field's keywords are. */
typedef struct field_home {
    char path[FIELD_PATH_SIZE];
    bool has_twins; /* as opensearch/keyword.h has them */
    bool is_shared; /* it is OFFER_OTHERS, and each of its keywords follows a prefix */
} field_home;

field_home field_home_of(const index_layout *layout, field which);

/* The name within an offer. */
static inline slice field_home_name(const field_home *home)
{
    return slice_of(home->path + strlen(OFFER_PATH("")));
}

/* These append what goes in front of a keyword in OFFER_OTHERS. */
void offer_write_attribute_prefix(buffer *out, slice name);
void offer_write_store_prefix(buffer *out, slice store);

/* Appends the keyword of OFFER_NAME. */
void offer_write_name(buffer *out, slice source, slice id);

/* The best place that an offer has a term in. */
typedef enum term_place {
    PLACE_DESCRIPTION,
    PLACE_ATTRIBUTE,
    PLACE_CATEGORY,
    PLACE_CATEGORY_NAME,
    PLACE_BRAND,
    PLACE_CODE,
    PLACE_COMPANION, /* this and the rest are in the title */
    PLACE_QUALIFIER,
    PLACE_THING,
    PLACE_STRESSED_THING,
    PLACE_COUNT,
} term_place;

term_place term_place_of(uint8_t impact);

/* One of the impacts that it stands for. */
uint8_t term_place_impact(term_place place);

/* Appends a term so that the cluster's tokenizer leaves it whole. */
void term_write(buffer *out, slice term);

/* The values of OFFER_POPULAR and OFFER_BRIEF, which are below LEVEL_LIMIT. */
enum { LEVEL_LIMIT = 1 << 16 };
int64_t popularity_level(slice popularity);

/* The logarithm of what a title gains by being short, at the usual `brevity`. */
int64_t brevity_level(size_t title_words);

#define USUAL_BREVITY 0.25

#endif
