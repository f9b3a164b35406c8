$param int frames = 20, points = 51;
[uint8_t frame[64] : f];
[float state[8] : f, p];
env -> (load : {0..frames}), {track : {0..frames}, {0..points}};
(load : f) -> [frame : f];
{track : f, p} <- [frame : f], [old @ state : f-1, p] $when(f > 0) -> [state : f, p];
[state] -> env;
