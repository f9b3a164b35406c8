$import "cnc/steps/mapreduce/mapreduce.cnc";
