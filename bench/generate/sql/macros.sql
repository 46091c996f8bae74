-- Chance, sizes and times. Every draw is a hash of the seed, a purpose and up to three numbers, so the rows do
-- not depend on how threads share the work.
CREATE MACRO roll(purpose, a, b := 0, c := 0) AS
  (hash(hash(hash(hash(getvariable('seed')::BIGINT, purpose), a::BIGINT), b::BIGINT), c::BIGINT) >> 1)::BIGINT;
CREATE MACRO one_of(words, chance) AS words[1 + chance % len(words)];
CREATE MACRO scaled(full_size) AS greatest(1, round(full_size * getvariable('scale')))::BIGINT;
CREATE MACRO uuid_of(purpose, n) AS md5(concat(getvariable('seed'), purpose, n))::UUID::VARCHAR;

-- A row's whole share of `total`, given its weight and the running and overall sums. Shares add up exactly.
CREATE MACRO share(total, weight, running, overall) AS
  (total * running // overall - total * (running - weight) // overall)::INT;

-- The export covers days -403 to -401, ageing fills the 400 days up to day 0, and the batches follow.
CREATE MACRO on_day(day, ms) AS make_timestamptz((getvariable('day_zero') + day * 86400000::BIGINT + ms) * 1000);
