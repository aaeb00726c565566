-- A directed graph of about a million edges, in which a few vertices have thousands. Each value is a hash of
-- its row, so the data is always the same. {scale} is the scale factor.
CREATE MACRO chance(i, salt) AS (hash(i * 64 + salt) % 1000003) / 1000003.0;
CREATE MACRO vertices() AS greatest(200000 * {scale}, 100)::BIGINT;
CREATE MACRO busy(i, salt) AS (floor(pow(chance(i, salt), 2.2) * vertices())::BIGINT * 7919 % vertices())::INTEGER;
CREATE TABLE vertex AS SELECT i::INTEGER AS id, 'user-' || hash(i) AS name, floor(chance(i, 0) * 20)::INTEGER AS region FROM range(vertices()) r(i);
CREATE TABLE edge AS SELECT source, target, min(i % 10)::INTEGER AS kind, min(chance(i, 3)) AS weight
FROM (SELECT i, busy(i, 1) AS source, busy(i, 2) AS target FROM range(5 * vertices()) r(i))
WHERE source <> target GROUP BY source, target ORDER BY min(i);
CREATE TABLE follows AS SELECT a.name AS who, b.name AS whom FROM edge, vertex a, vertex b WHERE source = a.id AND target = b.id AND kind < 5 ORDER BY weight;
