$param int n = 6;
[int best : i, j];
env -> (solve : i in {0..n}, {i..n});
(solve : i, j) <- [left @ best : i, {i..j}], [right @ best : {i+1..j+1}, j] -> [best : i, j];
[best : 0, n-1] -> env;
