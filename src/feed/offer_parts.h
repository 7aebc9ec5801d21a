/* Shared by the files that each make a part of an offer. */
#ifndef AISLE_FEED_OFFER_PARTS_H
#define AISLE_FEED_OFFER_PARTS_H

#include "feed/characters.h"
#include "feed/offer_maker.h"

static inline bool maker_has(const offer_maker *maker, role which)
{
    return (maker->present & ROLE_BIT(which)) != 0;
}

/* Empty if the record has none. */
static inline slice maker_value(const offer_maker *maker, role which)
{
    return maker_has(maker, which) ? maker->chosen[which]->value : (slice){0};
}

static inline const column *maker_column(const offer_maker *maker, const record_field *item)
{
    return &maker->columns->columns.items[item->name];
}

/* Whether the role's value is already as an offer has it. The record has one. */
static inline bool maker_is_exact(const offer_maker *maker, role which)
{
    return maker_column(maker, maker->chosen[which])->is_exact;
}

static inline const recipe *maker_recipe(const offer_maker *maker)
{
    return maker->columns->recipe;
}

static inline notation maker_notation(const offer_maker *maker, role which)
{
    return maker_is_exact(maker, which) ? NOTATION_UNKNOWN : maker_recipe(maker)->notations[which];
}

/* Moves what was written to maker->scratch to where it lasts as long as the offer. */
slice maker_keep_scratch(offer_maker *maker);

void maker_remark(offer_maker *maker, fault kind, role about, slice value);
void maker_note_clue(offer_maker *maker, role about, notation_clue clue, slice value);
void maker_add_clue(offer_maker *maker, role about, notation_clue clue, slice value);

/* Whether the value only says that there is none, as `N/A` does. */
bool value_is_placeholder(slice value);

/* Those of them that are no name or code either, as "NaN" may be. */
bool value_is_filler(slice value);

/* offer_text.c */
void maker_read_texts(offer *out, offer_maker *maker);
slice maker_decoded(offer_maker *maker, slice text);

/* offer_lists.c. Feeds often list a value again under another heading. */
void values_add_once(slice_vector *list, slice value);
void maker_add_categories(offer_maker *maker, const record_field *item);
void maker_add_images(offer_maker *maker, const record_field *item);
void maker_add_related(offer_maker *maker, const record_field *item);

/* offer_prices.c. False rejects the record. */
bool maker_read_prices(offer *out, offer_maker *maker);

/* offer_declared.c. It changes the maker's attributes, and false rejects the record. Without
 * `fields`, the values that do not fit are dropped instead. */
bool maker_read_declared(offer *item, offer_maker *maker, const recipe *rules,
                         const record *fields);

/* offer_values.c */
void maker_read_status(offer_maker *maker, slice value);
bool maker_read_date(moment *out, offer_maker *maker, role which, slice text);
/* Whole items. `>10` and `10+` promise ten. */
bool maker_read_count(int64_t *out, offer_maker *maker, role which, slice text);
/* Only one that reads the same in every notation. */
bool maker_read_plain_count(int64_t *out, slice text);
/* The first valid code in a cell, or the empty slice. */
slice maker_valid_gtin(offer_maker *maker, slice text);
void maker_read_gtin(offer *out, offer_maker *maker);
void maker_read_stock(offer *out, offer_maker *maker);
void maker_read_popularity(offer *out, offer_maker *maker);
void maker_read_update_time(offer *out, offer_maker *maker);

/* offer_locations.c. They are read after the stock. */
void maker_read_locations(offer *out, offer_maker *maker, const record *fields);

#endif
