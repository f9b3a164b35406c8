#include "sparsematmult.cnc.h"

/* `start` counts entries from the matrix's first, and the block's arrays from its own. */
CNC_STEP(multiply)
{
    const int first = start[0];
    CNC_FOR (row, CNC_LENGTH(y)) {
        double sum = y[row];
        for (int e = start[row] - first; e < start[row + 1] - first; e++)
            sum += x[column[e]] * value[e];
        y[row] = sum;
    }
}
