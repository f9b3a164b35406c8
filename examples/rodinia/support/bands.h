/* For step code: the neighbours of a cell in a grid that is cut into bands of whole rows.
 * A neighbour outside the grid is the cell itself. */
#ifndef EXAMPLES_RODINIA_SUPPORT_BANDS_H
#define EXAMPLES_RODINIA_SUPPORT_BANDS_H

typedef CNC_GLOBAL const float *floats;

struct band_view {
    floats cells;
    floats row_above, row_below;
    int rows, columns;
};

struct cross {
    float centre, north, south, west, east;
};

/* `above` and `below` are the neighbouring bands, or null. All but the last have `height` rows. */
CNC_FUNC struct band_view view_band(floats cells, floats above, floats below, int height, int rows,
                                    int columns)
{
    const struct band_view view = {cells, above ? above + (height - 1) * columns : cells,
                                   below ? below : cells + (rows - 1) * columns, rows, columns};
    return view;
}

CNC_FUNC struct cross cross_at(struct band_view view, int y, int x)
{
    const floats row = view.cells + y * view.columns, at = row + x;
    const floats north = y > 0 ? row - view.columns : view.row_above;
    const floats south = y < view.rows - 1 ? row + view.columns : view.row_below;
    const struct cross cross = {*at, north[x], south[x], x > 0 ? at[-1] : *at,
                                x < view.columns - 1 ? at[1] : *at};
    return cross;
}

#endif
