/* What export_run needs of each format. */
#ifndef AISLE_SEARCH_EXPORT_FORMAT_H
#define AISLE_SEARCH_EXPORT_FORMAT_H

#include "search/service.h"

typedef struct export_document {
    buffer out; /* emptied now and then, between offers */
    buffer scratch;
    slice catalog;
    bool on_channel;
    bool of_records;
    slice_list attribute_names; /* all that any offer has, in byte order */
} export_document;

typedef struct export_format {
    const char *name;
    /* `first` is the offer that follows, or NULL if there is none. */
    void (*begin)(export_document *document, const offer *first);
    void (*write_offer)(export_document *document, const shown_offer *shown);
    const char *ending;
} export_format;

extern const export_format export_csv;
extern const export_format export_google_xml;

#endif
