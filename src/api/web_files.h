/* The files of web/, which the build puts into the program. */
#ifndef AISLE_API_WEB_FILES_H
#define AISLE_API_WEB_FILES_H

typedef struct web_file {
    const char *name; /* as in "shop/main.js" */
    const char *start;
    const char *end;
} web_file;

/* Ends with a NULL name. */
extern const web_file web_files[];

#endif
