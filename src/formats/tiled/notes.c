#include "formats/tiled/notes.h"

#include <string.h>

#include "formats/tiled/properties.h"

enum { MAX_PLACE = 1 << 24 };

struct notes {
    const struct map_frame *frame;
    struct annotations *annotations; /* without its lists; NULL once it is handed over */
    GArray *objects, *layers;
    size_t bytes; /* with text counted each time that it is used, as a reply has it */
    int texts, left_out;
};

static const char *keep(struct notes *notes, const char *text)
{
    notes->bytes += text ? strlen(text) + 1 : 0;
    return text ? g_string_chunk_insert_const(notes->annotations->strings, text) : NULL;
}

static const char *keep_properties(struct notes *notes, const char *inherited,
                                   const struct element *template, const struct element *owner)
{
    g_autofree char *text = properties_text(inherited, template, owner);
    return keep(notes, text);
}

static void add_layers(struct notes *notes, const struct element *group)
{
    for (const struct element *at = group->first; at; at = at->next) {
        if (!element_is_layer(at))
            continue;
        struct layer_note note = {keep(notes, element_get(at, "name", "")),
                                  keep(notes, element_get(at, "class", "")),
                                  keep_properties(notes, NULL, NULL, at)};
        g_array_append_val(notes->layers, note);
        notes->bytes += sizeof note;
        if (element_is(at, "group"))
            add_layers(notes, at);
    }
}

struct notes *notes_new(const struct element *map, const struct map_frame *frame)
{
    struct notes *notes = g_new(struct notes, 1);
    struct annotations *annotations = g_new0(struct annotations, 1);
    *notes = (struct notes){.frame = frame,
                            .annotations = annotations,
                            .objects = g_array_new(FALSE, FALSE, sizeof(struct map_object)),
                            .layers = g_array_new(FALSE, FALSE, sizeof(struct layer_note))};
    annotations->strings = g_string_chunk_new(256);
    annotations->properties = keep_properties(notes, NULL, NULL, map);
    add_layers(notes, map);

    struct error unused;
    struct pixel colour = {0};
    if (element_get(map, "backgroundcolor", NULL) &&
        element_colour(map, "backgroundcolor", &colour, &unused)) {
        g_snprintf(annotations->background, sizeof annotations->background, "#%02x%02x%02x%02x",
                   colour.r, colour.g, colour.b, colour.a);
        if (colour.a == UINT8_MAX)
            annotations->background[strlen("#rrggbb")] = '\0';
    }
    return notes;
}

static struct annotations *hand_over(struct notes *notes)
{
    struct annotations *annotations = g_steal_pointer(&notes->annotations);
    annotations->object_count = notes->objects->len;
    annotations->objects = (struct map_object *)g_array_free(notes->objects, FALSE);
    annotations->layer_count = notes->layers->len;
    annotations->layers = (struct layer_note *)g_array_free(notes->layers, FALSE);
    return annotations;
}

void notes_free(struct notes *notes)
{
    if (notes->annotations)
        annotations_free(hand_over(notes));
    g_free(notes);
}

static struct tile_pos tile_under(const struct projection *projection,
                                  const struct map_object *object)
{
    struct point min = object->points[0], max = min;
    for (int i = 1; i < object->point_count; i++) {
        min = (struct point){MIN(min.x, object->points[i].x), MIN(min.y, object->points[i].y)};
        max = (struct point){MAX(max.x, object->points[i].x), MAX(max.y, object->points[i].y)};
    }
    return projection_tile_at(projection,
                              (struct point){CLAMP((min.x + max.x) / 2, -MAX_PLACE, MAX_PLACE),
                                             CLAMP((min.y + max.y) / 2, -MAX_PLACE, MAX_PLACE)});
}

static struct hash mix_outline(struct hash hash, const struct map_object *object)
{
    hash = hash_mix(hash, hash_of(object->points, sizeof *object->points * object->point_count));
    return hash_mix_number(hash, object->closed);
}

void notes_add_object(struct notes *notes, const struct flat_layer *layer,
                      const struct object *object, uint32_t cell)
{
    if (notes->bytes > MAX_ANNOTATION_BYTES) {
        notes->left_out++;
        return;
    }
    const struct map_frame *frame = notes->frame;
    struct point offset = map_frame_offset(frame, layer);
    struct map_object note = {.cell = cell, .visible = layer->visible && object->visible};
    object_outline(object, frame->slant,
                   affine_then(map_frame_to_scene(frame), affine_move(offset.x, offset.y)), &note);
    note.tile = tile_under(&frame->projection, &note);

    const struct tile_notes *tile = object->tile ? object->tile->notes : NULL;
    const char *inherited = tile && tile->class ? tile->class : "";
    note.class = keep(notes, class_of(object->element, class_of(object->template, inherited)));
    note.properties =
        keep_properties(notes, tile ? tile->properties : NULL, object->template, object->element);
    note.name = keep(notes, note.name);
    note.shape = keep(notes, note.shape);
    note.text = keep(notes, note.text);
    note.layer = keep(notes, layer->name);
    g_array_append_val(notes->objects, note);
    notes->bytes += sizeof note + sizeof *note.points * note.point_count;
    if (map_object_is_outlined(&note))
        notes->annotations->outlines = mix_outline(notes->annotations->outlines, &note);
    notes->texts += note.text && note.visible;
}

bool notes_have_layer(const struct notes *notes, const char *name)
{
    for (guint i = 0; i < notes->layers->len; i++)
        if (same_in_any_case(g_array_index(notes->layers, struct layer_note, i).name, name))
            return true;
    return false;
}

struct share *notes_finish(struct notes *notes, struct share *tiles, struct scene_rect crop,
                           struct remarks *remarks)
{
    if (notes->texts)
        remark(remarks, "%d text %s listed among the objects, but not drawn", notes->texts,
               notes->texts == 1 ? "object is" : "objects are");
    if (notes->left_out)
        forgive(remarks, "the last %d objects are not listed: they pass the limit of %zu MiB",
                notes->left_out, MAX_ANNOTATION_BYTES / MIB);
    struct annotations *annotations = hand_over(notes);
    annotations->tiles = tiles->value;
    annotations->crop = crop;
    struct share *share = share_new(annotations, notes->bytes, (GDestroyNotify)annotations_free);
    share_add_part(share, tiles);
    return share;
}
