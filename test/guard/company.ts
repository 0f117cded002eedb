import { MARKER } from './fixture.js';

/** Two regions. Whatever belongs to the second, and every password and cost, holds the marker. */
export const companySql = `
  CREATE TABLE regions (id INT PRIMARY KEY, name VARCHAR(20));
  CREATE TABLE products (id INT PRIMARY KEY, name VARCHAR(20), cost VARCHAR(20));
  CREATE TABLE staff (id INT PRIMARY KEY, name VARCHAR(20), region_id INT, email VARCHAR(40), salary INT,
    password VARCHAR(20), FOREIGN KEY (region_id) REFERENCES regions (id));
  CREATE TABLE orders (id INT PRIMARY KEY, region_id INT NOT NULL, owner VARCHAR(40), status VARCHAR(20), total INT,
    FOREIGN KEY (region_id) REFERENCES regions (id));
  CREATE TABLE items (id INT PRIMARY KEY, order_id INT, product_id INT NOT NULL, note VARCHAR(20),
    FOREIGN KEY (order_id) REFERENCES orders (id), FOREIGN KEY (product_id) REFERENCES products (id));
  CREATE TABLE totals (region VARCHAR(20), total INT);
  CREATE VIEW catalogue AS SELECT name, cost FROM products;
  CREATE VIEW payroll AS SELECT name, salary FROM staff;
  INSERT INTO regions VALUES (1, '华东'), (2, 'South'), (3, 'O''Hare');
  INSERT INTO products VALUES (1, 'Tea', '${MARKER}'), (2, 'Cup', '${MARKER}');
  INSERT INTO staff VALUES (1, 'Ana', 1, 'ana@example.com', 100, '${MARKER}'), (2, 'Bo', 1, NULL, 200, '${MARKER}'),
    (3, 'Cy', 1, 'cy@example.com', 300, '${MARKER}'), (4, 'Di', 2, '${MARKER}', 990099, '${MARKER}');
  INSERT INTO orders VALUES (1, 1, 'ana@example.com', 'paid', 10), (2, 1, 'bo@example.com', 'test', 20),
    (3, 2, '${MARKER}', 'paid', 40), (4, 3, 'ana@example.com', 'paid', 80), (5, 1, NULL, 'paid', 160);
  INSERT INTO items VALUES (1, 1, 1, 'a'), (2, 2, 1, 'b'), (3, 3, 2, '${MARKER}'), (4, 4, 2, 'c'), (5, NULL, 1, 'd');`;
