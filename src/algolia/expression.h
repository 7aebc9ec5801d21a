/* Reads the language of the parameter `filters`, in which OR binds tighter than AND:
 *
 *   all        any (AND any)*
 *   any        term (OR term)*
 *   term       NOT term | ( all ) | condition
 *   condition  NAME : VALUE | NAME : NUMBER TO NUMBER | NAME SIGN NUMBER | TAG */
#ifndef AISLE_ALGOLIA_EXPRESSION_H
#define AISLE_ALGOLIA_EXPRESSION_H

#include "algolia/conditions.h"

/* Blank text gives FILTER_EVERYTHING. An error says at which character. */
status expression_read(filter *out, condition_maker *maker, slice text);

#endif
