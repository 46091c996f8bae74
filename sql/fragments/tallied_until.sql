-- The cut up to which formats before 16 pruned: they joined old writes into long ones, and counted what went.
SELECT coalesce(max(cut), 0) AS until FROM tally
