-- How long the slices of time are, for writes whose times span {1}: a power of two, so that slices join in pairs.
greatest(1, power(2, floor(log2({1} + 0.5))) / :slices)
