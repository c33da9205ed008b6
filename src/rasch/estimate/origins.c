/* Of all the equally likely estimates, picks the ones that the conventions and --link describe. */
#include <math.h>
#include <string.h>

#include "base/conjugate.h"
#include "rasch/estimate/parameters.h"
#include "rasch/estimate/subsets.h"

/* One subset: how a shift moves it, and where its members are on average. */
typedef struct {
    og_term terms[OG_MAX_FACETS];
    size_t n_terms;
    double members, mean;
} subset_row;

/* The least-squares problem of bringing some subsets' means to 0 or, with `together`, to each
 * other. */
typedef struct {
    const og_subsets *subsets;
    subset_row *rows;
    size_t n_rows;
    bool together;
    double *places; /* by row */
} levelling;

static void add_member(subset_row *row, double measure, double count) {
    row->members += count;
    row->mean += (measure - row->mean) * count / row->members;
}

static void add_rows(levelling *problem, uint32_t f) {
    const og_subsets *subsets = problem->subsets;
    const og_fit *fit = subsets->fit;
    subset_row *rows = problem->rows + problem->n_rows;
    memset(rows, 0, fit->n_subsets[f] * sizeof *rows);
    problem->n_rows += fit->n_subsets[f];
    for (size_t g = 0; f == OG_PERSON && g < fit->groups->count; g++) {
        const og_group *group = &fit->groups->all[g];
        subset_row *row = &rows[fit->subset[f][fit->groups->members[group->first_member]]];
        uint32_t cell = og_design_first_cell(&fit->groups->designs[group->design], fit->chunks);
        row->n_terms = og_subsets_cell_terms(subsets, cell, 1, row->terms);
        add_member(row, group->measure, group->size);
    }
    for (uint32_t e = 0; f != OG_PERSON && e < fit->ratings->facets[f].count; e++) {
        if (fit->subset[f][e] == OG_NONE)
            continue;
        subset_row *row = &rows[fit->subset[f][e]];
        row->terms[0] = (og_term){subsets->variable[f][e], 1};
        row->n_terms = subsets->variable[f][e] != OG_NONE;
        add_member(row, fit->measure[f][e], 1);
    }
}

/* The gradient, over the free variables, of half the weighted squares of `places`. */
static void pull_back(const levelling *problem, double *to) {
    subset_row all = {0};
    for (size_t r = 0; problem->together && r < problem->n_rows; r++)
        add_member(&all, problem->places[r], problem->rows[r].members);
    memset(to, 0, problem->subsets->shifts.n * sizeof *to);
    for (size_t r = 0; r < problem->n_rows; r++)
        for (size_t t = 0; t < problem->rows[r].n_terms; t++)
            to[problem->rows[r].terms[t].variable] +=
                problem->rows[r].members * (problem->places[r] - all.mean);
    og_null_space_fold(&problem->subsets->shifts, to);
}

static og_status multiply(void *context, const double *vector, double *product, og_error *error) {
    (void)error;
    const levelling *problem = context;
    memcpy(product, vector, problem->subsets->shifts.n * sizeof *product);
    og_null_space_complete(&problem->subsets->shifts, product);
    for (size_t r = 0; r < problem->n_rows; r++) {
        problem->places[r] = 0;
        for (size_t t = 0; t < problem->rows[r].n_terms; t++)
            problem->places[r] += product[problem->rows[r].terms[t].variable];
    }
    pull_back(problem, product);
    return OG_OK;
}

static void apply_shift(const og_subsets *subsets, const double *shift) {
    og_fit *fit = subsets->fit;
    for (uint32_t f = 1; f < fit->ratings->n_facets; f++)
        for (uint32_t e = 0; e < fit->ratings->facets[f].count; e++)
            if (subsets->variable[f][e] != OG_NONE)
                fit->measure[f][e] += shift[subsets->variable[f][e]];
    for (size_t g = 0; g < fit->groups->count; g++) {
        og_group *group = &fit->groups->all[g];
        og_term terms[OG_MAX_FACETS];
        uint32_t cell = og_design_first_cell(&fit->groups->designs[group->design], fit->chunks);
        for (size_t t = og_subsets_cell_terms(subsets, cell, 1, terms); !group->anchored && t > 0;)
            group->measure += shift[terms[--t].variable];
    }
}

static og_status level(levelling *problem, og_error *error) {
    const og_subsets *subsets = problem->subsets;
    size_t n = subsets->shifts.n;
    double *right = OG_NEW(subsets->pool, double, n), *shift = OG_NEW(subsets->pool, double, n);
    if (!right || !shift)
        return OG_NO_MEMORY(error);
    for (size_t r = 0; r < problem->n_rows; r++)
        problem->places[r] = -problem->rows[r].mean;
    pull_back(problem, right);
    double size = sqrt(og_dot(right, right, n));
    if (size < 1e-9)
        return OG_OK;
    og_linear_system system = {n,           multiply, NULL, problem, fmax(1e-12, 1e-10 / size),
                               2 * n + 100, false};
    og_linear_result result;
    OG_TRY(og_conjugate_solve(&system, right, shift, &result, error));
    og_null_space_complete(&subsets->shifts, shift);
    apply_shift(subsets, shift);
    return OG_OK;
}

/* From now on the linked facet's subsets can only move together. */
static og_status require_link(og_subsets *subsets, const levelling *problem, og_error *error) {
    const subset_row *first = problem->rows;
    for (size_t r = 1; r < problem->n_rows; r++) {
        og_term terms[2 * OG_MAX_FACETS];
        size_t count = problem->rows[r].n_terms;
        memcpy(terms, problem->rows[r].terms, count * sizeof *terms);
        for (size_t t = 0; t < first->n_terms; t++)
            terms[count++] = (og_term){first->terms[t].variable, -1};
        og_null_space_require(&subsets->shifts, terms, count);
    }
    subsets->fit->linked = problem->n_rows > 1;
    return og_subsets_number(subsets, error);
}

static og_status level_subsets(og_subsets *subsets, og_link_rule link, og_error *error) {
    const og_fit *fit = subsets->fit;
    size_t most = 0;
    for (uint32_t f = 0; f < fit->ratings->n_facets; f++)
        most += fit->n_subsets[f];
    levelling problem = {subsets, OG_NEW(subsets->pool, subset_row, most), 0, false,
                         OG_NEW(subsets->pool, double, most)};
    if (!problem.rows || !problem.places)
        return OG_NO_MEMORY(error);
    for (uint32_t f = 1; f < fit->ratings->n_facets; f++)
        add_rows(&problem, f);
    OG_TRY(level(&problem, error));
    if (link == OG_LINK_NONE)
        return OG_OK;
    problem.n_rows = 0;
    problem.together = true;
    add_rows(&problem, link == OG_LINK_EQUAL_PERSONS ? OG_PERSON : fit->ratings->rater_facet);
    OG_TRY(level(&problem, error));
    return require_link(subsets, &problem, error);
}

static bool has_anchor(const og_fit *fit, uint32_t f) {
    for (uint32_t e = 0; e < fit->ratings->facets[f].count; e++)
        if (fit->state[f][e] == OG_ANCHORED && fit->subset[f][e] != OG_NONE)
            return true;
    return false;
}

static double facet_mean(const og_fit *fit, uint32_t f) {
    subset_row all = {0};
    for (size_t g = 0; f == OG_PERSON && g < fit->groups->count; g++)
        add_member(&all, fit->groups->all[g].measure, fit->groups->all[g].size);
    for (uint32_t e = 0; f != OG_PERSON && e < fit->ratings->facets[f].count; e++)
        if (fit->state[f][e] == OG_ESTIMATED)
            add_member(&all, fit->measure[f][e], 1);
    return all.mean;
}

/* Changes every eta by `amount`, through one facet. */
static void raise_through(og_fit *fit, uint32_t f, double amount) {
    for (size_t g = 0; f == OG_PERSON && g < fit->groups->count; g++)
        fit->groups->all[g].measure += amount;
    for (uint32_t e = 0; f != OG_PERSON && e < fit->ratings->facets[f].count; e++)
        if (fit->state[f][e] == OG_ESTIMATED)
            fit->measure[f][e] -= amount;
}

/* Every facet without anchors gets mean 0, but for one that takes up the difference. */
static void centre_facets(og_fit *fit, const og_model_options *options) {
    const og_ratings *ratings = fit->ratings;
    bool anchored[OG_MAX_FACETS] = {0};
    for (uint32_t f = 0; f < ratings->n_facets; f++)
        anchored[f] = has_anchor(fit, f);
    uint32_t free = options->uncentred ? og_ratings_find_facet(ratings, options->uncentred) : 0;
    if (anchored[free])
        free = !anchored[OG_PERSON] || ratings->rater_facet == OG_NONE ? OG_PERSON
                                                                       : ratings->rater_facet;
    for (uint32_t f = 1; anchored[free] && f < ratings->n_facets; f++)
        free = f;
    for (uint32_t f = 0; f < ratings->n_facets; f++) {
        if (anchored[f] || f == free)
            continue;
        double amount = f == OG_PERSON ? -facet_mean(fit, f) : facet_mean(fit, f);
        raise_through(fit, f, amount);
        raise_through(fit, free, -amount);
    }
}

og_status og_origins_set(og_subsets *subsets, const og_model_options *options, og_error *error) {
    if (subsets->fit->disconnected)
        OG_TRY(level_subsets(subsets, options->link, error));
    centre_facets(subsets->fit, options);
    og_fit_refresh_cells(subsets->fit);
    return OG_OK;
}

og_status og_origins_check(const og_ratings *ratings, const og_model_options *options,
                           og_error *error) {
    if (options->link == OG_LINK_EQUAL_RATERS && ratings->rater_facet == OG_NONE)
        return OG_REFUSE(error, "--link equal-raters needs raters. Name their column with --rater, "
                                "or use --link equal-persons.");
    if (options->uncentred && og_ratings_find_facet(ratings, options->uncentred) == OG_NONE)
        return OG_REFUSE(error, "--uncentred cannot be '%s'. Name a facet, such as '%s'.",
                         options->uncentred, ratings->facets[1].name);
    return OG_OK;
}
