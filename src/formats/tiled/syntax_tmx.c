#include "formats/tiled/syntax.h"

#include <expat.h>
#include <string.h>

/* Expat holds an unfinished tag in memory, and scans it again with each piece that it is fed. */
#define MAX_TAG_BYTES (4 * MIB)
#define PIECE_BYTES (MIB / 4)

struct parse {
    XML_Parser expat;
    struct element *root;
    struct element *open[MAX_ELEMENT_DEPTH];
    int depth;
    size_t *budget;
    struct error *err;
    bool failed;
    char *encoding; /* that the file declares, if Expat does not know it */
};

static void give_up(struct parse *parse)
{
    parse->failed = true;
    XML_StopParser(parse->expat, XML_FALSE);
}

static void append_text(struct parse *parse, struct element *element, const char *text, size_t size)
{
    if (!element_charge(parse->budget, element->text ? 0 : 1, size, parse->err)) {
        give_up(parse);
        return;
    }
    if (!element->text)
        element->text = g_string_new(NULL);
    g_string_append_len(element->text, text, (gssize)size);
}

static void append_cell(struct parse *parse, struct element *holder, const char **attributes)
{
    const char *gid = "0";
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], "gid") == 0 && attributes[1][0])
            gid = attributes[1];
    holder->lists_tiles = true;
    append_text(parse, holder, gid, strlen(gid));
    append_text(parse, holder, ",", 1);
}

static struct element *add_element(struct parse *parse, struct element *parent, const char *name,
                                   const char **attributes)
{
    /* What stands between elements is only their indentation. */
    if (parent && !parent->first)
        element_empty(parent);
    struct element *element = element_new(parent, name);
    bool fits = element_charge(parse->budget, 1, 2 * strlen(name), parse->err);
    for (; fits && *attributes; attributes += 2)
        fits = element_add(element, attributes[0], attributes[1], parse->budget, parse->err);
    if (!fits)
        give_up(parse);
    return element;
}

static bool fail_long_tag(struct error *err)
{
    return fail(err, ERROR_TOO_LARGE, "a tag is longer than the limit of %zu MiB",
                MAX_TAG_BYTES / MIB);
}

static void on_start(void *context, const char *name, const char **attributes)
{
    struct parse *parse = context;
    if (parse->failed)
        return;
    struct element *parent = parse->depth ? parse->open[parse->depth - 1] : NULL;
    if (parse->depth == MAX_ELEMENT_DEPTH || (parse->depth && !parent)) {
        fail(parse->err, ERROR_INVALID, "<%.40s> is nested too deeply", name);
        give_up(parse);
    } else if ((size_t)XML_GetCurrentByteCount(parse->expat) > MAX_TAG_BYTES) {
        fail_long_tag(parse->err);
        give_up(parse);
    } else if (parent && strcmp(name, "tile") == 0 &&
               (element_is(parent, "data") || element_is(parent, "chunk"))) {
        append_cell(parse, parent, attributes);
        parse->open[parse->depth++] = NULL;
    } else {
        parse->open[parse->depth++] = add_element(parse, parent, name, attributes);
        parse->root = parse->open[0];
    }
}

static void on_end(void *context, const char *name)
{
    (void)name;
    struct parse *parse = context;
    parse->depth -= !parse->failed;
}

static void on_text(void *context, const char *text, int size)
{
    struct parse *parse = context;
    struct element *element = parse->failed ? NULL : parse->open[parse->depth - 1];
    if (element && !element->first)
        append_text(parse, element, text, (size_t)size);
}

static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int has_declarations)
{
    (void)name;
    (void)system;
    (void)public;
    struct parse *parse = context;
    if (!has_declarations)
        return;
    fail(parse->err, ERROR_UNSUPPORTED,
         "the DOCTYPE has declarations, and XML entities are not expanded; remove it");
    give_up(parse);
}

static void on_unknown_entity(void *context, const char *name, int is_parameter)
{
    (void)is_parameter;
    struct parse *parse = context;
    fail(parse->err, ERROR_UNSUPPORTED, "the XML entity &%.40s; is not expanded", name);
    give_up(parse);
}

static int on_unknown_encoding(void *context, const char *name, XML_Encoding *encoding)
{
    (void)encoding;
    ((struct parse *)context)->encoding = g_strdup(name);
    return XML_STATUS_ERROR;
}

static bool feed(struct parse *parse, const char *text, size_t size)
{
    size_t fed = 0;
    do {
        size_t piece = MIN(size - fed, PIECE_BYTES);
        if (XML_Parse(parse->expat, text + fed, (int)piece, fed + piece == size) != XML_STATUS_OK)
            return !parse->failed && fail(parse->err, ERROR_MALFORMED, "broken XML: %s",
                                          XML_ErrorString(XML_GetErrorCode(parse->expat)));
        fed += piece;
        /* Unknown while Expat waits for more, so on_start() checks too. */
        XML_Index done = XML_GetCurrentByteIndex(parse->expat);
        if (done >= 0 && fed - (size_t)done > MAX_TAG_BYTES)
            return fail_long_tag(parse->err);
    } while (fed < size);
    return true;
}

/* `encoding`, unless NULL, overrides the file's. An unknown one is left in `*unknown` (g_free). */
static struct element *parse_in(const char *encoding, const struct bytes *content, size_t *budget,
                                char **unknown, struct error *err)
{
    struct parse parse = {.expat = XML_ParserCreate(encoding), .budget = budget, .err = err};
    XML_SetUnknownEncodingHandler(parse.expat, on_unknown_encoding, &parse);
    XML_SetUserData(parse.expat, &parse);
    XML_SetElementHandler(parse.expat, on_start, on_end);
    XML_SetCharacterDataHandler(parse.expat, on_text);
    XML_SetStartDoctypeDeclHandler(parse.expat, on_doctype);
    XML_SetSkippedEntityHandler(parse.expat, on_unknown_entity);

    /* Editors leave blank lines at the top, where XML allows none. */
    size_t start = bytes_text_start(content);
    if (!feed(&parse, (const char *)content->data + start, content->size - start)) {
        unsigned long line = XML_GetCurrentLineNumber(parse.expat);
        for (size_t i = 0; i < start; i++)
            line += content->data[i] == '\n';
        fail_in(err, "line %lu", line);
        g_clear_pointer(&parse.root, element_free);
    }
    XML_ParserFree(parse.expat);
    *unknown = parse.encoding;
    return parse.root;
}

struct element *tmx_parse(const struct bytes *content, size_t *budget, struct error *err)
{
    g_autofree char *encoding = NULL, *none = NULL;
    struct element *root = parse_in(NULL, content, budget, &encoding, err);
    if (!encoding)
        return root;
    gsize size;
    char *text = g_convert((const char *)content->data, (gssize)content->size, "UTF-8", encoding,
                           NULL, &size, NULL);
    if (!text) {
        fail(err, ERROR_MALFORMED,
             "the text cannot be read as %.40s, which it declares; save it as UTF-8", encoding);
        return NULL;
    }
    struct bytes *converted = bytes_take(text, size);
    root = parse_in("UTF-8", converted, budget, &none, err);
    bytes_release(converted);
    return root;
}

struct glance {
    XML_Parser expat;
    bool is_map;
};

static void on_root(void *context, const char *name, const char **attributes)
{
    (void)attributes;
    struct glance *glance = context;
    glance->is_map = strcmp(name, "map") == 0;
    XML_StopParser(glance->expat, XML_FALSE);
}

static void on_root_declared(void *context, const char *name, const char *system,
                             const char *public, int has_declarations)
{
    (void)system;
    (void)public;
    (void)has_declarations;
    on_root(context, name, NULL);
}

/* The root's name is ASCII in any of them. */
static int take_as_latin_1(void *context, const char *name, XML_Encoding *encoding)
{
    (void)context;
    (void)name;
    for (int i = 0; i < (int)G_N_ELEMENTS(encoding->map); i++)
        encoding->map[i] = i;
    return XML_STATUS_OK;
}

bool tmx_is_map(const struct bytes *content)
{
    struct glance glance = {XML_ParserCreate(NULL), false};
    XML_SetUserData(glance.expat, &glance);
    XML_SetUnknownEncodingHandler(glance.expat, take_as_latin_1, NULL);
    XML_SetStartElementHandler(glance.expat, on_root);
    XML_SetStartDoctypeDeclHandler(glance.expat, on_root_declared);
    size_t start = bytes_text_start(content);
    XML_Parse(glance.expat, (const char *)content->data + start,
              (int)MIN(content->size - start, PIECE_BYTES), XML_FALSE);
    XML_ParserFree(glance.expat);
    return glance.is_map;
}

/* GLib's escaping leaves line ends as they are, which an attribute would read back as spaces. */
static void write_escaped(GString *out, const char *text, const char *special)
{
    static const char *const names[] = {
        ['&'] = "amp", ['<'] = "lt",   ['>'] = "gt",   ['"'] = "quot",
        ['\t'] = "#9", ['\n'] = "#10", ['\r'] = "#13",
    };
    while (*text) {
        size_t plain = strcspn(text, special);
        g_string_append_len(out, text, (gssize)plain);
        text += plain;
        if (*text)
            g_string_append_printf(out, "&%s;", names[(unsigned char)*text++]);
    }
}

static void write_element(GString *out, const struct element *element, int depth)
{
    g_string_append_printf(out, "%*s<%s", depth, "", element->name);
    for (size_t i = 0; i < element->attribute_count; i++) {
        g_string_append_printf(out, " %s=\"", element->attributes[2 * i]);
        write_escaped(out, element->attributes[2 * i + 1], "&<\"\t\n\r");
        g_string_append_c(out, '"');
    }
    if (element->first) {
        g_string_append(out, ">\n");
        for (const struct element *child = element->first; child; child = child->next)
            write_element(out, child, depth + 1);
        g_string_append_printf(out, "%*s</%s>\n", depth, "", element->name);
    } else if (element->text) {
        g_string_append_c(out, '>');
        write_escaped(out, element->text->str, "&<>\r");
        g_string_append_printf(out, "</%s>\n", element->name);
    } else {
        g_string_append(out, "/>\n");
    }
}

struct bytes *tmx_write(const struct element *root)
{
    GString *out = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    write_element(out, root, 0);
    return bytes_take_string(out);
}
