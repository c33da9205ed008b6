#include "base/conjugate.h"

#include <math.h>
#include <string.h>

#include "base/kernel.h"

enum { MOST_STRETCH = 10 };

OG_KERNEL double og_dot(const double *a, const double *b, size_t n) {
    og_lanes even = {0}, odd = {0};
    size_t i = 0;
    for (; i + 2 * (size_t)OG_LANES <= n; i += 2 * (size_t)OG_LANES) {
        even += *(const og_lanes *)(a + i) * *(const og_lanes *)(b + i);
        odd += *(const og_lanes *)(a + i + OG_LANES) * *(const og_lanes *)(b + i + OG_LANES);
    }
    even += odd;
    double sum = OG_LANE_SUM(even);
    for (; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

OG_KERNEL void og_add_scaled(double *restrict to, double amount, const double *restrict from,
                             size_t n) {
    for (size_t i = 0; i < n; i++)
        to[i] += amount * from[i];
}

/* Scales the guess to fit best, so that it is never worse than starting from 0. */
static og_status take_guess(const og_linear_system *system, double *residual, double *image,
                            double *solution, og_error *error) {
    size_t n = system->n;
    OG_TRY(system->multiply(system->context, solution, image, error));
    double curvature = og_dot(solution, image, n),
           amount = og_dot(solution, residual, n) / curvature;
    amount = curvature > 0 && fabs(amount) < MOST_STRETCH ? amount : 0;
    for (size_t i = 0; i < n; i++)
        solution[i] *= amount;
    og_add_scaled(residual, -amount, image, n);
    return OG_OK;
}

/* Leaves the preconditioned residual in `image`. */
static double measure(const og_linear_system *system, const double *residual, double *image) {
    memcpy(image, residual, system->n * sizeof *image);
    if (system->precondition)
        system->precondition(system->context, image);
    return og_dot(residual, image, system->n);
}

static og_status iterate(const og_linear_system *system, double *work, double *solution,
                         og_linear_result *result, og_error *error) {
    size_t n = system->n;
    double *residual = work, *direction = work + n, *image = work + 2 * n;
    double first = measure(system, residual, image), last = 0;
    if (system->warm)
        OG_TRY(take_guess(system, residual, image, solution, error));
    for (;; result->iterations++) {
        double size =
            result->iterations == 0 && !system->warm ? first : measure(system, residual, image);
        result->converged = size <= system->tolerance * system->tolerance * first;
        if (result->converged || result->iterations == system->most_iterations)
            return OG_OK;
        double carried = result->iterations > 0 ? size / last : 0;
        for (size_t i = 0; i < n; i++)
            direction[i] = image[i] + carried * direction[i];
        last = size;

        OG_TRY(system->multiply(system->context, direction, image, error));
        double curvature = og_dot(direction, image, n);
        if (!(curvature > 1e-14 * size)) { /* only rounding error is left */
            result->converged = true;
            return OG_OK;
        }
        og_add_scaled(solution, size / curvature, direction, n);
        og_add_scaled(residual, -size / curvature, image, n);
    }
}

og_status og_conjugate_solve(const og_linear_system *system, const double *right, double *solution,
                             og_linear_result *result, og_error *error) {
    og_pool scratch = {0};
    double *work = OG_NEW(&scratch, double, 3 * system->n);
    if (!work)
        return OG_NO_MEMORY(error);
    *result = (og_linear_result){0};
    memcpy(work, right, system->n * sizeof *work);
    if (!system->warm)
        memset(solution, 0, system->n * sizeof *solution);
    og_status status = iterate(system, work, solution, result, error);
    og_pool_free(&scratch);
    return status;
}
