-- How many pushed events wait, and when the first of them is due.
SELECT count(*) AS waiting, min(received_at) AS due FROM inbox;
