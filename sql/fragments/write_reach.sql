-- Two days: how far apart the rows and the start of one write may lie. It bounds every scan of the log.
172800000
