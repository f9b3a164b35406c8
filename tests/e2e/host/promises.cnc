// What a graph promises or asks for: unique tags, read counts, and priorities.
$param int repeats = 0, readers = 1, ranked = 0;

<once : i> unique;
<once> :: (idle);
env -> (announce : ());
(announce) -> <once>;

[int64_t token[4] : i] refcount=1;
[int copied : i];
env -> (give : 7);
(give : i) -> [token : i], (take : 0);
[token] -> (take : r) -> [copied : r], (take : r + 1) $when(r + 1 < readers);

// All become ready at once.
[int gate : ()];
env -> (unlock : ()), (speak : {0..ranked});
(unlock : ()) -> [gate : ()];
(speak : i) priority=i * 3 % 5;
(speak : i) <- [gate : ()];

[copied] -> env;
