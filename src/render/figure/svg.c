/* A drawing as SVG, with real text and literal colours so that any converter can read it. */
#include "render/escape.h"
#include "render/render.h"
#include "render/stream.h"

static void put_length(og_text *out, double value) {
    char *to = og_put_room(out, OG_NUMBER_ROOM);
    if (to)
        og_put_until(out, og_number_write_hundredths(to, value));
}

static inline void put_attribute(og_text *out, const char *name, double value) {
    og_put(out, " ");
    og_put(out, name);
    og_put(out, "=\"");
    put_length(out, value);
    og_put(out, "\"");
}

static inline void put_colour(og_text *out, const char *name, int colour) {
    char code[] = "#rrggbb";
    for (int digit = 0; digit < 6; digit++)
        code[6 - digit] = "0123456789abcdef"[(unsigned)colour >> 4 * digit & 0xF];
    og_put(out, " ");
    og_put(out, name);
    og_put(out, "=\"");
    og_put(out, colour == OG_NO_COLOUR ? "none" : code);
    og_put(out, "\"");
}

static void put_paint(og_text *out, const og_shape *shape) {
    put_colour(out, "fill", shape->fill);
    if (shape->stroke == OG_NO_COLOUR)
        return;
    put_colour(out, "stroke", shape->stroke);
    put_attribute(out, "stroke-width", shape->line_width);
    for (const char *digit = shape->dash; digit && *digit; digit++) {
        og_put(out, digit == shape->dash ? " stroke-dasharray=\"" : " ");
        put_length(out, (*digit - '0') * shape->line_width);
        og_put(out, digit[1] ? "" : "\"");
    }
}

static bool look_alike(const og_shape *a, const og_shape *b) {
    return a->kind == b->kind && a->fill == b->fill && a->stroke == b->stroke &&
           a->line_width == b->line_width && a->dash == b->dash && a->size == b->size &&
           a->align == b->align && a->bold == b->bold;
}

static void put_outline(og_text *out, const og_shape *shape) {
    for (size_t i = 0; i < shape->count; i++) {
        char *to = og_put_room(out, 2 * (size_t)OG_NUMBER_ROOM + 2);
        if (!to)
            return;
        og_point at = shape->points[i];
        bool level = i > 0 && at.y == shape->points[i - 1].y;
        bool upright = i > 0 && !level && at.x == shape->points[i - 1].x;
        *to++ = *(i == 0 ? "M" : level ? "H" : upright ? "V" : "L");
        to = og_number_write_hundredths(to, upright ? at.y : at.x);
        if (!level && !upright)
            to = og_number_write_hundredths(og_copy(to, " "), at.y);
        og_put_until(out, to);
    }
    if (shape->kind == OG_SHAPE_POLYGON)
        og_put(out, "Z");
}

static void put_circle(og_text *out, const og_shape *shape) {
    og_put(out, "<circle");
    put_attribute(out, "cx", shape->points->x);
    put_attribute(out, "cy", shape->points->y);
    put_attribute(out, "r", shape->size);
    og_put(out, "/>");
}

static void put_text(og_text *out, const og_shape *shape) {
    og_point at = shape->points[0];
    og_put(out, shape->upwards ? "<text transform=\"rotate(-90)\"" : "<text");
    put_attribute(out, "x", shape->upwards ? -at.y : at.x);
    put_attribute(out, "y", shape->upwards ? at.x : at.y);
    og_put(out, ">");
    og_escape_markup(out, shape->text);
    og_put(out, "</text>");
}

/* Shapes that look alike share one element's attributes. */
static void put_run(og_text *out, const og_shape *shapes, size_t count) {
    bool path = shapes->kind == OG_SHAPE_LINE || shapes->kind == OG_SHAPE_POLYGON;
    og_put(out, path ? "<path" : "<g");
    put_paint(out, shapes);
    if (shapes->kind == OG_SHAPE_TEXT) {
        put_attribute(out, "font-size", shapes->size);
        og_put(out, shapes->bold ? " font-weight=\"bold\"" : "");
        if (shapes->align > 0)
            og_put(out, shapes->align < 1 ? " text-anchor=\"middle\"" : " text-anchor=\"end\"");
    }
    og_put(out, path ? " d=\"" : ">");
    for (size_t i = 0; i < count; i++)
        (path                            ? put_outline
         : shapes->kind == OG_SHAPE_TEXT ? put_text
                                         : put_circle)(out, &shapes[i]);
    og_put(out, path ? "\"/>\n" : "</g>\n");
}

void og_svg_put(og_text *out, const og_figure *figure, const og_drawing *drawing) {
    const char *width = og_number_string(out->pool, drawing->width, 0);
    const char *height = og_number_string(out->pool, drawing->height, 0);
    og_text_add(out,
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%spt\" height=\"%spt\" "
                "viewBox=\"0 0 %s %s\" role=\"img\" stroke-linejoin=\"round\" "
                "font-family=\"Helvetica, Arial, 'Liberation Sans', sans-serif\">\n<title>",
                width, height, width, height);
    og_escape_markup(out, figure->title);
    og_put(out, "</title>\n<desc>");
    og_escape_markup(out, figure->caption ? figure->caption : "");
    og_text_add(out, "</desc>\n<rect width=\"%s\" height=\"%s\" fill=\"#ffffff\"/>\n", width,
                height);
    for (size_t first = 0, end = 0; first < drawing->count; first = end) {
        while (end < drawing->count && look_alike(&drawing->shapes[first], &drawing->shapes[end]))
            end++;
        put_run(out, &drawing->shapes[first], end - first);
    }
    og_put(out, "</svg>\n");
}

og_status og_svg_write(const og_figure *figure, const og_sink *sink, og_error *error) {
    og_pool pool = {0};
    og_text out = {.pool = &pool};
    og_drawing drawing;
    og_status status = og_figure_draw(figure, 0, &pool, &drawing, error);
    if (status == OG_OK) {
        og_put(&out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
        og_svg_put(&out, figure, &drawing);
        status = og_flush(&out, sink, error);
    }
    og_pool_free(&pool);
    return status;
}
