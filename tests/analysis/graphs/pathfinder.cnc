$param int n = 8, steps = 10;
[int wall[64] : t, b];
[int cost[64] : t, b];
env -> (dig : {0..steps}, {0..n}), {walk : {0..steps}, {0..n}};
(dig : t, b) -> [wall : t, b];
{walk : t, b} <- [wall : t, b], [near @ cost : t-1, {max(b-1, 0)..min(b+2, n)}] $when(t > 0)
    -> [cost : t, b];
[cost : steps-1, {0..n}] -> env;
