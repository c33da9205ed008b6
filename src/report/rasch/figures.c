/* The figures of a Rasch analysis: those of its scales, the Wright map, and measure against fit. */
#include <math.h>
#include <string.h>

#include "report/rasch/scale_figures.h"

enum {
    MOST_ON_RULER = 120, /* elements; more become a histogram */
    HISTOGRAM_BINS = 48,
    MOST_LABELLED = 12,
    MOST_POINTS = 1000, /* in a scatter plot; more are thinned on a grid */
    GRID = 56,
    MOST_SUBSETS = 4,
    SHORT_NAME = 20,   /* bytes; a longer one labels only a point that misfits */
    LONGEST_PAIR = 44, /* bytes in the names of a threshold's two categories */
};

typedef struct {
    const og_element_row *rows;
    size_t count;
} elements;

static elements elements_of(const og_rasch *rasch, uint32_t facet) {
    return (elements){rasch->elements + rasch->first_element[facet],
                      rasch->first_element[facet + 1] - rasch->first_element[facet]};
}

typedef struct {
    double low, high;
} interval;

static const interval empty_interval = {INFINITY, -INFINITY};

static void include(interval *range, double value) {
    if (value < range->low)
        range->low = value;
    if (value > range->high)
        range->high = value;
}

static const char *facet_title(const og_ratings *ratings, uint32_t f) {
    return f == OG_PERSON              ? "Persons"
           : f == ratings->item_facet  ? "Items"
           : f == ratings->rater_facet ? "Raters"
                                       : ratings->facets[f].name;
}

/* ---- The Wright map ---- */

static void add_histogram(og_figure *figure, const char *title, elements facet, og_axis ruler) {
    double *centres = og_figure_counting(figure->pool, HISTOGRAM_BINS);
    double *counts = OG_NEW(figure->pool, double, HISTOGRAM_BINS);
    if (!centres || !counts)
        return;
    double width = (ruler.to - ruler.from) / HISTOGRAM_BINS;
    for (size_t bin = 0; bin < HISTOGRAM_BINS; bin++)
        centres[bin] = ruler.from + (centres[bin] + 0.5) * width;
    for (size_t i = 0; i < facet.count; i++)
        if (facet.rows[i].measure > ruler.from && facet.rows[i].measure < ruler.to)
            counts[(size_t)fmin((facet.rows[i].measure - ruler.from) / width,
                                HISTOGRAM_BINS - 1)]++;
    og_panel *panel =
        og_figure_add_panel(figure, title, (og_axis){.label = "Count", .whole = true}, ruler);
    og_figure_add_series(
        figure, panel,
        (og_series){.kind = OG_X_BARS, .count = HISTOGRAM_BINS, .x = counts, .y = centres});
}

static void add_ruler(og_figure *figure, const char *title, og_axis ruler, og_series marks) {
    marks.kind = OG_RULER;
    marks.style = OG_STYLE_INK;
    og_figure_add_series(figure, og_figure_add_panel(figure, title, (og_axis){.bare = true}, ruler),
                         marks);
}

static void add_facet(og_figure *figure, const og_rasch *rasch, uint32_t f, og_axis ruler) {
    elements facet = elements_of(rasch, f);
    const char *title = facet_title(rasch->fit.ratings, f);
    if (facet.count > (f == OG_PERSON ? MOST_LABELLED : MOST_ON_RULER))
        add_histogram(figure, title, facet, ruler);
    else
        add_ruler(figure, title, ruler,
                  (og_series){.count = facet.count,
                              .y = OG_GATHER(figure->pool, facet.rows, measure, facet.count),
                              .labels = rasch->fit.ratings->facets[f].labels});
}

/* By row of the category table. A scale that one element owns moves with that element. */
static double *place_thresholds(og_pool *pool, const og_rasch *rasch) {
    const og_fit *fit = &rasch->fit;
    double *places = OG_GATHER(pool, rasch->categories.rows, threshold, rasch->categories.count);
    for (size_t i = 0; places && i < rasch->categories.count; i++) {
        uint32_t owner = fit->scales[i / fit->ratings->n_categories].owner;
        places[i] += owner == OG_NONE ? 0 : fit->measure[fit->scale_facet][owner];
    }
    return places;
}

/* Of the threshold into category `k`: by both its categories, where there is room. */
static const char *threshold_name(og_pool *pool, const og_rasch *rasch, size_t k) {
    const og_code *codes = rasch->fit.ratings->codes;
    if (rasch->fit.n_scales > 1)
        return og_pool_format(pool, "%.9g", codes[k].category);
    size_t below = k - 1;
    while (below > 0 && rasch->categories.rows[below].count == 0)
        below--;
    if (strlen(codes[below].label) + strlen(codes[k].label) > LONGEST_PAIR)
        return og_pool_format(pool, "into %s", codes[k].label);
    return og_pool_format(pool, "%s | %s", codes[below].label, codes[k].label);
}

static void add_thresholds(og_figure *figure, const og_rasch *rasch, const double *places,
                           og_axis ruler) {
    const og_ratings *ratings = rasch->fit.ratings;
    size_t n = ratings->n_categories, count = rasch->categories.count;
    const char **names = OG_NEW(figure->pool, const char *, n);
    for (size_t k = 1; names && k < n; k++)
        names[k] = threshold_name(figure->pool, rasch, k);
    if (rasch->fit.n_scales == 1) {
        add_ruler(figure, "Thresholds", ruler,
                  (og_series){.count = n, .y = places, .labels = names});
        return;
    }
    size_t stride = count / MOST_POINTS + 1, shown = 0;
    double *x = OG_NEW(figure->pool, double, 2 * count);
    if (!x || !names)
        return;
    for (size_t i = 0; i < count; i++)
        if (i / n % stride == 0) {
            x[shown] = (double)(i % n) - 1;
            x[count + shown++] = places[i];
        }
    og_axis steps = {.label = "Into category", .names = names + 1, .n_names = n - 1};
    og_figure_add_series(figure, og_figure_add_panel(figure, "Thresholds", steps, ruler),
                         (og_series){.kind = OG_POINTS, .count = shown, .x = x, .y = x + count});
}

/* A few extreme scores in a large facet would squeeze everyone else, so they do not count. */
static og_axis fit_ruler(const og_rasch *rasch, const double *thresholds) {
    interval range = empty_interval;
    for (uint32_t f = 0; f < rasch->fit.ratings->n_facets; f++) {
        elements facet = elements_of(rasch, f);
        bool stray = facet.count > MOST_ON_RULER && rasch->facets[f].extreme < facet.count / 100;
        for (size_t i = 0; i < facet.count; i++)
            if (!stray || !facet.rows[i].extreme)
                include(&range, facet.rows[i].measure);
    }
    for (size_t i = 0; i < rasch->categories.count; i++)
        include(&range, thresholds[i]);
    double margin = fmax((range.high - range.low) / 25, 0.05);
    return (og_axis){
        .label = "Measure (logits)", .from = range.low - margin, .to = range.high + margin};
}

static const char *map_caption(og_pool *pool, const og_rasch *rasch, og_axis ruler) {
    og_text text = {.pool = pool};
    og_text_add(
        &text,
        "Every facet on one ruler. Higher up are more able persons, harder items and more severe "
        "raters. %s",
        rasch->fit.scales[0].owner == OG_NONE
            ? "The Andrich thresholds are those of an item at 0 logits."
            : "Each Andrich threshold is added to the measure of the element whose scale it is.");
    size_t beyond = 0;
    for (size_t i = 0; i < rasch->first_element[rasch->fit.ratings->n_facets]; i++)
        beyond +=
            rasch->elements[i].measure <= ruler.from || rasch->elements[i].measure >= ruler.to;
    if (beyond > 0)
        og_text_add(&text, " Beyond the ruler's ends: %s extreme score%s.",
                    og_count_text(pool, beyond), og_plural(beyond));
    return og_text_string(&text);
}

static void add_wright_map(og_report *report, const og_rasch *rasch) {
    og_pool *pool = &report->pool;
    const og_fit *fit = &rasch->fit;
    double *thresholds = place_thresholds(pool, rasch);
    if (!thresholds)
        return;
    og_axis ruler = fit_ruler(rasch, thresholds);
    og_figure *figure =
        og_figure_new(pool, "wright_map", "Wright map", map_caption(pool, rasch, ruler));
    if (!figure)
        return;
    figure->shared_y = true;
    for (uint32_t f = 0; f < fit->ratings->n_facets; f++)
        add_facet(figure, rasch, f, ruler);
    add_thresholds(figure, rasch, thresholds, ruler);
    og_report_add_figure(report, OG_SECTION_MEASURES, figure);
}

/* ---- Measure against fit ---- */

/* Subset 0 stands for all. */
static bool is_plotted(const og_element_row *row, uint32_t subset) {
    return isfinite(row->measure) && isfinite(row->outfit_mnsq) &&
           (subset == 0 || row->subset == subset);
}

static size_t grid_line(interval range, double value) {
    return (size_t)((value - range.low) / (range.high - range.low + 1e-9) * (GRID - 1));
}

/* Where there are many, one element stands for all that fall in its square of a grid. */
static size_t gather_points(elements facet, uint32_t subset, double *x, double *y,
                            const char **names) {
    interval measures = empty_interval, fits = empty_interval;
    for (const og_element_row *row = facet.rows; row < facet.rows + facet.count; row++)
        if (is_plotted(row, subset)) {
            include(&measures, row->measure);
            include(&fits, row->outfit_mnsq);
        }
    bool taken[GRID][GRID] = {0};
    size_t count = 0;
    for (const og_element_row *row = facet.rows; row < facet.rows + facet.count; row++) {
        if (!is_plotted(row, subset))
            continue;
        bool *square = &taken[grid_line(measures, row->measure)][grid_line(fits, row->outfit_mnsq)];
        if (*square && facet.count > MOST_POINTS)
            continue;
        *square = true;
        x[count] = row->measure;
        y[count] = row->outfit_mnsq;
        names[count++] = row->element;
    }
    return count;
}

static void add_fit_panel(og_figure *figure, const char *title, elements facet, uint32_t subset) {
    static const double productive[] = {0.5, 1.5}, ideal = 1;
    og_pool *pool = figure->pool;
    size_t room = facet.count < (size_t)GRID * GRID ? facet.count : (size_t)GRID * GRID;
    double *x = OG_NEW(pool, double, room), *y = OG_NEW(pool, double, room);
    const char **names = OG_NEW(pool, const char *, room);
    const char **labels = OG_NEW(pool, const char *, room);
    size_t count = x && y && names && labels ? gather_points(facet, subset, x, y, names) : 0;
    size_t *worst = count > 0 ? og_figure_rank(pool, y, count, MOST_LABELLED) : NULL;
    if (!worst)
        return;
    for (size_t i = 0; i < count && i < MOST_LABELLED; i++)
        if ((count <= MOST_LABELLED && strlen(names[worst[i]]) <= SHORT_NAME) ||
            (i < MOST_LABELLED / 2 && y[worst[i]] > productive[1]))
            labels[worst[i]] = names[worst[i]];
    og_panel *panel = og_figure_add_panel(figure, title, (og_axis){.label = "Measure (logits)"},
                                          (og_axis){.label = "Outfit mean square"});
    og_figure_add_series(figure, panel,
                         (og_series){.kind = OG_Y_BANDS,
                                     .name = "0.5 to 1.5",
                                     .count = 1,
                                     .y_low = &productive[0],
                                     .y_high = &productive[1]});
    og_figure_add_series(
        figure, panel,
        (og_series){.kind = OG_Y_RULES, .style = OG_STYLE_MUTED, .count = 1, .y = &ideal});
    og_figure_add_series(figure, panel,
                         (og_series){.kind = OG_POINTS,
                                     .style = count > MOST_ON_RULER ? OG_STYLE_MUTED : 0,
                                     .count = count,
                                     .x = x,
                                     .y = y,
                                     .labels = labels});
}

static void add_fit_figure(og_report *report, const og_rasch *rasch) {
    const og_fit *fit = &rasch->fit;
    og_figure *figure = og_figure_new(
        &report->pool, "measure_fit", "Measure against fit",
        "An outfit of 1 is what the model expects. Points above the band are noisy, and those "
        "below it too predictable; with few ratings each, many stray by chance. In a large facet, "
        "points that would hide each other are drawn once.");
    for (uint32_t i = 1; figure && i <= fit->ratings->n_facets; i++) {
        uint32_t f = i % fit->ratings->n_facets, subsets = fit->n_subsets[f];
        const char *name = facet_title(fit->ratings, f);
        if (subsets <= 1)
            add_fit_panel(figure, name, elements_of(rasch, f), 0);
        for (uint32_t s = 1; subsets > 1 && s <= subsets && s <= MOST_SUBSETS; s++)
            add_fit_panel(figure,
                          og_pool_format(&report->pool, "%s, subset %u of %u", name, s, subsets),
                          elements_of(rasch, f), s);
    }
    if (figure && figure->first)
        og_report_add_figure(report, OG_SECTION_MEASURES, figure);
}

og_status og_step_rasch_figures(og_analysis *analysis, og_error *error) {
    const og_rasch *rasch = analysis->rasch;
    if (analysis->spec->terminal_only)
        return OG_OK;
    OG_TRY(og_add_scale_figures(analysis, error));
    if (rasch->fit.n_used == 0 || analysis->spec->without_figures)
        return OG_OK;
    if (rasch->fit.disconnected)
        og_report_say(analysis->report, OG_SECTION_MEASURES, OG_IN_PAGE,
                      "There is no Wright map, because the subsets share no ruler.");
    else
        add_wright_map(analysis->report, rasch);
    add_fit_figure(analysis->report, rasch);
    return OG_OK;
}
