$param int n = 10;
[int x : i];
env -> (count : 0);
(count : i) <- [before @ x : i-1] $when(i > 0) -> [x : i], (count : i+1) $when(i < n);
[x : n] -> env;
