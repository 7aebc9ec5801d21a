#include "base/line_errors.h"

enum { MOST_LISTED_ERRORS = 10000 };

void line_errors_add(line_errors *self, int64_t line, const char *message)
{
    if (self->count++ >= MOST_LISTED_ERRORS)
        return;
    if (self->listed == NULL)
        self->listed = json_object_new_array();

    json_object *added = json_append_object(self->listed);

    json_set_integer(added, "line", line);
    json_set_string(added, "message", message);
}

static int compare_lines(const void *left, const void *right)
{
    return COMPARE(json_member_integer(*(json_object *const *)left, "line"),
                   json_member_integer(*(json_object *const *)right, "line"));
}

void line_errors_report(json_object *report, const line_errors *self)
{
    json_add_array(report, "errors");
    if (self->listed != NULL) {
        json_object_array_sort(self->listed, compare_lines);
        json_object_object_add(report, "errors", json_object_get(self->listed));
    }
    if (self->count > MOST_LISTED_ERRORS)
        json_set_integer(report, "more_errors", self->count - MOST_LISTED_ERRORS);
}
