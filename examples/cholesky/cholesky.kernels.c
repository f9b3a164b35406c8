#include "cholesky.cnc.h"

CNC_STEP(make)
{
    CNC_FOR2 (column, size, row, size)
        a[column * size + row] = entry(n, (int)i * size + row, (int)j * size + column);
}
