$param int n = 64, steps = 16000;
[uint64_t u : t, i];
env -> (first : {0..n}), (next : {0..steps}, {0..n});
(first : i) -> [u : 0, i];
(next : t, i)
    <- [l @ u : t, i-1] $when(i > 0), [c @ u : t, i], [r @ u : t, i+1] $when(i < n-1)
    -> [out @ u : t+1, i];
[u : steps, {0..n}] -> env;
