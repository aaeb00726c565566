-- A page holds one row, so that the textbook cost model has pages to count.

-- A library.
CREATE TABLE author (id INTEGER PRIMARY KEY, fname TEXT NOT NULL, lname TEXT NOT NULL, birth DATE) WITH (rows_per_page = 1);
INSERT INTO author VALUES
  (1, 'Victor', 'Hugo', '1802-02-26'),
  (2, 'Alexandre', 'Dumas', '1802-07-24'),
  (3, 'Jane', 'Austen', '1775-12-16'),
  (4, 'Mary', 'Shelley', '1797-08-30'),
  (5, 'George', 'Eliot', '1819-11-22');

CREATE TABLE book (
  id INTEGER PRIMARY KEY, title TEXT NOT NULL, price DECIMAL(6, 2), publish_year INTEGER, author_id INTEGER REFERENCES author
) WITH (rows_per_page = 1);
INSERT INTO book VALUES
  (1, 'Les Misérables', 14.50, 1862, 1),
  (2, 'The Hunchback of Notre-Dame', 9.99, 1831, 1),
  (3, 'The Last Day of a Condemned Man', 6.25, 1829, 1),
  (4, 'The Three Musketeers', 11.00, 1844, 2),
  (5, 'Pride and Prejudice', 7.99, 1813, 3),
  (6, 'Vestiges of the Natural History of Creation', NULL, 1844, NULL),
  (7, 'The Count of Monte Cristo', 15.75, 1846, 2),
  (8, 'Frankenstein', 8.50, 1818, 4),
  (9, 'Ninety-Three', 10.25, 1874, 1);

-- Sales, after the tutorial of Apache Calcite.
CREATE TABLE depts (deptno INTEGER PRIMARY KEY, name TEXT NOT NULL) WITH (rows_per_page = 1);
INSERT INTO depts VALUES (10, 'Sales'), (20, 'Marketing'), (30, 'Accounts');

CREATE TABLE emps (empno INTEGER, name TEXT, deptno INTEGER, gender TEXT) WITH (rows_per_page = 1);
INSERT INTO emps VALUES
  (100, 'Fred', 10, NULL), (110, 'Eric', 20, 'M'), (110, 'John', 40, 'M'), (120, 'Wilma', 20, 'F'), (130, 'Alice', 40, 'F');

CREATE VIEW female_emps AS SELECT * FROM emps WHERE gender = 'F';

-- Orders and their shipments.
CREATE TABLE products (productId INTEGER PRIMARY KEY, name TEXT NOT NULL, unitPrice DECIMAL(6, 2)) WITH (rows_per_page = 1);
INSERT INTO products VALUES (10, 'Beer', 0.25), (20, 'Wine', 6), (30, 'Cheese', 17), (40, 'Bread', 100);

CREATE TABLE productVersions (productId INTEGER, name TEXT, unitPrice DECIMAL(6, 2), startDate TIMESTAMP, endDate TIMESTAMP,
  PERIOD FOR SYSTEM_TIME (startDate, endDate)) WITH (rows_per_page = 1);
INSERT INTO productVersions VALUES
  (10, 'Beer', 0.25, '2024-01-01 00:00:00', '2024-03-01 10:59:59.999999'),
  (10, 'Beer', 0.35, '2024-03-01 11:00:00', '2024-12-31 23:59:59'),
  (20, 'Wine', 6, '2024-01-01 00:00:00', '2024-12-31 23:59:59'),
  (30, 'Cheese', 17, '2024-01-01 00:00:00', '2024-12-31 23:59:59'),
  (40, 'Bread', 100, '2024-01-01 00:00:00', '2024-12-31 23:59:59');

CREATE TABLE orders (rowtime TIMESTAMP NOT NULL, productId INTEGER REFERENCES products, orderId INTEGER PRIMARY KEY, units INTEGER,
  WATERMARK FOR rowtime AS rowtime) WITH (rows_per_page = 1);
INSERT INTO orders VALUES
  ('2024-03-01 10:17:00', 30, 5, 4),
  ('2024-03-01 10:17:05', 10, 6, 1),
  ('2024-03-01 10:18:05', 20, 7, 2),
  ('2024-03-01 10:18:07', 30, 8, 20),
  ('2024-03-01 11:02:00', 10, 9, 6),
  ('2024-03-01 11:04:00', 10, 10, 1),
  ('2024-03-01 11:09:30', 40, 11, 12),
  ('2024-03-01 11:24:11', 10, 12, 4);

CREATE TABLE shipments (rowtime TIMESTAMP NOT NULL, orderId INTEGER REFERENCES orders, WATERMARK FOR rowtime AS rowtime) WITH (rows_per_page = 1);
INSERT INTO shipments VALUES
  ('2024-03-01 10:20:00', 6),
  ('2024-03-01 10:55:00', 5),
  ('2024-03-01 11:30:00', 7),
  ('2024-03-01 11:44:00', 12),
  ('2024-03-01 11:50:00', 8),
  ('2024-03-01 11:58:00', 9),
  ('2024-03-01 12:15:00', 10),
  ('2024-03-01 12:40:00', 11);
