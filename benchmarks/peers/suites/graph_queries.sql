-- Triangles
SELECT count(*) FROM edge a, edge b, edge c WHERE a.target = b.source AND b.target = c.source AND c.target = a.source;
SELECT count(*) FROM edge a, edge b, edge c WHERE a.target = b.source AND a.source = c.source AND b.target = c.target AND a.source < a.target AND b.source < b.target;
SELECT a.source, count(*) AS n, sum(b.weight * c.weight) FROM edge a, edge b, edge c WHERE a.target = b.source AND b.target = c.source AND c.target = a.source GROUP BY 1 ORDER BY n DESC, 1 LIMIT 10;
SELECT v.region, count(*) FROM edge a, edge b, edge c, vertex v WHERE a.target = b.source AND b.target = c.source AND c.target = a.source AND v.id = a.source AND b.kind < 5 GROUP BY 1;
SELECT count(*) FROM follows a, follows b, follows c WHERE a.whom = b.who AND b.whom = c.who AND c.whom = a.who;
-- Larger cycles and cliques
SELECT count(*) FROM edge a, edge b, edge c, edge d WHERE a.target = b.source AND b.target = c.source AND c.target = d.source AND d.target = a.source AND a.kind < 3 AND c.kind < 3;
SELECT count(*) FROM edge ab, edge bc, edge ca, edge bd, edge dc WHERE ab.target = bc.source AND bc.target = ca.source AND ca.target = ab.source AND bd.source = bc.source AND bd.target = dc.source AND dc.target = bc.target;
SELECT count(*) FROM edge ab, edge ac, edge ad, edge bc, edge bd, edge cd WHERE ab.source = ac.source AND ab.source = ad.source AND ab.target = bc.source AND ab.target = bd.source AND ac.target = bc.target AND ac.target = cd.source AND ad.target = bd.target AND ad.target = cd.target;
SELECT count(*) FROM edge a, edge b, edge c, edge tail WHERE a.target = b.source AND b.target = c.source AND c.target = a.source AND tail.source = a.source;
-- Paths
SELECT count(*) FROM edge a, edge b WHERE a.target = b.source AND b.target = a.source;
SELECT count(*) FROM edge a, edge b, edge c WHERE a.target = b.source AND b.target = c.source AND a.kind = 0 AND c.kind = 1;
SELECT count(DISTINCT b.target) FROM edge a, edge b WHERE a.target = b.source AND a.source < 1000;
SELECT a.source, b.target, count(*) AS n FROM edge a, edge b WHERE a.target = b.source AND a.kind < 2 AND b.kind < 4 GROUP BY 1, 2 ORDER BY n DESC, 1, 2 LIMIT 10;
SELECT count(*) FROM edge a JOIN edge b ON a.target = b.source WHERE a.kind < 3 AND NOT EXISTS (SELECT 1 FROM edge c WHERE c.source = a.source AND c.target = b.target);
WITH RECURSIVE reached(id) AS (SELECT 0 UNION SELECT target FROM reached JOIN edge ON source = id) SELECT count(*) FROM reached;
