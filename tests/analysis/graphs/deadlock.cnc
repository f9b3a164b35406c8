$param int n = 3;
[int x : i];
env -> (wait : {0..n});
(wait : i) <- [next @ x : wrap(i+1, n)] -> [x : i];
[x] -> env;
