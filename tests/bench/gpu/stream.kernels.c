#include "stream.cnc.h"

CNC_STEP(pass)
{
    CNC_FOR (k, size) {
        uint32_t value = x[k];
        for (int round = 0; round < rounds; round++)
            value = (value ^ value >> 15) * 2654435761U;
        if (returned)
            y[k] = value;
        else if (k == 0 || value == 1)
            y[0] = value;
    }
}
