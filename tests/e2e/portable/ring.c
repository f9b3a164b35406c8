#include "ring.cnc.h"

CNC_STEP(fold)
{
    *digest = 0;
    for (int x = 0; x < width; x++)
        *digest = *digest * 31 + sums[x];
}
