#include "report/rasch/step.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/rasch/findings.h"

enum { FEW_SCALES = 4 };

static bool has_text_labels(const og_ratings *ratings) {
    double code = 0;
    for (uint32_t k = 0; k < ratings->n_categories; k++)
        if (!og_read_number(ratings->codes[k].label, &code))
            return true;
    return false;
}

void og_add_category_table(const og_analysis *analysis, const og_categories *categories,
                           const char *name, const char *title) {
    og_report *report = analysis->report;
    const og_fit *fit = &analysis->rasch->fit;
    const og_category_row *rows = categories->rows;
    bool shown = report->command & (OG_REPORT | OG_RASCH), whole = fit->n_scales > FEW_SCALES;
    og_table *table =
        og_report_add_table(report, OG_SECTION_CATEGORIES, shown && whole ? OG_IN_FULL : 0, name,
                            title, categories->count);
    if (!table)
        return;
    OG_COLUMN(table, rows, scale, "Scale", 0);
    OG_COLUMN(table, rows, category, "Category", -1);
    OG_COLUMN(table, rows, label, "Label", 0);
    OG_COLUMN(table, rows, score, "Score", 0);
    OG_COLUMN(table, rows, count, "Count", 0);
    OG_COLUMN(table, rows, percent, "%", 0);
    OG_COLUMN(table, rows, average_measure, "Average measure", 2);
    OG_COLUMN(table, rows, expected_measure, "Expected measure", 2);
    OG_COLUMN(table, rows, infit_mnsq, "Infit MnSq", 2);
    OG_COLUMN(table, rows, outfit_mnsq, "Outfit MnSq", 2);
    OG_COLUMN(table, rows, threshold, "Andrich threshold", 2);
    OG_COLUMN(table, rows, threshold_se, "S.E.", 2);
    OG_COLUMN(table, rows, threshold_conditional, "Conditional threshold", 2);
    OG_COLUMN(table, rows, thurstone_threshold, "Thurstone threshold", 2);
    OG_COLUMN(table, rows, zone_from, "Zone from", 2);
    OG_COLUMN(table, rows, zone_to, "Zone to", 2);
    OG_COLUMN(table, rows, category_measure, "Category measure", 2);
    OG_COLUMN(table, rows, coherence_mc, "M→C %", 0);
    OG_COLUMN(table, rows, coherence_cm, "C→M %", 0);
    og_table_mark(table, "scale", whole ? OG_COLUMN_GROUPS : OG_COLUMN_FILES_ONLY);
    og_table_mark(table, has_text_labels(fit->ratings) ? "score" : "score label",
                  OG_COLUMN_FILES_ONLY);
    og_table_mark(table, "infit_mnsq thurstone_threshold zone_from zone_to category_measure",
                  OG_COLUMN_NO_TERMINAL);
    if (whole) {
        table->interest_column = "outfit_mnsq";
        table->interest_words = "worst-fitting";
    }
    size_t n = fit->ratings->n_categories;
    for (uint32_t s = 0; shown && !whole && s < fit->n_scales; s++)
        og_report_add_slice(report, OG_SECTION_CATEGORIES, OG_IN_FULL, table,
                            fit->n_scales == 1 ? title
                                               : og_pool_format(&report->pool, "%s: %s", title,
                                                                fit->scales[s].name),
                            s * n, n);
}

static void add_polynomial_table(const og_analysis *analysis) {
    static const char *const names[] = {"spread", "skewness", "kurtosis", "term 4",
                                        "term 5", "term 6",   "term 7",   "term 8"};
    const og_fit *fit = &analysis->rasch->fit;
    size_t count = 0;
    for (uint32_t s = 0; s < fit->n_scales; s++)
        count += fit->scales[s].steps > 0 ? fit->scales[s].degree : 0;
    struct {
        const char *scale, *term;
        double coefficient;
    } *rows = count > 0 ? og_pool_alloc(&analysis->report->pool, count, sizeof *rows) : NULL;
    if (!rows)
        return;
    for (uint32_t s = 0, row = 0; s < fit->n_scales; s++)
        for (uint32_t j = 0; fit->scales[s].steps > 0 && j < fit->scales[s].degree; j++, row++) {
            rows[row].scale = fit->scales[s].name;
            rows[row].term = names[j];
            rows[row].coefficient = fit->scales[s].terms[j];
        }
    og_table *table =
        og_report_add_table(analysis->report, OG_SECTION_CATEGORIES,
                            analysis->report->command & (OG_REPORT | OG_RASCH) ? OG_IN_FULL : 0,
                            "threshold_terms", "Polynomial thresholds", count);
    OG_COLUMN(table, rows, scale, "Scale", 0);
    OG_COLUMN(table, rows, term, "Term", 0);
    OG_COLUMN(table, rows, coefficient, "Coefficient", -1);
    og_table_mark(table, "scale", OG_COLUMN_GROUPS);
}

static void show_facet(const og_analysis *analysis, const og_table *measures, uint32_t f) {
    const og_rasch *rasch = analysis->rasch;
    const og_facet *facet = &analysis->ratings->facets[f];
    bool anchored = memchr(rasch->fit.state[f], OG_ANCHORED, facet->count), plain = true;
    for (uint32_t e = 0; plain && e < facet->count; e++)
        plain = rasch->fit.state[f][e] == OG_ESTIMATED;
    og_table *slice = og_report_add_slice(
        analysis->report, OG_SECTION_MEASURES, OG_IN_FULL, measures,
        og_pool_format(&analysis->report->pool, "Measures of each %s", facet->name),
        rasch->first_element[f], facet->count);
    og_table_mark(slice, anchored ? "" : "displacement", OG_COLUMN_FILES_ONLY);
    og_table_mark(slice, plain ? "status" : "", OG_COLUMN_FILES_ONLY);
    og_table_mark(slice, rasch->fit.n_subsets[f] > 1 ? "" : "subset", OG_COLUMN_FILES_ONLY);
}

static void add_measures_table(const og_analysis *analysis, bool shown) {
    static const char *const states[] = {"estimated", "anchored",   "minimum",
                                         "maximum",   "unmeasured", "infinite"};
    const og_rasch *rasch = analysis->rasch;
    const og_element_row *rows = rasch->elements;
    uint32_t n_facets = analysis->ratings->n_facets;
    og_table *table = og_report_add_table(analysis->report, OG_SECTION_MEASURES, 0, "measures",
                                          "Measures", rasch->first_element[n_facets]);
    if (!table)
        return;
    OG_COLUMN(table, rows, facet, "Facet", 0);
    OG_COLUMN(table, rows, element, "Name", 0);
    OG_COLUMN(table, rows, count, "Count", 0);
    OG_COLUMN(table, rows, score, "Score", -1);
    OG_COLUMN(table, rows, observed_average, "Observed average", 2);
    OG_COLUMN(table, rows, fair_average, "Fair average", 2);
    OG_COLUMN(table, rows, measure, "Measure", 2);
    OG_COLUMN(table, rows, se, "S.E.", 2);
    OG_COLUMN(table, rows, infit_mnsq, "Infit MnSq", 2);
    OG_COLUMN(table, rows, infit_zstd, "Infit ZSTD", 1);
    OG_COLUMN(table, rows, outfit_mnsq, "Outfit MnSq", 2);
    OG_COLUMN(table, rows, outfit_zstd, "Outfit ZSTD", 1);
    OG_COLUMN(table, rows, point_measure, "Point-measure", 2);
    OG_COLUMN(table, rows, displacement, "Displacement", 2);
    OG_COLUMN(table, rows, extreme, "Extreme", 0);
    OG_COLUMN(table, rows, subset, "Subset", 0);
    OG_LABEL_COLUMN(table, rows, status, "Status", states);
    og_table_mark(table, "facet extreme", OG_COLUMN_FILES_ONLY);
    og_table_mark(table, "score infit_zstd outfit_zstd", OG_COLUMN_NO_TERMINAL);
    table->interest_column = "outfit_zstd";
    table->interest_words = "worst-fitting";
    for (uint32_t f = 1; shown && f <= n_facets; f++)
        show_facet(analysis, table, f % n_facets); /* the persons, who are many, come last */
}

static void add_facets_table(const og_analysis *analysis, bool shown) {
    const og_facet_row *rows = analysis->rasch->facets;
    og_table *table = og_report_add_table(
        analysis->report, OG_SECTION_MEASURES, shown ? OG_IN_FULL : 0, "facets",
        "Spread of each facet, without extreme scores", analysis->ratings->n_facets);
    OG_COLUMN(table, rows, facet, "Facet", 0);
    OG_COLUMN(table, rows, measured, "Measured", 0);
    OG_COLUMN(table, rows, extreme, "Extreme", 0);
    OG_COLUMN(table, rows, mean, "Mean", 2);
    OG_COLUMN(table, rows, sd, "S.D.", 2);
    OG_COLUMN(table, rows, rmse, "RMSE", 2);
    OG_COLUMN(table, rows, true_sd, "True S.D.", 2);
    OG_COLUMN(table, rows, separation, "Separation", 2);
    OG_COLUMN(table, rows, strata, "Strata", 2);
    OG_COLUMN(table, rows, reliability, "Reliability", 2);
    OG_COLUMN(table, rows, fixed_chisq, "Chi-square", 1);
    OG_COLUMN(table, rows, df, "d.f.", 0);
    OG_COLUMN(table, rows, p, "p", 3);
    og_table_mark(table, "sd fixed_chisq df p", OG_COLUMN_NO_TERMINAL);
}

static void add_estimation_table(const og_analysis *analysis) {
    const og_rasch *rasch = analysis->rasch;
    og_table *table = og_report_add_table(analysis->report, OG_SECTION_MEASURES, 0, "estimation",
                                          "Estimation", 1);
    OG_COLUMN_AT(table, "used_ratings", &rasch->fit.n_used, 0, "Ratings used", 0);
    OG_COLUMN(table, &rasch->fit, iterations, "Newton steps", 0);
    OG_COLUMN(table, &rasch->fit, score_residual, "Sum of score residuals", -1);
    OG_COLUMN(table, rasch, variance_explained, "Variance explained %", 1);
}

static og_answer answer(const og_analysis *analysis) {
    const og_facet_row *persons = &analysis->rasch->facets[OG_PERSON];
    og_answer result = {"How well are persons told apart?", NULL, OG_PROBLEM};
    if (isnan(persons->reliability)) {
        result.answer = analysis->rasch->fit.n_subsets[OG_PERSON] > 1
                            ? "That cannot be said: they fall into subsets that cannot be compared."
                            : "That cannot be said: fewer than two have a measure.";
        return result;
    }
    double reliability = round(100 * persons->reliability) / 100;
    result.severity = reliability >= 0.8 ? OG_GOOD : reliability >= 0.7 ? OG_NOTE : OG_WARNING;
    result.answer = og_pool_format(&analysis->report->pool,
                                   "%s: reliability is %.2f, enough to tell %.1f levels apart.",
                                   reliability >= 0.9   ? "Very well"
                                   : reliability >= 0.8 ? "Well"
                                   : reliability >= 0.7 ? "Fairly well"
                                                        : "Poorly",
                                   reliability, fmax(1, persons->strata));
    return result;
}

static void add_methods(const og_analysis *analysis) {
    og_report *report = analysis->report;
    const og_fit *fit = &analysis->rasch->fit;
    const og_model_options *options = &analysis->spec->model;
    const og_ratings *ratings = analysis->ratings;
    bool owned = fit->scales[0].owner != OG_NONE, many = ratings->n_facets > 2;
    og_text *text = &report->methods;
    og_text_add(text, "A %s model (%s%s)", owned ? "Rasch partial credit" : "Rasch rating scale",
                owned ? "Masters, 1982" : "Andrich, 1978", many ? "; Linacre, 1989" : "");
    for (uint32_t f = 0; many && f < ratings->n_facets; f++) {
        og_text_add(text, "%s", f == 0 ? " with the facets " : "");
        og_text_add_listed(text, ratings->facets[f].name, f, ratings->n_facets, OG_MAX_FACETS);
    }
    if (fit->n_scales > 1)
        og_text_add(text, ", with a scale for each %s%s,", owned ? "" : "of several groups of ",
                    og_pool_format(&report->pool, "%s%s", ratings->facets[fit->scale_facet].name,
                                   owned ? "" : "s"));
    og_text_add(text,
                " was fitted by joint maximum likelihood, to convergence and without bias "
                "correction. Extreme scores were set aside and then measured 0.3 score points "
                "inside the extreme. ");
    if (fit->scales[0].degree > 0)
        og_text_add(text, "Thresholds were smoothed by a polynomial with %u term%s. ",
                    fit->scales[0].degree, og_plural(fit->scales[0].degree));
    if (options->n_element_anchors > fit->anchors_unused || fit->scales[0].state == OG_ANCHORED)
        og_text_add(text, "Some parameters were anchored at given values. ");
    if (fit->linked)
        og_text_add(text, "Disconnected panels were linked by assuming equal mean %s measures. ",
                    options->link == OG_LINK_EQUAL_RATERS ? "rater" : "person");
    og_report_cite(report, owned ? "Masters, G. N. (1982). A Rasch model for partial credit "
                                   "scoring. Psychometrika, 47, 149-174."
                                 : "Andrich, D. (1978). A rating formulation for ordered response "
                                   "categories. Psychometrika, 43, 561-573.");
    if (many)
        og_report_cite(report,
                       "Linacre, J. M. (1989). Many-facet Rasch measurement. Chicago: MESA Press.");
}

static void open_sections(const og_analysis *analysis) {
    og_report_open(
        analysis->report, OG_SECTION_CATEGORIES, "categories", "The categories",
        "Each row is a category of the scale, counted without extreme scores. Average "
        "measures and thresholds should rise down the table, and outfit should stay under "
        "2. The guidelines judge the conditional thresholds, because the usual joint "
        "(Andrich) ones are too far apart when each person has few ratings.");
    og_report_open(
        analysis->report, OG_SECTION_MEASURES, "measures", "The measures",
        "Measures are in logits: higher means a more able person, a harder item or a more "
        "severe rater. The fair average is the rating to expect when everything else is "
        "average. Mean squares near 1 fit the model; above 1.5 the ratings are noisy, and "
        "below 0.5 they are too predictable.");
    analysis->report->answers[OG_SECTION_MEASURES] = answer(analysis);
}

og_status og_step_rasch(og_analysis *analysis, og_error *error) {
    og_report *report = analysis->report;
    const og_spec *spec = analysis->spec;
    uint32_t raters = analysis->ratings->rater_facet;
    og_rasch *rasch = OG_NEW(&report->pool, og_rasch, 1);
    if (!rasch)
        return OG_NO_MEMORY(error);
    double *linked_se[OG_MAX_FACETS] = {0};
    og_fit_request request = {.conditional = spec->command != OG_RATERS || !spec->terminal_only,
                              .linked_errors =
                                  raters != OG_NONE && spec->command & (OG_REPORT | OG_RATERS),
                              .linked_se = linked_se};
    OG_TRY(og_fit_estimate(analysis->ratings, &spec->model, &request, &spec->run, &report->pool,
                           &rasch->fit, error));
    OG_TRY(og_rasch_describe(rasch, &spec->run, &report->pool, error));
    analysis->ratings = rasch->fit.ratings;
    analysis->rasch = rasch;
    analysis->rater_linked_se = raters == OG_NONE ? NULL : linked_se[raters];
    report->incomplete |= rasch->fit.disconnected || rasch->fit.infinite || rasch->fit.n_used == 0;

    bool shown = spec->command & (OG_REPORT | OG_RASCH);
    if (shown)
        open_sections(analysis);
    og_add_category_table(analysis, &rasch->categories, "categories", "Category statistics");
    add_polynomial_table(analysis);
    add_facets_table(analysis, shown);
    add_measures_table(analysis, shown);
    add_estimation_table(analysis);
    og_add_rasch_findings(analysis);
    add_methods(analysis);
    return OG_OK;
}
