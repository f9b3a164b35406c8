// The temperature of a chip, an n by n grid in bands of whole rows. A band moves on in time as soon
// as its two neighbours have caught up: there is no barrier between time steps.

$param int n = 1024, steps = 1000;
$param int band = 256;                  // rows
$tune band in {16, 32, 64, 128, 256, 512, 1024};
$param double dt = 1.4583333333333333e-7;
$require(n > 0 && steps >= 0, "the grid must not be empty, nor the steps negative");
$require(band > 0 && min(band, n) * n < 1 << 30, "a band must have from 1 row to 2^30 cells");
$require(dt > 0, "dt must be positive");

// Under MPI whole bands cross between ranks, so each rank has many thin ones.
$let int height = min(min(band, n), $RANKS == 1 ? n : max(n / (64 * $RANKS), 4));
$let int bands = (n + height - 1) / height;

// Silicon, 16 mm square and 0.5 mm thick.
$let double side = 0.016 / n, thickness = 0.0005;
$let float gain = dt / (0.5 * 1.75e6 * thickness * side * side);
$let float sideways = 2 * 100 * thickness, upwards = 100 * side * side / thickness;
$let float ambient = 80;

[float power[min(height, n - i * height) * n] : i];
[float temperature[min(height, n - i * height) * n] : t, i];

env -> [power : {0..bands}], [temperature : 0, {0..bands}];
env -> {conduct : {0..steps}, {0..bands}};

{conduct : t, i} parallel=grid(height * n);
{conduct : t, i}
    <- [power : i], [here @ temperature : t, i],
       [above @ temperature : t, i-1] $when(i > 0),
       [below @ temperature : t, i+1] $when(i < bands-1)
    -> [next @ temperature : t+1, i];

[temperature : steps, {0..bands}] -> env;
