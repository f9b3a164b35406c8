/* A row-major matrix as equal tiles, one after another in row-major order: the layout of a range of
 * items keyed (i, j). Tiles that overhang the matrix are padded with zeros. */
#ifndef EXAMPLES_COMMON_TILES_H
#define EXAMPLES_COMMON_TILES_H

#include <stddef.h>

struct tiling {
    size_t rows, columns; /* of the matrix */
    size_t height, width; /* of a tile */
    size_t element_size;
};

static inline size_t tiles_to_cover(size_t length, size_t tile)
{
    return (length + tile - 1) / tile;
}

/* Returns the tiles, for `free`. */
void *cut_into_tiles(struct tiling tiling, const void *matrix);

/* Copy tile (i, j) from and to its place in the matrix. */
void cut_tile(struct tiling tiling, size_t i, size_t j, const void *matrix, void *tile);
void paste_tile(struct tiling tiling, size_t i, size_t j, const void *tile, void *matrix);

#endif
