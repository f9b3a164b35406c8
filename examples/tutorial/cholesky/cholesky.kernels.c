#include "cholesky.cnc.h"

/* Tiles are stored by columns. Above the diagonal of L they hold nothing of use. */
#define AT(tile, y, x) (tile)[(x)*size + (y)]

CNC_STEP(fill)
{
    CNC_FOR2 (x, size, y, size) {
        const double distance = fabs((double)((i - j) * size + y - x));
        AT(tile, y, x) = 1 / (1 + distance) + (distance == 0 ? noise : 0);
    }
}

CNC_STEP(factor)
{
    for (int c = 0; c < size; c++) {
        const double pivot = AT(tile, c, c);
        if (!(pivot > 0))
            CNC_FAIL("the matrix is not positive definite");
        CNC_SYNC(); /* every thread has the pivot before one overwrites it */
        CNC_FOR (y, size)
            AT(tile, y, c) /= sqrt(pivot);
        CNC_SYNC();
        CNC_FOR2 (x, size - c - 1, y, size)
            AT(tile, y, c + 1 + x) -= AT(tile, y, c) * AT(tile, c + 1 + x, c);
        CNC_SYNC();
    }
    CNC_SUM(double, sum, c, size, 2 * log(AT(tile, c, c)));
    CNC_ONCE
    {
        *log_det = sum;
    }
}

/* Divides the tile by the transpose of `diagonal`. Its rows are independent. */
CNC_STEP(solve)
{
    CNC_FOR (y, size) {
        for (int x = 0; x < size; x++) {
            double rest = AT(tile, y, x);
            for (int c = 0; c < x; c++)
                rest -= AT(tile, y, c) * AT(diagonal, x, c);
            AT(tile, y, x) = rest / AT(diagonal, x, x);
        }
    }
}

/* Takes away `left` times the transpose of `right`. */
CNC_STEP(update)
{
    CNC_FOR2 (x, size, y, size) {
        double sum = 0;
        for (int c = 0; c < size; c++)
            sum += AT(left, y, c) * AT(right, x, c);
        AT(tile, y, x) -= sum;
    }
}
