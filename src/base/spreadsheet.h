/* CSV that a spreadsheet shows as it is written. */
#ifndef AISLE_BASE_SPREADSHEET_H
#define AISLE_BASE_SPREADSHEET_H

#include "base/buffer.h"

/* Quoted where need be. A cell that would run as a formula gets a `'` in front. */
void spreadsheet_write_cell(buffer *out, slice text);

/* Without the `'` that keeps a spreadsheet from taking a cell for a formula or a number. It gives
 * back exactly what spreadsheet_write_cell was given. */
slice without_formula_guard(slice cell);

#endif
