#include "render/figure/axis.h"

#include <math.h>
#include <string.h>

static const double tick_length = 3, tick_gap = 2.5, title_gap = 4;
static const double least_font = 5, name_gap = 3;
enum { MOST_NAME_LINES = 3 };

og_point og_frame_place(const og_frame *frame, double x, double y) {
    og_box box = frame->box, values = frame->values;
    return (og_point){
        box.left + (x - values.left) / (values.right - values.left) * (box.right - box.left),
        box.top + (y - values.top) / (values.bottom - values.top) * (box.bottom - box.top)};
}

double og_least_spacing(const double *values, size_t count) {
    double least = INFINITY;
    for (size_t i = 1; values && i < count; i++)
        if (values[i] != values[i - 1])
            least = fmin(least, fabs(values[i] - values[i - 1]));
    return isfinite(least) ? least : 1;
}

static void include(og_axis_plan *plan, const double *values, size_t count, double margin) {
    for (size_t i = 0; values && i < count; i++)
        if (isfinite(values[i])) {
            plan->from = fmin(plan->from, values[i] - margin);
            plan->to = fmax(plan->to, values[i] + margin);
        }
}

/* Gives whether its bars grow along this axis. */
static bool include_series(og_axis_plan *plan, const og_series *series) {
    bool vertical = plan->vertical, bars = series->kind == OG_BARS || series->kind == OG_X_BARS;
    bool grows = bars && vertical == (series->kind == OG_BARS);
    const double *values = vertical ? series->y : series->x;
    include(plan, values, series->count,
            bars && !grows ? og_least_spacing(values, series->count) / 2 : 0);
    include(plan, vertical ? series->y_low : series->x_low, series->count, 0);
    include(plan, vertical ? series->y_high : series->x_high, series->count, 0);
    include(plan, &(double){0}, grows, 0);
    return grows;
}

og_axis_plan og_axis_range(const og_panel *panel, bool vertical, bool shared) {
    const og_axis *axis = vertical ? &panel->y : &panel->x;
    og_axis_plan plan = {axis, vertical, fmin(axis->from, axis->to), fmax(axis->from, axis->to),
                         .font = OG_SMALL_FONT};
    if (plan.from < plan.to && isfinite(plan.to - plan.from))
        return plan;
    plan.from = -0.5;
    plan.to = (double)axis->n_names - 0.5;
    if (axis->n_names > 0 && !axis->positions)
        return plan;

    plan.from = INFINITY;
    plan.to = -INFINITY;
    include(&plan, axis->positions, axis->n_names, 0);
    bool based = false, labelled = false, annotated = false;
    for (; panel; panel = shared ? panel->next : NULL)
        for (const og_series *series = panel->first; series; series = series->next) {
            bool grows = include_series(&plan, series);
            based |= grows;
            labelled |= grows && series->labels;
            annotated |= series->kind == OG_POINTS && series->labels;
        }
    double span = plan.to - plan.from;
    if (!isfinite(span))
        plan.from = plan.to = span = 0;
    double margin = span > 1e-9 * (1 + fabs(plan.to)) ? span / 20 : 1 + fabs(plan.to) / 20;
    margin *= annotated ? 2 : 1;
    plan.from -= based && plan.from == 0 ? 0 : margin;
    plan.to += margin * (!labelled ? 1 : vertical ? 2.5 : 8);
    return plan;
}

static void add_tick(og_pool *pool, og_axis_plan *plan, double value, const char *text) {
    og_tick *tick = &plan->ticks[plan->n_ticks++];
    tick->value = value;
    og_list_add(&tick->lines, pool, text);
}

/* Steps of 1, 2 or 5 times a power of ten: the smallest that leaves the labels room. */
static void number_ticks(og_pool *pool, og_axis_plan *plan, double length) {
    static const double multiples[] = {1, 2, 5, 10, 20, 50, 100};
    double span = plan->to - plan->from, unit = pow(10, floor(log10(span * 15 / length)));
    double step = unit, least_gap = plan->vertical ? fmin(21, length / 4) : fmin(26, length / 5);
    least_gap = fmax(least_gap, length / 14);
    int decimals = 0;
    for (size_t i = 0; i < OG_LENGTH(multiples); i++) {
        step = plan->axis->whole ? fmax(unit * multiples[i], 1) : unit * multiples[i];
        decimals = (int)fmax(0, ceil(-log10(step) - 1e-9));
        double far = fmax(fabs(plan->from), fabs(plan->to));
        double needed = OG_SMALL_FONT;
        if (!plan->vertical)
            needed =
                og_label_width((og_label){.text = og_figure_number(pool, -ceil(far), decimals)});
        if (step / span * length >= fmax(least_gap, needed + name_gap))
            break;
    }
    double first = ceil(plan->from / step - 1e-9), last = floor(plan->to / step + 1e-9);
    size_t count = (size_t)fmax(0, last - first + 1);
    plan->ticks = OG_NEW(pool, og_tick, count);
    for (size_t i = 0; plan->ticks && i < count; i++) {
        double value = (first + (double)i) * step;
        add_tick(pool, plan, value, og_figure_number(pool, value, decimals));
    }
}

static og_label name_label(const og_axis_plan *plan, size_t index) {
    const char *name = plan->axis->names[index];
    return (og_label){.text = name ? name : "", .size = plan->font};
}

/* Sets the font to `size` and tries it. */
static bool names_fit_level(og_pool *pool, og_axis_plan *plan, double slot, double size) {
    plan->font = size;
    for (size_t i = 0; i < plan->axis->n_names; i++) {
        og_list lines =
            og_string_wrap(pool, name_label(plan, i).text, slot / plan->font, og_font_measure);
        for (size_t line = 0; line < lines.count; line++)
            if (line >= MOST_NAME_LINES ||
                og_label_width((og_label){lines.entries[line], .size = size}) > slot)
                return false;
    }
    return true;
}

/* Names that do not fit side by side are wrapped, then made smaller, then turned, then thinned. */
static void name_ticks(og_pool *pool, og_axis_plan *plan, double length, double name_room) {
    const og_axis *axis = plan->axis;
    double slot = og_least_spacing(axis->positions, axis->n_names) / (plan->to - plan->from);
    slot = fmin(slot, 1) * length;
    double widest = 0;
    bool brief = true; /* short numbers, of which a reader can supply those left out */
    for (size_t i = 0; i < axis->n_names; i++) {
        og_label name = name_label(plan, i);
        widest = fmax(widest, og_label_width(name));
        brief &= widest < 2 * OG_SMALL_FONT && og_read_number(name.text, &(double){0});
    }
    bool level =
        !plan->vertical && (brief || names_fit_level(pool, plan, slot - name_gap, OG_SMALL_FONT) ||
                            names_fit_level(pool, plan, slot - name_gap, OG_SMALL_FONT - 1.5));
    plan->upwards = !plan->vertical && !level;
    if (!level)
        plan->font = fmin(OG_SMALL_FONT, fmax(least_font, slot / 1.05));
    double needed = !level ? plan->font * 1.04 : brief ? widest + name_gap : slot;
    size_t stride = (size_t)fmin(ceil(needed / slot), (double)axis->n_names);
    size_t most_lines = level ? MOST_NAME_LINES : 1 + (slot >= 2 * plan->font * OG_LEADING + 2);

    plan->ticks = OG_NEW(pool, og_tick, axis->n_names);
    for (size_t i = 0; plan->ticks && i < axis->n_names; i += stride) {
        double value = axis->positions ? axis->positions[i] : (double)i;
        og_label name = name_label(plan, i);
        double room = level ? needed - name_gap : name_room;
        name.text =
            og_label_focus(pool, name, axis->names, axis->n_names, room * (double)most_lines);
        if (value >= plan->from && value <= plan->to)
            plan->ticks[plan->n_ticks++] =
                (og_tick){value, og_label_wrap(pool, name, room, most_lines)};
    }
}

static bool runs_outwards(const og_axis_plan *plan) {
    return plan->vertical || plan->upwards;
}

void og_axis_fit(og_pool *pool, og_axis_plan *plan, double length, double name_room) {
    if (plan->axis->names && plan->axis->n_names > 0 && !plan->axis->bare)
        name_ticks(pool, plan, length, name_room);
    else if (!plan->axis->bare)
        number_ticks(pool, plan, length);
    for (size_t i = 0; i < plan->n_ticks; i++) {
        const og_list *lines = &plan->ticks[i].lines;
        for (size_t line = 0; line < lines->count; line++) {
            double depth =
                runs_outwards(plan)
                    ? og_label_width((og_label){lines->entries[line], .size = plan->font})
                    : (double)(line + 1) * plan->font * OG_LEADING;
            plan->tick_depth = fmax(plan->tick_depth, tick_length + tick_gap + depth);
        }
    }
    if (plan->axis->label)
        plan->title =
            og_label_wrap(pool, (og_label){plan->axis->label, .size = OG_FONT}, length, 2);
    plan->depth = plan->tick_depth;
    if (plan->title.count > 0)
        plan->depth += title_gap + (double)plan->title.count * OG_FONT * OG_LEADING;
}

/* The point `along` the axis and `away` from the panel. */
static og_point beside(const og_axis_plan *plan, const og_frame *frame, double along, double away) {
    return plan->vertical ? (og_point){frame->box.left - away, along}
                          : (og_point){along, frame->box.bottom + away};
}

static void draw_tick_label(og_canvas *canvas, const og_axis_plan *plan, const og_frame *frame,
                            const og_tick *tick, double least, double most) {
    og_point place = og_frame_place(frame, tick->value, tick->value);
    double along = plan->vertical ? place.y : place.x, leading = plan->font * OG_LEADING;
    for (size_t line = 0; line < tick->lines.count; line++) {
        og_label label = {tick->lines.entries[line], plan->font, runs_outwards(plan) ? 1 : 0.5,
                          .upwards = plan->upwards};
        double down = ((double)line + 0.5) * leading, away = tick_length + tick_gap;
        og_point at =
            runs_outwards(plan)
                ? beside(plan, frame, along + down - (double)tick->lines.count * leading / 2, away)
                : beside(plan, frame, along, away + down);
        og_box box = og_label_box(at, label);
        if (plan->vertical || (box.left >= least && box.right <= most))
            og_canvas_label(canvas, at, label);
    }
}

void og_axis_draw(og_canvas *canvas, const og_axis_plan *plan, const og_frame *frame, double least,
                  double most) {
    for (size_t i = 0; i < plan->n_ticks; i++) {
        og_point place = og_frame_place(frame, plan->ticks[i].value, plan->ticks[i].value);
        double along = plan->vertical ? place.y : place.x;
        og_canvas_line(canvas, beside(plan, frame, along, 0),
                       beside(plan, frame, along, tick_length), OG_GREY, 0.5, NULL);
    }
    for (size_t i = 0; i < plan->n_ticks; i++)
        draw_tick_label(canvas, plan, frame, &plan->ticks[i], least, most);
    og_box box = frame->box;
    double centre = plan->vertical ? (box.top + box.bottom) / 2 : (box.left + box.right) / 2;
    for (size_t line = 0; line < plan->title.count; line++) {
        size_t rank = plan->vertical ? plan->title.count - 1 - line : line;
        double away = plan->tick_depth + title_gap + ((double)rank + 0.5) * OG_FONT * OG_LEADING;
        og_canvas_label(
            canvas, beside(plan, frame, centre, away),
            (og_label){plan->title.entries[line], OG_FONT, 0.5, .upwards = plan->vertical});
    }
}
