#include "render/figure/marks.h"

#include <math.h>

enum { BAND = 0xEEF1F4, SHADE_LEVELS = 20 };
static const double line_width = 1.3, bar_share = 0.78, span_share = 0.74, whisker = 1.5;

static double value_at(const double *values, size_t index) {
    return values ? values[index] : NAN;
}

static og_box widened(og_box box) {
    return (og_box){box.left - 0.01, box.top - 0.01, box.right + 0.01, box.bottom + 0.01};
}

/* Where a bar starts and ends across its direction; bar series share each position. */
static void bar_edges(const og_panel *panel, const og_series *series, const double *positions,
                      size_t index, double *low, double *high) {
    double before = 0, all = 0;
    for (const og_series *other = panel->first; other; other = other->next) {
        before = other == series ? all : before;
        all += other->kind == series->kind;
    }
    double room = og_least_spacing(positions, series->count) * bar_share;
    *low = value_at(positions, index) + room * (before / all - 0.5);
    *high = *low + room / all;
}

/* In the data's units. */
static og_box extent(const og_panel *panel, const og_series *series, size_t i) {
    double x = value_at(series->x, i), y = value_at(series->y, i);
    og_box box = {x, y, x, y};
    switch (series->kind) {
    case OG_BARS:
        box.top = 0;
        bar_edges(panel, series, series->x, i, &box.left, &box.right);
        return box;
    case OG_X_BARS:
        box.left = 0;
        bar_edges(panel, series, series->y, i, &box.top, &box.bottom);
        return box;
    case OG_CELLS:
        return (og_box){x - 0.5, y - 0.5, x + 0.5, y + 0.5};
    case OG_X_RULES:
        return (og_box){x, -INFINITY, x, INFINITY};
    case OG_Y_RULES:
    case OG_RULER:
        return (og_box){-INFINITY, y, INFINITY, y};
    case OG_X_BANDS:
        return (og_box){value_at(series->x_low, i), -INFINITY, value_at(series->x_high, i),
                        INFINITY};
    case OG_Y_BANDS:
        return (og_box){-INFINITY, value_at(series->y_low, i), INFINITY,
                        value_at(series->y_high, i)};
    case OG_SPANS:
        return (og_box){value_at(series->x_low, i), y - span_share / 2, value_at(series->x_high, i),
                        y + span_share / 2};
    default:
        return box;
    }
}

bool og_marks_locate(const og_panel *panel, const og_series *series, size_t index,
                     const og_frame *frame, og_box *box) {
    og_box values = extent(panel, series, index), edge = frame->box;
    og_point a = og_frame_place(frame, values.left, values.top);
    og_point b = og_frame_place(frame, values.right, values.bottom);
    if (isnan(a.x) || isnan(a.y) || isnan(b.x) || isnan(b.y))
        return false;
    *box = (og_box){fmax(fmin(a.x, b.x), edge.left), fmax(fmin(a.y, b.y), edge.top),
                    fmin(fmax(a.x, b.x), edge.right), fmin(fmax(a.y, b.y), edge.bottom)};
    return box->left <= box->right + 0.01 && box->top <= box->bottom + 0.01;
}

static void end_run(og_canvas *canvas, og_style look, const og_point *run, size_t *count) {
    if (*count > 1)
        og_canvas_add(canvas, (og_shape){OG_SHAPE_LINE, run, *count, look.colour, OG_NO_COLOUR,
                                         .line_width = line_width, .dash = look.dash});
    *count = 0;
}

static void draw_line(og_canvas *canvas, const og_series *series, const og_frame *frame) {
    og_style look = og_style_of(series->style);
    og_point *run = OG_NEW(canvas->pool, og_point, series->count + 1);
    size_t count = 0;
    for (size_t i = 1; run && i < series->count; i++) {
        og_point from =
            og_frame_place(frame, value_at(series->x, i - 1), value_at(series->y, i - 1));
        og_point to = og_frame_place(frame, value_at(series->x, i), value_at(series->y, i));
        if (!isfinite(from.x + from.y + to.x + to.y) ||
            !og_box_clip(widened(frame->box), &from, &to))
            continue;
        if (count > 0 && (run[count - 1].x != from.x || run[count - 1].y != from.y))
            end_run(canvas, look, run, &count);
        if (count == 0)
            run[count++] = from;
        run[count++] = to;
    }
    end_run(canvas, look, run, &count);
    og_pool_release(canvas->pool, run);
}

static void draw_interval(og_canvas *canvas, const og_frame *frame, og_point from, og_point to,
                          int colour) {
    og_point ends[] = {from, to};
    if (!isfinite(from.x + from.y + to.x + to.y) || !og_box_clip(widened(frame->box), &from, &to))
        return;
    og_canvas_line(canvas, from, to, colour, 0.6, NULL);
    double across_x = from.x == to.x ? whisker : 0, across_y = whisker - across_x;
    for (size_t e = 0; e < 2; e++) {
        og_point end = e == 0 ? from : to;
        if (end.x == ends[e].x && end.y == ends[e].y) /* one that runs off the panel has no cap */
            og_canvas_line(canvas, (og_point){end.x - across_x, end.y - across_y},
                           (og_point){end.x + across_x, end.y + across_y}, colour, 0.6, NULL);
    }
}

static void draw_intervals(og_canvas *canvas, const og_series *series, const og_frame *frame,
                           int colour) {
    for (size_t i = 0; i < series->count; i++) {
        double x = value_at(series->x, i), y = value_at(series->y, i);
        draw_interval(canvas, frame, og_frame_place(frame, value_at(series->x_low, i), y),
                      og_frame_place(frame, value_at(series->x_high, i), y), colour);
        draw_interval(canvas, frame, og_frame_place(frame, x, value_at(series->y_low, i)),
                      og_frame_place(frame, x, value_at(series->y_high, i)), colour);
    }
}

/* Every other series of bars is hollow, which tells them apart in greyscale. */
static void draw_bar(og_canvas *canvas, og_box box, unsigned style) {
    int colour = og_style_of(style).colour;
    bool hollow = style < OG_STYLE_INK && style % 2 == 1;
    og_canvas_box(canvas, box, hollow ? OG_WHITE : colour, hollow ? colour : OG_NO_COLOUR);
}

static void draw_rule(og_canvas *canvas, og_box box, unsigned style) {
    og_canvas_line(canvas, (og_point){box.left, box.top}, (og_point){box.right, box.bottom},
                   style == OG_STYLE_ALERT ? og_style_of(style).colour : OG_GREY, 0.6,
                   style == OG_STYLE_INK ? NULL : "44");
}

/* From 0, unless that would leave every cell in the darker half. */
og_shade_range og_marks_shades(const og_series *series) {
    double least = INFINITY, largest = 0;
    for (size_t i = 0; i < series->count; i++) {
        least = fmin(least, value_at(series->value, i));
        largest = fmax(largest, value_at(series->value, i));
    }
    if (!(largest > 0) || isinf(largest))
        return (og_shade_range){0, 1};
    double unit = pow(10, ceil(log10(largest)) - 1), dark = ceil(largest / unit - 1e-9) * unit;
    return (og_shade_range){least > dark / 2 ? (ceil(least / unit) - 1) * unit : 0, dark};
}

double og_shade_of(og_shade_range range, double value) {
    return (value - range.light) / (range.dark - range.light);
}

/* Only the corner of a cell that is wide enough to hold its number. */
static void strike(og_canvas *canvas, og_box box) {
    if (box.right - box.left > 24) {
        box.right = box.left + 8;
        box.bottom = fmin(box.bottom, box.top + 8);
    }
    og_canvas_line(canvas, (og_point){box.left, box.bottom}, (og_point){box.right, box.top},
                   0x8A3A00, 0.5, NULL);
}

/* Shade by shade, so that a writer can join cells that look alike. */
static void draw_cells(og_canvas *canvas, const og_panel *panel, const og_series *series,
                       const og_frame *frame) {
    og_shade_range range = og_marks_shades(series);
    size_t first_at[2 * SHADE_LEVELS + 1] = {0}; /* lists of cells, which count from 1 */
    size_t *next = OG_NEW(canvas->pool, size_t, series->count + 1);
    for (size_t cell = series->count; next && cell > 0; cell--) {
        double steps = og_shade_of(range, value_at(series->value, cell - 1)) * SHADE_LEVELS;
        steps = steps < 0 ? fmax(floor(steps), -SHADE_LEVELS) : round(steps);
        if (!(steps <= SHADE_LEVELS))
            continue;
        next[cell] = first_at[(int)steps + SHADE_LEVELS];
        first_at[(int)steps + SHADE_LEVELS] = cell;
    }
    og_box box;
    for (int level = -SHADE_LEVELS; next && level <= SHADE_LEVELS; level++) {
        int colour = og_shade((double)level / SHADE_LEVELS);
        for (size_t cell = first_at[level + SHADE_LEVELS]; cell > 0; cell = next[cell])
            if (og_marks_locate(panel, series, cell - 1, frame, &box))
                og_canvas_box(canvas, box, colour, OG_NO_COLOUR);
    }
    for (size_t i = 0; i < series->count; i++)
        if (value_at(series->value, i) < 0 && og_marks_locate(panel, series, i, frame, &box))
            strike(canvas, box);
}

static void draw_mark(og_canvas *canvas, const og_series *series, size_t index, og_box box) {
    switch (series->kind) {
    case OG_POINTS:
    case OG_LINE_POINTS:
        og_canvas_marker(canvas, (og_point){box.left, box.top}, series->style);
        break;
    case OG_BARS:
    case OG_X_BARS:
        if (box.left < box.right && box.top < box.bottom)
            draw_bar(canvas, box, series->style);
        break;
    case OG_X_RULES:
    case OG_Y_RULES:
        draw_rule(canvas, box, series->style);
        break;
    case OG_SPANS:
        og_canvas_box(canvas, box, og_shade(series->value ? series->value[index] : 0), OG_GREY);
        break;
    case OG_RULER:
        og_canvas_line(canvas, (og_point){box.left, box.top}, (og_point){box.left + 6, box.top},
                       og_style_of(series->style).colour, 1.1, NULL);
        break;
    default:
        break;
    }
}

static bool is_band(const og_series *series) {
    return series->kind == OG_X_BANDS || series->kind == OG_Y_BANDS;
}

/* Neighbouring bands alternate between shaded and clear. */
void og_marks_draw_bands(og_canvas *canvas, const og_panel *panel, const og_frame *frame) {
    og_box box;
    for (canvas->series = panel->first; canvas->series; canvas->series = canvas->series->next)
        for (size_t i = 0; is_band(canvas->series) && i < canvas->series->count; i += 2)
            if (og_marks_locate(panel, canvas->series, i, frame, &box))
                og_canvas_box(canvas, box, BAND, OG_NO_COLOUR);
}

void og_marks_draw(og_canvas *canvas, const og_panel *panel, const og_frame *frame) {
    for (const og_series *series = panel->first; series; series = series->next) {
        canvas->series = series;
        if (is_band(series))
            continue;
        if (series->kind == OG_CELLS) {
            draw_cells(canvas, panel, series, frame);
            continue;
        }
        bool bars = series->kind == OG_BARS || series->kind == OG_X_BARS;
        if (!bars && series->kind != OG_SPANS)
            draw_intervals(canvas, series, frame, og_style_of(series->style).colour);
        if (series->kind == OG_LINE || series->kind == OG_LINE_POINTS)
            draw_line(canvas, series, frame);
        og_box box;
        for (size_t i = 0; i < series->count; i++)
            if (og_marks_locate(panel, series, i, frame, &box))
                draw_mark(canvas, series, i, box);
        if (bars)
            draw_intervals(canvas, series, frame, OG_INK);
    }
    canvas->series = NULL;
}

void og_marks_draw_key(og_canvas *canvas, const og_series *series, og_point centre, double width) {
    og_box level = {centre.x - width / 2, centre.y, centre.x + width / 2, centre.y};
    og_box patch = {centre.x - 5, centre.y - 3.5, centre.x + 5, centre.y + 3.5};
    og_style look = og_style_of(series->style);
    if (series->kind == OG_LINE || series->kind == OG_LINE_POINTS)
        og_canvas_line(canvas, (og_point){level.left, centre.y}, (og_point){level.right, centre.y},
                       look.colour, line_width, look.dash);
    if (series->kind == OG_POINTS || series->kind == OG_LINE_POINTS)
        og_canvas_marker(canvas, centre, series->style);
    else if (is_band(series))
        og_canvas_box(canvas, patch, BAND, OG_GREY);
    else if (series->kind == OG_X_RULES || series->kind == OG_Y_RULES)
        draw_rule(canvas, level, series->style);
    else if (series->count > 0)
        draw_mark(canvas, series, 0, patch);
}
