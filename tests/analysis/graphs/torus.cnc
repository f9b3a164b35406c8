$param int n = 8, steps = 10;
[int life : t, i, j];
env -> [life : 0, {0..n}, {0..n}], (next : {0..steps}, {0..n}, {0..n});
(next : t, i, j)
    <- [nw @ life : t, wrap(i-1, n), wrap(j-1, n)], [no @ life : t, wrap(i-1, n), j],
       [ne @ life : t, wrap(i-1, n), wrap(j+1, n)], [we @ life : t, i, wrap(j-1, n)],
       [me @ life : t, i, j], [ea @ life : t, i, wrap(j+1, n)],
       [sw @ life : t, wrap(i+1, n), wrap(j-1, n)], [so @ life : t, wrap(i+1, n), j],
       [se @ life : t, wrap(i+1, n), wrap(j+1, n)]
    -> [out @ life : t+1, i, j];
[life : steps, {0..n}, {0..n}] -> env;
