// Names that the generated C might use for itself.
$include "names.h";
$param int p = 2, cx = 3, count = 4, value = 5, parts = 6;
$param string type = "a \"quoted\" */ ??/ \\ text";
$let int last = p + cx;

[key tag : n];
[cells items : ()];
[graph range[p] : first, end];
[int start : ()] reduce=sum;
<open : i>;
<open> :: {put};

env -> <open : {0..count}>, (finish : ());
{put : i} -> [own @ tag : i], [row @ range : i, 0], [start];
(finish : ()) <- [all @ tag : {0..count}], [row @ range : 1, 0], [start] -> [items];
[items : ()] -> env;
