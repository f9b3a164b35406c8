$param int n = 64, steps = 100;
[double u : t, i];
env -> [u : 0, {0..n}], (next : {0..steps}, {0..n});
(next : t, i)
    <- [l @ u : t, wrap(i-1, n)], [c @ u : t, i], [r @ u : t, (i+1) % n]
    -> [out @ u : t+1, i];
[u : steps, {0..n}] -> env;
