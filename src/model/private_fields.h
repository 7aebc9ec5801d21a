/* Which fields a catalog keeps from shoppers, beyond what their names say.
 *
 * The setting is one text that a release carries, such as `+supplier,-cost_center,!stock`: private
 * attributes, public ones, and private built-in fields. It also has the fields that only some
 * callers see, whose words no index may hold. NULL or empty changes nothing. */
#ifndef AISLE_MODEL_PRIVATE_FIELDS_H
#define AISLE_MODEL_PRIVATE_FIELDS_H

#include "model/offer.h"

/* The others name an offer, or are what search and prices are made of. */
#define PRIVATE_BUILTIN_NAMES "stock, stock_by_location, sku, mpn, related and updated_at"
bool private_fields_may_take(field_id id);

void private_fields_append(buffer *setting, field which, bool is_private);

/* Keeps the field's words, if it has any, out of the index, and does not hide it. */
void private_fields_append_unsearched(buffer *setting, field which);

/* `by_name` is what field_is_private says of it. A private name takes in those nested below it. */
bool private_fields_have_attribute(const char *setting, slice name, bool by_name);
bool private_fields_have_builtin(const char *setting, field_id id);

/* Whether the field's words go into the index. */
bool private_fields_search_attribute(const char *setting, slice name, bool by_name);
bool private_fields_search_builtin(const char *setting, field_id id);

/* Empties the built-in fields that are private. */
void private_fields_blank(offer *item, const char *setting);

#endif
