/* Tells the operator of a field's name that is probably a slip. Where the name was to hide
 * something, the slip would otherwise show it. */
#ifndef AISLE_RELEASE_FIELD_NOTES_H
#define AISLE_RELEASE_FIELD_NOTES_H

#include "search/view.h"

/* Adds a sentence to the array if it is an attribute that no offer has, nor any nested below it.
 * `naming` is the sentence's subject. */
void field_notes_add(json_object *notes, const view *live, const char *naming, field which);

#endif
