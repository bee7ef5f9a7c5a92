/* Image layers, and the copies of those that repeat. */
#include <math.h>

#include "formats/tiled/import.h"
#include "formats/tiled/things.h"

/* Past this many copies, neighbours are joined into one sprite. */
enum { MANY_COPIES = 4096, MAX_JOINED_SIDE = 512 };

/* Along one axis of the scene. */
struct repeat {
    double start, period; /* of the copies, each of which starts on the nearest pixel */
    double min, max;      /* the pixels that they may fill */
    int source;           /* the pixels of the image that one copy shows */
};

static struct repeat repeat_over(bool repeats, bool exact, double at, int source, double scale,
                                 double min, double max)
{
    double period = source * scale;
    if (!repeats || !exact) {
        at = nearest(at);
        period = MAX(nearest(period), 1);
    }
    return repeats ? (struct repeat){at, period, min, max, source}
                   : (struct repeat){at, period, at, at + period, source};
}

static double count_copies(struct repeat repeat)
{
    return ceil((repeat.max - repeat.min) / repeat.period);
}

static bool join_pairs(struct repeat *repeat)
{
    if (count_copies(*repeat) < 2 || 2 * MAX(repeat->period, repeat->source) > MAX_JOINED_SIDE)
        return false;
    repeat->period *= 2;
    repeat->source *= 2;
    return true;
}

struct copy {
    double at, size;
    int from, length; /* what is kept of it */
};

/* The copies that keep any pixel; more than MAX_THINGS are of no use. */
static GArray *list_copies(struct repeat repeat)
{
    GArray *copies = g_array_new(FALSE, FALSE, sizeof(struct copy));
    double first = floor((repeat.min - repeat.start) / repeat.period);
    for (int64_t i = 0; copies->len <= MAX_THINGS; i++) {
        double at = nearest(repeat.start + (first + (double)i) * repeat.period);
        double end = nearest(repeat.start + (first + (double)i + 1) * repeat.period);
        if (at >= repeat.max)
            break;
        double from = MAX(repeat.min, at), to = MIN(repeat.max, end);
        if (to > from)
            g_array_append_val(copies,
                               ((struct copy){at, end - at, (int)(from - at), (int)(to - from)}));
    }
    return copies;
}

static bool add_copies(struct things *things, GArray *placed, const struct map_image *image,
                       struct repeat across, struct repeat down, struct error *err)
{
    struct stamp stamp = {
        .image = image, .part = {0, 0, across.source, down.source}, .opacity = UINT8_MAX};
    stamp.how.placing = affine_scale(across.period / across.source, down.period / down.source);
    if (!stamp_frame(&stamp, err))
        return false;
    g_autoptr(GArray) columns = list_copies(across);
    g_autoptr(GArray) rows = list_copies(down);
    for (guint row = 0; row < rows->len; row++) {
        for (guint column = 0; column < columns->len; column++) {
            struct copy x = g_array_index(columns, struct copy, column);
            struct copy y = g_array_index(rows, struct copy, row);
            stamp.how.placing = affine_scale(x.size / across.source, y.size / down.source);
            stamp.window = (struct scene_rect){x.from, y.from, x.length, y.length};
            if (!things_add(things, placed, (struct thing){.at = {x.at, y.at}, .is_backdrop = true},
                            &(struct timed_stamp){stamp, 0}, 1, err))
                return false;
        }
    }
    return true;
}

/* What a repeating image fills. */
static struct bounds cover_of(const struct map_frame *frame)
{
    struct tile_rect all = {0, 0, frame->area.width, frame->area.height};
    return bounds_of_rect(frame->rules == FIRST_IMPORT_RULES
                              ? projection_frame(&frame->projection, all)
                              : map_frame_cover(frame));
}

static bool place_image(struct import *import, const struct flat_layer *layer,
                        const struct map_image *image, GArray *placed, struct error *err)
{
    bool repeats_x = false, repeats_y = false;
    if (!element_flag(layer->element, "repeatx", &repeats_x, err) ||
        !element_flag(layer->element, "repeaty", &repeats_y, err))
        return false;

    const struct map_frame *frame = &import->frame;
    struct point offset = map_frame_offset(frame, layer);
    struct point whole = {nearest(offset.x), nearest(offset.y)};
    struct bounds cover = cover_of(frame);
    bool exact = frame->rules != FIRST_IMPORT_RULES;
    struct repeat across =
        repeat_over(repeats_x, exact, frame->corner.x + (offset.x - whole.x), image->width,
                    frame->scale.x, cover.x.min - whole.x, cover.x.max + 1 - whole.x);
    struct repeat down =
        repeat_over(repeats_y, exact, frame->corner.y + (offset.y - whole.y), image->height,
                    frame->scale.y, cover.y.min - whole.y, cover.y.max + 1 - whole.y);
    for (bool joined = exact; joined && count_copies(across) * count_copies(down) > MANY_COPIES;) {
        joined = join_pairs(&across);
        joined = join_pairs(&down) || joined;
    }
    return add_copies(import->things, placed, image, across, down, err);
}

bool read_image_layer(struct import *import, const struct flat_layer *layer, GArray *placed,
                      bool *draws, struct error *err)
{
    const struct element *element = element_child(layer->element, "image");
    *draws = image_element_is_set(element);
    if (!*draws)
        return true;
    bool is_lack;
    const struct map_image *image = map_images_add(import->others->images, &import->sources,
                                                   import->file, element, &is_lack, err);
    if (image && place_image(import, layer, image, placed, err))
        return true;
    fail_in(err, "layer \"%.64s\"", layer->name);
    if (image || !is_lack || layer_shows(layer))
        return false;
    forgive(&import->remarks, "%s", err->message);
    return true;
}
