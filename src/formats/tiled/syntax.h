/* Tiled's two syntaxes, to and from elements. Parsers take what they keep out of `budget`. */
#ifndef ISOBAKE_FORMATS_TILED_SYNTAX_H
#define ISOBAKE_FORMATS_TILED_SYNTAX_H

#include "base/bytes.h"
#include "formats/tiled/element.h"

/* Expands no entities and reads no DTD. Cells written as <tile> elements become CSV text. */
struct element *tmx_parse(const struct bytes *content, size_t *budget, struct error *err);
/* Reads no further than the root's name. */
bool tmx_is_map(const struct bytes *content);
struct bytes *tmx_write(const struct element *root);

/* With `to_write_back`, the elements hold on to the JSON. */
struct element *tmj_parse(const struct bytes *content, bool to_write_back, size_t *budget,
                          struct error *err);
/* Goes by the keys that only a map has, so it holds for a half-written file too. */
bool tmj_is_map(const struct bytes *content);
/* The JSON as it was parsed from `original`, with the elements' references and cells. */
struct bytes *tmj_write(const struct element *root, const struct bytes *original);

#endif
