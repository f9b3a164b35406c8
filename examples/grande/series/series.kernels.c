#include "series.cnc.h"

#define PI 3.141592653589793
#define INTERVALS 1000

/* The trapezoid rule. The suite leaves out the last point but one, and its published values depend
 * on that. */
CNC_STEP(integrate)
{
    const double dx = 2.0 / INTERVALS, omega = (double)n * PI;
    double x = 0, cosines = 0.5, sines = 0; /* the function is 1 at 0 */
    for (int k = 1; k < INTERVALS - 1; k++) {
        x += dx;
        const double f = pow(x + 1, x);
        cosines += f * cos(omega * x);
        sines += f * sin(omega * x);
    }
    cosines += 4.5 * cos(omega * 2); /* and 9 at 2 */
    sines += 4.5 * sin(omega * 2);
    *a = n == 0 ? cosines * dx / 2 : cosines * dx;
    *b = sines * dx;
}
