/* What a family of feeds calls its columns and how it spells their values, as data.
 *
 * A column is given as a pattern for its key, which is its name in lower case without `_`. In a
 * pattern, `#` stands for a number, and a final `*` for anything. */
#ifndef AISLE_FEED_DIALECT_H
#define AISLE_FEED_DIALECT_H

#include "feed/role.h"
#include "model/offer.h"
#include "model/record.h"

/* Ends with NULL. */
typedef const char *const *pattern_list;

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* What a column is needed for when a row is reshaped, before it has any role. */
typedef enum duty {
    DUTY_NONE,
    DUTY_PAIR_NAME, /* names the attribute whose value is in another column */
    DUTY_PAIR_VALUE,
    DUTY_PAIR_UNIT,
    DUTY_PAIRS,    /* several names and values in one cell */
    DUTY_KIND,     /* whether the row is an offer or only a parent */
    DUTY_PARENT,   /* the row that this one belongs to */
    DUTY_CHILDREN, /* the rows that belong to this one */
    DUTY_VIEW,     /* the language or store for which the row overrides another */
    DUTY_SHARED_IMAGE,
    DUTY_STOCK_TRACKER,
    DUTY_STOCK_POLICY,
    DUTY_TITLE_PART,
    DUTY_CATEGORY_ID,
    DUTY_CATEGORY_NAME,
    DUTY_WITHDRAWN,
    DUTY_ORDERABLE,
    DUTY_PREORDER,
} duty;

enum column_trait {
    TRAIT_HIDDEN = 1, /* never an attribute */
    TRAIT_LIST = 2,   /* has commas between its values */
    TRAIT_OWN = 4,    /* a variant never takes it from its parent */
    TRAIT_PLAIN = 8,  /* an attribute, whatever its name means in other feeds */
};

typedef struct column_note {
    pattern_list columns;
    duty duty;
    unsigned traits;
} column_note;

struct reshaper;
struct relatives;

typedef struct dialect {
    const char *name;                 /* stored in recipes */
    pattern_list signs[3];            /* a feed with a column from each list is of this dialect */
    pattern_list columns[ROLE_COUNT]; /* the preferred first; the common names come after these */
    const char *derived_from[ROLE_COUNT]; /* in words, for the roles that `reshape` fills */
    const column_note *notes;             /* up to one without columns */
    pattern_list needless_prefixes;       /* of attributes' names */
    char between_paths;                   /* of categories */
    char between_levels;
    const char *category_root; /* a first level that starts so is no category; or NULL */
    pattern_list availabilities[AVAILABILITY_BACKORDER + 1];
    bool states_delivery_time; /* in place of availability, so a count of stock knows better */
    pattern_list unpublished;

    /* Aisle's own export: its text is already plain, and its names are matched exactly. */
    bool is_export;

    /* If set, rows refer to each other, and each is shown to this before any is reshaped. */
    void (*introduce)(struct relatives *kin, struct reshaper *maker, const record *row);
    /* Builds the record to store. False if the row is no offer of its own. NULL: reshape_expand. */
    bool (*reshape)(struct reshaper *maker, const record *row);
} dialect;

/* Google's and Facebook's names, and the usual synonyms. */
extern const dialect common_dialect;

extern const dialect aisle_json_dialect;
extern const dialect aisle_csv_dialect;
extern const dialect aisle_xml_dialect;
extern const dialect awin_dialect;
extern const dialect ceneo_dialect;
extern const dialect heureka_dialect;
extern const dialect magento_dialect;
extern const dialect prestashop_dialect;
extern const dialect records_dialect;
extern const dialect records_csv_dialect; /* this and the next are exports */
extern const dialect records_json_dialect;
extern const dialect shopify_dialect;
extern const dialect skroutz_dialect;
extern const dialect woocommerce_dialect;
extern const dialect yandex_dialect;

/* NULL if there is none of that name. */
const dialect *dialect_named(slice name);

/* From a feed's first names: as it spells them, and as keys. An attribute that the map names is a
 * key too, after `map:`. */
const dialect *dialect_recognise(slice_list names, slice_list keys);

/* The same in a catalog of records, where no table can be told from JSON by its names. */
const dialect *dialect_recognise_records(slice_list names);

/* A kind of XML document. Names are in lower case. */
typedef struct xml_shape {
    const char *root;
    const char *record;
    const char *lookup;     /* elements that are no offers, but that offers refer to; or NULL */
    const dialect *dialect; /* NULL to tell it from the names */
    const char *mark;       /* text that the document's start must have, or NULL */
} xml_shape;

/* NULL for an unknown kind. */
const xml_shape *dialect_find_shape(slice root, slice head);

/* Ignores ASCII case. Unless NULL, *position is that of the first pattern that matches. */
bool patterns_match(unsigned *position, pattern_list patterns, slice text);

#endif
