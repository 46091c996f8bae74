-- Rows added after the version that a follower has, up to the one that it is moving to.
version > :since AND version <= :version
