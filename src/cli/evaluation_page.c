#include "cli/evaluation_page.h"

#include "cli/output.h"
#include "cli/table.h"
#include "cli/terminal.h"

#include <stdio.h>
#include <unistd.h>

enum { MOST_QUERIES_SHOWN = 15, MOST_IDS_SHOWN = 5, FIGURE_SIZE = 32 };

typedef struct ranked_query {
    json_object *entry;
    double key; /* the lowest is shown first */
    size_t number;
} ranked_query;

/* A list of queries, by one of their figures. */
typedef struct query_list {
    const char *title;
    const char *member;
    double sign;
    double below; /* only those whose figure, times the sign, is */
} query_list;

static void add_figure(text_table *grid, json_object *figure)
{
    char text[FIGURE_SIZE] = "-";

    if (figure != NULL)
        snprintf(text, sizeof text, "%.4f", json_object_get_double(figure));
    table_add_cell(grid, slice_of(text));
}

static void write_means(buffer *out, json_object *report)
{
    static const char *const rows[][2] = {
        {"ndcg", "NDCG@"}, {"recall", "Recall@"}, {"zero_result_rate", "Zero-result rate"}};
    json_object *baseline = json_member(report, "baseline");
    text_table grid = {0};

    table_add_column(&grid, SLICE("Measure"), COLUMN_PLAIN);
    if (baseline != NULL)
        table_add_column(&grid, SLICE("Before"), COLUMN_RIGHT);
    table_add_column(&grid, slice_of(baseline != NULL ? "After" : "Mean"), COLUMN_RIGHT);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        bool has_depth = strchr(rows[i][1], '@') != NULL;

        table_add_cell(&grid,
                       slice_of(arena_printf(&grid.text, "%s%s", rows[i][1],
                                             has_depth ? json_member_string(report, "k") : "")));
        if (baseline != NULL)
            add_figure(&grid, json_member(baseline, rows[i][0]));
        add_figure(&grid, json_member(report, rows[i][0]));
    }
    table_finish(out, &grid, 0);
    buffer_append_byte(out, '\n');
}

static int compare_queries(const void *left_item, const void *right_item)
{
    const ranked_query *left = left_item;
    const ranked_query *right = right_item;

    return left->key != right->key ? COMPARE(left->key, right->key)
                                   : COMPARE(left->number, right->number);
}

static void write_table(buffer *out, const char *title, const ranked_query *queries, size_t count)
{
    bool compares = json_member(queries[0].entry, "baseline") != NULL;
    text_table grid = {0};

    table_add_column(&grid, slice_of(title), COLUMN_CUT);
    if (compares)
        table_add_column(&grid, SLICE("NDCG before"), COLUMN_RIGHT);
    table_add_column(&grid, SLICE("NDCG"), COLUMN_RIGHT);
    table_add_column(&grid, SLICE("Recall"), COLUMN_RIGHT);
    table_add_column(&grid, SLICE("Hits"), COLUMN_RIGHT);
    for (size_t i = 0; i < MINIMUM(count, MOST_QUERIES_SHOWN); i++) {
        json_object *entry = queries[i].entry;

        table_add_cell(&grid, json_slice(json_member(entry, "query")));
        if (compares)
            add_figure(&grid, json_member(json_member(entry, "baseline"), "ndcg"));
        add_figure(&grid, json_member(entry, "ndcg"));
        add_figure(&grid, json_member(entry, "recall"));
        table_add_count(&grid, json_member_integer(entry, "total"));
    }
    table_finish(out, &grid, terminal_columns(STDOUT_FILENO));
    if (count > MOST_QUERIES_SHOWN)
        buffer_printf(out, "and %zu more, which --json lists\n", count - MOST_QUERIES_SHOWN);
    buffer_append_byte(out, '\n');
}

static void write_queries(buffer *out, json_object *by_query, query_list wanted)
{
    ranked_query *queries = NEW_ARRAY(ranked_query, json_length(by_query));
    size_t count = 0;

    for (size_t i = 0; i < json_length(by_query); i++) {
        json_object *entry = json_object_array_get_idx(by_query, i);
        json_object *figure = json_member(entry, wanted.member);
        double key = wanted.sign * json_object_get_double(figure);

        if (figure != NULL && key < wanted.below)
            queries[count++] = (ranked_query){entry, key, i};
    }
    memory_sort(queries, count, sizeof *queries, compare_queries);
    if (count > 0)
        write_table(out, wanted.title, queries, count);
    free(queries);
}

static void write_gaps(buffer *out, json_object *report)
{
    static const char *const skipped[][2] = {
        {"unrated", "Rows left out for having no rating"},
        {"replaced", "Rows replaced by a later one for the same query and id"},
    };
    json_object *missing = json_member(report, "missing");

    for (size_t i = 0; i < COUNT_OF(skipped); i++) {
        int64_t count = json_member_integer(report, skipped[i][0]);

        if (count > 0)
            buffer_printf(out, "%s: %s.\n", skipped[i][1], count_format(count).digits);
    }
    if (json_length(missing) == 0)
        return;
    buffer_append_string(out, "The catalog does not sell ");
    count_write(out, (int64_t)json_length(missing), "judged id");
    buffer_append_string(out, ", which no search can then find: ");
    for (size_t i = 0; i < MINIMUM(json_length(missing), MOST_IDS_SHOWN); i++) {
        buffer_append_string(out, i > 0 ? ", " : "");
        terminal_append_line(out, json_slice(json_object_array_get_idx(missing, i)));
    }
    buffer_append_string(out, json_length(missing) > MOST_IDS_SHOWN ? ", ...\n" : "\n");
}

void evaluation_page_write(buffer *out, json_object *report)
{
    json_object *by_query = json_member(report, "by_query");
    int64_t queries = json_member_integer(report, "queries");

    write_means(out, report);
    if (json_member(report, "baseline") == NULL) {
        write_queries(out, by_query, (query_list){"Weakest queries", "ndcg", 1, 1});
    } else {
        write_queries(out, by_query, (query_list){"Helped", "change", -1, 0});
        write_queries(out, by_query, (query_list){"Hurt", "change", 1, 0});
        buffer_printf(out, "The change helps %s and hurts %s. ",
                      json_member_string(report, "helped"), json_member_string(report, "hurt"));
    }
    buffer_printf(out, "%s %s with ", count_format(queries).digits,
                  queries == 1 ? "query" : "queries");
    count_write(out, json_member_integer(report, "judgments"), "judgment");
    buffer_printf(out, ", on release %s.\n", json_member_string(report, "release"));
    write_gaps(out, report);
}
