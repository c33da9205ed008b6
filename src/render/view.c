#include "render/view.h"

#include <math.h>
#include <string.h>

#include "render/number.h"

enum { DIM = 2, RED = 31, GREEN = 32, YELLOW = 33, CYAN = 36 };

const og_signal *og_severity_signal(og_severity severity) {
    static const og_signal signals[] = {
        [OG_PROBLEM] = {"problem", "✗", "Problem", RED},
        [OG_WARNING] = {"warning", "!", "Warning", YELLOW},
        [OG_NOTE] = {"note", "•", "Note", CYAN},
        [OG_GOOD] = {"good", "✓", "Good", GREEN},
    };
    return &signals[severity];
}

static const og_signal *verdict_signal(const char *verdict) {
    static const og_signal signals[] = {
        {"met", "✓", "met", GREEN},
        {"not_met", "✗", "not met", RED},
        {"cannot_tell", "?", "cannot tell", YELLOW},
        {"not_applicable", "–", "n/a", DIM},
    };
    for (size_t i = 0; i < OG_LENGTH(signals); i++)
        if (strcmp(verdict, signals[i].name) == 0)
            return &signals[i];
    return NULL;
}

static bool is_ranked(const og_table *table) {
    return table->interest || table->interest_column;
}

/* Keeps `rows` in the table's order while it holds the most interesting so far. */
static void choose_rows(og_pool *pool, og_view *view) {
    const og_table *table = view->table;
    double *interest = OG_NEW(pool, double, view->n_rows);
    size_t count = 0, weakest = 0;
    size_t column = table->interest ? 0 : og_table_find(table, table->interest_column);
    for (size_t row = 0; interest && row < table->rows; row++) {
        double value =
            table->interest ? table->interest(table, row) : og_table_number(table, row, column);
        value = isnan(value) ? -INFINITY : value;
        if (count == view->n_rows) {
            if (value <= interest[weakest])
                continue;
            size_t after = --count - weakest;
            memmove(&interest[weakest], &interest[weakest + 1], after * sizeof *interest);
            memmove(&view->rows[weakest], &view->rows[weakest + 1], after * sizeof *view->rows);
        }
        interest[count] = value;
        view->rows[count++] = row;
        weakest = 0;
        for (size_t i = 1; i < count; i++)
            if (interest[i] <= interest[weakest])
                weakest = i;
    }
}

static bool has_values(const og_view *view, size_t column) {
    for (size_t r = 0; r < view->n_rows; r++) {
        const char *text = og_table_text(view->table, view->rows[r], column);
        if (text ? *text : !isnan(og_table_number(view->table, view->rows[r], column)))
            return true;
    }
    return false;
}

og_view og_view_new(og_pool *pool, const og_table *table, unsigned hidden, size_t most_rows) {
    og_view view = {.table = table, .n_rows = table->rows < most_rows ? table->rows : most_rows};
    view.rows = OG_NEW(pool, size_t, view.n_rows);
    view.columns = OG_NEW(pool, size_t, table->n_columns);
    if (!view.rows || !view.columns)
        return (og_view){.table = table};
    for (size_t r = 0; r < view.n_rows; r++)
        view.rows[r] = r;
    if (view.n_rows < table->rows && is_ranked(table))
        choose_rows(pool, &view);
    for (size_t c = 0; c < table->n_columns; c++)
        if (!(table->columns[c].flags & hidden) && has_values(&view, c))
            view.columns[view.n_columns++] = c;
    return view;
}

const char *og_view_omissions(og_pool *pool, const og_view *view) {
    const og_table *table = view->table;
    if (view->n_rows == table->rows)
        return NULL;
    const char *shown = og_count_text(pool, view->n_rows), *all = og_count_text(pool, table->rows);
    const char *name = table->name ? table->name : table->parent;
    og_text text = {.pool = pool};
    if (is_ranked(table))
        og_text_add(&text, "Showing the %s %s of %s rows.", shown,
                    table->interest_words ? table->interest_words : "most notable", all);
    else
        og_text_add(&text, "Showing the first %s of %s rows.", shown, all);
    if (name)
        og_text_add(&text, " For all of them add -o FOLDER and open %s.csv.", name);
    return og_text_string(&text);
}

const og_table_column *og_view_column(const og_view *view, size_t column) {
    return &view->table->columns[view->columns[column]];
}

bool og_view_is_numeric(const og_view *view, size_t column) {
    og_type type = og_table_column_type(view->table, view->columns[column]);
    return type == OG_REAL || type == OG_INTEGER;
}

static bool same_value(const og_table *table, size_t row_a, size_t row_b, size_t column) {
    const char *a = og_table_text(table, row_a, column), *b = og_table_text(table, row_b, column);
    if (a && b)
        return strcmp(a, b) == 0;
    return og_table_number(table, row_a, column) == og_table_number(table, row_b, column);
}

/* A new run in an outer column of groups starts one in the inner columns too. */
static bool continues_run(const og_view *view, size_t row, size_t column) {
    if (row == 0 || !(og_view_column(view, column)->flags & OG_COLUMN_GROUPS))
        return false;
    for (size_t c = 0; c <= column; c++)
        if ((og_view_column(view, c)->flags & OG_COLUMN_GROUPS) &&
            !same_value(view->table, view->rows[row - 1], view->rows[row], view->columns[c]))
            return false;
    return true;
}

og_view_cell og_view_at(og_pool *pool, const og_view *view, size_t row, size_t column) {
    const og_table_column *about = og_view_column(view, column);
    const char *text = og_table_text(view->table, view->rows[row], view->columns[column]);
    double value = og_table_number(view->table, view->rows[row], view->columns[column]);
    og_type type = og_table_column_type(view->table, view->columns[column]);
    if (!text && isnan(value))
        return (og_view_cell){.text = type == OG_TEXT ? "" : "–"};
    og_view_cell cell = {.text = text, .exists = true, .repeats = continues_run(view, row, column)};
    if (text && (about->flags & OG_COLUMN_VERDICT))
        cell.verdict = verdict_signal(text);
    if (cell.verdict)
        cell.text = og_pool_format(pool, "%s %s", cell.verdict->sign, cell.verdict->word);
    else if (type == OG_BOOLEAN)
        cell.text = value != 0 ? "yes" : "no";
    else if (!text)
        cell.text = og_number_string(pool, value, type == OG_REAL ? about->decimals : 0);
    return cell;
}

const og_answer *og_answer_saying(const og_report *report, const char *sentence) {
    for (const og_answer *answer = report->answers; answer < report->answers + OG_SECTIONS;
         answer++)
        if (answer->question && answer->answer && strstr(answer->answer, sentence))
            return answer;
    return NULL;
}
