INSERT INTO pruning SELECT :horizon, :cut, :oldest_version, :now;
