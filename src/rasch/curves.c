#include "rasch/curves.h"

#include <math.h>
#include <stddef.h>

enum { MOST_SCORES = 256, MOST_ROOT_STEPS = 200 };

og_moments og_curve_at(const double *cumulative, uint32_t steps, double eta, double *probability) {
    double own[MOST_SCORES], *p = probability ? probability : own;
    double largest = -INFINITY, sum = 0;
    for (uint32_t k = 0; k <= steps; k++) {
        p[k] = k * eta - cumulative[k];
        largest = p[k] > largest ? p[k] : largest;
    }
    for (uint32_t k = 0; k <= steps; k++) {
        p[k] = p[k] == largest ? 1 : exp(p[k] - largest);
        sum += p[k];
    }
    og_moments moments = {0, 0};
    for (uint32_t k = 0; k <= steps; k++) {
        p[k] /= sum;
        moments.expected += k * p[k];
    }
    for (uint32_t k = 0; k <= steps; k++)
        moments.variance += (k - moments.expected) * (k - moments.expected) * p[k];
    return moments;
}

og_root og_root_start(double at) {
    return (og_root){at, -INFINITY, INFINITY, 2};
}

/* Newton's method, on the log-odds of the total while it is far off, since those are almost linear.
 * A step that leaves the bracket is replaced by bisection. */
double og_root_step(og_root *root, double target, double most, og_moments total) {
    double gap = target - total.expected, step = gap / total.variance;
    if (gap == 0)
        return 0;
    *(gap > 0 ? &root->low : &root->high) = root->at;
    if (fabs(step) > OG_ROOT_NEAR) {
        double rest = most - total.expected;
        step = log(target * rest / ((most - target) * total.expected)) * total.expected * rest /
               (most * total.variance);
    }
    if (!(fabs(step) <= root->reach && step * gap > 0)) {
        step = copysign(root->reach, gap);
        root->reach *= 2;
    }
    if (root->at + step < root->low || root->at + step > root->high)
        step = (root->low + root->high) / 2 - root->at;
    root->at += step;
    return step;
}

double og_curve_locate(const double *cumulative, uint32_t steps, double score) {
    og_root root = og_root_start(0);
    for (int i = 0; i < MOST_ROOT_STEPS; i++)
        if (fabs(og_root_step(&root, score, steps, og_curve_at(cumulative, steps, root.at, NULL))) <
            1e-7)
            break;
    return root.at;
}

double og_curve_thurstone(const double *cumulative, uint32_t steps, uint32_t score) {
    og_root root = og_root_start(0);
    for (int i = 0; i < MOST_ROOT_STEPS; i++) {
        double p[MOST_SCORES];
        double expected = og_curve_at(cumulative, steps, root.at, p).expected;
        og_moments above = {0, 0};
        for (uint32_t k = score; k <= steps; k++) {
            above.expected += p[k];
            above.variance += p[k] * (k - expected);
        }
        if (fabs(og_root_step(&root, 0.5, 1, above)) < 1e-7)
            break;
    }
    return root.at;
}

double og_curve_threshold(const double *cumulative, uint32_t score) {
    if (score == 0 || isinf(cumulative[score]))
        return NAN;
    uint32_t below = score - 1;
    while (below > 0 && isinf(cumulative[below]))
        below--;
    return (cumulative[score] - cumulative[below]) / (score - below);
}
