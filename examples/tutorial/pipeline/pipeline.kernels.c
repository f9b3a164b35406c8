#include "pipeline.cnc.h"

/* The mean of the latest `window` samples. There is silence before the first block. */
CNC_STEP(filter)
{
    CNC_FOR (x, size) {
        float sum = 0;
        for (int k = x - window + 1; k <= x; k++)
            sum += k >= 0 ? noisy[k] : before ? before[size + k] : 0;
        smooth[x] = sum / (float)window;
    }
}
