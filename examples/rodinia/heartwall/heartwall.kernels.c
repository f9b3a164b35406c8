#include "heartwall.cnc.h"

CNC_FUNC int pixel(CNC_GLOBAL const uint8_t *frame, int rows, int columns, int row, int column)
{
    const bool inside = row >= 1 && row <= rows && column >= 1 && column <= columns;
    return inside ? frame[(row - 1) * columns + column - 1] : 0;
}

CNC_FUNC bool within(int reach, int offset)
{
    return -reach <= offset && offset <= reach;
}

CNC_STEP(renew)
{
    const int top = place->row - radius, left = place->column - radius;
    CNC_FOR2 (y, side, x, side) {
        const int now = pixel(frame, rows, columns, top + y, left + x);
        pattern[y * side + x] = old ? inertia * old[y * side + x] + (1 - inertia) * now : now;
    }
}

/* The correlation of a patch with the template, but for a factor that all patches share. */
CNC_FUNC double correlate(CNC_LOCAL const uint8_t *patch, int pitch,
                          CNC_GLOBAL const double *pattern, double mean, int side)
{
    int sum = 0, squares = 0;
    double product = 0;
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++) {
            const int grey = patch[y * pitch + x];
            sum += grey;
            squares += grey * grey;
            product += grey * pattern[y * side + x];
        }
    const double spread = squares - (double)sum * sum / (side * side);
    return spread > 0 ? (product - sum * mean) / sqrt(spread) : 0;
}

CNC_STEP(follow)
{
    CNC_SHARED(double, scores, moves *moves); /* column by column, the order in which ties win */
    CNC_SHARED(uint8_t, area, span * span);   /* what the candidates' patches cover */
    const point first = {before->row - moves / 2, before->column - moves / 2};
    CNC_FOR2 (y, span, x, span) {
        const int row = first.row - radius + y, column = first.column - radius + x;
        const bool seen =
            within(reach, row - anchor->row) && within(reach, column - anchor->column);
        area[y * span + x] = seen ? pixel(frame, rows, columns, row, column) : 0;
    }
    CNC_SUM(double, total, k, side *side, pattern[k]);
    CNC_SUM(int, uneven, k, side *side, pattern[k] != pattern[0]);
    CNC_SYNC();

    CNC_FOR2 (x, moves, y, moves)
        scores[x * moves + y] =
            correlate(area + y * span + x, span, pattern, total / (side * side), side);
    CNC_SYNC();

    CNC_MAX(double, highest, k, moves *moves, scores[k]);
    CNC_MIN(int, best, k, moves *moves, scores[k] == highest ? k : INT32_MAX);
    CNC_ONCE
    {
        const bool found = uneven && highest > 0;
        place->row = found ? first.row + best % moves : anchor->row - radius - reach;
        place->column = found ? first.column + best / moves : anchor->column - radius - reach;
    }
}
