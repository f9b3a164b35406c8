$param int n = 8, sweeps = 100;
[double g[64] : t, i, j];
env -> [g : 0, {0..n}, {0..n}], {sweep : {1..sweeps+1}, {0..n}, {0..n}};
{sweep : t, i, j}
    <- [here @ g : t-1, i, j], [north @ g : t, i-1, j] $when(i > 0), [west @ g : t, i, j-1] $when(j > 0),
       [south @ g : t-1, i+1, j] $when(i+1 < n), [east @ g : t-1, i, j+1] $when(j+1 < n)
    -> [out @ g : t, i, j];
[g : sweeps, {0..n}, {0..n}] -> env;
