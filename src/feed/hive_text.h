/* Hive's text: no header and no quotes, \001 between cells unless the table names another mark,
 * \002 between a list's items, \003 after a map's keys, and `\N` for null. */
#ifndef AISLE_FEED_HIVE_TEXT_H
#define AISLE_FEED_HIVE_TEXT_H

#include "feed/rows.h"

enum { HIVE_BETWEEN_CELLS = '\1', HIVE_BETWEEN_ITEMS = '\2', HIVE_AFTER_KEY = '\3' };

/* From a file's name, and its first bytes before they are cleaned. */
bool hive_text_recognise(const char *path, slice head, bool has_columns);

/* As characters_clean, but it keeps the three marks. Those of deeper levels become spaces. */
cleaned_text hive_text_clean(char *bytes, size_t length);

/* A list gives repeated values, and a map a field for each key, such as `specs.fit`. */
status hive_text_add_cell(row_list *out, uint32_t name, slice cell, error *err);

/* A copy in `pool` for people, with tabs between cells, bars between items and `=` after keys. */
slice hive_text_readable(slice written, arena *pool);

#endif
