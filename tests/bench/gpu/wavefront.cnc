// Small steps: each averages two items of 256 floats into a third.
$param int n = 100;

[float v[256] : i, j];
{cell : i, j} parallel=team;
{cell : i, j}
    <- [up @ v : i - 1, j] $when(i > 0), [left @ v : i, j - 1] $when(j > 0)
    -> [out @ v : i, j];
env -> {cell : {0..n}, {0..n}};
[v : n - 1, n - 1] -> env;
