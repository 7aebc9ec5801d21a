/* Turns the URL of an offer's image into that of a CDN, by a template such as
 * `https://cdn.example/w_400/{encoded_url}`. */
#ifndef AISLE_SEARCH_IMAGE_TEMPLATE_H
#define AISLE_SEARCH_IMAGE_TEMPLATE_H

#include "base/json.h"

/* Of a setting as it is written, with any `${NAME}` still in it. */
status image_template_check(json_object *value, error *err);

/* Appends the URL. An image that is at the CDN already stays as it is. */
void image_template_apply(buffer *out, slice pattern, slice url);

#endif
